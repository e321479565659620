"""The pipeline of `WarcStorage`."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import cast

from newscrawl.batching import Batcher
from newscrawl.context import CrawlContext
from newscrawl.errors import StoreError
from newscrawl.ledger.commands import Verb
from newscrawl.pipelines.stores import StorePipeline
from newscrawl.stopping import unless_stopped
from newscrawl.warc.output.exchange import Exchange
from newscrawl.warc.output.shipping import Shipper
from newscrawl.warc.output.store import WarcStore

logger = logging.getLogger(__name__)

AGE_CHECK_INTERVAL = 1.0
# How often a daemon looks for confirmations, and tries again what has failed.
SHIPPING_INTERVAL = 600


class WarcPipeline(StorePipeline):
    """The pipeline of the WARC store. It also finishes old files, and ships finished ones in the background."""

    def __init__(self, context: CrawlContext) -> None:
        self._shipper = Shipper(context.configuration)
        super().__init__(context)
        self._archive = cast("WarcStore", self._store)
        self.exchanges: Batcher[Exchange, None] = Batcher(
            lambda batch: self._run(self._archive.record, batch), linger=0
        )
        self._shipping_due = 0.0
        self._has_shipping_failed = False
        self._is_closing = False

    async def carry_out(self, verb: Verb) -> str:
        if verb is Verb.ROTATE:
            path = None if self._is_closing else await self._run(self._archive.rotate)
            return f"Finished {path.name}." if path else "No WARC file is open."
        report = await asyncio.to_thread(self._shipper.carry_out, verb)
        if self._has_shipping_failed:
            # Its cause may be gone now, and must then not decide the exit status.
            self._shipping_due = 0.0
        return report

    async def open_spider(self) -> None:
        self._age_watch = asyncio.create_task(self._watch_age())
        self._is_closed = asyncio.Event()
        self._shipping = asyncio.create_task(self._ship_when_due()) if self._shipper.has_orders else None

    async def close_spider(self) -> None:
        self._is_closing = True
        self._age_watch.cancel()
        await self.exchanges.finish()
        try:
            await super().close_spider()
        except StoreError as error:
            self.context.shutdown.failures.append(f"{error}; the next run finishes the open file")
        self._is_closed.set()
        if self._shipping:
            await unless_stopped(self._shipping, self.context.shutdown.abort)
            self._shipper.stop()

    async def _ship_when_due(self) -> None:
        """At the start, after each finished file, now and then, and at the end."""
        shipped = 0
        while not self.context.shutdown.abort.is_requested:
            is_last = self._is_closed.is_set()
            if self._archive.files_finished > shipped or time.monotonic() >= self._shipping_due:
                shipped = self._archive.files_finished
                self._has_shipping_failed = not await asyncio.to_thread(self._shipper.ship)
                self._shipping_due = time.monotonic() + SHIPPING_INTERVAL
            if is_last:
                if self._has_shipping_failed:
                    self.context.shutdown.failures.append("finished WARC files could not be moved or uploaded")
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_closed.wait(), AGE_CHECK_INTERVAL)

    async def _watch_age(self) -> None:
        """A daemon may write nothing for hours, and its file must be finished on time all the same."""
        while True:
            await asyncio.sleep(AGE_CHECK_INTERVAL)
            try:
                await self._run(self._archive.finish_if_old)
            except StoreError as error:
                logger.error("%s; the next run finishes the open file", error)
