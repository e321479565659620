"""What every parser of links returns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum
from itertools import count

from newscrawl.records import Link
from newscrawl.text import single_spaced
from newscrawl.urls import host_of

# The sitemap protocol allows 50 MB.
LARGEST_LISTING = 64 * 2**20
LONGEST_TITLE = 1000
_FULL_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# The sitemap schema lets a bare day have a zone, which `fromisoformat` would take for its time.
_ZONE_OF_A_DAY = re.compile(r"(?<=^\d{4}-\d\d-\d\d)(?:Z|[+-]\d\d:\d\d)$")
_OFFSET_COLON = re.compile(r"(?<=[+-]\d\d):(?=\d\d$)")


class ListingKind(StrEnum):
    """What a listing turned out to be. The values are shown to users and kept in the ledger."""

    FEED = "feed"
    SITEMAP = "sitemap"
    SITEMAP_INDEX = "sitemap index"
    GDELT_INDEX = "GDELT listing"
    GDELT_EXPORT = "GDELT export"
    PAGE = "page"
    ARTICLE = "article"
    ARCHIVE_PAGE = "archive page"
    WATCHED_PAGE = "watched page"
    API_PAGE = "API page"
    LISTING = "listing"

    @property
    def is_polled(self) -> bool:
        """Whether it shows only the latest links, so that two polls with none in common have missed some."""
        return self in (ListingKind.FEED, ListingKind.WATCHED_PAGE, ListingKind.LISTING)


@dataclass(slots=True)
class Listing:
    """A parsed feed, sitemap or other source of links.

    `links` may be articles. `children` are further listings: an index's sitemaps, a page's feeds, a next page.
    """

    kind: ListingKind
    links: list[Link] = field(default_factory=list)
    children: list[Link] = field(default_factory=list)
    # Whether it ends before its format says it should. It then has only the entries that are whole.
    is_cut: bool = False
    # The page of a feed or a described listing that has the older entries.
    next_url: str | None = None


def listed_time(text: object) -> datetime | None:
    """A date in either format that listings use, ISO 8601 and RFC 822, with the zone that it gives."""
    if not isinstance(text, str):
        return None
    text = text.strip()
    with suppress(ValueError, OverflowError):
        if _FULL_ISO_DAY.match(text):
            moment = datetime.fromisoformat(_ZONE_OF_A_DAY.sub("", text))
        else:
            moment = parsedate_to_datetime(_OFFSET_COLON.sub("", text))
        # Publishing systems write year 1 or the Unix epoch for "unknown".
        if 1800 < moment.year < 3000 and (moment.year, moment.month, moment.day) != (1970, 1, 1):
            return moment
    return None


def listed_title(text: object) -> str | None:
    return single_spaced(text[:LONGEST_TITLE].replace("\0", "")) or None if isinstance(text, str) else None


def hosts_in_turn(links: Iterable[Link]) -> list[Link]:
    """Each host's first link, then each one's second: a list sorted by host would wait on one host at a time."""
    counters: defaultdict[str, Iterator[int]] = defaultdict(count)
    return sorted(links, key=lambda link: next(counters[host_of(link.url)]))
