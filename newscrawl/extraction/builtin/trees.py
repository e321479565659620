"""Gradient-boosted trees, evaluated with NumPy alone.

Walking trees takes a round of array operations for each level. This uses QuickScorer's idea instead (Lucchese et al.,
2015): each failed test rules out some of a tree's leaves, and the row lands in the leftmost leaf that remains. The
leaves that a feature's value leaves standing, in all trees at once, are one row of a table of bit masks.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newscrawl.extraction.builtin.scorer import Floats, Scorer

MAX_LEAVES = 16
_ROWS_AT_ONCE = 256
_MASKS_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Forest(Scorer):
    """Trees of at most `MAX_LEAVES` leaves, whose tests are `row[feature] <= threshold`."""

    features: NDArray[np.int32]
    """The columns that the trees test."""
    thresholds: Floats
    """A column for each of `features`: its thresholds in rising order (255 at most), padded with infinity."""
    offsets: NDArray[np.int32]
    """For each of `features`, its first row in `masks`."""
    masks: NDArray[np.uint16]
    """For each feature and each number of its thresholds exceeded, every tree's remaining leaves."""
    leaves: Floats

    def log_odds(self, rows: Floats) -> Floats:
        step = max(1, min(_ROWS_AT_ONCE, _MASKS_AT_ONCE // max(1, len(self.features) * len(self.leaves))))
        scores = np.empty(len(rows), np.float32)
        columns = np.asarray(rows, np.float32).take(self.features, axis=1)
        thresholds = self.thresholds[:, None, :]
        first_leaves = np.arange(0, self.leaves.size, MAX_LEAVES)
        for start in range(0, len(rows), step):
            exceeded = columns[start : start + step] > thresholds
            mask_rows = (np.add.reduce(exceeded.view(np.uint8), dtype=np.uint8) + self.offsets).T
            remaining = np.bitwise_and.reduce(self.masks.take(mask_rows, axis=0), axis=0)
            leftmost = np.bitwise_count(~remaining & (remaining - np.uint16(1)))
            scores[start : start + step] = self.leaves.take(leftmost + first_leaves).sum(axis=1)
        return scores
