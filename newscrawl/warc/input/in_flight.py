"""The pages from WARC files that are on their way through the pipelines to their fates."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from newscrawl.batching import Batcher
from newscrawl.context import CrawlContext
from newscrawl.drops import Drop
from newscrawl.engine.processing import process_failure, process_page
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.pipelines.item import Item, RunState
from newscrawl.pipelines.repeats import PagesSeen
from newscrawl.urls import url_key
from newscrawl.warc.input import captures
from newscrawl.warc.input.scan import WantedRecord

# Enough to keep every worker busy while earlier pages wait for the disk.
MOST_OPEN_PAGES = 1024
MOST_OPEN_BYTES = 96 * 2**20
# A doubtful page waits for this many others. A file holds many sites' pages in turn.
PAGES_AWAITED = 256


class PagesInFlight:
    """Sends pages from WARC files through the pipelines, a limited number at once, and records their fates.

    Several files may share one. The captures of one page keep their order.
    """

    def __init__(self, context: CrawlContext) -> None:
        self.context, ledger = context, context.ledger
        self._admitter: Batcher[captures.Capture, QueuedLink] = Batcher(
            lambda batch: ledger.call(captures.admit, batch), linger=0
        )
        self._settler: Batcher[Outcome, None] = Batcher(
            lambda batch: ledger.call(captures.settle, batch), linger=0, can_wait=context.pool.has_backlog
        )
        self._run = RunState(PagesSeen(ledger, PAGES_AWAITED))
        self._latest_of_url: dict[int, asyncio.Task[None]] = {}
        self._pages = self._bytes = 0
        self._progress = asyncio.Event()

    def send(self, wanted: WantedRecord, visits: asyncio.TaskGroup, report: Callable[[Outcome], None]) -> None:
        """`report` is given the page's fate once the ledger has it."""
        self._pages, self._bytes = self._pages + 1, self._bytes + wanted.size
        page_key = url_key(wanted.capture.link.url)
        visit = self._visit(wanted, page_key, self._latest_of_url.get(page_key), report)
        self._latest_of_url[page_key] = visits.create_task(visit)

    async def wait_for_room(self) -> None:
        while self._pages >= MOST_OPEN_PAGES or self._bytes >= MOST_OPEN_BYTES:
            self._progress.clear()
            await self._progress.wait()

    async def _visit(
        self, wanted: WantedRecord, page_key: int, before: asyncio.Task[None] | None, report: Callable[[Outcome], None]
    ) -> None:
        if before:
            # Whether a capture is a new version depends on what became of the last one of its page.
            await before
        outcome = await self._outcome(wanted, await self._admitter.submit(wanted.capture))
        # The page makes room for another while its fate waits for a transaction.
        self._bytes -= wanted.size
        del wanted
        self._progress.set()
        if outcome.drop:
            # No run tries a single record again.
            outcome.drop.temporary = False
        await self._settler.submit(replace(outcome, was_visited=False))
        report(outcome)
        if self._latest_of_url[page_key] is asyncio.current_task():
            del self._latest_of_url[page_key]
        self._pages -= 1
        self._progress.set()

    async def _outcome(self, wanted: WantedRecord, queued: QueuedLink) -> Outcome:
        content = wanted.content
        if isinstance(content, Drop) and queued.stored_elsewhere:
            return Outcome(queued, content)
        if isinstance(content, Drop):
            return await process_failure(queued, content, [queued.link.url], wanted.capture.moment, self.context)
        if queued.stored_elsewhere:
            return Outcome(queued, article_key=queued.stored_elsewhere)
        # A pause holds requests, and WARC input makes none, so it holds the pages.
        await self.context.fetcher.gate.opened()
        item = Item(site=wanted.site, page=replace(content, link=queued.link), queued=queued, run=self._run)
        with self._run.pages_seen.expecting(queued.id):
            return await process_page(item, self.context)
