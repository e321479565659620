"""Walks the pages that a site has for each month or day."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import partial

from newscrawl.discovery.days import ONE_DAY, DayRange
from newscrawl.discovery.hints import ZONE_MARGIN
from newscrawl.discovery.url_shapes import is_same_page
from newscrawl.records import Link, Origin
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.paging import PageError, leads_home, linked_pages, read_page
from newscrawl.spiders.reach_back.dated_addresses import DatedAddress, date_in
from newscrawl.spiders.reach_back.list_pages import ListPage, TeaserParser
from newscrawl.spiders.sampler import Sampler

# After so many pages in a row with no story, the archive has ended.
MOST_EMPTY_DAYS, MOST_EMPTY_MONTHS = 45, 12
# So many stories from other days, and none from its own, show that a page is no archive of its date.
MOST_MISFITS = 6


@dataclass(slots=True)
class _Findings:
    """What the pages of one month or day listed."""

    # The links that no earlier page had.
    stories: list[Link] = field(default_factory=list)
    # The rest. A story that is in a box on every page is on its own day's page as well.
    repeats: list[Link] = field(default_factory=list)
    # Set if it is a calendar, which leaves the stories to its days.
    daily: DatedAddress | None = None


class DatedWalk:
    """Goes from the newest month or day to the oldest. The days count as reached once a story's date bears it out."""

    def __init__(
        self, sources: ListingReader, sampler: Sampler, address: DatedAddress, front: ListPage, notes_days: bool
    ) -> None:
        self._notes_days = notes_days
        self._sources, self._sampler, self._address = sources, sampler, address
        self._parse = TeaserParser(sources.home, sources.site.locale, Origin.ARCHIVE)
        # Every page repeats some of these.
        self._seen = {hash(url) for url in front.urls}
        self._is_proven, self._misfits = False, 0

    async def walk(self, days: DayRange) -> None:
        day, empty_pages = days.last, 0
        while day >= days.first and self._misfits < MOST_MISFITS:
            span = self._address.days_of_page(day)
            found = await self._read(span)
            if found.daily:
                self._address = found.daily
                continue
            await self._prove(found.stories, span)
            if self._is_proven or self._misfits < MOST_MISFITS:
                await self._sources.add([*found.stories, *found.repeats])
            empty_pages = 0 if found.stories else empty_pages + 1
            if self._is_proven and (found.stories or self._has_older(span)):
                await self._note(DayRange(span.first, days.last))
            if self._has_ended(empty_pages, span):
                # An archive's first page is where the site began, unless it was started later.
                if self._is_proven and days.first == date.min:
                    await self._note(days)
                return
            day = span.first - ONE_DAY
        if self._is_proven and empty_pages and await self._goes_on_before(days):
            await self._note(days)

    async def _note(self, days: DayRange) -> None:
        if self._notes_days:
            await self._sources.days.note(Origin.ARCHIVE, [days])

    async def _goes_on_before(self, days: DayRange) -> bool:
        """Whether the empty days at the start lie within the archive."""
        day = self._address.days_of_page(days.first).first
        for _ in range(7 if self._address.is_daily else 2):
            span = self._address.days_of_page(day - ONE_DAY)
            if self._has_older(span) or (await self._read(span)).stories:
                return True
            day = span.first
        return False

    def _has_older(self, span: DayRange) -> bool:
        return self._address.linked[0] < span.first

    def _has_ended(self, empty_pages: int, span: DayRange) -> bool:
        most = MOST_EMPTY_DAYS if self._address.is_daily else MOST_EMPTY_MONTHS
        return empty_pages >= most and not (self._is_proven and self._has_older(span))

    async def _read(self, span: DayRange) -> _Findings:
        found = _Findings()
        async for page in linked_pages(self._address.url(span.first), partial(self._page, span)):
            for link in (link for group in page.groups.values() for link in group):
                is_own = hash(link.url) not in self._seen or (link.published and link.published.date() in span)
                (found.stories if is_own else found.repeats).append(_with_hint(link, span))
            self._seen.update(map(hash, page.urls))
            found.daily = None if page.next_url else self._calendar_in(page, span, found.stories)
        return found

    async def _page(self, span: DayRange, url: str) -> ListPage | None:
        def is_turned_away(asked: str, final: str) -> bool:
            return leads_home(asked, final) or (not is_same_page(asked, final) and _is_elsewhere(final, span))

        try:
            page = await read_page(self._sources, url, self._parse, is_turned_away)
        except PageError as error:
            if error.drop.temporary or self._is_proven:
                raise
            self._misfits = MOST_MISFITS
            return None
        return replace(page, next_url=None) if page and page.next_url and _is_elsewhere(page.next_url, span) else page

    def _calendar_in(self, page: ListPage, span: DayRange, stories: list[Link]) -> DatedAddress | None:
        if self._address.is_daily:
            return None
        # A link to a day may read like a headline.
        others = sum(date_in(each.url) is None for each in stories)
        daily = (each for each in page.dated if each.is_daily)
        return next((each for each in daily if sum(day in span for day in each.linked) > others), None)

    async def _prove(self, stories: list[Link], span: DayRange) -> None:
        """Visit a few stories, until one shows by its date that the page is for its month or day."""
        rules = self._sources.site.rules
        for story in [each for each in stories if not rules.omits(each.url)][: MOST_MISFITS // 2]:
            if self._is_proven:
                return
            if published := await self._sampler.date_of(story):
                self._is_proven = published.date() in _widened(span, ONE_DAY)
                self._misfits = 0 if self._is_proven else self._misfits + 1


def _with_hint(link: Link, span: DayRange) -> Link:
    """A teaser's date is kept only if it agrees with its page's, and its text need not be the headline."""
    agrees = link.published is not None and link.published.date() in _widened(span, ZONE_MARGIN)
    return replace(link, title=None, published=link.published if agrees else None)


def _is_elsewhere(url: str, span: DayRange) -> bool:
    day = date_in(url)
    return day is not None and day not in span


def _widened(span: DayRange, margin: timedelta) -> DayRange:
    return DayRange(span.first - margin, span.last + margin)
