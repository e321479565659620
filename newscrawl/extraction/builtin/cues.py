"""Finds the stock phrases of `cues.txt`, which cover more languages than the training pages do."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, groupby
from pathlib import Path

import numpy as np

from newscrawl.extraction.builtin.measures import Columns

_LONGEST_NOTICE = 240
_FIRST_UNSPACED_SCRIPT = "\u0e00"


class _Phrases:
    """The phrases of `cues.txt` as regexes, with the kind of each."""

    def __init__(self, listing: str) -> None:
        lines = [line.split(": ", 1) for line in listing.splitlines() if not line.startswith("#")]
        self.kinds = list(dict.fromkeys(kind for kind, _ in lines))
        phrases = {phrase: kind for kind, line in lines for phrase in line.split(" | ")}
        self.kind_of = {phrase.removesuffix("_"): self.kinds.index(kind) for phrase, kind in phrases.items()}
        self.spaced = re.compile(f" ({_any_of([each for each in phrases if each < _FIRST_UNSPACED_SCRIPT])})")
        self.unspaced = re.compile(f"({_any_of([each for each in phrases if each >= _FIRST_UNSPACED_SCRIPT])})")


def cue_columns(texts: Sequence[str]) -> Columns:
    """For each kind of phrase, and for all together, the share of each short text that such phrases take up."""
    phrases = _phrases()
    notices = [text.lower() if len(text) <= _LONGEST_NOTICE else "" for text in texts]
    joined = (" " + "\n ".join(notices)).replace("(", " ").replace("[", " ")
    ends = list(accumulate(len(notice) + 2 for notice in notices))
    shares = np.zeros((len(phrases.kinds), len(texts)))
    for match in chain(phrases.spaced.finditer(joined), phrases.unspaced.finditer(joined)):
        index = bisect(ends, match.start())
        shares[phrases.kind_of[match[1]], index] += len(match[1]) / len(notices[index])
    return dict(zip(phrases.kinds, shares, strict=True)) | {"cue": shares.sum(axis=0)}


@cache
def _phrases() -> _Phrases:
    return _Phrases(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8"))


def _any_of(phrases: list[str]) -> str:
    # `re` tries alternatives one by one, so they are grouped by their first character.
    groups = groupby(sorted(phrases), key=lambda phrase: phrase[0])
    return "|".join(
        re.escape(first) + "(?:" + "|".join(re.escape(each[1:]).replace("_", r"\b") for each in group) + ")"
        for first, group in groups
    )
