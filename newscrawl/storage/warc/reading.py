"""Pages from WARC records, whoever wrote them."""

import re
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from io import BytesIO
from pathlib import Path

from fastwarc.stream_io import BrotliReader, ChunkedReader, GzipReader, WarcReader, ZstdReader
from fastwarc.warc import ArchiveIterator, WarcRecord

from newscrawl.discovery.urls import normalise
from newscrawl.discovery.warc_records import LONGEST_HEADERS
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.reply import Reply
from newscrawl.records import Page

# FastWARC allocates all that it is asked to read, however little there is.
_CHUNK = 2**16
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_INTERIM_STATUS = re.compile(rb"HTTP/\S+ 1\d\d\b")
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]+[ \t]*[;\r\n]")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!--|[!?]?[a-z]{3,9}[\s>])", re.IGNORECASE)
_READERS: Mapping[str, Callable[[BytesIO], WarcReader]] = {
    "chunked": ChunkedReader,
    "gzip": GzipReader,
    "x-gzip": GzipReader,
    "br": BrotliReader,
    "zstd": ZstdReader,
}


def url_of(record: WarcRecord) -> str | None:
    """None unless the record is about a web address."""
    return normalise((record.headers.get("WARC-Target-URI") or "").strip("<>"))  # WARC 1.0 allowed the brackets.


def date_of(record: WarcRecord) -> datetime | None:
    written = record.headers.get("WARC-Date") or ""
    try:
        # WARC 1.1 allows a bare year or month.
        moment = datetime.fromisoformat(written + {4: "-01-01", 7: "-01"}.get(len(written), ""))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def page_of(record: WarcRecord, max_size: int) -> Page:
    """What a crawl makes of a record that holds a page, read with `parse_http=False`; or else a `Drop`."""
    if (captured := date_of(record)) is None:
        raise Drop(Reason.UNREADABLE, "the record has no valid WARC-Date")
    if not may_fit(record, max_size):
        raise _too_large(max_size)
    try:
        reply = _reply(record)
        if not 200 <= reply.status < 300:
            raise Drop(Reason.STATUS, reply.status_line, status=reply.status)
        if not reply.is_html:
            raise Drop(Reason.NOT_HTML, reply.media_type)
        if cause := _incompleteness(record, reply):
            raise Drop(Reason.UNREADABLE, f"the archive holds only a part of it ({cause})")
        return Page(url_of(record), _decoded(reply, max_size), reply.encoding, captured)
    except OSError as error:
        raise Drop(Reason.UNREADABLE, str(error)) from None


def page_at(path: Path, offset: int, max_size: int) -> Page:
    try:
        with path.open("rb") as file:
            file.seek(offset)
            if (record := next(ArchiveIterator(file, parse_http=False), None)) is not None:
                return page_of(record, max_size)
    except OSError as error:
        raise Drop(Reason.UNREADABLE, f"{path}: {error.strerror or error}") from None
    raise Drop(Reason.UNREADABLE, f"{path} has no record at byte {offset:,}")


def may_fit(record: WarcRecord, max_size: int) -> bool:
    return record.content_length <= max_size + LONGEST_HEADERS


def _reply(record: WarcRecord) -> Reply:
    """With its body as it is stored."""
    block, start, headers = record.reader.read(record.content_length), 0, record.headers
    if record.is_http or block.startswith(b"HTTP/"):
        head = b""
        while not head or _INTERIM_STATUS.match(head):
            end = _END_OF_HEADERS.search(block, start, LONGEST_HEADERS)
            if end is None or not block.startswith(b"HTTP/", start):
                raise Drop(Reason.UNREADABLE, "the record holds no HTTP answer")
            head, start = block[start : end.end()], end.end()
        answer = WarcRecord()
        answer.is_http = True
        answer.set_bytes_content(head)
        answer.parse_http("none", LONGEST_HEADERS, quirks_mode=True)
        headers = answer.http_headers
    return Reply("", headers.status_code or 200, {name.lower(): text for name, text in headers.items()}, block[start:])


def _incompleteness(record: WarcRecord, reply: Reply) -> str | None:
    if reply.status == HTTPStatus.PARTIAL_CONTENT:
        return reply.status_line
    if "WARC-Segment-Number" in record.headers:
        return "one segment"
    stated = "" if "transfer-encoding" in reply.headers else reply.headers.get("content-length", "")
    if re.fullmatch(r"[0-9]{1,18}", stated) and 0 < len(reply.body) < int(stated):
        return f"{len(reply.body):,} of {int(stated):,} bytes"
    return record.headers.get("WARC-Truncated")


def _decoded(reply: Reply, max_size: int) -> bytes:
    body = reply.body
    codings = f"{reply.headers.get('content-encoding', '')},{reply.headers.get('transfer-encoding', '')}".lower()
    for coding in reversed(dict.fromkeys(map(str.strip, codings.split(",")))):
        # Some crawlers undo a coding, and keep the header that names it.
        is_coded = _CHUNK_SIZE.match(body) if coding == "chunked" else body and not _MARKUP.match(body)
        # As in a crawl, an unknown coding is taken for a server's mistake, such as a charset in the wrong header.
        if is_coded and coding in _READERS:
            body = _read_all(_READERS[coding](BytesIO(body)), max_size)
        elif is_coded and coding == "deflate":
            body = _inflated(body, max_size)
    if len(body) > max_size:
        raise _too_large(max_size)
    return body


def _read_all(reader: WarcReader, max_size: int) -> bytes:
    parts, size = [], 0
    while part := reader.read(_CHUNK):
        parts.append(part)
        if (size := size + len(part)) > max_size:
            raise _too_large(max_size)
    return b"".join(parts)


def _inflated(packed: bytes, max_size: int) -> bytes:
    """Some servers leave out zlib's header, which FastWARC's reader cannot do without."""
    for window in (zlib.MAX_WBITS, -zlib.MAX_WBITS):
        stream = zlib.decompressobj(window)
        with suppress(zlib.error):
            body = stream.decompress(packed, max_size + 1)
            if len(body) > max_size:
                raise _too_large(max_size)
            if stream.eof:
                return body
    raise Drop(Reason.UNREADABLE, "its deflated body is damaged or cut short")


def _too_large(max_size: int) -> Drop:
    return Drop(Reason.TOO_LARGE, f"more than {max_size:,} bytes")
