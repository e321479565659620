"""The passage of an article that best shows why it matched."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from newscrawl.corpus.query import Term
from newscrawl.text import single_spaced
from newscrawl.words import fold, word_spans

LENGTH = 220
LEAD_IN = 60
MOST_STARTS_TRIED = 50

# Placing each word is slow, so a very long paragraph counts as several: cut after a sentence, or else a word.
_PARAGRAPH = re.compile(r".{1,1500}(?:$|[.!?] |[。！？])|.{1,1500} |.{1,1500}", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Snippet:
    """A passage of an article. `marks` are the start and end in `text` of each match."""

    text: str
    marks: list[tuple[int, int]]

    def pieces(self) -> list[tuple[str, bool]]:
        """All of the text in order, and whether each piece is a match."""
        edges = [0, *(edge for mark in self.marks for edge in mark), len(self.text)]
        return [(self.text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]


def snippet(text: str, terms: Sequence[Term]) -> Snippet:
    needles = [b" " + b" ".join(term.words) + b" " * (not term.is_prefix) for term in terms]

    def terms_in(paragraph: str) -> int:
        words = b" ".join([b"", *fold(paragraph).split(), b""])
        return sum(needle in words for needle in needles)

    paragraph = single_spaced(max(filter(str.strip, _PARAGRAPH.findall(text)), key=terms_in, default=""))
    spans = list(word_spans(paragraph))
    matches = _matches(paragraph, spans, terms)
    start, end = _window(paragraph, [start for start, _ in spans], matches)
    before, after = "…" * (start > 0), "…" * (end < len(paragraph))
    shift = len(before) - start
    marks: list[tuple[int, int]] = []
    for first, last, _ in matches:
        first, last = max(first, start) + shift, min(last, end) + shift
        if marks and first <= marks[-1][1]:
            marks[-1] = (marks[-1][0], max(last, marks[-1][1]))
        elif first < last:
            marks.append((first, last))
    shown = paragraph[start:end].rstrip()
    limit = len(before + shown)
    return Snippet(before + shown + after, [(first, min(last, limit)) for first, last in marks])


def _matches(paragraph: str, spans: list[tuple[int, int]], terms: Sequence[Term]) -> list[tuple[int, int, Term]]:
    placed = [(word, start, end) for start, end in spans for word in fold(paragraph[start:end]).split()]
    words = tuple(word for word, _, _ in placed)
    matches = []
    for term in terms:
        head, last = term.words[:-1], term.words[-1]
        for at in range(len(head), len(words)):
            is_end = words[at].startswith(last) if term.is_prefix else words[at] == last
            if is_end and words[at - len(head) : at] == head:
                matches.append((placed[at - len(head)][1], placed[at][2], term))
    return sorted(matches, key=lambda match: match[:2])


def _window(paragraph: str, word_starts: list[int], matches: list[tuple[int, int, Term]]) -> tuple[int, int]:
    """The stretch with the most different terms, cut between words."""

    def terms_from(at: int) -> int:
        return len({term for _, end, term in matches[at : at + LENGTH] if end <= matches[at][0] + LENGTH - LEAD_IN})

    def cut(position: int) -> int:
        at = bisect_left(word_starts, position)
        return word_starts[at] if at < len(word_starts) and word_starts[at] <= position + LEAD_IN else position

    best = matches[max(range(min(len(matches), MOST_STARTS_TRIED)), key=terms_from)][0] if matches else 0
    start = min(best - LEAD_IN, len(paragraph) - LENGTH)
    start = cut(start) if start > 0 else 0
    return start, min(cut(start + LENGTH), len(paragraph))
