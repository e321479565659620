"""Learned weights for runs of characters, in class names or in text.

Runs need no word boundaries, so `relatedPosts`, `related-posts` and `mrelated` all count as related, and a whole
page's strings are hashed in a few array operations.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newscrawl.extraction.builtin.outline import Numbers

BITS = 16
SLOTS = 1 << BITS
_RUN = 4
_MULTIPLIER = np.uint32(0x9E3779B1)
WEIGHT_STEP = 1 / 48
"""Weights are bytes, in these steps, so that a lexicon stays in the processor's cache."""


def _folding_table() -> Numbers:
    """A byte for each character. In ASCII, case does not count, all digits are one, and so are most separators."""
    table = (128 + np.arange(1 << 16) % 127).astype(np.uint8)
    for character in map(chr, range(128)):
        is_kept = character.isalpha() or character in ":@/("
        table[ord(character)] = ord(character.lower() if is_kept else "0" if character.isdigit() else " ")
    return table


_FOLDED = _folding_table()


def code_points(text: str) -> Numbers:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@dataclass(frozen=True, slots=True)
class Runs:
    """The hashed runs of some strings. String `i` has `counts[i]` of `slots`, from `starts[i]` on."""

    slots: Numbers
    starts: Numbers
    counts: Numbers

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Runs":
        # The gap keeps any run from touching two strings.
        gap = " " * _RUN
        codes = _FOLDED.take(code_points(f" {gap.join(strings)}{gap}{gap}"), mode="clip")
        # Overlapping integers of four bytes are the runs.
        hashes = np.ndarray(len(codes) - _RUN - 1, "<u4", codes, strides=(1,)) * _MULTIPLIER
        counts = np.fromiter(map(len, strings), np.intp, len(strings)) + _RUN
        return cls((hashes >> (32 - BITS)).astype(np.uint16), np.add.accumulate(counts) - counts, counts)

    def scores(self, weights: Numbers) -> Numbers:
        """Each string's sum of weights, damped so that a long list of utility classes does not drown the rest."""
        sums = np.add.reduceat(weights.take(self.slots), self.starts, dtype=np.int32)
        return np.asarray(sums * WEIGHT_STEP / np.sqrt(self.counts))

    def distinct(self) -> "Runs":
        """As one string that has each of these runs once."""
        present = np.zeros(SLOTS, bool)
        present[self.slots] = True
        slots = present.nonzero()[0]
        return Runs(slots.astype(np.uint16), np.zeros(1, np.intp), np.array([len(slots)]))
