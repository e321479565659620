"""From the records of a WARC file to pages, or to the reasons why they are none."""

from collections.abc import Generator
from dataclasses import dataclass
from datetime import UTC, datetime

from fastwarc.warc import WarcRecord, WarcRecordType

from newscrawl.config.site import Site
from newscrawl.drops import Drop, Reason
from newscrawl.records import Link, Origin, Page
from newscrawl.warc.input.captures import Capture
from newscrawl.warc.input.files import WarcFile
from newscrawl.warc.input.record_filter import RecordFilter, refusal
from newscrawl.warc.pages import date_of, may_fit, page_of, url_of
from newscrawl.warc.walking import RawRecord, walk

_PAGE_TYPES = (WarcRecordType.response, WarcRecordType.resource)


@dataclass(frozen=True, slots=True)
class WantedRecord:
    """A record of a wanted host."""

    site: Site
    capture: Capture
    content: Page | Drop

    @property
    def size(self) -> int:
        return len(self.content.body) if isinstance(self.content, Page) else 0


@dataclass(frozen=True, slots=True)
class ScannedRecord:
    """What one record gave.

    A bare `Drop` is counted and kept nowhere. None is a record that was read before, or that is never a page.
    """

    number: int
    offset: int
    content: WantedRecord | Drop | None


class Scan:
    """Reads one WARC file, and turns its wanted records into pages."""

    def __init__(self, file: WarcFile, record_filter: RecordFilter, max_size: int, read_before: int) -> None:
        self._file, self._record_filter, self._max_size, self._read_before = file, record_filter, max_size, read_before
        self._file_name = file.name
        # Why the scan ended before the file did.
        self.error: str | None = None

    def scanned_records(self) -> Generator[ScannedRecord, None, None]:
        found, size = None, self._file.size
        try:
            with self._file.path.open("rb") as file:
                for found in walk(file, size, self._wants):
                    is_new = found.number > self._read_before or not self._read_before
                    yield ScannedRecord(found.number, found.offset, self._content(found) if is_new else None)
        except OSError as error:
            self.error = f"cannot read it: {error.strerror or error}"
        except Drop as slow_pattern:
            self.error = str(slow_pattern)
        else:
            if not (found and found.number):
                self.error = "it is not a WARC file" if size else "it is empty"

    def _wants(self, number: int, record: WarcRecord) -> bool:
        if number <= self._read_before or record.record_type not in _PAGE_TYPES:
            return False
        return (
            (url := url_of(record)) is not None and self._record_filter.wants(url) and may_fit(record, self._max_size)
        )

    def _content(self, found: RawRecord) -> WantedRecord | Drop | None:
        record = found.record
        url = url_of(record) if record is not None and record.record_type in _PAGE_TYPES else None
        if record is None or url is None:
            damage = found.damage or (_lack(record) if record is not None else None)
            place = "after" if record is None else "in"
            return Drop(Reason.UNREADABLE, f"{place} record {found.number:,}: {damage}") if damage else None
        if not self._record_filter.wants(url):
            return Drop(Reason.OFF_SITE, "is on another host")
        site, link = self._record_filter.site_of(url), Link(url, Origin.WARC, self._file_name)
        capture = Capture(site.name, link, date_of(record) or datetime.now(UTC))
        if found.damage:
            return WantedRecord(site, capture, Drop(Reason.UNREADABLE, f"a broken record: {found.damage}"))
        return WantedRecord(site, capture, refusal(site, url) or self._page(record))

    def _page(self, record: WarcRecord) -> Page | Drop:
        try:
            return page_of(record, self._max_size)
        except Drop as drop:
            # A redirect is no failure: its target has a record of its own.
            is_redirect = drop.status is not None and 300 <= drop.status < 400
            # The traceback would keep the record's content in memory.
            return Drop(Reason.IGNORED, f"was answered with {drop.detail}") if is_redirect else Drop(*drop.args)


def _lack(record: WarcRecord) -> str | None:
    """What is wrong with a record that gives no page. Crawlers also record DNS answers and files of their own."""
    if "WARC-Type" not in record.headers:
        return "it has no WARC-Type"
    is_of_web = (record.headers.get("WARC-Target-URI") or "http").lstrip("<").lower().startswith("http")
    return "it has no valid URL" if record.record_type in _PAGE_TYPES and is_of_web else None
