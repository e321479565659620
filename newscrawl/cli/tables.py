"""Tables. A column of numbers is aligned to the right."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from newscrawl.text import plain_line

if TYPE_CHECKING:
    from rich.table import Table

# rich takes half a millisecond for each row, and so many have left the screen anyway.
MOST_FITTED_ROWS = 300
_NUMBER = re.compile(r"-|[\d,.]+ ?%?")

_Rows = Iterable[Sequence[object]]


def table(columns: Sequence[str], rows: _Rows) -> "Table":
    """For a terminal, whose width it fits."""
    from rich.box import SIMPLE_HEAD
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    texts, are_numeric = _cells(columns, rows)
    for name, is_numeric in zip(columns, are_numeric, strict=True):
        drawn.add_column(name, justify="right" if is_numeric else "left", overflow="fold")
    for row in texts:
        # As Text, a cell is never read as markup.
        drawn.add_row(*map(Text, row))
    return drawn


def show_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """In a file or a mail, each row stays on one line."""
    if sys.stdout.isatty() and len(rows) <= MOST_FITTED_ROWS:
        from rich.console import Console

        Console().print(table(columns, rows))
        return
    texts, are_numeric = _cells(columns, rows)
    widths = [max(map(cell_len, column)) for column in zip(columns, *texts, strict=True)]
    head, *body = ("   ".join(map(_padded, row, widths, are_numeric)) for row in (columns, *texts))
    print("\n".join(map(str.rstrip, [head, "-" * cell_len(head), *body])))


def _cells(columns: Sequence[str], rows: _Rows) -> tuple[list[list[str]], list[bool]]:
    """The rows as text, and whether each column holds only numbers."""
    texts = [[plain_line(str(cell)) for cell in row] for row in rows]
    return texts, [all(_NUMBER.fullmatch(row[place]) for row in texts) for place in range(len(columns))]


def _padded(cell: str, width: int, is_numeric: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return padding + cell if is_numeric else cell + padding
