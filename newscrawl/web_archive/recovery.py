"""One link's way from its live page to a capture."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from newscrawl.config.site import Site
from newscrawl.discovery.listing import ListingKind
from newscrawl.discovery.url_shapes import UrlShape, shape_of
from newscrawl.drops import Drop, Reason
from newscrawl.engine.scope import is_start
from newscrawl.engine.visit import Attempt
from newscrawl.extraction.notices import Notice, is_refusal
from newscrawl.extraction.page import extract_page
from newscrawl.extraction.stand_ins import TRIES_BEFORE_TRUST, has_listed_headline, has_own_date
from newscrawl.fetching.fetcher import Fetcher
from newscrawl.fetching.page_loader import RedirectScreen, loader_for
from newscrawl.fetching.reply import ABSENCES
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.pipelines.item import Item
from newscrawl.records import Link, Origin, Page
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.stopping import StoppedError
from newscrawl.urls import host_of, is_within, path_of
from newscrawl.web_archive.addresses import is_plainly_no_story, names_a_story
from newscrawl.web_archive.archive import Archive
from newscrawl.web_archive.captures import MOST_CAPTURES, Capture
from newscrawl.web_archive.service import Excluded
from newscrawl.web_archive.site_index import SiteIndex

# Of the last addresses that only an archive lists.
MOSTLY_MISSING, VISITS_COUNTED = 8, 10
_GIVEN_THEIR_LINKS = ("Download", "RssCrawler", "ListingCrawler", "WatchCrawler", "GdeltCrawler")
_FEED_ADDRESS = re.compile(r"\b(?:feeds?|rss\d?|atom)\b", re.IGNORECASE)


class PostponedError(StoppedError):
    """Leaves a link in the queue, until the indexes are read or an archive answers again."""


@dataclass(slots=True)
class CaptureLoader:
    """The `PageLoader` for one capture. It keeps the page, or the archive's reason for giving none."""

    archive: Archive
    capture: Capture
    page: Page | None = None
    failure: Drop | None = None

    async def load(self, link: Link, site: Site, fetcher: Fetcher, screen: RedirectScreen | None = None) -> Page:
        try:
            self.page = self.page or replace(await self.archive.page(self.capture), url=link.url, link=link)
        except Drop as drop:
            self.failure = drop
            raise
        return self.page

    def stands_for(self, archive: Archive, capture: Capture) -> bool:
        """Whether that capture would give the same result. One that this archive failed to play, another may."""
        if archive is self.archive and capture.timestamp == self.capture.timestamp:
            return True
        return self.page is not None and capture.digest == self.capture.digest != ""


class Recovery:
    """Visits a site's links: the live page first, and where that is gone, its captures from the earliest on."""

    def __init__(self, sources: ListingReader, indexes: Sequence[SiteIndex]) -> None:
        self.has_indexes = self.has_live_article = self.has_archived_article = False
        self._site, self._period, self._fetcher = sources.site, sources.days.period, sources.context.fetcher
        self._sources, self._indexes = sources, indexes
        # Why each host is taken to be gone.
        self.absent_hosts: dict[str, Drop] = {}
        # The live site's answer for each postponed link, so that it is not asked twice.
        self._missing: dict[int, Drop] = {}
        self._were_missing: deque[bool] = deque(maxlen=VISITS_COUNTED)
        self._dating = asyncio.Semaphore(2)

    @property
    def is_whole_site(self) -> bool:
        """Whether the entry stands for its host. If not, the archives are asked only about each missing page."""
        site = self._site
        if site.crawlers[0] in _GIVEN_THEIR_LINKS or len(site.hosts) > 1:
            return False
        if start := self._sources.read.get(site.url):
            return start.kind not in (ListingKind.FEED, ListingKind.ARTICLE)
        # Of a site that is gone, there is only the address to go by.
        return shape_of(site.url) is not UrlShape.ARTICLE and not _FEED_ADDRESS.search(path_of(site.url))

    async def is_host_absent(self, url: str) -> bool:
        """By its robots.txt, which is kept once read. So a host that fails in mid-run is down, and not gone."""
        try:
            await self._fetcher.robots(url, self._site)
        except Drop as drop:
            if drop.is_host_absent:
                self.absent_hosts[host_of(url)] = Drop(Reason.CONNECTION, drop.detail, temporary=True)
        return host_of(url) in self.absent_hosts

    async def visit(self, queued: QueuedLink, attempt: Attempt) -> Outcome:
        first = None
        if (missing := self._missing.pop(queued.id, None)) is None:
            first = await self._capture_to_date(queued)
            if first and (outcome := await self._outcome_by_date(queued, first)):
                return outcome
            outcome, is_missing = await self._live(queued, attempt)
            if queued.link.origin is Origin.WEB_ARCHIVE:
                self._were_missing.append(is_missing)
            if not (outcome.drop and is_missing) or queued.article_key or is_start(queued.link):
                return outcome
            missing = outcome.drop
        if not self.has_indexes and self.is_whole_site:
            self._missing[queued.id] = missing
            raise PostponedError
        try:
            return await self._archived(queued, missing, attempt, first)
        except Excluded as exclusion:
            return Outcome(queued, _with_remark(missing, exclusion.detail, queued.link, is_lasting=True))

    async def _capture_to_date(self, queued: QueuedLink) -> CaptureLoader | None:
        """Where the site has deleted nearly all, a look at the capture first spares it requests for other dates."""
        link, window = queued.link, self._site.window
        is_deleted = self._were_missing.count(True) >= MOSTLY_MISSING and host_of(link.url) not in self.absent_hosts
        if not (is_deleted and link.origin is Origin.WEB_ARCHIVE and (window.start or window.end)) or queued.visited_at:
            return None
        known = [CaptureLoader(each.archive, own) for each in self._indexes for own in await each.captures_of(link.url)]
        return min(known, key=lambda each: each.capture.timestamp, default=None)

    async def _outcome_by_date(self, queued: QueuedLink, first: CaptureLoader) -> Outcome | None:
        """None unless the capture is an article from outside the dates. The usual way reports any failure."""
        with suppress(Drop):
            await self._fetcher.ask_permission(queued.link.url, self._site)
            async with self._dating:
                page = await first.load(queued.link, self._site, self._fetcher)
            extracted = await self._sources.context.pool.call(extract_page, page, self._site.extraction_options())
            article, suspicion = extracted.article, extracted.suspicion
            is_sound = has_own_date(article) and not (extracted.rejection or (suspicion and suspicion.is_doubtful))
            if is_sound and (drop := self._site.window.rejection(article.date_publish)):
                return Outcome(queued, drop, page_date=article.date_publish)
        return None

    async def _live(self, queued: QueuedLink, attempt: Attempt) -> tuple[Outcome, bool]:
        """With whether the site lacks the page."""
        link = queued.link
        if link.content is None and host_of(link.url) in self.absent_hosts:
            return Outcome(queued, self.absent_hosts[host_of(link.url)]), True
        outcome, item = await attempt(queued, loader_for(link, self._site))
        drop = outcome.drop
        if drop is None or drop.reason is Reason.DATE:
            self.has_live_article = True
        elif drop.is_host_absent:
            # It may be another host, to which the site redirects.
            if await self.is_host_absent(url := drop.unavailable_at or link.url):
                return Outcome(queued, self.absent_hosts[host_of(url)]), True
        elif link.content is None:
            return outcome, _shows_absence(drop, item)
        return outcome, False

    async def _archived(
        self, queued: QueuedLink, missing: Drop, attempt: Attempt, first: CaptureLoader | None
    ) -> Outcome:
        link, failures = queued.link, list[Drop]()
        remark, cut = "", None
        async for loader in self._loaders(link, failures):
            if first and (first.archive, first.capture) == (loader.archive, loader.capture):
                loader.page = first.page
            outcome, item = await attempt(queued, loader)
            drop = outcome.drop
            if isinstance(loader.failure, Excluded):
                raise loader.failure
            if loader.failure:
                failures.append(loader.failure)
            elif drop is None or drop.reason not in (Reason.STAND_IN, Reason.NOT_ARTICLE):
                self.has_archived_article |= drop is None
                return outcome
            elif item and item.stand_in:
                remark = f"its capture is {item.stand_in.notice}"
                cut = cut or (loader if item.stand_in.notice is Notice.CUT else None)
            else:
                remark, missing = "", drop if link.origin is Origin.WEB_ARCHIVE else missing
                if not names_a_story(link.url):
                    break
        if passing := next((each for each in failures if each.temporary), None):
            if any(each.archive.index.outage or each.archive.store.outage for each in self._indexes):
                raise PostponedError
            return Outcome(queued, passing)
        if cut:
            # No further try will bring the rest of the text.
            outcome, _ = await attempt(replace(queued, attempts=TRIES_BEFORE_TRUST), cut)
            return outcome
        if remark := remark or (failures[-1].detail if failures else ""):
            missing = _with_remark(missing, remark, link)
        return Outcome(queued, missing)

    async def _loaders(self, link: Link, failures: list[Drop]) -> AsyncIterator[CaptureLoader]:
        """An index is asked about the page only once the captures that are known have proved useless."""
        for index in self._indexes:
            if index.bookmark.is_excluded and is_within(link.url, self._site.host):
                raise Excluded(index.archive.index.name)
        is_indexed = self.is_whole_site and is_within(link.url, self._site.host)
        known = [(each.archive, own) for each in self._indexes for own in await each.captures_of(link.url)]
        if is_indexed:
            unasked = [archive for archive in dict(known) if archive.lists_first_only]
        else:
            unasked = [] if link.origin is Origin.PAGE else [each.archive for each in self._indexes]
        tried: list[CaptureLoader] = []
        while len(tried) < 2 * MOST_CAPTURES:
            known = [each for each in known if not any(loader.stands_for(*each) for loader in tried)]
            earliest = min(known, key=lambda each: each[1].timestamp, default=None)
            # An archive whose first capture was of no use may have a second that is earlier than the others'.
            due = [each for each in unasked if each not in dict(known)]
            if due and (is_indexed or not earliest):
                unasked.remove(due[0])
                known += [(due[0], each) for each in await self._looked_up(due[0], link, failures)]
            elif earliest:
                tried.append(CaptureLoader(*earliest))
                yield tried[-1]
            else:
                return

    async def _looked_up(self, archive: Archive, link: Link, failures: list[Drop]) -> list[Capture]:
        try:
            return await archive.look_up(link, self._period)
        except Excluded:
            raise
        except Drop as drop:
            failures.append(drop)
            return []


def _shows_absence(drop: Drop, item: Item | None) -> bool:
    """Whether the live site lacks the page. If it withholds it, or is merely failing, no archive is asked."""
    if item is None:
        return drop.status in ABSENCES
    if is_refusal(item.stand_in.notice if item.stand_in else None, item.article):
        return False
    link, article = item.queued.link, item.article
    if item.stand_in:
        # A sitemap also lists the site's own pages, which are short and undated, and so look like notices.
        return not (link.origin is Origin.SITEMAP and is_plainly_no_story(link.url))
    # A parked domain's page, or a notice in words that are not known, is merely no article.
    is_other_page = drop.reason is Reason.NOT_ARTICLE and not (article.is_article or has_listed_headline(article, link))
    return is_other_page and link.origin is not Origin.PAGE and not is_plainly_no_story(link.url)


def _with_remark(live: Drop, remark: str, link: Link, is_lasting: bool = False) -> Drop:
    """The live site's answer, with why no capture helped. Only what the site itself lists may yet come back."""
    if is_lasting or link.origin is Origin.WEB_ARCHIVE:
        return Drop(live.reason, f"{live.detail.partition(';')[0]}; {remark}")
    return Drop(live.reason, f"{live.detail.partition(';')[0]}; {remark}", live.temporary, status=live.status)
