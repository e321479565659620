"""Pages from WARC records, whoever wrote them."""

import codecs
import re
from datetime import datetime
from http import HTTPStatus
from io import BytesIO
from pathlib import Path

from fastwarc.warc import ArchiveIterator, WarcRecord

from newscrawl.drops import Drop, Reason
from newscrawl.fetching.codings import Unpacked, too_large, unpack
from newscrawl.fetching.reply import Reply
from newscrawl.records import Page
from newscrawl.times import in_utc
from newscrawl.urls import normalise
from newscrawl.warc.walking import LONGEST_HEADERS

# Common Crawl cut pages at this size, and until 2019 often did not mark them.
_USUAL_CUT = 2**20
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_INTERIM_STATUS = re.compile(rb"HTTP/\S+ 1\d\d\b")
_CHUNK_HEAD = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*|\r)?(?:\n|\Z)")


def url_of(record: WarcRecord) -> str | None:
    """None unless the record is about a web address."""
    return normalise((record.headers.get("WARC-Target-URI") or "").strip("<>"))  # WARC 1.0 allowed the brackets.


def date_of(record: WarcRecord) -> datetime | None:
    written = record.headers.get("WARC-Date") or ""
    try:
        # WARC 1.1 allows a bare year or month.
        moment = datetime.fromisoformat(written + {4: "-01-01", 7: "-01"}.get(len(written), ""))
        return in_utc(moment)
    except (ValueError, OverflowError):
        return None


def page_of(record: WarcRecord, max_size: int) -> Page:
    """What a crawl makes of a record that holds a page, read with `parse_http=False`; or else a `Drop`."""
    if (captured := date_of(record)) is None:
        raise Drop(Reason.UNREADABLE, "the record has no valid WARC-Date")
    if not may_fit(record, max_size):
        raise too_large(max_size)
    try:
        reply = _reply(record)
        if not 200 <= reply.status < 300:
            raise Drop(Reason.STATUS, reply.status_line, status=reply.status)
        if not reply.is_html:
            raise Drop(Reason.NOT_HTML, reply.media_type)
        unpacked, is_marked = _unpacked(reply, max_size), "WARC-Truncated" in record.headers
        if cause := _incompleteness(record, reply, unpacked, is_marked):
            raise Drop(Reason.UNREADABLE, f"the archive holds only a part of it ({cause})")
        is_cut = is_marked or len(unpacked.body) == _USUAL_CUT
        body = _without_half_character(unpacked.body) if is_cut else unpacked.body
        return Page(url_of(record), body, reply.encoding, captured, is_cut=is_cut)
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


def page_in(packed: bytes, max_size: int) -> Page:
    """The page in the bytes of one record."""
    try:
        if (record := next(ArchiveIterator(BytesIO(packed), parse_http=False), None)) is not None:
            return page_of(record, max_size)
    except OSError as error:
        raise Drop(Reason.UNREADABLE, str(error)) from None
    raise Drop(Reason.UNREADABLE, "the bytes hold no WARC record")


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


def _incompleteness(record: WarcRecord, reply: Reply, unpacked: Unpacked, is_marked: bool) -> str | None:
    """A record that is marked as truncated holds the page's beginning. With no mark, it may be damaged anywhere."""
    if reply.status == HTTPStatus.PARTIAL_CONTENT:
        return reply.status_line
    if "WARC-Segment-Number" in record.headers:
        return "one segment"
    if is_marked:
        return None if unpacked.body else "too little to read"
    stated = "" if "transfer-encoding" in reply.headers else reply.headers.get("content-length", "")
    if re.fullmatch(r"[0-9]{1,18}", stated) and len(reply.body) < int(stated):
        return f"{len(reply.body):,} of {int(stated):,} bytes"
    return "its body was cut short" if unpacked.is_cut else None


def _without_half_character(body: bytes) -> bytes:
    """With it, UTF-8 that does not declare itself would be taken for another encoding."""
    try:
        return body[: codecs.utf_8_decode(body, "strict", False)[1]]
    except UnicodeDecodeError:
        return body


def _unpacked(reply: Reply, max_size: int) -> Unpacked:
    transfer = reply.headers.get("transfer-encoding", "")
    # Some crawlers join the chunks, and keep the header.
    is_chunked = "chunked" in transfer.lower() and _CHUNK_HEAD.match(reply.body)
    joined = _joined(reply.body) if is_chunked else Unpacked(reply.body)
    unpacked = unpack(joined.body, f"{reply.headers.get('content-encoding', '')},{transfer}", max_size)
    return Unpacked(unpacked.body, joined.is_cut or unpacked.is_cut)


def _joined(chunked: bytes) -> Unpacked:
    """The chunks up to the empty one that ends a whole body."""
    body, position = bytearray(), 0
    while head := _CHUNK_HEAD.match(chunked, position):
        if not (size := int(head[1], 16)):
            return Unpacked(bytes(body), is_cut=not head[0].endswith(b"\n"))
        position = min(head.end() + size, len(chunked))
        body += chunked[head.end() : position]
    return Unpacked(bytes(body), is_cut=True)
