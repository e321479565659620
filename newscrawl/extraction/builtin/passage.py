"""Chosen blocks, as lines of text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from newscrawl.extraction.builtin.blocks import PageLayout

_CELLS = frozenset(("td", "th"))


@dataclass(frozen=True)
class Passage:
    """Some of a page's blocks, and their text."""

    layout: PageLayout
    blocks: Sequence[int]

    @cached_property
    def lines(self) -> list[list[int]]:
        """Each block on a line of its own, except that the cells of a table's row share one."""
        return [list(line) for _, line in groupby(self.blocks, self._line_of)]

    @cached_property
    def text(self) -> str:
        text_of = self.layout.blocks.text.__getitem__
        if _CELLS.isdisjoint(self.layout.boxes.tag):
            return "\n".join(map(text_of, self.blocks))
        return "\n".join([" | ".join(map(text_of, line)) for line in self.lines])

    def _line_of(self, index: int) -> int:
        boxes, box = self.layout.boxes, self.layout.blocks.box[index]
        # A cell with several blocks is a column of the page, and not a datum.
        return -boxes.parent[box] if boxes.tag[box] in _CELLS and boxes.count(box) == 1 else index
