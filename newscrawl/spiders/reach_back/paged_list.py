"""A list that goes on over further pages, with any of its pages to be had by number."""

import re
from collections.abc import Callable
from dataclasses import replace

from newscrawl.discovery.next_page.addresses import paged_address
from newscrawl.drops import Reason
from newscrawl.records import Link, Origin
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.paging import MOST_PAGES, PageError, linked_pages, read_page, refuse_endless
from newscrawl.spiders.reach_back.dated_addresses import date_in
from newscrawl.spiders.reach_back.list_pages import ListPage, ListParser

_NUMBER = re.compile(r"(\d{1,9})")
_PAGES_KEPT = 200
_MOST_PINNED = 2


class PagedList:
    """Jumps to a page if the addresses count the pages, and otherwise follows the links to it. Page 1 is `url`."""

    def __init__(self, sources: ListingReader, url: str, parse: ListParser, first: ListPage | None = None) -> None:
        self.url = url
        # Whether a page was refused, so that the list is longer than what can be read of it.
        self.is_cut = False
        self._sources, self._parse, self._first = sources, parse, first
        self._linked = linked_pages(url, self._read)
        self._linked_count = 0
        self._pages: dict[int, ListPage | None] = {}
        self._address_of: Callable[[int], str | None] | None = None
        # The links that its first two pages share: boxes such as "most read", and pinned stories.
        self._repeated: set[str] = set()
        # Where the second page has its stories. The first often has further boxes.
        self._place = ""

    @property
    def can_jump(self) -> bool:
        return self._address_of is not None

    def starting_at(self, url: str) -> "PagedList":
        return PagedList(self._sources, url, self._parse)

    async def page(self, number: int) -> ListPage | None:
        """None past the list's end."""
        while self._linked_count < number and not self._address_of:
            page = self._pages[self._linked_count + 1] = await anext(self._linked, None)
            if page is None:
                return None
            self._linked_count += 1
            if self._linked_count == 2:
                self._compare_opening()
        if number not in self._pages:
            if not self._address_of:
                self._linked, self._linked_count, self._pages = linked_pages(self.url, self._read), 0, {}
                return await self.page(number)
            self._pages[number] = await self._jump(number)
        page = self._pages[number]
        if len(self._pages) > _PAGES_KEPT:
            self._pages = {at: each for at, each in self._pages.items() if at <= 2 or at > number - _PAGES_KEPT // 2}
        return page

    def stories(self, page: ListPage) -> list[Link]:
        """The page's run of stories, in the list's order."""
        groups = self._own_groups(page)
        return _plain(groups.get(self._place) or max(groups.values(), key=_weight, default=[]))

    def others(self, page: ListPage) -> list[Link]:
        """Its other teasers, such as a lead story or a pinned one, which may be of any day."""
        stories, own = {link.url for link in self.stories(page)}, self._own_groups(page)
        groups = [group for place, group in page.groups.items() if own[place] or len(group) <= _MOST_PINNED]
        return _plain([link for group in groups for link in group if link.url not in stories])

    def _own_groups(self, page: ListPage) -> dict[str, list[Link]]:
        return {at: [link for link in group if link.url not in self._repeated] for at, group in page.groups.items()}

    def _compare_opening(self) -> None:
        first, second = self._pages[1], self._pages[2]
        assert first
        assert second
        self._repeated = set(first.urls) & set(second.urls)
        groups = self._own_groups(second)
        self._place = max(groups, key=lambda place: _weight(groups[place]), default="")
        if first.next_url and second.next_url:
            self._address_of = _numbering(first.next_url, second.next_url)

    async def _jump(self, number: int) -> ListPage | None:
        before = self._pages.get(number - 1)
        # The site's own link outranks the numbering.
        url = before.next_url if before else self._address_of and self._address_of(number)
        if not url:
            return None
        refuse_endless(url, number - 1, MOST_PAGES)
        page = await self._read(url)
        # Past their end, some lists give their first page, or their last one again.
        if page is None or any(each and set(each.urls).issuperset(page.urls) for each in (self._pages[1], before)):
            return None
        is_repeat = any(each and at < number and each.urls == page.urls for at, each in self._pages.items())
        return None if is_repeat else page

    async def _read(self, url: str) -> ListPage | None:
        if self._first and url == self.url:
            return self._first
        try:
            return await read_page(self._sources, url, self._parse)
        except PageError as error:
            if error.drop.temporary or error.drop.reason is Reason.TOO_LARGE:
                raise
            self.is_cut |= error.drop.reason is not Reason.UNREADABLE
            return None


def _numbering(second: str, third: str) -> Callable[[int], str | None] | None:
    """The address of each page, if those of the second and the third differ in a page number or an offset alone."""
    ours, theirs = _NUMBER.split(second), _NUMBER.split(third)
    changed = [at for at, pair in enumerate(zip(ours, theirs, strict=False)) if len(set(pair)) > 1]
    if len(ours) != len(theirs) or len(changed) != 1 or not changed[0] % 2:
        return None
    at, address = changed[0], paged_address(third)
    start, step = int(ours[at]), int(theirs[at]) - int(ours[at])
    if address.has_cursor or date_in(third) or (abs(step) != 1 and address.offset is None and start != step):
        return None

    def address_of(number: int) -> str | None:
        value = start + (number - 2) * step
        return "".join([*ours[:at], str(value), *ours[at + 1 :]]) if value >= 0 else None

    return address_of


def _weight(group: list[Link]) -> int:
    return sum(len(link.title or "") + 1 for link in group)


def _plain(links: list[Link]) -> list[Link]:
    """A teaser's text need not be the headline, and so must not be held against the page."""
    return [replace(link, title=None) if link.origin in (Origin.SECTION, Origin.ARCHIVE) else link for link in links]
