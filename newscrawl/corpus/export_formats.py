"""The file formats of an export. Each takes batches of stored articles, as JSON, and writes them as they come."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

import orjson

from newscrawl.extras import require_extra
from newscrawl.records import STORED_FIELDS
from newscrawl.text import plain_line, plain_text

Batches = Iterable[Sequence[str]]
# Returns the number of values that it had to shorten.
Writer = Callable[[BinaryIO, Batches], int]

# In UTF-16 units. Excel spills the rest of a longer cell into rows of its own.
LONGEST_CELL = 32_767
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|\t")
# Legal inside a JSON string, but many readers take them for the end of a line.
_LINE_ENDS = {each: f"\\u{ord(each):04x}" for each in "\x85\u2028\u2029"}


def write_jsonl(file: BinaryIO, batches: Batches) -> int:
    for batch in batches:
        for record in batch:
            for line_end, escaped in _LINE_ENDS.items():
                if line_end in record:
                    record = record.replace(line_end, escaped)
            file.write(record.encode() + b"\n")
    return 0


def write_csv(file: BinaryIO, batches: Batches) -> int:
    shortened = 0
    # Without the byte order mark, Excel reads the file in a legacy encoding.
    with _as_text(file, "utf-8-sig") as text:
        rows = csv.writer(text, quoting=csv.QUOTE_ALL)
        rows.writerow(STORED_FIELDS)
        for record in _records(batches):
            cells = [_cell(record.get(name)) for name in STORED_FIELDS]
            fitted = [_fitted(cell) for cell in cells]
            shortened += sum(map(str.__ne__, cells, fitted))
            rows.writerow(fitted)
    return shortened


def write_xml(file: BinaryIO, batches: Batches) -> int:
    with _as_text(file) as text:
        text.write('<?xml version="1.0" encoding="UTF-8"?>\n<articles>\n')
        for record in _records(batches):
            fields = "".join(f"    {_element(name, record.get(name))}\n" for name in STORED_FIELDS)
            text.write(f"  <article>\n{fields}  </article>\n")
        text.write("</articles>\n")
    return 0


def write_txt(file: BinaryIO, batches: Batches) -> int:
    with _as_text(file) as text:
        for record in _records(batches):
            details = filter(None, (record["date_publish"], record["site"], ", ".join(record["authors"])))
            head = "\n".join(map(plain_line, (record["title"] or "", " | ".join(details), record["url"])))
            text.write(f"{head}\n\n{plain_text(record['maintext'] or '')}\n\n{'=' * 80}\n\n")
    return 0


def parquet_writer() -> Writer:
    require_extra("pyarrow", "parquet", "a .parquet export needs pyarrow; install it with")
    from newscrawl.corpus.parquet import write_parquet

    return write_parquet


TEXT_WRITERS: dict[str, Writer] = {"jsonl": write_jsonl, "csv": write_csv, "xml": write_xml, "txt": write_txt}


def _records(batches: Batches) -> Iterator[dict[str, Any]]:
    return (orjson.loads(record) for batch in batches for record in batch)


@contextmanager
def _as_text(file: BinaryIO, encoding: str = "utf-8") -> Iterator[TextIOWrapper]:
    text = TextIOWrapper(file, encoding, newline="")
    try:
        yield text
    finally:
        text.detach()


def _spelled(value: object) -> str:
    if not value and value is not False:
        return ""
    if isinstance(value, list) and isinstance(value[0], str):
        value = "; ".join(value)
    elif isinstance(value, list | dict):
        value = orjson.dumps(value).decode()
    return plain_text(value) if isinstance(value, str) else str(value).lower()


def _cell(value: object) -> str:
    text = _spelled(value)
    return f"'{text}" if text and _FORMULA.match(text) else text


def _fitted(cell: str) -> str:
    if 2 * len(cell) <= LONGEST_CELL:
        return cell
    return cell.encode("utf-16-le")[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")


def _element(tag: str, value: object) -> str:
    parts = [_element("item", each) for each in value] if isinstance(value, list) else [escape(_spelled(value))]
    return f"<{tag}>{''.join(parts)}</{tag}>"
