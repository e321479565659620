"""Chooses the few sentences that cover most of a text's weighty terms, with a leaning towards its lead."""

from collections.abc import Iterator, Mapping

import regex

from newscrawl.extraction.summary.terms import folded

MOST_SENTENCES = 3
SHORTEST_SENTENCE, LONGEST_SENTENCE = 50, 500
# What a term is still worth once a chosen sentence has it.
REPEAT_SHARE = 0.5
UNFINISHED_SHARE = 0.5
LEAD_SENTENCES = 3

_CLOSERS = r"""["'”’“»«)\]」』）]*+"""
# A full stop needs a space after it, and no lower-case letter. The marks of other scripts need neither.
_END = regex.compile(
    rf"[.!?…;:]++{_CLOSERS}(?=\s++[^\p{{Ll}}\d])|[[\p{{Sentence_Terminal}}។།]--[.!?．၊]]++{_CLOSERS}", regex.VERSION1
)
# Initials, ordinals, and titles such as Dr. or Prof.
_ABBREVIATION = regex.compile(
    r"(?<![\p{L}\p{M}\d])(?:\p{L}|\d\d?|\p{Lu}\p{Ll}|Mrs|Prof|Gov|Sen|Rep|Gen|Col|Sgt|Rev|Sra|Mme|vs|ca|bzw)\.$"
)
# Greek's question mark and Armenian's full stop, as they are typed.
_ENDS_IN = {";": "el", ":": "hy"}
_FINISHED = regex.compile(rf"[\p{{Sentence_Terminal}}…;:។།]{_CLOSERS}$")
_SPACE = regex.compile(r"\s")
# Thai and Lao end a sentence, or a clause, with only a space.
_SPACE_ENDS_SENTENCES = ("th", "lo")


def summarise(text: str, weights: Mapping[str, float], language: str | None) -> str | None:
    """One sentence a line, word for word and in the text's order."""
    every = list(dict.fromkeys(each for line in text.splitlines() for each in _sentences(line, language) if each))
    # In bytes, a sentence is about as long in Chinese as in English.
    full = [each for each in every if len(each.encode(errors="replace")) >= SHORTEST_SENTENCE]
    sentences = full if len(full) >= MOST_SENTENCES else every
    terms = [[term for term in weights if term in sentence] for sentence in map(folded, sentences)]
    worth = dict(weights)
    # Headings, bylines and captions seldom end as a sentence does.
    shares = [1 if _FINISHED.search(sentence[-5:]) else UNFINISHED_SHARE for sentence in sentences]

    def merit(position: int) -> float:
        covered = shares[position] * (1 + sum(worth[term] for term in terms[position]))
        return float(covered / (SHORTEST_SENTENCE + len(sentences[position])) ** 0.5 / (LEAD_SENTENCES + position))

    chosen: list[int] = []
    for _ in range(min(MOST_SENTENCES, len(sentences))):
        chosen.append(max((position for position in range(len(sentences)) if position not in chosen), key=merit))
        for term in terms[chosen[-1]]:
            worth[term] *= REPEAT_SHARE
    return "\n".join(_cut(sentences[position]) for position in sorted(chosen)) or None


def _sentences(paragraph: str, language: str | None) -> Iterator[str]:
    start = 0
    is_unmarked = language in _SPACE_ENDS_SENTENCES
    for mark in (_SPACE if is_unmarked else _END).finditer(paragraph):
        end = mark.end()
        if is_unmarked:
            is_end = end - start > 2 * SHORTEST_SENTENCE
        else:
            is_pause = mark[0][0] in ";:" and _ENDS_IN.get(mark[0][0]) != language
            is_end = not (is_pause or _ABBREVIATION.search(paragraph, max(end - 6, 0), end))
        if is_end:
            yield paragraph[start:end].strip()
            start = end
    yield paragraph[start:].strip()


def _cut(sentence: str) -> str:
    if len(sentence) <= LONGEST_SENTENCE:
        return sentence
    start = sentence[:LONGEST_SENTENCE]
    return f"{start.rpartition(' ')[0] or start}…"
