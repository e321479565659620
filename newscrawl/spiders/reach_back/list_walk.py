"""Seeks a range of days in a list that has the newest first, and queues their stories."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from itertools import islice
from math import ceil

from newscrawl.discovery.days import ONE_DAY, DayRange, joined, without
from newscrawl.discovery.hints import between
from newscrawl.discovery.listing import Listing
from newscrawl.ledger.listings import ListingState
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.records import Link, Origin
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.reach_back.list_pages import ListingParser, ListPage
from newscrawl.spiders.reach_back.paged_list import PagedList
from newscrawl.spiders.sampler import Sampler

# A list may be in the order of another zone's days.
MARGIN = ONE_DAY
# A story may be undated or gone, and then its neighbour dates the page.
TRIES_FOR_A_DATE = 3
# How much further than the pages so far a guess may go: by a jump, and by reading every page on the way.
LONGEST_JUMP_FACTOR, LONGEST_STRIDE_FACTOR, LONGEST_STRIDE = 200, 4, 50


@dataclass(frozen=True, slots=True)
class ListProgress:
    """How far earlier walks of one list came."""

    # The days for which all that it lists has been queued.
    walked: list[DayRange] = field(default_factory=list)
    # A page at which a walk may begin, if it wants no day after `bookmark_day`.
    bookmark: str | None = None
    bookmark_day: date = date.min
    # The day of its last story, if a walk has come to that.
    end: date | None = None
    # Whether it ends there because the site shows no more.
    is_cut: bool = False


PROGRESS = SiteRecords("paged list", ListProgress)


class ListWalk:
    """Dates pages by visiting a story of each. The dates that teasers show only spare visits within a page."""

    def __init__(self, sources: ListingReader, sampler: Sampler, pages: PagedList) -> None:
        self._sources, self._sampler, self._name, self._pages = sources, sampler, pages.url, pages
        # `_pages` may be only the part of it from the bookmark on.
        self._whole, self._progress = pages, ListProgress()

    async def walk(self, days: DayRange) -> ListProgress | None:
        """None if the list has no stories."""
        sources = self._sources
        if recalled := await sources.context.ledger.call(PROGRESS.recall, sources.site_id, self._name):
            self._progress = recalled
        for rest in reversed(without(days, self._progress.walked)):
            self._pages = await self._bookmarked(rest) or self._whole
            if not (first := await self._pages.page(1)) or not first.urls:
                return None
            sources.note_working()
            await self._pages.page(2)
            # A pinned story may be nowhere else in the list.
            await sources.add(
                each for each in self._pages.others(first) if each.published and each.published.date() in rest
            )
            await self._queue_from(await self._seek(rest.last), rest)
        return self._progress

    async def _bookmarked(self, days: DayRange) -> PagedList | None:
        if not self._progress.bookmark or days.last > self._progress.bookmark_day:
            return None
        pages = self._pages.starting_at(self._progress.bookmark)
        return pages if (first := await pages.page(1)) and first.urls else None

    async def _seek(self, last: date) -> int:
        """The first page that may have a story of that day or before. Guesses go by the list's pace."""
        if last >= self._sources.days.today - MARGIN:
            return 1
        target, low, high, high_day, guesses = last + MARGIN, 1, None, None, 0
        if (low_day := await self._oldest_on(1)) is None or low_day <= target:
            return 1
        top = self._sources.days.today if self._pages is self._whole else self._progress.bookmark_day
        while high is None or high - low > 1:
            guesses += 1
            if high is None:
                guess = self._page_ahead(low, ceil((low_day - target).days * low / max((top - low_day).days, 0.5)))
            else:
                # A list whose pace is uneven is halved in between, so that no search takes long.
                share = (low_day - target) / (low_day - high_day) if high_day and guesses % 3 else 0.5
                guess = min(high - 1, low + max(1, ceil((high - low) * share)))
            if (day := await self._oldest_on(guess)) is None or day <= target:
                high, high_day = guess, day
            else:
                low, low_day = guess, day
                await self._note_bookmark(await self._pages.page(low), day - MARGIN - ONE_DAY)
        # At the list's end, the last page says how far it goes.
        return high if await self._pages.page(high) else low

    def _page_ahead(self, low: int, wanted: int) -> int:
        """The page to try next, if the pace so far puts the days `wanted` pages after page `low`."""
        if self._pages.can_jump:
            return low + max(1, min(wanted, low * LONGEST_JUMP_FACTOR))
        return low + max(1, min(wanted * 3 // 4, low * LONGEST_STRIDE_FACTOR, LONGEST_STRIDE))

    async def _queue_from(self, number: int, days: DayRange) -> None:
        if number > 1 and await self._reaches_into(number - 1, days):
            number -= 1
        is_reversed = number == 1 and await self._has_oldest_first()
        first_number, is_sorted, sizes, oldest = number, not is_reversed, [], None
        while page := await self._pages.page(number):
            stories, others = self._pages.stories(page), self._pages.others(page)
            if not await self._shows_true_dates(stories):
                stories, others = _undated(stories), _undated(others)
            day = await self._day_near(stories, len(stories) - 1)
            oldest = min(filter(None, (oldest, day)), default=None)
            if number == first_number and is_sorted:
                is_sorted = await self._is_newest_first(stories, day, days)
            is_past = is_sorted and await self._is_past(stories, day, days)
            wanted = await self._trimmed(stories, days, number == first_number, is_past) if is_sorted else stories
            unknown = await self._sources.add([*wanted, *others])
            # A list of undated stories that was once read to its end has nothing new past a page of known ones.
            was_read_whole = any(each.first == date.min for each in self._progress.walked)
            if is_past or (oldest is None and was_read_whole and not unknown):
                await self._note(days)
                return
            if is_sorted and day and day >= days.first:
                await self._note_bookmark(page, min(day, days.last), DayRange(day + ONE_DAY, days.last))
            number += 1
            sizes.append(len(stories))
        is_cut = self._pages.is_cut or (not is_reversed and await self._ends_on_full_page(sizes))
        # With no date to say where it was cut, it vouches for no day.
        is_end_unknown = is_cut and (is_reversed or (oldest is None and self._pages.is_cut))
        self._progress = replace(self._progress, end=days.last if is_end_unknown else oldest, is_cut=is_cut)
        await self._note(DayRange(date.min, days.last))

    async def _ends_on_full_page(self, sizes: list[int]) -> bool:
        """A list that has all of a site's past seldom does. A single page may show any number of the latest stories."""
        if (second := await self._whole.page(2)) is None:
            return True
        return bool(sizes) and sizes[-1] >= max(len(self._whole.stories(second)), *sizes)

    async def _has_oldest_first(self) -> bool:
        """Whether the second page ends with a later story than the first does, and has a later one in its middle."""
        pages = [self._pages.stories(page) for number in (1, 2) if (page := await self._pages.page(number))]
        if len(pages) < 2 or not all(pages):
            return False
        for share in (1, 0.5):
            first, second = [await self._date_near(each, ceil(len(each) * share) - 1) for each in pages]
            if not (first and second and between(first, second) > timedelta()):
                return False
        return True

    async def _reaches_into(self, number: int, days: DayRange) -> bool:
        """One story that was dated anew can make a page look too new. The page after it then begins within the days."""
        before, after = await self._pages.page(number), await self._pages.page(number + 1)
        if not (before and after and await self._is_until(self._pages.stories(after), 0, days.last)):
            return False
        stories = self._pages.stories(before)
        return await self._is_until(stories, len(stories) - 2, days.last)

    async def _is_newest_first(self, stories: list[Link], last_day: date | None, days: DayRange) -> bool:
        if last_day is None or last_day >= days.first:
            return True
        return not await self._is_until(stories, len(stories) // 2, last_day - MARGIN - ONE_DAY)

    async def _is_past(self, stories: list[Link], last_day: date | None, days: DayRange) -> bool:
        """One old story at a page's end may be pinned there, so it takes two."""
        if last_day is None or last_day + MARGIN >= days.first:
            return False
        return await self._is_until(stories, max(0, len(stories) - 2), days.first - ONE_DAY)

    async def _is_until(self, stories: list[Link], at: int, day: date) -> bool:
        """Whether the story at that place is known to be of that day or before."""
        if not 0 <= at < len(stories):
            return False
        shown = stories[at].published
        found = shown.date() if shown else await self._day_near(stories, at)
        return found is not None and found <= day

    async def _trimmed(self, stories: list[Link], days: DayRange, is_first: bool, is_last: bool) -> list[Link]:
        """Without the stories at either end that lie outside the days. Dated teasers are left to the date filter."""
        if all(each.published for each in stories):
            return stories
        may_be_newer = is_first and days.last + MARGIN < self._sources.days.today
        start = await self._first_until(stories, days.last + MARGIN, unknown=0) if may_be_newer else 0
        end = await self._first_until(stories, days.first - MARGIN - ONE_DAY, len(stories)) if is_last else None
        return stories[start:end]

    async def _first_until(self, stories: list[Link], day: date, unknown: int) -> int:
        """The place of the first story of that day or before, or `unknown` if stories have no dates."""
        low, high = 0, len(stories)
        while low < high:
            middle = (low + high) // 2
            if (found := await self._day_near(stories, middle)) is None:
                return unknown
            low, high = (low, middle) if found <= day else (middle + 1, high)
        return low

    async def _shows_true_dates(self, stories: list[Link]) -> bool:
        """Whether the last teaser has a date, and its page does not contradict that."""
        if not stories or (shown := stories[-1].published) is None:
            return False
        day = await self._sampler.date_of(stories[-1])
        return day is None or abs(day.date() - shown.date()) <= MARGIN

    async def _oldest_on(self, number: int) -> date | None:
        stories = self._pages.stories(page) if (page := await self._pages.page(number)) else []
        return await self._day_near(stories, len(stories) - 1)

    async def _day_near(self, stories: list[Link], at: int) -> date | None:
        return published.date() if (published := await self._date_near(stories, at)) else None

    async def _date_near(self, stories: list[Link], at: int) -> datetime | None:
        """That of the story at this place, or of the nearest before it that has one and that the site's rules admit."""
        rules, before = self._sources.site.rules, stories[: at + 1][::-1]
        admitted = (each for each in before if not (rules.omits(each.url) or rules.forbids(each.url)))
        for story in islice(admitted, TRIES_FOR_A_DATE):
            if published := await self._sampler.date_of(story):
                return published
        return next((each.published for each in before[:TRIES_FOR_A_DATE] if each.published), None)

    async def _note_bookmark(self, page: ListPage | None, day: date, *walked: DayRange) -> None:
        """Note that a walk for `day` or earlier may begin after this page."""
        progress = self._progress
        # A walk of the latest days must not lose the place of one that is under way further back.
        is_needed = day > progress.bookmark_day > date.min and not any(
            progress.bookmark_day in each for each in progress.walked
        )
        if page and page.next_url and not is_needed:
            self._progress = replace(self._progress, bookmark=page.next_url, bookmark_day=day)
        await self._note(*walked)

    async def _note(self, *walked: DayRange) -> None:
        sources = self._sources
        # More may appear today.
        past = [DayRange(each.first, min(each.last, sources.days.today - ONE_DAY)) for each in walked]
        self._progress = replace(self._progress, walked=joined([*self._progress.walked, *past]))
        await sources.context.ledger.call(PROGRESS.remember, sources.site_id, self._name, self._progress)


def _undated(links: list[Link]) -> list[Link]:
    """A described listing's date is the article's own if that has none, and so stays."""
    return [replace(each, published=None) if each.origin is Origin.SECTION else each for each in links]


async def walk_listing(
    sources: ListingReader,
    sampler: Sampler,
    listing: ListingState,
    parse: Callable[[bytes, str, str | None], Listing],
    days: DayRange,
) -> ListProgress | None:
    """Walk on from a feed or a described listing that this run has read. None if it has no second page."""
    first = ListPage(listing.url, {"": listing.links}, listing.next_url)
    pages = PagedList(sources, listing.url, ListingParser(parse), first)
    return await ListWalk(sources, sampler, pages).walk(days) if await pages.page(2) else None


def reached_by(lists: list[ListProgress], days: DayRange) -> list[DayRange]:
    """The days that all these lists reach. One that ends of itself has nothing older, if another goes on."""
    starts = [each.end + ONE_DAY for each in lists if each.is_cut and each.end]
    # The site may have begun there, or may list only its last few months.
    if days.first > date.min and (end := common_end(lists)):
        starts.append(end)
    return [DayRange(max([days.first, *starts]), days.last)]


def common_end(lists: list[ListProgress]) -> date | None:
    """The day of the oldest story of all, if each list has been read to its end."""
    ends = [each.end for each in lists if each.end]
    return min(ends) if ends and len(ends) == len(lists) else None
