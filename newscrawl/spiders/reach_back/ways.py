"""Explores a site, from its front page, for dated pages and for lists that go on."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import islice

from newscrawl.ledger.site_records import SiteRecords
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.paging import PageError, read_page
from newscrawl.spiders.reach_back.dated_addresses import DatedAddress, date_in
from newscrawl.spiders.reach_back.list_pages import ListPage, TeaserParser
from newscrawl.spiders.reach_back.menus import names_archive
from newscrawl.spiders.reach_back.paged_list import PagedList
from newscrawl.urls import host_of

MOST_SECTIONS = 60
# If the front page's list has the stories of this many sections, it is taken to have those of the rest.
SECTIONS_COMPARED = 6
PAGES_COMPARED = 3
MOST_ARCHIVE_PAGES = 6
# A single page with so many stories is a site's whole index.
LEAST_STORIES_OF_INDEX = 50
REMEMBERED_FOR = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Lists:
    """The lists that together have a site's stories: those that go on or hold many, and those of one short page."""

    long: list[str] = field(default_factory=list)
    short: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Ways:
    """What an exploration found. None stands for a part that has not been explored."""

    day: date
    dated: list[DatedAddress] | None = None
    lists: Lists | None = None


_WAYS = SiteRecords("ways", Ways)


class Explorer:
    """Makes the requests of an exploration when they are first needed, and remembers the result for a month."""

    def __init__(self, sources: ListingReader, front: ListPage) -> None:
        self._sources, self._front = sources, front
        self._parse = TeaserParser(sources.home, sources.site.locale)
        self._pages: dict[str, ListPage | None] = {sources.site.url: front}
        self._lists: dict[str, PagedList] = {}
        # Set once a page of the site was down. It may be a section, so the lists that were found may not be all.
        self.outage: PageError | None = None

    def list_at(self, url: str) -> PagedList:
        if url not in self._lists:
            self._lists[url] = PagedList(self._sources, url, self._parse, self._pages.get(url))
        return self._lists[url]

    async def dated(self) -> list[DatedAddress]:
        if found := _usable(self._front):
            return found
        ways = await self._recalled()
        if ways.dated is not None:
            return ways.dated
        await self._remember(replace(ways, dated=(found := await self._in_archive())))
        return found

    async def lists(self) -> Lists:
        ways = await self._recalled()
        if ways.lists is not None:
            return ways.lists
        await self._remember(replace(ways, lists=(found := await self._sections())))
        return found

    def dated_elsewhere(self) -> list[DatedAddress]:
        """Those that the pages read so far link to, as an archive does that has an unusual name."""
        forms = {each.text: each for page in self._pages.values() if page for each in _usable(page)}
        return sorted(forms.values(), key=lambda each: len(each.text))

    async def _in_archive(self) -> list[DatedAddress]:
        """An archive's first page may only lead on to its years, and the latest year may have one month so far."""
        front = self._front
        named = [url for url in front.menu if names_archive(url) and not date_in(url)]
        single = {url: each for each in front.dated[:2] if (url := each.url(each.linked[0])) != front.next_url}
        waiting = [*named, *single, *front.years[:2]]
        for _ in range(MOST_ARCHIVE_PAGES):
            if waiting and (page := await self._read(url := waiting.pop(0))):
                # A month's page may link only to the month before it.
                if found := _usable(page, single.get(url)):
                    return found
                waiting[:0] = [each for each in page.years[:2] if each not in self._pages]
        # One link may be all that a page has, as to this month's calendar.
        return [each for page in self._pages.values() if page for each in page.dated if names_archive(each.text)]

    async def _sections(self) -> Lists:
        front = self._sources.site.url
        long, short = ([front], []) if await self.list_at(front).page(2) else ([], [front])
        waiting, read = [url for url in self._front.menu if not date_in(url)], dict[str, ListPage]()
        for url in islice(waiting, MOST_SECTIONS):
            if (page := await self._read(url)) is None or not page.urls:
                continue
            read[url] = page
            (long if page.next_url or self._is_index(page) else short).append(url)
            if not page.next_url:
                waiting += [
                    each for each in page.menu if each.startswith(url.rstrip("/") + "/") and each not in waiting
                ]
            if len(read) == SECTIONS_COMPARED and long[:1] == [front] and await self._lacking(front, read) == []:
                return Lists([front])
        # A list of all stories may also be a section, such as "Latest".
        main = front if front in long else max(long, key=lambda url: self._shared(url, read), default=None)
        if main and len(lacking := await self._lacking(main, read)) < max(1, len(read) - 1):
            kept = {main, *lacking}
            return Lists([url for url in long if url in kept], [url for url in short if url in kept])
        return Lists(long, short)

    async def _lacking(self, url: str, sections: dict[str, ListPage]) -> list[str]:
        """The sections whose latest stories the list at `url` is not seen to have, with none left out between them."""
        main = self.list_at(url)
        pages = [page for number in range(1, PAGES_COMPARED + 1) if (page := await main.page(number))]
        listed, lacking = {each for page in pages for each in page.urls}, []
        for section, page in sections.items():
            is_listed = [story.url in listed for story in main.stories(page)]
            if section != url and is_listed and not (any(is_listed) and is_listed == sorted(is_listed, reverse=True)):
                lacking.append(section)
        return lacking

    def _shared(self, url: str, sections: dict[str, ListPage]) -> int:
        """With how many other sections one shares a story that not all of them show."""
        everywhere = set.intersection(*(set(page.urls) for page in sections.values()))
        own = set(sections[url].urls) - everywhere
        return sum(not own.isdisjoint(page.urls) for page in sections.values())

    def _is_index(self, page: ListPage) -> bool:
        return max(map(len, page.groups.values()), default=0) >= LEAST_STORIES_OF_INDEX

    async def _read(self, url: str) -> ListPage | None:
        if url not in self._pages:
            try:
                self._pages[url] = await read_page(self._sources, url, self._parse)
            except PageError as error:
                if error.drop.temporary and host_of(url) == self._sources.home:
                    self.outage = error
                self._pages[url] = None
        return self._pages[url]

    async def _recalled(self) -> Ways:
        ways, today = (
            await self._sources.context.ledger.call(_WAYS.recall, self._sources.site_id, ""),
            self._sources.days.today,
        )
        return ways if ways and abs(today - ways.day) < REMEMBERED_FOR else Ways(today)

    async def _remember(self, ways: Ways) -> None:
        if not self.outage:
            await self._sources.context.ledger.call(_WAYS.remember, self._sources.site_id, "", ways)


def _usable(page: ListPage, own: DatedAddress | None = None) -> list[DatedAddress]:
    """The forms of which there are two addresses, since a single one may be a story's. `own` is the page's."""
    forms = (
        replace(each, linked=sorted({*each.linked, *own.linked})) if own and own.text == each.text else each
        for each in page.dated
    )
    return [each for each in forms if len(each.linked) > 1]
