"""The pages in a caller's WARC records and files, read as the command line reads them."""

import logging
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from newscrawl.config.settings import ScrapySection
from newscrawl.drops import Drop, Reason
from newscrawl.errors import ConfigError
from newscrawl.library.messages import FetchError
from newscrawl.library.options import FilePath
from newscrawl.records import Page
from newscrawl.warc.pages import may_fit, page_of, url_of
from newscrawl.warc.walking import begins_as_warc, walk

logger = logging.getLogger(__name__)

LARGEST_PAGE: int = ScrapySection.model_fields["DOWNLOAD_MAXSIZE"].default
_HOLDS_A_PAGE = (WarcRecordType.response, WarcRecordType.resource)


def in_file(path: FilePath) -> Iterator[Page]:
    path = Path(path).expanduser()
    with path.open("rb") as file:
        if not begins_as_warc(file.peek()):
            raise ConfigError(f"{path} is not a WARC file")
        for found in walk(file, path.stat().st_size, lambda _, record: _is_wanted(record)):
            if found.damage:
                logger.warning("%s: skipped what is broken at byte %d: %s", path, found.offset, found.damage)
            elif found.record is not None and found.block is not None:
                try:
                    yield page_of(found.record, LARGEST_PAGE)
                except Drop as drop:
                    level = logging.WARNING if drop.reason is Reason.UNREADABLE else logging.DEBUG
                    logger.log(level, "%s: skipped %s: %s", path, url_of(found.record), drop)


def in_record(given: object) -> Page:
    record = _unread(given)
    try:
        if record.record_type not in _HOLDS_A_PAGE:
            raise Drop(Reason.NOT_HTML, f"it is a {record.headers.get('WARC-Type')} record")
        if not (page := page_of(record, LARGEST_PAGE)).body:
            raise Drop(Reason.UNREADABLE, "the record is empty, or has been read already")
    except Drop as drop:
        raise FetchError.of(url_of(record) or "the record", drop) from None
    return page


def _is_wanted(record: WarcRecord) -> bool:
    return record.record_type in _HOLDS_A_PAGE and bool(url_of(record)) and may_fit(record, LARGEST_PAGE)


def _unread(record: Any) -> WarcRecord:
    """The record with its HTTP headers put back in front of its body, where `page_of` expects them."""
    if isinstance(record, WarcRecord):
        if record.http_headers is None:
            return record
        # FastWARC has taken the body out of its chunks.
        lines = [each for each in record.http_headers.items() if each[0].lower() != "transfer-encoding"]
        status_line, fields, body = record.http_headers.status_line or "", list(record.headers.items()), record.reader
    elif hasattr(record, "rec_headers"):
        http = record.http_headers
        status_line, lines = ("", []) if http is None else (f"{http.protocol} {http.statusline}", http.headers)
        fields, body = record.rec_headers.headers, record.raw_stream
    else:
        raise TypeError(f"expected a record of warcio or FastWARC, or a file's path, not {type(record).__name__}")
    content = body.read(LARGEST_PAGE + 1)
    # A body that the caller has read already was not cut short.
    block = (_head(status_line, lines if content else _without_length(lines)) if status_line else b"") + content
    fields = [*_without_length(fields), ("Content-Length", str(len(block)))]
    rebuilt = next(ArchiveIterator(BytesIO(_head("WARC/1.1", fields) + block + b"\r\n\r\n"), parse_http=False))
    rebuilt.freeze()
    return rebuilt


def _without_length(fields: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [each for each in fields if each[0].lower() != "content-length"]


def _head(first_line: str, fields: Iterable[tuple[str, str]]) -> bytes:
    return "\r\n".join([first_line, *(f"{name}: {value}" for name, value in fields), "", ""]).encode(errors="replace")
