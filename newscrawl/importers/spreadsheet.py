"""A table of sites, as a spreadsheet saves it."""

import csv
from io import StringIO
from itertools import product
from pathlib import Path

from newscrawl.config.files import read_text
from newscrawl.config.site_entry import SiteEntry
from newscrawl.importers import url_list
from newscrawl.importers.imported import Imported
from newscrawl.names import spelled

_DELIMITERS = ",;\t"


def import_file(path: Path) -> Imported:
    text = read_text(path)
    if not any(delimiter in text for delimiter in _DELIMITERS):
        return url_list.import_file(path)
    # A single column has no delimiter, except within a cell.
    for least_columns, delimiter in product((2, 1), _DELIMITERS):
        rows = _rows(text, delimiter)
        # A title may stand above the headings.
        for place, (_, headings) in enumerate(rows):
            if len(headings) >= least_columns and any(spelled(heading, ["url"]) for heading in headings):
                return _entries(headings, rows[place + 1 :])
    raise ValueError("has no column headed url")


def _is_address(cell: str) -> bool:
    """With a scheme it is meant as one, and the check of its entry says what is wrong with it."""
    return "://" in cell or url_list.is_address(cell)


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    try:
        rows = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        return [(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1)]
    except csv.Error as error:
        raise ValueError(f"is not a table: {error}") from None


def _entries(headings: list[str], rows: list[tuple[int, list[str]]]) -> Imported:
    imported = Imported()
    keys = [spelled(heading, SiteEntry.model_fields) for heading in headings]
    for place, (heading, key) in enumerate(zip(headings, keys, strict=True)):
        if key and key in keys[:place]:
            raise ValueError(f"has two columns headed {key}")
        if heading and not key:
            imported.left_out.append(f"the column {heading} is no site key")
    for number, cells in rows:
        if any(cells[len(keys) :]):
            imported.left_out.append(f"row {number} has more cells than there are headings")
        elif entry := {key: cell for key, cell in zip(keys, cells, strict=False) if key and cell}:
            if _is_address(entry.get("url", "")):
                imported.entries.append(dict(entry))
            else:
                imported.left_out.append(f"row {number} has no web address in the column url")
    return imported
