"""How much two headlines or two texts have in common, in any language."""

import re
from dataclasses import dataclass
from typing import Self

from newscrawl.text import single_spaced
from newscrawl.words import words

_SENTENCE_END = re.compile(r"\n|(?<=[.!?…।؟])\s|(?<=[。！？])")


@dataclass(frozen=True, slots=True)
class Overlap:
    """The sentences that two texts share, as a part of each one's length."""

    of_new: float
    of_old: float

    @classmethod
    def between(cls, new: str | None, old: str | None) -> Self:
        ours, theirs = _sentences(new), _sentences(old)
        shared = _length(ours & theirs)
        return cls(shared / max(_length(ours), 1), shared / max(_length(theirs), 1))

    @property
    def of_shorter(self) -> float:
        return max(self.of_new, self.of_old)

    @property
    def of_longer(self) -> float:
        return min(self.of_new, self.of_old)


def share_of_words(phrase: str | None, *texts: str | None) -> float:
    """How much of `phrase` the texts hold. Long words count for more, as short ones are everywhere."""
    wanted, found = set(words(phrase)), {word for text in texts for word in words(text)}
    return sum(len(word) ** 2 for word in wanted & found) / max(1, sum(len(word) ** 2 for word in wanted))


def have_same_words(text: str | None, other: str | None) -> bool:
    return text == other or words(text) == words(other)


def _sentences(text: str | None) -> set[str]:
    return {single_spaced(sentence) for sentence in _SENTENCE_END.split(text or "")}


def _length(sentences: set[str]) -> int:
    return sum(map(len, sentences))
