"""Runs sites in this process."""

import asyncio
from collections.abc import Sequence

from newscrawl.batching import Batcher
from newscrawl.config.digests import digests
from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.engine.scheduled_run import ScheduledRun
from newscrawl.engine.site_run import SiteRun
from newscrawl.errors import explained
from newscrawl.ledger import articles, queue
from newscrawl.ledger.sites import begin_run
from newscrawl.stopping import StoppedError
from newscrawl.storage.files import erase


class LocalRunner:
    """Runs sites in this process, a limited number at a time."""

    def __init__(self, context: CrawlContext) -> None:
        self._context, self._settings = context, context.configuration.settings
        self._ledger = context.ledger
        self._settler: Batcher[queue.Outcome, None] = Batcher(
            lambda batch: self._ledger.call(queue.settle, batch), can_wait=context.pool.has_backlog
        )
        self._crawler_places = asyncio.Semaphore(self._settings.crawler.number_of_parallel_crawlers)
        self._daemon_places = asyncio.Semaphore(self._settings.crawler.number_of_parallel_daemons)

    def expect(self, sites: Sequence[Site]) -> None:
        self._context.fetcher.trust(sites)

    async def run(self, scheduled: ScheduledRun) -> None:
        async with self._daemon_places if scheduled.repeats else self._crawler_places:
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
        start = await self._ledger.call(begin_run, site.name, parts)
        if start.may_have_pending:
            await self._ledger.call(articles.withdraw, erase, self._ledger.folder, site_id=start.site_id)
        await SiteRun(scheduled, start, self._context, self._settler).run()
