"""Reads an archive's pages, and goes from each to the next."""

import logging
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import count

from newscrawl.discovery.listing import ListingKind
from newscrawl.ledger.listings import ListingState
from newscrawl.records import Link, Origin
from newscrawl.spiders.date_archive.keys import ArchiveKeys
from newscrawl.spiders.date_archive.parsing import ArchivePageParser
from newscrawl.spiders.date_archive.repeated_links import RepeatedLinks
from newscrawl.spiders.date_archive.templates import ArchiveTemplate, Period, names_day
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.paging import MOST_PAGES, PageError, leads_home, linked_pages, read_page, refuse_endless
from newscrawl.urls import normalise

logger = logging.getLogger(__name__)

MOST_PAGES_A_DAY = 1000
# Single days go missing, but so many pages in a row are worth a look.
SUSPICIOUS_ABSENCE = 60


@dataclass(frozen=True, slots=True)
class _ReadPage:
    """The article links and the next page that one archive page gave."""

    url: str
    urls: list[str]
    next_url: str | None
    day: datetime | None


class Pager:
    """Goes through the pages of a period, by their numbers or by their links to the next."""

    def __init__(
        self, sources: ListingReader, keys: ArchiveKeys, template: ArchiveTemplate, repeated_links: RepeatedLinks | None
    ) -> None:
        self.pages_read = self._absent_pages = 0
        self._sources, self._keys, self._template, self._repeated_links = sources, keys, template, repeated_links
        self._reading = ArchivePageParser(template, keys.article_links, keys.next_link, keys.guesses_next_page)
        self._sampled: dict[str, _ReadPage | PageError | None] = {}
        # Numbers that repeated the unnumbered page although more pages followed, and so are other names for it.
        self._aliases: set[int | None] = set()

    async def sample(self, period: Period) -> None:
        """Read a period's first page ahead of its turn, to learn what all pages repeat."""
        for pages, number in enumerate(self._numbers()):
            if pages and not _is_opening(number):
                return
            url = self._template.url(period, number)
            try:
                page = self._sampled[url] = await self._read(url, period)
            except PageError as error:
                self._sampled[url] = error
                raise
            if page and page.urls:
                return

    def walk(self, period: Period) -> AsyncIterator[list[Link]]:
        """The links that each page adds to those before it."""
        return self._by_number(period) if self._keys.counts_pages else self._by_link(period)

    async def _by_number(self, period: Period) -> AsyncIterator[list[Link]]:
        seen: set[str] = set()
        repeats: set[int | None] = set()
        previous = None
        for pages, number in enumerate(self._numbers()):
            if pages and not (seen or _is_opening(number)):
                return
            url = self._template.url(period, number)
            refuse_endless(url, pages, _most_pages(period))
            page = await self._read(url, period)
            if fresh := self._fresh(page, period, seen):
                self._aliases |= repeats
                yield fresh
            elif not _is_opening(number):
                return
            elif page and page.urls == previous:
                repeats.add(number)
            previous = page.urls if page and fresh else None

    async def _by_link(self, period: Period) -> AsyncIterator[list[Link]]:
        seen: set[str] = set()
        pages: list[str] = []

        async def read(url: str) -> _ReadPage | None:
            if self._keys.max_pagenum and pages and len(pages) + 1 >= self._keys.max_pagenum:
                return None
            if (page := await self._read(url, period, pages[0] if pages else None)) is None:
                return None
            pages.append(page.url)
            # A day's last page may link on to another day, whose articles must not get this one's date.
            leaves = page.next_url and self._template.is_of_another_period(page.next_url, period)
            return replace(page, next_url=None) if leaves else page

        async for page in linked_pages(self._template.url(period), read, _most_pages(period)):
            if fresh := self._fresh(page, period, seen):
                yield fresh
            elif page.urls:
                return

    def _numbers(self) -> Iterator[int | None]:
        """None stands for the page with no number, which comes first."""
        keys = self._keys
        if keys.request_unnumbered_page or not keys.counts_pages:
            yield None
        if keys.counts_pages:
            numbers = count(keys.min_pagenum) if keys.max_pagenum is None else range(keys.min_pagenum, keys.max_pagenum)
            yield from (number for number in numbers if number not in self._aliases)

    def _fresh(self, page: _ReadPage | None, period: Period, seen: set[str]) -> list[Link]:
        if page is None:
            return []
        listed = dict.fromkeys(page.urls)
        own = dict.fromkeys(self._repeated_links.own_links(period, page.urls)) if self._repeated_links else listed
        # What the user picks is taken even if other days list it too, but then this page does not say its day.
        urls = listed if self._keys.article_links else own
        self._sources.read[page.url] = ListingState(page.url, ListingKind.ARCHIVE_PAGE, len(urls))
        fresh = [url for url in urls if url not in seen]
        seen.update(urls)
        return [Link(url, Origin.ARCHIVE, page.url, published=page.day if url in own else None) for url in fresh]

    async def _read(self, url: str, period: Period, first_page: str | None = None) -> _ReadPage | None:
        """None if the archive has no such page."""
        if url in self._sampled:
            if isinstance(sampled := self._sampled.pop(url), PageError):
                raise sampled
            return sampled
        parse = replace(self._reading, first_page=first_page).parse
        parsed = await read_page(self._sources, url, parse, partial(self._is_turned_away, period=period))
        if parsed is None:
            self._note_absence(url)
            return None
        final_url, listing = parsed
        self.pages_read += 1
        self._absent_pages = 0
        links = [link.url for link in listing.links]
        if self._repeated_links and links:
            self._repeated_links.observe(period, links)
        # A page such as `/latest` may list articles of any day.
        is_astray = final_url != normalise(url) and not names_day(final_url, period.first)
        next_url = listing.children[0].url if listing.children else None
        return _ReadPage(final_url, links, next_url, None if is_astray else period.day)

    def _is_turned_away(self, url: str, final_url: str, period: Period) -> bool:
        """Sites answer for a page that they lack with a redirect to the front page, or to the nearest period."""
        if leads_home(url, final_url):
            return not self._template.begins_at_front_page
        return final_url != url and self._template.is_of_another_period(final_url, period)

    def _note_absence(self, url: str) -> None:
        self._absent_pages += 1
        if self._absent_pages == SUSPICIOUS_ABSENCE:
            message = "%s: %d archive pages in a row are absent, up to %s; check archive_url_format"
            logger.warning(message, self._sources.site.name, SUSPICIOUS_ABSENCE, url)


def _is_opening(number: int | None) -> bool:
    """Archives call their first page 0, 1 or nothing, so any of these may be absent, or repeat another."""
    return number is None or number <= 1


def _most_pages(period: Period) -> int:
    return MOST_PAGES_A_DAY if period.day else MOST_PAGES
