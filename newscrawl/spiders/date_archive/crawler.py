"""Crawls a site's archive pages, period by period."""

import asyncio
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from newscrawl.discovery.days import DayRange
from newscrawl.drops import Drop
from newscrawl.errors import NewscrawlError
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.names import path_in
from newscrawl.records import Origin
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.date_archive.keys import ArchiveKeys
from newscrawl.spiders.date_archive.paging import Pager
from newscrawl.spiders.date_archive.repeated_links import ENOUGH_PERIODS, RepeatedLinks
from newscrawl.spiders.date_archive.tagged_file import TaggedFile
from newscrawl.spiders.date_archive.templates import ArchiveTemplate, Period
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.paging import PageError
from newscrawl.spiders.problems import ListingProblem

# After this many periods in a row have failed, the rest wait for the next run.
MOST_FAILURES = 20


@dataclass(frozen=True, slots=True)
class ArchiveState:
    """What earlier runs learned about an archive. `has_worked` is true once any page has listed an article."""

    has_worked: bool = False
    # Counts the links that its pages repeat. Ledgers hold it under this name.
    furniture: dict[str, int] | None = None


@dataclass(frozen=True, slots=True)
class Walk:
    """When a period's last walk began. None if that walk did not reach its end."""

    began: float | None = None


# By the template, and by the address of a period's first page.
_STATE = SiteRecords("archive", ArchiveState)
_WALKS = SiteRecords("archive period", Walk)


class ArchiveCrawler(Crawler):
    """Walks each period's pages. A period is finished once a walk that began after its end has reached its last."""

    def __init__(self, sources: ListingReader) -> None:
        super().__init__(sources)
        if not isinstance(self.site.keys, ArchiveKeys):
            raise NewscrawlError("ArchiveCrawler cannot be a fallback, since it needs archive_url_format")
        self._keys = self.site.keys
        self._template = ArchiveTemplate(self._keys.archive_url_format, self.site.url)
        self._ledger, self._site_id = sources.context.ledger, sources.site_id
        self._began = time.time()
        self._state = ArchiveState()
        self._repeated_links: RepeatedLinks | None = None
        # Periods with nothing in them count as walked only once the template is known to work.
        self._unrecorded: list[str] = []

    async def discover(self) -> None:
        recalled = await self._ledger.call(_STATE.recall, self._site_id, self._template.text)
        self._state = recalled or ArchiveState()
        if self._template.is_daily or (self._template.is_dated and not self._keys.article_links):
            self._repeated_links = RepeatedLinks(self._state.furniture)
        pager = Pager(self.sources, self._keys, self._template, self._repeated_links)
        periods = {self._template.url(period): period for period in self._periods()}
        walks = await self._ledger.call(_WALKS.recall_each, self._site_id, periods)
        walked = {url: walk.began for url, walk in walks.items() if walk.began is not None}
        due = {url: period for url, period in periods.items() if not self._is_finished(period, walked.get(url))}
        await self._learn_repeated_links(pager, list(due.values()))
        failures = 0
        for url, period in due.items():
            try:
                await self._walk(pager, period, was_walked=url in walked)
                failures = 0
            except PageError as error:
                # Whatever the cause, articles are missing, and the next run asks again.
                drop = Drop(error.drop.reason, error.drop.detail, temporary=True)
                self.sources.problems.append(ListingProblem(error.url, drop, self._state.has_worked))
                if (failures := failures + 1) >= MOST_FAILURES:
                    break
        if not self._state.has_worked:
            raise Unsupported(self._why_nothing(pager, list(due)), is_empty=not periods)
        if self._template.is_dated:
            walks = await self._ledger.call(_WALKS.recall_each, self._site_id, periods)
            days = [
                DayRange(periods[url].first, periods[url].last) for url, walk in walks.items() if walk.began is not None
            ]
            await self.sources.days.note(Origin.ARCHIVE, days)

    async def conclude(self) -> None:
        if self._keys.tags and self._keys.create_corpus:
            await asyncio.to_thread(self._update_tagged_file)

    def _update_tagged_file(self) -> None:
        name = self._keys.output_file or re.sub(r"[^\w.-]+", "_", self.site.name)[:50] + ".tagged.txt"
        path = path_in(self._ledger.folder, name)
        TaggedFile(path).update(self._ledger, self.site.name)

    def _periods(self) -> list[Period]:
        if not self._template.is_dated:
            return [Period()]
        keys, window, zone = self._keys, self.site.window, self.site.locale.timezone
        now = datetime.now(ZoneInfo(zone) if zone else None)
        last = min(each.date() for each in (window.end, now) if each)
        periods = list(self._template.periods(keys.first_day(window), last))
        # A limit takes the newest articles.
        is_reversed = bool(self.site.limit) if keys.go_reverse_in_archive is None else keys.go_reverse_in_archive
        return periods[::-1] if is_reversed else periods

    def _is_finished(self, period: Period, walked: float | None) -> bool:
        if walked is None or self._keys.ignore_archive_cache:
            return False
        return period.was_over_at(walked, self.site.locale.timezone)

    async def _learn_repeated_links(self, pager: Pager, due: list[Period]) -> None:
        """Find the links that all pages repeat before any link is queued, since queueing gives each its day."""
        if not (self._repeated_links and due):
            return
        failures = 0
        for period in due:
            if self._repeated_links.periods_seen >= ENOUGH_PERIODS or failures >= ENOUGH_PERIODS:
                break
            try:
                await pager.sample(period)
            except PageError:
                failures += 1  # The walk reports it.
        if (
            self._repeated_links.periods_seen == 1
            and self._repeated_links.links is None
            and not self._keys.article_links
        ):
            with suppress(PageError):
                await pager.sample(self._template.neighbours(min(due, key=lambda each: each.first))[0])

    async def _walk(self, pager: Pager, period: Period, was_walked: bool) -> None:
        url, threshold = self._template.url(period), self._keys.new_article_url_threshold
        # Known links show that the rest is known only after a whole walk, and a period's last walk misses nothing.
        if not was_walked or period.was_over_at(self._began, self.site.locale.timezone):
            threshold = None
        if was_walked:
            await self._ledger.call(_WALKS.remember, self._site_id, url, Walk())
        async for links in pager.walk(period):
            await self._record_success()
            unknown = await self.sources.add(links)
            if threshold is not None and unknown <= threshold:
                break
        self._unrecorded.append(url)
        if self._state.has_worked:
            walked, self._unrecorded = self._unrecorded, []
            await self._ledger.call(_WALKS.remember_each, self._site_id, walked, Walk(self._began))

    async def _record_success(self) -> None:
        repeated = self._repeated_links.links if self._repeated_links else None
        gained = ArchiveState(has_worked=True, furniture=None if repeated is None else dict(repeated))
        if gained != self._state:
            self._state = gained
            await self._ledger.call(_STATE.remember, self._site_id, self._template.text, gained)

    def _why_nothing(self, pager: Pager, urls: list[str]) -> str:
        if not urls:
            return "no day of the archive lies in the date range"
        if not pager.pages_read:
            leaves_number_out = self._keys.counts_pages and self._keys.request_unnumbered_page
            advice = ", or set request_unnumbered_page: false" if leaves_number_out else ""
            return f"no archive page could be read, such as {urls[0]}; check archive_url_format{advice}"
        advice = "check the" if self._keys.article_links else "give an"
        return (
            f"no archive page lists an article, such as {urls[0]}; {advice} article_url_format or article_url_selector"
        )
