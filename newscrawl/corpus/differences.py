"""Word-level differences between two texts.

`difflib` is quadratic in repeated tokens and in the number of edits. So paragraphs are compared first, then the
sentences of those that differ, then the words of those sentences. A long stretch is first halved at a token that both
texts have once, and one that would still cost too much counts as replaced.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise, takewhile
from typing import Literal

from newscrawl.words import word_spans

MOST_COMPARISONS = 200_000
LONGEST_UNHALVED = 200

ChangeKind = Literal["same", "removed", "added"]
_Splitter = Callable[[str], list[str]]


@dataclass(frozen=True, slots=True)
class DiffPassage:
    """A stretch of text that is the same in both texts, removed or added."""

    kind: ChangeKind
    text: str


def differences(old: str, new: str) -> list[DiffPassage]:
    """Without its added passages the result is `old`, and without its removed ones it is `new`."""
    passages = []
    found = (passage for passage in _compare(old, new, _SPLITTERS) if passage.text)
    for is_same, run in groupby(found, lambda passage: passage.kind == "same"):
        pieces = list(run)
        kinds: Sequence[ChangeKind] = ("same",) if is_same else ("removed", "added")
        passages += [DiffPassage(kind, "".join(each.text for each in pieces if each.kind == kind)) for kind in kinds]
    return [passage for passage in passages if passage.text]


def count_words(passages: Sequence[DiffPassage], kind: ChangeKind) -> int:
    return sum(1 for passage in passages if passage.kind == kind for _ in word_spans(passage.text))


def changed_paragraphs(passages: Sequence[DiffPassage]) -> list[list[DiffPassage] | int]:
    """Each paragraph with a change, and in place of the others, how many there are in a row."""
    paragraphs: list[list[DiffPassage]] = [[]]
    for passage in passages:
        for at, text in enumerate(passage.text.split("\n")):
            if at:
                if passage.kind != "same":
                    paragraphs[-1].append(DiffPassage(passage.kind, "¶"))
                paragraphs.append([])
            if text:
                paragraphs[-1].append(DiffPassage(passage.kind, text))
    shown: list[list[DiffPassage] | int] = []
    for is_same, run in groupby(filter(None, paragraphs), lambda pieces: all(each.kind == "same" for each in pieces)):
        in_a_row = list(run)
        shown += [len(in_a_row)] if is_same else in_a_row
    return shown


def _compare(old: str, new: str, splitters: Sequence[_Splitter]) -> Iterator[DiffPassage]:
    if not (old and new and splitters):
        yield from (DiffPassage("removed", old), DiffPassage("added", new))
        return
    before, after = splitters[0](old), splitters[0](new)
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    yield DiffPassage("same", "".join(before[:head]))
    yield from _align(before[head : len(before) - tail], after[head : len(after) - tail], splitters[1:])
    yield DiffPassage("same", "".join(before[len(before) - tail :]))


def _shared(before: list[str], after: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, before, after)))


def _align(before: list[str], after: list[str], finer: Sequence[_Splitter]) -> Iterator[DiffPassage]:
    if len(before) + len(after) > LONGEST_UNHALVED and (anchor := _anchor(before, after)):
        old, new = anchor
        yield from _align(before[:old], after[:new], finer)
        yield DiffPassage("same", before[old])
        yield from _align(before[old + 1 :], after[new + 1 :], finer)
        return
    counts = Counter(after)
    if sum(counts[token] for token in before if token != " ") > MOST_COMPARISONS:
        yield from _compare("".join(before), "".join(after), finer)
        return
    # As junk, a lone space does not split one rewritten phrase into many changes.
    matcher = SequenceMatcher(" ".__eq__, before, after, autojunk=False)
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(before[old_start:old_end]), "".join(after[new_start:new_end])
        if operation == "equal":
            yield DiffPassage("same", removed)
        else:
            yield from _compare(removed, added, finer)


def _anchor(before: list[str], after: list[str]) -> tuple[int, int] | None:
    """The position on each side of a token near the middle that both have once, and that has not moved."""
    old, new = Counter(before), Counter(after)
    positions = {token: at for at, token in enumerate(after) if new[token] == old[token] == 1}
    pairs = [(at, positions[token]) for at, token in enumerate(before) if token in positions]
    ranks, count = {at: rank for rank, at in enumerate(positions.values())}, len(pairs)
    middle = range(count // 4, count - count // 4)
    best = min(middle, key=lambda rank: (abs(ranks[pairs[rank][1]] - rank), abs(2 * rank - count)), default=None)
    return None if best is None else pairs[best]


def _words(text: str) -> list[str]:
    """The words, and each character between them."""
    edges = [0, *(edge for span in word_spans(text) for edge in span), len(text)]
    pieces = (text[start:end] for start, end in pairwise(edges))
    return [token for at, piece in enumerate(pieces) for token in ([piece] if at % 2 else piece)]


_SPLITTERS = (re.compile(r"(?<=\n)").split, re.compile(r"(?<=[.!?] )|(?<=[\n。！？])").split, _words)
