"""Works out which days a run's feeds, sitemaps and followed links cover."""

from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import dropwhile

from newscrawl.discovery.days import ONE_DAY, DayRange
from newscrawl.discovery.listing import ListingKind
from newscrawl.discovery.survey import SHORTEST_SILENCE, Survey, listed_days, usual_silence
from newscrawl.ledger.listings import ListingState
from newscrawl.records import Link, Origin
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.reach_back.list_pages import ListPage
from newscrawl.spiders.sampler import Sampler

# A sitemap that spans less than this, up to now, may hold only the latest stories.
SHORTEST_WHOLE_SITEMAP = 60
# With fewer links, a long silence is no sign of a missing part.
FEWEST_FOR_HOLES = 30
# So many unlisted stories are visited, and two of them show that a sitemap is only a part.
SAMPLES, CONVINCING_OMISSIONS = 3, 2
# The front page's largest group of links may be a box of old stories, and a group may begin with a bare menu.
MOST_GROUPS, MOST_LINKS_OF_GROUP = 3, 12
_POLLED = {ListingKind.FEED: Origin.FEED, ListingKind.LISTING: Origin.LISTING}


class ListedDays:
    """Notes the reach of each source. `front` is the site's front page, if the run has read that."""

    def __init__(self, sources: ListingReader, sampler: Sampler, survey: Survey, front: ListPage | None) -> None:
        self._sources, self._sampler, self._survey, self._today = sources, sampler, survey, sources.days.today
        self._has_front = front is not None
        groups = sorted(front.groups.values(), key=len, reverse=True)[:MOST_GROUPS] if front else []
        self._front_groups = [[replace(each, title=None) for each in group] for group in groups]
        self._front_stories = next(iter(self._front_groups), [])
        self._main_feed = next((each.links for each in sources.read.values() if each.kind is ListingKind.FEED), [])

    async def note_listings(self) -> None:
        read = self._sources.read.values()
        for kind, origin in _POLLED.items():
            if polled := [each for each in read if each.kind is kind and (each.size or each.was_filled)]:
                await self._note_polled(origin, polled)
        if news := self._survey.days.get(Origin.NEWS_SITEMAP):
            await self._note_latest(Origin.NEWS_SITEMAP, news)
        has_sitemap = any(each.kind is ListingKind.SITEMAP and each.lists_articles for each in read)
        if self._sources.hints.skipped_sitemaps or Origin.SITEMAP in self._survey.days or (has_sitemap and not news):
            await self._note_sitemaps()

    async def note_recursion(self) -> None:
        """Recursion begins at the front page, so it has the latest days."""
        days = self._survey.days[Origin.PAGE]
        ranges = self._ranges(days)
        if ranges:
            is_open = self._sources.days.period.first == date.min
            ranges[0] = DayRange(date.min if is_open else ranges[0].first, ranges[0].last)
            ranges[-1] = DayRange(ranges[-1].first, self._today)
            await self._sources.days.note(Origin.PAGE, ranges)

    async def _note_polled(self, origin: Origin, listings: list[ListingState]) -> None:
        """The days that all of them cover, since any one may be for a single section."""
        first, last = date.min, date.min
        for listing in listings:
            days = await self._days_of(listing.links)
            ranges = listed_days(days)
            starts = [listing.unbroken_since, ranges[-1].first + ONE_DAY if ranges else None]
            first = max(first, min(filter(None, starts), default=self._today + ONE_DAY))
            is_fresh = not ranges or self._today - ranges[-1].last <= usual_silence(days)
            last = max(last, self._today if is_fresh else ranges[-1].last)
        if last == self._today or not await self._has_stopped(origin, last):
            last = self._today
            self._sources.days.current.add(origin)
        await self._sources.days.note(origin, [DayRange(first, last)])

    async def _days_of(self, links: list[Link]) -> Counter[date]:
        known = await self._sources.known([link.url for link in links])
        return Counter(day for each in known.values() if (day := self._survey.day_of(each)))

    async def _note_latest(self, origin: Origin, days: Counter[date]) -> None:
        """For a sitemap of the latest stories, whose first day may be incomplete."""
        ranges = listed_days(days)
        ranges[0] = DayRange(ranges[0].first + ONE_DAY, ranges[0].last)
        await self._note_up_to_now(origin, ranges)

    async def _note_sitemaps(self) -> None:
        sources, days = self._sources, self._survey.days[Origin.SITEMAP].copy()
        if skipped := [each.modified.date() for each in sources.hints.skipped_sitemaps.values() if each.modified]:
            days[max(skipped)] += FEWEST_FOR_HOLES
        if not days:
            if self._has_front and await self._has_stopped(Origin.SITEMAP, date.min):
                # It lists only pages such as sections.
                await sources.days.note(Origin.SITEMAP, [])
                return
            # Its pages have no dates, so that nothing can be found missing.
            sources.days.whole_from = date.min
            sources.days.current.add(Origin.SITEMAP)
            await sources.days.note(Origin.SITEMAP, [sources.days.period])
            return
        ranges = self._ranges(days)
        if await self._leaves_stories_out(self._ranges(self._survey.days[Origin.SITEMAP])):
            await sources.days.note(Origin.SITEMAP, [])
            return
        span = DayRange(ranges[0].first, ranges[-1].last)
        if not skipped and len(span) < SHORTEST_WHOLE_SITEMAP and self._today - span.last <= SHORTEST_SILENCE:
            await self._note_latest(Origin.SITEMAP, days)
            return
        is_open = skipped or sources.days.period.first == date.min
        sources.days.whole_from = date.min if is_open else span.first - min(usual_silence(days), span.first - date.min)
        ranges[0] = DayRange(sources.days.whole_from, ranges[0].last)
        await self._note_up_to_now(Origin.SITEMAP, ranges)

    async def _note_up_to_now(self, origin: Origin, ranges: list[DayRange]) -> None:
        """The days since its last story count only if it is still kept up."""
        latest = ranges[-1]
        is_current = self._today - latest.last <= SHORTEST_SILENCE
        if self._has_front:
            # After a long silence, the front page must show that the site has been as silent.
            is_plausible = is_current or any(await self._are_listed(self._front_stories, origin))
            is_current = is_plausible and not await self._has_stopped(origin, latest.last)
        if is_current:
            self._sources.days.current.add(origin)
        # It may have stopped in the middle of a day.
        last = self._today if is_current else latest.last - ONE_DAY * self._has_front
        await self._sources.days.note(origin, [*ranges[:-1], DayRange(latest.first, last)])

    async def _has_stopped(self, origin: Origin, last: date) -> bool:
        """Whether one of the first stories of the feed or the front page is newer than a source's `last` day."""
        if last >= min(self._sources.days.period.last + ONE_DAY, self._today):
            return False
        # A sitemap that stopped long ago may stand beside one of the latest stories.
        is_long_ago = self._today - last > SHORTEST_SILENCE
        for group in [self._main_feed, *self._front_groups] if self._has_front else []:
            top, stories = group[:MOST_LINKS_OF_GROUP], 0
            for link, is_listed in zip(top, await self._are_listed(top, origin), strict=True):
                if is_listed:
                    day = next(iter(await self._days_of([link])), None)
                else:
                    day = published.date() if (published := await self._sampler.date_of(link)) else None
                if day and day > last and (is_long_ago or not is_listed):
                    return True
                stories += day is not None
                if stories == SAMPLES:
                    break
        return False

    async def _leaves_stories_out(self, ranges: list[DayRange]) -> bool:
        """Whether the feed or the front page has stories of the sitemaps' own days that those do not list."""
        for stories in [self._main_feed, self._front_stories] if self._has_front else []:
            are_listed = await self._are_listed(stories, Origin.SITEMAP)
            # Those above the first listed one may be too new for it. With none listed, they may be spelled otherwise.
            below = list(dropwhile(lambda pair: not pair[1], zip(stories, are_listed, strict=True)))
            unlisted = [story for story, is_listed in below if not is_listed]
            if len(unlisted) >= CONVINCING_OMISSIONS:
                dates = [await self._sampler.date_of(each) for each in unlisted[:SAMPLES]]
                inside = [each for each in dates if each and any(each.date() in days for days in ranges)]
                if len(inside) >= CONVINCING_OMISSIONS:
                    return True
        return False

    async def _are_listed(self, stories: list[Link], origin: Origin) -> list[bool]:
        known = await self._sources.known([each.url for each in stories])
        kinds = {origin, Origin.NEWS_SITEMAP} if origin is Origin.SITEMAP else {origin}
        return [each.url in known and not kinds.isdisjoint(known[each.url].origins) for each in stories]

    @staticmethod
    def _ranges(days: Counter[date]) -> list[DayRange]:
        """The days that links with these dates are taken to cover."""
        return [DayRange(min(days), max(days))] if 0 < days.total() < FEWEST_FOR_HOLES else listed_days(days)
