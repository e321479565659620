"""The command line's crawl, with one more step: an article is done only once the caller has it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import replace

from newscrawl.context import CrawlContext, Kind
from newscrawl.engine.site_run import LocalRunner
from newscrawl.engine.supervisor import Supervisor
from newscrawl.errors import NewscrawlError
from newscrawl.fetching.capacity import LARGEST_BACKLOG
from newscrawl.library.call_settings import sites_for
from newscrawl.library.lookups import relayed
from newscrawl.library.messages import Crawl, FetchResult
from newscrawl.pipelines.item import Item
from newscrawl.stats import StatsBoard

# Downloads pause while this many articles wait for the caller.
READ_AHEAD = 16
LONGEST_SETTLING = 0.5


class CrawlStream:
    """Answers a `Crawl` call: runs its sites, and yields each new article. It stands in front of the pipelines."""

    def __init__(self, context: CrawlContext, call: Crawl) -> None:
        self._context, self._call = context, call
        self._board = StatsBoard()
        self._waiting: asyncio.Queue[tuple[FetchResult, asyncio.Event]] = asyncio.Queue()
        self._handed_over = 0

    async def articles(self) -> AsyncGenerator[FetchResult, None]:
        sites = sites_for(self._call, self._context.configuration)
        context = replace(self._context, pipelines=self)
        runner = LocalRunner(context)
        supervisor = Supervisor(context.configuration, context.ledger, runner, self._board, True, context.shutdown.stop)
        async with aclosing(relayed(self._waiting, supervisor.run(sites, None))) as stream:
            try:
                async for result, is_taken in stream:
                    is_taken.set()
                    self._handed_over += 1
                    yield result
            finally:
                await self._settled()
        all_stats = self._board.totals()
        # Every failure is logged. To raise after some articles would cost `list(crawl(...))` all of them.
        if all_stats and not self._handed_over and all(stats.error for stats in all_stats):
            raise NewscrawlError("\n".join(f"{stats.site}: {stats.error}" for stats in all_stats))

    def of_type(self, kind: type[Kind]) -> list[Kind]:
        return self._context.pipelines.of_type(kind)

    async def process(self, item: Item) -> None:
        await self._context.pipelines.process(item)
        if not (item.reservation and item.reservation.id):
            return
        article = item.article if self._call.output else replace(item.article, filename=None, localpath=None)
        result = FetchResult(article.url or "", article, item.page if self._call.wants_pages else None)
        self._waiting.put_nowait((result, is_taken := asyncio.Event()))
        with self._context.fetcher.capacity.holding(LARGEST_BACKLOG // READ_AHEAD):
            await is_taken.wait()

    async def _settled(self) -> None:
        """Wait until the ledger has what the caller has, or a stop would take those articles back."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_SETTLING):
                while sum(each.new + each.updated for each in self._board.totals()) < self._handed_over:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
