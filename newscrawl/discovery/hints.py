"""The dates that a listing or an address gives for a link, before its page is read."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from newscrawl.records import Link, Origin

# A listing may give its dates in another zone than the page, or as a bare day.
ZONE_MARGIN = timedelta(days=2)
# A URL may give only the month, and is often made some days before or after publication.
URL_MARGIN = timedelta(days=45)
# A worded segment must follow the date: dated archive pages lead on to other dates.
_URL_DATE = re.compile(r"/((?:19|20)\d\d)[/-](0[1-9]|1[0-2])(?:[/-]\d\d)?/(?:[^/?]*/)*[^/?]*[a-z][-_][a-z]")
_NUMBERS = re.compile(r"\d+")


class HintKind(StrEnum):
    """What a hint says of its date. The values are shown to users and kept in the ledger."""

    PUBLISHED = "listed as published"
    MODIFIED = "last changed"
    URL = "its URL is dated about"


@dataclass(frozen=True, slots=True)
class Hint:
    """One date that is claimed for a link."""

    kind: HintKind
    moment: datetime

    @property
    def margin(self) -> timedelta:
        return URL_MARGIN if self.kind is HintKind.URL else ZONE_MARGIN

    def allows(self, published: datetime) -> bool:
        """Whether it can be true of a page that was published then."""
        later = between(self.moment, published)
        return (later if self.kind is HintKind.MODIFIED else abs(later)) <= self.margin


def hints_of(link: Link) -> Iterator[Hint]:
    """The surest first."""
    if link.published:
        yield Hint(HintKind.PUBLISHED, link.published)
    if link.modified:
        yield Hint(HintKind.MODIFIED, link.modified)
    if month := month_in_url(link.url):
        yield Hint(HintKind.URL, month)


def trusted_hints(link: Link, wrong_hints: Collection[str]) -> Iterator[Hint]:
    return (hint for hint in hints_of(link) if not wrong_hints or family_of(link, hint.kind) not in wrong_hints)


def family_of(link: Link, kind: HintKind) -> str:
    """Names the hints that are trusted or distrusted together: those of one kind, from one series of listings."""
    if kind is HintKind.URL:
        return kind
    has_own_listing = link.origin in (Origin.FEED, Origin.SITEMAP, Origin.NEWS_SITEMAP) and link.found_on
    return f"{kind} in {series_of(link.found_on or '') if has_own_listing else link.origin}"


def series_of(listing: str) -> str:
    """What the addresses of `posts-1.xml` and `posts-2.xml` have in common."""
    return _NUMBERS.sub("#", listing)


def month_in_url(url: str) -> datetime | None:
    """The middle of the month that an article's URL names."""
    found = _URL_DATE.search(url)
    return datetime(int(found[1]), int(found[2]), 15) if found else None


def between(earlier: datetime, later: datetime) -> timedelta:
    if earlier.tzinfo and later.tzinfo:
        return later - earlier
    return later.replace(tzinfo=None) - earlier.replace(tzinfo=None)
