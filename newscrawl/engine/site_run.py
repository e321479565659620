"""Runs sites in this process. In each run, the site's crawler fills the queue while its links are visited."""

import asyncio
import time
from collections.abc import Awaitable, Sequence
from contextlib import ExitStack

from newscrawl.batching import Batcher
from newscrawl.config.digests import digests
from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.drops import Drop
from newscrawl.engine.copies import CopyFilter
from newscrawl.engine.counting import OutcomeCounter
from newscrawl.engine.health import HealthCheck
from newscrawl.engine.period import terms_now
from newscrawl.engine.sampling import QueueSampler
from newscrawl.engine.scope import Scope
from newscrawl.engine.site_queue import SiteQueue
from newscrawl.engine.supervisor import ScheduledRun
from newscrawl.engine.visit import Visitor
from newscrawl.errors import NewscrawlError, explained
from newscrawl.ledger import articles, intake, queue
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.ledger.schema import Fate
from newscrawl.ledger.sites import RunStart, begin_run
from newscrawl.records import Link, Origin
from newscrawl.registry import ARCHIVE_FALLBACK, imported
from newscrawl.spiders.chain import CrawlerChain
from newscrawl.spiders.hint_check import recall_wrong_hints
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.stopping import StoppedError
from newscrawl.storage.files import erase
from newscrawl.times import HOUR

MOST_OPEN_LINKS = 128
MOST_HOSTS_AT_ONCE = 32
# A recursive crawl needs time to learn its traps.
SHORTEST_RECURSION = HOUR
# Under a limit, this many listings are read before the first download, so that the newest links are the ones taken.
HEAD_START = 12


class SiteRun:
    """Runs a site's crawler, visits the links that it finds, and counts their outcomes. It is the crawler's `LinkSink`.

    A stop lets the links that are being downloaded or stored finish, and leaves the rest in the queue.
    """

    def __init__(
        self, scheduled: ScheduledRun, start: RunStart, context: CrawlContext, settler: Batcher[Outcome, None]
    ) -> None:
        assert scheduled.stats
        site, stats, settings = scheduled.site, scheduled.stats, context.configuration.settings
        self._site, self._stats, self._stop, self._repeats = site, stats, scheduled.stop, scheduled.repeats
        self._site_id, self._ledger, self._settler = start.site_id, context.ledger, settler
        self._wanted = site.limit - start.already_new if site.limit else float("inf")
        # Under a beam, each page decides which comes next.
        self._width = 1 if site.beam else MOST_OPEN_LINKS * min(len(site.hosts), MOST_HOSTS_AT_ONCE)

        self._listings = ListingReader(site, start.site_id, context, self)
        self._listings.may_reach_back = True
        self._scope = Scope(site, settings.scrapy, self._listings.hints.wrong)
        refresh_after = HOUR * settings.crawler.hours_to_pass_for_redownload_by_rss_crawler
        terms = intake.Intake(start.site_id, start.started, refresh_after, self._scope.screen)
        self._queue = SiteQueue(context.ledger, terms, stats, self._width)
        self._chain = CrawlerChain(self._listings)
        self._copies = CopyFilter(context.ledger, start.site_id)
        self._visitor = Visitor(site, context, self._scope, self, self._stop, self._copies)
        if site.entry.web_archive:
            self._visitor.archives = imported(ARCHIVE_FALLBACK)(self._listings, self._queue, stats, self._stop)
        self._counter, self._health = OutcomeCounter(stats), HealthCheck(start, stats)

        self._open_links = self._listings_begun = 0
        self._is_completing = False
        self._may_recurse = "RecursiveCrawler" in site.crawlers
        # Set by whatever may let another link begin, or end the run.
        self._change = asyncio.Event()
        stats.known, stats.waiting = start.known, start.waiting

    async def run(self) -> None:
        if archives := self._visitor.archives:
            await archives.begin()
        with self._stop.calling(self._change.set), ExitStack() as timers:
            await recall_wrong_hints(self._listings)
            async with asyncio.TaskGroup() as tasks:
                discovery = tasks.create_task(self._discover(timers))
                discovery.add_done_callback(lambda _: self._change.set())
                if self._site.limit:
                    await discovery
                await self._drain(discovery)
            if not (self._is_over() or self._stats.error):
                self._is_completing = True
                await self._search(self._chain.complete(QueueSampler(self._queue, self._scope, self._visit_queued)))
                await self._drain()
            while archives and not self._is_over() and await archives.queue_more():
                await self._drain()
        await self._chain.conclude()
        await self._health.conclude(self._listings, self._ledger)
        if archives:
            await archives.conclude()
        self._stats.waiting = (await self._ledger.call(queue.count, self._site_id, Fate.QUEUED, Fate.TAKEN)).total()

    async def add(self, links: Sequence[Link]) -> int:
        unknown = await self._queue.add(links)
        if self._scope.slow_pattern:
            self._fail(self._scope.slow_pattern)
        self._stats.crawler = self._chain.name
        self._change.set()
        return unknown

    async def before_listing(self) -> None:
        self._listings_begun += 1
        if self._is_completing or (self._site.limit and self._listings_begun > HEAD_START):
            # What is queued may be enough already, and a long walk stores as it goes.
            await self._drain()
        if self._is_over():
            raise StoppedError

    async def _visit_queued(self) -> None:
        await self._drain()
        if self._is_over():
            raise StoppedError

    async def _search(self, step: Awaitable[None]) -> None:
        try:
            await step
        except StoppedError:
            pass
        except (NewscrawlError, Drop) as error:
            self._fail(error)
        finally:
            self._stats.crawler = self._chain.name

    async def _discover(self, timers: ExitStack) -> None:
        began = time.monotonic()
        await self._search(self._chain.discover())
        self._queue.release_leftovers()
        if self._repeats:
            # A backlog of days must not keep a daemon from its feed. The next run takes it up again.
            least = SHORTEST_RECURSION if self._chain.follows_links else time.monotonic() - began
            timer = asyncio.get_running_loop().call_later(max(self._site.interval or 0, least), self._stop.request)
            timers.callback(timer.cancel)

    async def _drain(self, discovery: asyncio.Task[None] | None = None) -> None:
        """Visit queued links until there are none, and neither a page nor the `discovery` can add any."""
        async with asyncio.TaskGroup() as visits:
            while not self._is_over():
                self._change.clear()
                if self._has_room() and (queued := await self._queue.take()):
                    self._open_links += 1
                    visits.create_task(self._visit(queued))
                elif self._open_links or (discovery and not discovery.done()):
                    await self._change.wait()
                elif self._visitor.traps.has_relented():
                    await self._queue.reconsider_traps()
                else:
                    return

    def _is_over(self) -> bool:
        return self._stop.is_requested or self._stats.new >= self._wanted

    def _has_room(self) -> bool:
        return self._open_links < min(self._width, self._wanted - self._stats.new)

    async def _visit(self, queued: QueuedLink) -> None:
        # Recursion that an earlier run began goes on.
        follows_links = self._chain.follows_links or (queued.link.origin is Origin.PAGE and self._may_recurse)
        try:
            outcome = await self._visitor.visit(queued, follows_links)
        except StoppedError:
            pass
        else:
            await self._settle(outcome)
        finally:
            self._open_links -= 1
            self._change.set()

    async def _settle(self, outcome: Outcome) -> None:
        if outcome.drop and self._site.is_cut_off_by(outcome.drop):
            self._fail(outcome.drop)
            return
        await self._settler.submit(outcome)
        self._stats.waiting -= 1
        self._counter.count(outcome, is_counted_as_known=outcome.queued.article_key is not None)
        url, has_failed = outcome.queued.link.url, bool(outcome.drop and outcome.drop.reason.is_failure)
        # A sample is often an old or a guessed link, whose failure says nothing about the site.
        if not (has_failed and self._scope.is_sample(url)):
            self._health.note(outcome)
        if has_failed and (copies := await self._copies.copies_of(url)):
            await self._queue.reopen(copies)
        if self._counter.is_store_down:
            self._stop.request()

    def _fail(self, error: Exception) -> None:
        self._stats.error = self._stats.error or str(error)
        if not (self._visitor.archives and self._visitor.archives.outlasts(error)):
            self._stop.request()


class LocalRunner:
    """Runs sites in this process, a limited number at a time."""

    def __init__(self, context: CrawlContext) -> None:
        self._context, self._settings = context, context.configuration.settings
        self._ledger = context.ledger
        self._settler: Batcher[queue.Outcome, None] = Batcher(
            lambda batch: self._ledger.call(queue.settle, batch), can_wait=context.pool.has_backlog
        )
        self._crawler_slots = asyncio.Semaphore(self._settings.crawler.number_of_parallel_crawlers)
        self._daemon_slots = asyncio.Semaphore(self._settings.crawler.number_of_parallel_daemons)

    def expect(self, sites: Sequence[Site]) -> None:
        self._context.fetcher.trust(sites)

    async def run(self, scheduled: ScheduledRun) -> None:
        async with self._daemon_slots if scheduled.repeats else self._crawler_slots:
            if not scheduled.stop.is_requested:
                await self.run_at_once(scheduled)

    async def run_at_once(self, scheduled: ScheduledRun) -> None:
        stats = scheduled.begin()
        try:
            with self._context.fetcher.gate.obeying(scheduled.site.name, scheduled.stop):
                await self._crawl(scheduled)
        except* StoppedError:
            pass
        except* Exception as error:
            # One site's fault, even a bug in a user's crawler, must not end the others.
            stats.error = explained(error)
        finally:
            stats.is_running = False

    async def _crawl(self, scheduled: ScheduledRun) -> None:
        site = scheduled.site
        parts = digests(site, self._settings, await self._context.fetcher.permissions(site))
        start = await self._ledger.call(begin_run, site.name, parts, terms_now(site))
        if start.may_have_pending:
            await self._ledger.call(articles.withdraw, erase, self._ledger.folder, site_id=start.site_id)
        await SiteRun(scheduled, start, self._context, self._settler).run()
