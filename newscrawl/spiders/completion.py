"""The second phase of a site's run: check the hints, work out which days are missing, and reach back for them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import date, timedelta

from newscrawl.discovery.days import ONE_DAY, DayRange, joined
from newscrawl.discovery.listing import ListingKind
from newscrawl.discovery.survey import Survey
from newscrawl.drops import Drop
from newscrawl.ledger import link_dates
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.hint_check import HintCheck
from newscrawl.spiders.listed_days import ListedDays
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.paging import PageError
from newscrawl.spiders.problems import ListingProblem
from newscrawl.spiders.sampler import Sampler

# Days that no way led to are left alone for this long.
RETRY_AFTER = timedelta(days=30)
# Recursion goes on from so many of the oldest stories that a feed gave.
STORIES_REVISITED = 3


@dataclass(frozen=True, slots=True)
class LastCompletion:
    """The last time that a site's run came to the end of this phase."""

    day: date
    # The dates that it was for.
    window: str
    # Whether a listing had the latest stories, so that further runs on that day have nothing to add.
    was_current: bool
    # The days for which every way has been tried since `tried_on`.
    tried: list[DayRange] = field(default_factory=list)
    tried_on: date = date.min


_LAST = SiteRecords("completion", LastCompletion)


class Completion:
    """Goes through a site's links once a day, and again when its dates change or a feed has missed articles.

    `fall_back` runs the next crawler, and says whether that one follows links.
    """

    def __init__(
        self, sources: ListingReader, sampler: Sampler, fall_back: Callable[[Unsupported], Awaitable[bool]]
    ) -> None:
        self._sources, self._sampler, self._fall_back = sources, sampler, fall_back
        self._ledger, self._hints = sources.context.ledger, HintCheck(sources, sampler)

    async def run(self, crawler: Crawler, has_followed_links: bool) -> None:
        """`crawler` is the site's own, even if a fallback has stood in for it."""
        sources, today = self._sources, self._sources.days.today
        window = f"{sources.site.window.start} {sources.site.window.end}"
        last = await self._ledger.call(_LAST.recall, sources.site_id, "")
        is_due = last is None or (last.day, last.window) != (today, window) or bool(sources.gapped_feeds)
        if self._has_losses or (last and not is_due and (last.was_current or today not in sources.days.period)):
            return
        tried_on = last.tried_on if last and abs(today - last.tried_on) < RETRY_AFTER else today
        sources.days.tried = last.tried if last and last.tried_on == tried_on else []
        await sources.days.recall()
        try:
            if is_due:
                await self._review(crawler, has_followed_links)
            await self._reach_back(crawler, has_followed_links, is_due)
        except PageError as error:
            # Whatever the cause, articles are missing, and the next run asks again.
            drop = Drop(error.drop.reason, error.drop.detail, temporary=True)
            sources.problems.append(ListingProblem(error.url, drop, was_read_before=True))
        if not self._has_losses:
            tried = joined(
                [
                    *sources.days.tried,
                    DayRange(sources.days.period.first, min(sources.days.period.last, today - ONE_DAY)),
                ]
            )
            done = LastCompletion(today, window, bool(sources.days.current) or has_followed_links, tried, tried_on)
            if done != last:
                await self._ledger.call(_LAST.remember, sources.site_id, "", done)

    @property
    def _has_losses(self) -> bool:
        """A listing that is down today is no reason to walk the site, and no proof that days are out of reach."""
        return any(each.loses_articles for each in self._sources.problems)

    async def _review(self, crawler: Crawler, has_followed_links: bool) -> None:
        if await self._hints.check_sitemaps():
            self._sources.hints.skipped_sitemaps.clear()
            await crawler.discover()
            await self._sampler.visit_queued()
        survey = await self._survey()
        if await self._hints.check_links(survey):
            survey = await self._survey()
        listed = ListedDays(self._sources, self._sampler, survey, await crawler.front_page())
        await listed.note_listings()
        if has_followed_links:
            await listed.note_recursion()

    async def _reach_back(self, crawler: Crawler, has_followed_links: bool, is_due: bool) -> None:
        try:
            await crawler.reach_back(self._sampler, has_followed_links)
        except Unsupported as shortfall:
            if await self._fall_back(shortfall):
                # Only by their links can recursion get past the stories that are stored already.
                feeds = (each for each in self._sources.read.values() if each.kind is ListingKind.FEED)
                await self._sampler.revisit([link.url for feed in feeds for link in feed.links[-STORIES_REVISITED:]])
                await self._sampler.visit_queued()
                if is_due:
                    await ListedDays(self._sources, self._sampler, await self._survey(), None).note_recursion()
        await self._sampler.visit_queued()

    async def _survey(self) -> Survey:
        sources, after = self._sources, None
        survey = Survey(sources.site.window, sources.hints.wrong)
        while True:
            batch, after = await self._ledger.call(link_dates.batch, sources.site_id, after)
            survey.add(batch)
            if after is None:
                return survey
