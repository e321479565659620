"""GDELT's last-update listing, and the event exports that it names."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from io import BytesIO
from typing import Self
from zipfile import BadZipFile, ZipFile

from newscrawl.discovery.limits import LONGEST_LINE, MOST_LINKS, at_most
from newscrawl.discovery.listing import LARGEST_LISTING, Listing, ListingKind
from newscrawl.drops import Drop, Reason
from newscrawl.records import Link, Origin
from newscrawl.urls import absolute, normalise

STEP = timedelta(minutes=15)
_TIMED_NAME = re.compile(r"(.*/)(2\d{13})(\.[^/]*)")
_TIME = "%Y%m%d%H%M%S"
_EXPORT_URL = re.compile(rf"(?<!\S)\S{{1,{LONGEST_LINE}}}+(?<=\.export\.csv\.zip)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class GdeltExport:
    """The address of an export that is named for its time in UTC, such as `20240305091500.export.CSV.zip`."""

    folder: str
    time: datetime
    ending: str

    @classmethod
    def at(cls, url: str) -> Self | None:
        with suppress(ValueError):
            if found := _TIMED_NAME.fullmatch(url):
                return cls(found[1], datetime.strptime(found[2], _TIME), found[3])
        return None

    @property
    def url(self) -> str:
        return f"{self.folder}{self.time:{_TIME}}{self.ending}"

    @property
    def series(self) -> str:
        """What it shares with the exports before and after it, whatever the scheme."""
        return f"{self.folder.partition('://')[2]}*{self.ending}"


def parse_index(text: str, url: str) -> Listing:
    """Each line is a size, a checksum and a URL."""
    exports = (absolute(each[0], url) for each in at_most(MOST_LINKS, _EXPORT_URL.finditer(text), "exports"))
    return Listing(ListingKind.GDELT_INDEX, children=[Link(export, Origin.GDELT, url) for export in exports if export])


def parse_export(body: bytes, url: str) -> Listing:
    """A zipped, tab-separated table whose last column is the URL that reported the event."""
    try:
        with ZipFile(BytesIO(body)) as zipped, zipped.open(zipped.infolist()[0]) as table:
            rows = table.read(LARGEST_LISTING + 1)
    except (BadZipFile, IndexError, zlib.error) as error:
        raise Drop(Reason.UNREADABLE, f"broken zip file: {error}") from error
    if len(rows) > LARGEST_LISTING:
        raise Drop(Reason.TOO_LARGE, f"unpacks to more than {LARGEST_LISTING:,} bytes")
    cells = at_most(MOST_LINKS, (row.rpartition(b"\t")[2] for row in BytesIO(rows)), "rows")
    targets = dict.fromkeys(normalise(cell.decode(errors="replace")) for cell in cells if len(cell) <= LONGEST_LINE)
    return Listing(ListingKind.GDELT_EXPORT, [Link(target, Origin.GDELT, url) for target in targets if target])
