"""The ledger's copy of what an archive lists for a site, and the reading that keeps it up to date."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from newscrawl.drops import Drop
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.stopping import Stop, StoppedError
from newscrawl.times import DAY
from newscrawl.urls import host_of, is_within, normalise, path_of, root_of
from newscrawl.web_archive import stored_links
from newscrawl.web_archive.archive import Archive
from newscrawl.web_archive.captures import Capture, IndexPage, page_key, worth_trying
from newscrawl.web_archive.service import Excluded

# An index that takes no more queries than this is read on every run, and by a daemon daily.
FEW_QUERIES = 3
LONGEST_REST = 7 * DAY
ADDRESSES_PER_RECORD = 5000


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How far an archive's index has been read for a site."""

    # The queries that the present reading has yet to ask.
    unread: list[str] = field(default_factory=list)
    # Those that are never asked again.
    closed: list[str] = field(default_factory=list)
    began: float = 0.0
    # How many queries the reading has asked, of those that the next must ask again.
    cost: int = 0
    # How many `FirstCaptures` there are.
    parts: int = 0
    is_excluded: bool = False


@dataclass(frozen=True, slots=True)
class FirstCaptures:
    """Some of a site's addresses, each with the timestamp of its first capture. Later parts correct earlier ones."""

    timestamps: dict[str, str]


@dataclass(frozen=True, slots=True)
class PageCaptures:
    """One archive's captures of one page."""

    captures: list[Capture]


# Each name begins with the archive's.
_BOOKMARKS = SiteRecords("web archive bookmark", Bookmark)
_FIRST_CAPTURES = SiteRecords("web archive addresses", FirstCaptures)
_PAGES = SiteRecords("web archive captures", PageCaptures)


class SiteIndex:
    """Reads one archive's index of one site. Each answer is stored with the bookmark, so a kill loses nothing."""

    def __init__(self, archive: Archive, sources: ListingReader, stop: Stop) -> None:
        self.archive, self.bookmark = archive, Bookmark()
        # Why the reading is incomplete.
        self.failure: Drop | None = None
        # How many links had failed, and are queued again because there is a new capture of them.
        self.reopened = 0
        self._sources, self._site, self._site_id = sources, sources.site, sources.site_id
        self._ledger, self._stop = sources.context.ledger, stop

    async def open(self) -> None:
        earlier = await self._ledger.call(_BOOKMARKS.recall, self._site_id, self.archive.name)
        self.bookmark = earlier or Bookmark()

    async def update(self) -> None:
        try:
            was_unfinished = bool(self.bookmark.unread)
            await self._read_the_rest()
            # An unfinished reading of closed queries may have been for other dates.
            if not self.failure and self._is_due() and (self.bookmark.closed or not was_unfinished):
                queries = await self.archive.site_queries(self._sources.days.period)
                unread = [each for each in queries if each not in self.bookmark.closed]
                self.bookmark = replace(self.bookmark, unread=unread, began=time.time(), cost=0, is_excluded=False)
                await self._read_the_rest()
        except Excluded:
            self.bookmark = replace(self.bookmark, unread=[], is_excluded=True)
            await self._ledger.call(_BOOKMARKS.remember, self._site_id, self.archive.name, self.bookmark)
        except Drop as drop:
            self.failure = drop

    async def captures_of(self, url: str) -> list[Capture]:
        page = await self._ledger.call(_PAGES.recall, self._site_id, self._name_of(url))
        return page.captures if page else []

    async def first_captures(self) -> list[FirstCaptures]:
        names = [f"{self.archive.name} {number}" for number in range(self.bookmark.parts)]
        return list((await self._ledger.call(_FIRST_CAPTURES.recall_each, self._site_id, names)).values())

    def _is_due(self) -> bool:
        is_cheap = self.bookmark.cost <= FEW_QUERIES and not self.bookmark.is_excluded
        rest = (DAY if self._site.interval else 0) if is_cheap else LONGEST_REST
        return time.time() - self.bookmark.began >= rest

    async def _read_the_rest(self) -> None:
        """A query that fails stays unread, and does not hold up the others."""
        failed: set[str] = set()
        while query := next((each for each in self.bookmark.unread if each not in failed), None):
            if self._stop.is_requested:
                raise StoppedError
            try:
                page = await self.archive.read(query)
            except Drop as drop:
                if isinstance(drop, Excluded) or self.archive.index.outage:
                    raise
                failed.add(query)
                self.failure = self.failure or drop
            else:
                self.bookmark, reopened = await self._ledger.call(self._store, self._after(query, page), page.captures)
                self.reopened += reopened

    def _after(self, query: str, page: IndexPage) -> Bookmark:
        old = self.bookmark
        unread = [*page.queries, *(each for each in old.unread if each != query)]
        if not self.archive.is_closed(query):
            return replace(old, unread=unread, cost=old.cost + 1)
        return replace(old, unread=unread, closed=[*old.closed, query] if "showNumPages" in query else old.closed)

    def _store(self, connection: Connection, bookmark: Bookmark, captures: Iterable[Capture]) -> tuple[Bookmark, int]:
        listed: defaultdict[str, list[Capture]] = defaultdict(list)
        for capture in captures:
            if is_within(capture.url, self._site.host):
                listed[self._name_of(capture.url)].append(capture)
        known = {name: page.captures for name, page in _PAGES.recall_each(connection, self._site_id, listed).items()}
        merged = {name: worth_trying([*known.get(name, ()), *own]) for name, own in listed.items()}
        changed = {name: own for name, own in merged.items() if own != known.get(name)}
        _PAGES.remember_all(connection, self._site_id, {name: PageCaptures(own) for name, own in changed.items()})
        firsts = [(self._address_of(own[0]), own[0].timestamp) for own in changed.values()]
        for part in (firsts[at : at + ADDRESSES_PER_RECORD] for at in range(0, len(firsts), ADDRESSES_PER_RECORD)):
            name = f"{self.archive.name} {bookmark.parts}"
            _FIRST_CAPTURES.remember(connection, self._site_id, name, FirstCaptures(dict(part)))
            bookmark = replace(bookmark, parts=bookmark.parts + 1)
        _BOOKMARKS.remember(connection, self._site_id, self.archive.name, bookmark)
        return bookmark, stored_links.reopen_missing(connection, self._site_id, [url for url, _ in firsts])

    def _name_of(self, url: str) -> str:
        return f"{self.archive.name} {page_key(url)}"

    def _address_of(self, capture: Capture) -> str:
        """With the scheme and `www.` of the site's own address, since the old ones may redirect or lead nowhere."""
        url = normalise(capture.url) or capture.url
        return root_of(self._site.url) + path_of(url)[1:] if host_of(url) == self._site.host else url
