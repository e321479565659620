"""Tries a site's ways into its past, the cheapest first, until the period is reached."""

from contextlib import suppress
from datetime import timedelta

from newscrawl.discovery.days import DayRange
from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.listing import ListingKind
from newscrawl.records import Origin
from newscrawl.spiders.crawler import Unsupported
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.reach_back.dated_addresses import DatedAddress
from newscrawl.spiders.reach_back.dated_walk import DatedWalk
from newscrawl.spiders.reach_back.list_pages import ListPage
from newscrawl.spiders.reach_back.list_walk import ListProgress, ListWalk, common_end, reached_by, walk_listing
from newscrawl.spiders.reach_back.ways import Explorer
from newscrawl.spiders.sampler import Sampler
from newscrawl.spiders.structured.wordpress_crawler import WordPressCrawler, advertised_roots

# Up to this many latest days are cheapest from the lists, and this many of any age from daily pages.
FEW_DAYS = 7
MOST_DATED_FORMS = 3


class ReachBack:
    """Each way notes the days that it reaches, and the next is asked only for those that are left."""

    def __init__(self, sources: ListingReader, sampler: Sampler, front: ListPage) -> None:
        self._sources, self._sampler, self._front = sources, sampler, front
        self._explorer = Explorer(sources, front)

    async def run(self) -> None:
        sources = self._sources
        is_recent = sources.days.missing[0].first >= sources.days.today - timedelta(days=FEW_DAYS)
        pages = (self._lists, self._dated_pages) if is_recent else (self._dated_pages, self._lists)
        await self._use_api()
        for way in (self._feed_pages, *pages, self._other_dated_pages):
            for days in reversed(sources.days.missing):
                await way(days)
        if self._explorer.outage and sources.days.missing:
            raise self._explorer.outage

    async def follow_buttons(self) -> None:
        """After recursion, walk the lists whose further pages no link leads to."""
        for url in (await self._explorer.lists()).long:
            pages = self._explorer.list_at(url)
            if (first := await pages.page(1)) and first.next_url and not await self._sources.known([first.next_url]):
                await self._walk(url, self._sources.days.period)

    async def _use_api(self) -> None:
        sources = self._sources
        if not advertised_roots(sources.read.get(sources.site.url)) or sources.has_asked_api:
            return
        earlier = len(sources.problems)
        with suppress(Unsupported):
            await WordPressCrawler(sources).discover()
        # Many sites close their API, and that is no fault.
        sources.problems[earlier:] = [each for each in sources.problems[earlier:] if each.was_read_before]

    async def _feed_pages(self, days: DayRange) -> None:
        sources = self._sources
        feeds = [each for each in sources.read.values() if each.kind is ListingKind.FEED and each.size]
        # The first is the site's main one. A feed that has stopped says nothing of the days since.
        if not feeds or Origin.FEED not in sources.days.current:
            return
        if progress := await walk_listing(sources, self._sampler, feeds[0], parse_listing, days):
            await sources.days.note(Origin.FEED, reached_by([progress], days))

    async def _dated_pages(self, days: DayRange) -> None:
        await self._walk_dated(await self._explorer.dated(), days)

    async def _other_dated_pages(self, days: DayRange) -> None:
        tried = {each.text for each in await self._explorer.dated()}
        await self._walk_dated([each for each in self._explorer.dated_elsewhere() if each.text not in tried], days)

    async def _walk_dated(self, forms: list[DatedAddress], days: DayRange) -> None:
        forms = sorted(forms, key=lambda each: each.is_daily != (len(days) <= FEW_DAYS))
        for address in forms[:MOST_DATED_FORMS]:
            for rest in reversed([each for each in self._sources.days.missing if each.first in days]):
                # Each section may have dated pages of its own, and the days are reached once all have been read.
                for each in [*filter(address.is_for_other_section, forms), address]:
                    walk = DatedWalk(self._sources, self._sampler, each, self._front, notes_days=each is address)
                    await walk.walk(rest)

    async def _lists(self, days: DayRange) -> None:
        lists = await self._explorer.lists()
        long = [each for url in lists.long if (each := await self._walk(url, days))]
        short = [each for url in lists.short if long and (each := await self._walk(url, days))]
        # Sections of one page may show only their latest stories.
        shallow = sum(each.end is not None and each.end > days.first for each in short)
        if long and not self._explorer.outage and (self._sources.site.url in lists.long or shallow <= len(long) + 1):
            await self._sources.days.note(Origin.SECTION, reached_by(long, days))
            # Lists that end of themselves so near the period's start show that the site began there.
            end = None if any(each.is_cut for each in long) else common_end(long)
            if end and (end - self._sources.days.period.first).days <= FEW_DAYS:
                self._sources.days.whole_from = min(end, self._sources.days.whole_from or end)

    async def _walk(self, url: str, days: DayRange) -> ListProgress | None:
        return await ListWalk(self._sources, self._sampler, self._explorer.list_at(url)).walk(days)
