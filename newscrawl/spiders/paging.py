"""Reads the pages of an archive, a section or a feed, and goes from each to the next."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Protocol, TypeVar

from newscrawl.drops import Drop, Reason
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.urls import host_of, path_of

MOST_PAGES = 100_000
# A page whose next link is followed may list nothing that is wanted.
MOST_EMPTY_PAGES = 10
_ABSENT = (400, 404, 410)


class PageError(Exception):
    """A page that is there, and could not be read."""

    def __init__(self, url: str, drop: Drop) -> None:
        super().__init__(url, drop)
        self.url, self.drop = url, drop


class LinkedPage(Protocol):
    """A page that lists links, and may name the next."""

    @property
    def urls(self) -> list[str]: ...

    @property
    def next_url(self) -> str | None: ...


Parsed = TypeVar("Parsed")
Linked = TypeVar("Linked", bound=LinkedPage)


def leads_home(url: str, final_url: str) -> bool:
    """Sites answer for a page that they lack with a redirect to the front page."""
    return path_of(final_url) == "/" != path_of(url)


async def read_page(
    sources: ListingReader,
    url: str,
    parse: Callable[[bytes, str, str | None], Parsed],
    is_turned_away: Callable[[str, str], bool] = leads_home,
) -> Parsed | None:
    """None if there is no such page. `is_turned_away` is given the address, and the one that it led to."""
    try:
        reply = await sources.fetch(url)
        return None if is_turned_away(url, reply.url) else await sources.parsed(reply, parse)
    except Drop as drop:
        if drop.status in _ABSENT:
            return None
        is_down = drop.reason is Reason.HOST_UNAVAILABLE and host_of(url) in sources.site.hosts
        if is_down or drop.reason is Reason.SLOW_PATTERN:
            raise
        raise PageError(url, drop) from None


async def linked_pages(
    first_url: str, read: Callable[[str], Awaitable[Linked | None]], most: int = MOST_PAGES
) -> AsyncIterator[Linked]:
    """Each page, until one is absent, has no next page, or only repeats earlier links."""
    visited: set[str] = set()
    seen: set[int] = set()
    url: str | None = first_url
    empty_pages = 0
    while url and url not in visited and empty_pages < MOST_EMPTY_PAGES:
        refuse_endless(url, len(visited), most)
        visited.add(url)
        if (page := await read(url)) is None or (page.urls and seen.issuperset(map(hash, page.urls))):
            return
        seen.update(map(hash, page.urls))
        yield page
        empty_pages, url = 0 if page.urls else empty_pages + 1, page.next_url


def refuse_endless(url: str, pages: int, most: int) -> None:
    if pages >= most:
        raise PageError(url, Drop(Reason.TOO_LARGE, f"the paging has not ended after {most:,} pages"))
