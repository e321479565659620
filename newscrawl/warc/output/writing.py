"""WARC records as bytes. Each is a gzip member of its own, so that a reader can start at any of them."""

import gzip
from collections.abc import Mapping
from datetime import UTC, datetime
from io import BytesIO
from uuid import uuid4

from fastwarc.warc import WarcRecord, WarcRecordType

from newscrawl.records import Page
from newscrawl.version import __version__
from newscrawl.warc.output.exchange import Exchange

# zlib's own default. Python's, 9, takes much longer for the same size.
COMPRESSION_LEVEL = 6
_SPECIFICATION = "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/"


def warcinfo(file_name: str, obeys_robots: bool) -> bytes:
    description = {
        "software": f"newscrawl/{__version__}",
        "format": "WARC File Format 1.1",
        "conformsTo": _SPECIFICATION,
        "robots": "obey" if obeys_robots else "ignore",
        "description": "Chunked bodies are joined, Content-Length is that of the stored body, secrets are withheld.",
    }
    block = "".join(f"{name}: {value}\r\n" for name, value in description.items()).encode()
    fields = {"WARC-Filename": file_name, "Content-Type": "application/warc-fields"}
    return _member(WarcRecordType.warcinfo, datetime.now(UTC), fields, block)


def request_and_response(exchange: Exchange) -> tuple[bytes, bytes]:
    response_id = f"<{uuid4().urn}>"
    shared = {"WARC-Target-URI": exchange.url, "WARC-IP-Address": exchange.address}
    asked = shared | {
        "WARC-Concurrent-To": response_id,
        # A request's body may hold a secret, and is left out.
        "WARC-Truncated": None if exchange.method == "GET" else "unspecified",
    }
    answered = shared | {
        "WARC-Record-ID": response_id,
        "WARC-Truncated": "disconnect" if exchange.is_cut_short else None,
    }
    return (
        _member(WarcRecordType.request, exchange.began, asked, exchange.request_message()),
        _member(WarcRecordType.response, exchange.began, answered, exchange.response_message()),
    )


def bare_page(page: Page) -> bytes:
    """For a page whose HTTP headers are not at hand. A `response` record would have to invent them."""
    assert isinstance(page.body, bytes)
    media_type = f"text/html; charset={page.encoding}" if page.encoding else "text/html"
    fields = {"WARC-Target-URI": page.url, "Content-Type": media_type}
    # A `resource` record claims that its URL served these bytes, which is untrue of content taken from a listing.
    kind = WarcRecordType.conversion if page.link and page.link.content is not None else WarcRecordType.resource
    return _member(kind, page.downloaded, fields, page.body)


def _member(kind: WarcRecordType, date: datetime, fields: Mapping[str, str | None], block: bytes) -> bytes:
    record = WarcRecord()
    record.init_headers(kind)
    record.record_date = date.astimezone(UTC)
    record.set_bytes_content(block)
    for name, value in fields.items():
        if value:
            record.headers[name] = value
    if kind in (WarcRecordType.request, WarcRecordType.response):
        record.is_http = True
        # The payload digest needs to know where the headers end.
        record.parse_http(auto_decode="none", max_header_len=len(block) + 1)
    plain = BytesIO()
    record.write(plain, checksum_data=True)
    return gzip.compress(plain.getbuffer(), COMPRESSION_LEVEL)
