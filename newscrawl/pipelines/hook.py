"""A site's `on_articles` hook. It runs after the stores, and an article is done only once the hook has returned."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from newscrawl.batching import Batcher
from newscrawl.context import CrawlContext
from newscrawl.names import load
from newscrawl.pipelines.item import Item, Pipeline
from newscrawl.records import Article


class OnArticles(Pipeline):
    def __init__(self, context: CrawlContext) -> None:
        super().__init__(context)
        # One thread, so that a hook need not be safe to call from several.
        self._thread = ThreadPoolExecutor(1, "on_articles")
        self._batches: dict[tuple[str, str], Batcher[Article, None]] = {}

    async def process_item(self, item: Item) -> Item:
        if hook := item.site.on_articles:
            call = (hook, item.site.extraction.table_name or item.site.name)
            await self._batches.setdefault(call, Batcher(partial(self._call, *call))).submit(item.article)
        return item

    async def _call(self, hook: str, label: str, articles: list[Article]) -> None:
        self.context.ledger.check_lease()
        await asyncio.wrap_future(self._thread.submit(load("hook", hook), label, articles))
