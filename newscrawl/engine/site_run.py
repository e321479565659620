"""One run of one site: its crawler fills the queue while its links are visited."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence

from newscrawl.batching import Batcher, chunks
from newscrawl.config.site import Site
from newscrawl.drops import Drop, Reason
from newscrawl.engine.health import HealthCheck
from newscrawl.engine.scope import Scope
from newscrawl.engine.scrapy_host.runtime import Services
from newscrawl.engine.store_failures import StoreFailures
from newscrawl.engine.visit import Visitor
from newscrawl.errors import NewscrawlError
from newscrawl.fetching.gate import CalledOffError
from newscrawl.ledger import intake, queue
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.ledger.schema import Fate
from newscrawl.ledger.sites import RunStart
from newscrawl.records import Link
from newscrawl.spiders.chain import Chain
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.stats import RunStats
from newscrawl.units import HOUR

logger = logging.getLogger(__name__)

MOST_OPEN_LINKS = 128
MOST_HOSTS_AT_ONCE = 32
# A recursive crawl needs time to learn its traps.
SHORTEST_RECURSION = HOUR
LINKS_PER_TRANSACTION = 25_000
# Under a limit, this many listings are read before the first download, so that the newest links are the ones taken.
HEAD_START = 12


class _EnoughError(Exception):
    """Ends discovery once the run has stopped."""


class SiteRun:
    def __init__(
        self, site: Site, start: RunStart, services: Services, settler: Batcher[Outcome, None], stats: RunStats
    ) -> None:
        settings = services.configuration.settings
        self._site, self._site_id, self._stats = site, start.site_id, stats
        self._ledger, self._settler = services.access.ledger, settler
        self._wanted = site.limit - start.already_new if site.limit else float("inf")
        self._scope = Scope(site, settings.scrapy)
        refresh_after = HOUR * settings.crawler.hours_to_pass_for_redownload_by_rss_crawler
        self._intake = intake.Intake(start.site_id, start.started, refresh_after, self._scope.screen)
        self._visitor = Visitor(site, services, self._scope, self._queue)
        self._sources = ListingReader(site, start.site_id, services.access, self._queue, self._before_listing)
        self._chain = Chain(self._sources)

        # Under a beam, each page decides which comes next.
        self._width = 1 if site.beam else MOST_OPEN_LINKS * min(len(site.hosts), MOST_HOSTS_AT_ONCE)
        self._taken: deque[QueuedLink] = deque()
        self._open_links = self._listings = 0
        self._store_failures = StoreFailures(stats)
        self._is_discovering = self._may_have_queued = False
        self._health = HealthCheck(start, stats)
        self._change = asyncio.Event()
        stats.known, stats.waiting = start.known, start.waiting

    async def run(self, repeats: bool) -> None:
        started, timer = time.monotonic(), None
        try:
            async with asyncio.TaskGroup() as tasks:
                if not self._site.limit:
                    self._is_discovering = True
                    tasks.create_task(self._drain())
                await self._discover()
                if repeats:
                    # A backlog of days must not keep a daemon from its feed. The next run takes it up again.
                    least = SHORTEST_RECURSION if self._chain.follows_links else time.monotonic() - started
                    timer = asyncio.get_running_loop().call_later(max(self._site.interval or 0, least), self.stop)
            await self._drain()
        finally:
            if timer:
                timer.cancel()
        await self._chain.conclude()
        await self._health.conclude(self._sources, self._ledger)
        self._stats.waiting = (await self._ledger.call(queue.count, self._site_id, Fate.QUEUED, Fate.TAKEN)).total()

    def stop(self, error: str | None = None) -> None:
        """Finish the links that are being downloaded or stored, and leave the rest in the queue."""
        self._stats.error = self._stats.error or error
        self._visitor.is_stopping = True
        self._change.set()

    async def _discover(self) -> None:
        try:
            await self._chain.discover()
        except (_EnoughError, CalledOffError):
            pass
        except (NewscrawlError, Drop) as error:
            self.stop(str(error))
        finally:
            self._stats.crawler = self._chain.name
            self._visitor.follows_links = self._chain.follows_links
            self._is_discovering, self._may_have_queued = False, True
            self._change.set()

    async def _before_listing(self) -> None:
        self._listings += 1
        if self._site.limit and self._listings > HEAD_START:
            await self._drain()
        if self._is_over():
            raise _EnoughError

    async def _queue(self, links: Sequence[Link]) -> int:
        """How many of the links were unknown."""
        unknown = 0
        for chunk in chunks(list(filter(self._has_room_for, links)), LINKS_PER_TRANSACTION):
            added = await self._ledger.call(intake.add, self._intake, chunk)
            unknown += added.unknown
            if self._scope.slow_pattern:
                self.stop(str(self._scope.slow_pattern))
            self._stats.waiting += added.queued
            self._stats.dropped += added.skipped
            if added.queued:
                # What an earlier run left also waits until now, when it is known which crawler is in charge.
                self._stats.crawler, self._visitor.follows_links = self._chain.name, self._chain.follows_links
                self._may_have_queued = True
                self._change.set()
        return unknown

    def _has_room_for(self, link: Link) -> bool:
        """A listing's entry may hold a whole article, with its images."""
        if drop := self._ledger.backend.refusal(lambda: (link.facts, link.content)):
            self._stats.dropped[drop.reason] += 1
            logger.warning("%s: %s", link.url, drop)
        return not drop

    async def _drain(self) -> None:
        """Visit queued links until there are none, and none can come."""
        async with asyncio.TaskGroup() as visits:
            while not self._is_over():
                self._change.clear()
                if self._taken and self._open_links < min(self._width, self._wanted - self._stats.new):
                    self._open_links += 1
                    visits.create_task(self._visit(self._taken.popleft()))
                elif not self._taken and self._may_have_queued and self._open_links < self._width:
                    self._may_have_queued = False
                    self._taken.extend(await self._ledger.call(queue.take, self._site_id, self._width))
                    self._may_have_queued |= len(self._taken) == self._width
                elif self._open_links or self._is_discovering:
                    await self._change.wait()
                elif self._visitor.traps.has_relented():
                    await self._ledger.call(queue.reconsider, self._site_id, [Reason.TRAP])
                    self._stats.waiting += self._stats.dropped.pop(Reason.TRAP, 0)
                    self._may_have_queued = True
                else:
                    return

    def _is_over(self) -> bool:
        return self._visitor.is_stopping or self._stats.new >= self._wanted

    async def _visit(self, queued: QueuedLink) -> None:
        try:
            outcome = await self._visitor.visit(queued)
            drop = outcome and outcome.drop
            if drop and self._site.is_cut_off_by(drop):
                self.stop(str(drop))
            elif outcome:
                await self._settler.submit(outcome)
                self._count(outcome)
        finally:
            self._open_links -= 1
            self._change.set()

    def _count(self, outcome: Outcome) -> None:
        stats, link, drop = self._stats, outcome.queued.link, outcome.drop
        stats.waiting -= 1
        self._health.note(outcome)
        if drop is None:
            self._store_failures.note_success()
            if outcome.article_id:
                stats.new += outcome.version == 1
                stats.updated += outcome.version > 1
            else:
                stats.known += outcome.queued.article_key is None
            return
        stats.dropped[drop.reason] += 1
        if drop.reason is Reason.STORE:
            self._store_failures.note_failure(link.url, drop)
            if self._store_failures.are_too_many:
                self.stop()
            return
        logger.log(logging.WARNING if drop.reason.is_failure else logging.DEBUG, "%s: %s", link.url, drop)
