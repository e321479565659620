"""A page's boxes as arrays, for sums over the tree without walking it.

Every box holds a range of blocks, so a sum within boxes or over ancestors is a running total.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from newscrawl.extraction.builtin.blocks import PageLayout

Numbers = NDArray[Any]


def integers(values: list[int]) -> Numbers:
    return np.fromiter(values, np.intp, len(values))


class Outline:
    """The tree of a page's boxes, as arrays of parents and block ranges."""

    def __init__(self, layout: PageLayout) -> None:
        boxes = layout.boxes
        self.box = integers(layout.blocks.box)
        self.parent, self.start, self.end = integers(boxes.parent), integers(boxes.start), integers(boxes.end)
        self.count = self.end - self.start
        self.positions = np.arange(len(self.box))
        indices = np.arange(len(self.parent))
        self.steps = np.sign(indices)
        """One for each box but the outermost, which `above` turns into depths."""

        # Wrappers around the same blocks say nothing about structure, and they follow each other in `boxes`.
        adds_blocks = self.count != self.count[self.parent]
        self.wider = self.parent[np.maximum.accumulate(indices * adds_blocks)]
        """For each box, its nearest ancestor that holds more blocks."""
        self.holder = self.wider[self.box]
        self.outer = self.wider[self.holder]

        self._leaps = [self.parent]
        """Each box's ancestors 1, 2, 4, ... levels up."""
        while np.count_nonzero(leap := self._leaps[-1][self._leaps[-1]]):
            self._leaps.append(leap)

    def within(self, by_block: Numbers) -> Numbers:
        """For each box, the sum over its blocks."""
        totals = np.zeros(len(by_block) + 1)
        np.add.accumulate(by_block, out=totals[1:])
        return np.asarray(totals[self.end] - totals[self.start])

    def above(self, by_box: Numbers, combine: np.ufunc = np.add) -> Numbers:
        """For each block, the sum, minimum or union over the boxes around it. A sum needs 0 for the outermost."""
        for leap in self._leaps:
            by_box = combine(by_box, by_box[leap])
        return np.asarray(by_box[self.box])

    def around(self, box: int) -> Numbers:
        """For each box, whether it holds all the blocks of `box`."""
        return np.asarray((self.start <= self.start[box]) & (self.end >= self.end[box]))
