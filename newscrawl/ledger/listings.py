"""What each feed and sitemap looked like when it was last read, so that an unchanged one costs next to nothing."""

from dataclasses import dataclass, field
from datetime import date, datetime

from sqlalchemy import Connection

from newscrawl.discovery.listing import ListingKind
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.records import Link


@dataclass(frozen=True, slots=True)
class ListingState:
    """A listing as it was last read.

    `kind` is None when nothing was there. `size` counts its links, which are kept only if it is polled.
    """

    url: str
    kind: ListingKind | None
    size: int = 0
    links: list[Link] = field(default_factory=list)
    children: list[Link] = field(default_factory=list)
    digest: str | None = None
    # The request headers that ask whether it has changed.
    validators: dict[str, str] = field(default_factory=dict)
    # The date that its index gave for it.
    listed: datetime | None = None
    # Equal for two listings with the same links.
    fingerprint: int = 0
    read_at: float = 0.0
    # Whether an earlier reading listed anything.
    was_filled: bool = False
    # A sitemap of nothing but one landing page, as a parked domain has.
    is_placeholder: bool = False
    next_url: str | None = None
    # The latest date that it gives for any link.
    latest: datetime | None = None
    # For a polled listing, the first day from which its polls have missed nothing.
    unbroken_since: date | None = None

    @property
    def lists_articles(self) -> bool:
        return bool(self.size) and not self.is_placeholder

    @property
    def has_delivered(self) -> bool:
        """Whether it has ever listed articles or sitemaps."""
        return self.kind not in (None, ListingKind.PAGE) and bool(self.size or self.children or self.was_filled)


@dataclass(frozen=True, slots=True)
class FoundListings:
    """The feeds, sitemaps or API endpoints that a site last led to, for when its page or robots.txt names none."""

    urls: list[str]


_LISTINGS = SiteRecords("listing", ListingState)
recall = _LISTINGS.recall
# By the kind of listing, and the address that led to them.
FOUND = SiteRecords("found", FoundListings)


def remember(connection: Connection, site_id: int, state: ListingState) -> None:
    _LISTINGS.remember(connection, site_id, state.url, state)
