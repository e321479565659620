"""Runs sites in this process."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from newscrawl.batching import Batcher
from newscrawl.config.site import Site
from newscrawl.engine.digests import digests
from newscrawl.engine.scheduled_run import ScheduledRun
from newscrawl.engine.scrapy_host.runtime import Services
from newscrawl.engine.site_run import SiteRun
from newscrawl.errors import explained
from newscrawl.fetching.gate import CalledOffError
from newscrawl.ledger import articles, queue
from newscrawl.ledger.sites import begin_run
from newscrawl.stats import RunStats
from newscrawl.storage.files import erase

logger = logging.getLogger(__name__)


class LocalRunner:
    def __init__(self, services: Services) -> None:
        self._services, self._settings = services, services.configuration.settings
        self._ledger = services.access.ledger
        self._settler: Batcher[queue.Outcome, None] = Batcher(
            lambda batch: self._ledger.call(queue.settle, batch), can_wait=services.access.workers.has_backlog
        )
        self._crawler_places = asyncio.Semaphore(self._settings.crawler.number_of_parallel_crawlers)
        self._daemon_places = asyncio.Semaphore(self._settings.crawler.number_of_parallel_daemons)

    def expect(self, sites: Sequence[Site]) -> None:
        self._services.access.fetcher.trust(sites)

    async def run(self, scheduled: ScheduledRun) -> None:
        async with self._daemon_places if scheduled.repeats else self._crawler_places:
            if not scheduled.must_stop.is_set():
                await self.run_at_once(scheduled)

    async def run_at_once(self, scheduled: ScheduledRun) -> None:
        stats, gate = scheduled.begin(), self._services.resources.gate
        try:
            with _on_stop(scheduled, partial(gate.call_off, scheduled.site.name)):
                await self._crawl(scheduled, stats)
        except* CalledOffError:
            pass
        except* Exception as error:
            # One site's fault, even a bug in a user's crawler, must not end the others.
            stats.error = explained(error)
        finally:
            stats.is_running = False
            gate.admit(scheduled.site.name)

    async def _crawl(self, scheduled: ScheduledRun, stats: RunStats) -> None:
        site = scheduled.site
        parts = digests(site, self._settings, await self._services.access.fetcher.permissions(site))
        start = await self._ledger.call(begin_run, site.name, parts)
        if start.may_have_pending:
            await self._ledger.call(articles.withdraw, erase, self._ledger.folder, site_id=start.site_id)
        run = SiteRun(site, start, self._services, self._settler, stats)
        with _on_stop(scheduled, run.stop):
            await run.run(scheduled.repeats)


@contextmanager
def _on_stop(scheduled: ScheduledRun, react: Callable[[], None]) -> Iterator[None]:
    async def watch() -> None:
        await scheduled.must_stop.wait()
        react()

    watcher = asyncio.create_task(watch())
    try:
        yield
    finally:
        watcher.cancel()
