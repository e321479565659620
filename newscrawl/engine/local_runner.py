"""Runs sites in this process."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from newscrawl.batching import Batcher
from newscrawl.config.site import Site
from newscrawl.engine.digests import digests
from newscrawl.engine.scrapy_host.runtime import Services
from newscrawl.engine.site_run import SiteRun
from newscrawl.engine.turn import Turn
from newscrawl.errors import explained
from newscrawl.fetching.gate import CalledOffError
from newscrawl.ledger import articles, queue
from newscrawl.ledger.sites import begin_run
from newscrawl.stats import Tally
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

    async def run(self, turn: Turn) -> None:
        async with self._daemon_places if turn.repeats else self._crawler_places:
            if not turn.must_stop.is_set():
                await self.run_at_once(turn)

    async def run_at_once(self, turn: Turn) -> None:
        tally, gate = turn.begin(), self._services.resources.gate
        try:
            with _on_stop(turn, partial(gate.call_off, turn.site.name)):
                await self._crawl(turn, tally)
        except* CalledOffError:
            pass
        except* Exception as error:
            # One site's fault, even a bug in a user's crawler, must not end the others.
            tally.error = explained(error)
        finally:
            tally.is_running = False
            gate.admit(turn.site.name)

    async def _crawl(self, turn: Turn, tally: Tally) -> None:
        site = turn.site
        parts = digests(site, self._settings, await self._services.access.fetcher.permissions(site))
        beginning = await self._ledger.call(begin_run, site.name, parts)
        if beginning.may_have_pending:
            await self._ledger.call(articles.withdraw, erase, self._ledger.folder, site_id=beginning.site_id)
        run = SiteRun(site, beginning, self._services, self._settler, tally)
        with _on_stop(turn, run.stop):
            await run.run(turn.repeats)


@contextmanager
def _on_stop(turn: Turn, react: Callable[[], None]) -> Iterator[None]:
    async def watch() -> None:
        await turn.must_stop.wait()
        react()

    watcher = asyncio.create_task(watch())
    try:
        yield
    finally:
        watcher.cancel()
