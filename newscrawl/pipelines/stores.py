"""One pipeline for each store. Each writes in batches, on a thread of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from newscrawl.batching import Batcher
from newscrawl.context import CrawlContext
from newscrawl.errors import StoreError
from newscrawl.pipelines.item import Item, Pipeline
from newscrawl.registry import imported, store_spec
from newscrawl.storage.lookup import make_store
from newscrawl.storage.refill import refill_if_requested
from newscrawl.storage.store import Entry, write_each

Result = TypeVar("Result")


class StorePipeline(Pipeline):
    """Writes to the store that is registered under the name of its class."""

    def __init__(self, context: CrawlContext) -> None:
        super().__init__(context)
        name = type(self).__name__
        self._store = make_store(name, context.configuration)
        self._thread = ThreadPoolExecutor(1, name)
        # Not in open_spider: Scrapy answers an error there with tracebacks of its own.
        self._thread.submit(self._store.open).result()
        self._thread.submit(refill_if_requested, name, self._store, context.ledger, context.configuration).result()
        # Articles come in batches already, from their reservation.
        self._entries: Batcher[Entry, StoreError | None] = Batcher(
            lambda batch: self._run(self._write, batch), linger=0
        )

    async def process_item(self, item: Item) -> Item:
        assert item.reservation
        assert item.reservation.path
        await self.write(Entry(item.reservation.key, item.article, item.reservation.path, item.page))
        return item

    async def write(self, entry: Entry) -> None:
        if refusal := await self._entries.submit(entry):
            raise refusal

    async def close_spider(self) -> None:
        await self._entries.finish()
        await self._run(self._store.close)
        self._thread.shutdown()

    def _write(self, entries: list[Entry]) -> list[StoreError | None]:
        self.context.ledger.check_lease()
        return write_each(self._store, entries)

    async def _run(self, method: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.wrap_future(self._thread.submit(method, *arguments))


@cache
def store_pipeline(name: str) -> type[StorePipeline]:
    """The class that `newscrawl.pipelines.NAME`, or the dotted path of a user's store, stands for."""
    return type(name, (imported(store_spec(name).pipeline),), {"__module__": "newscrawl.pipelines"})
