"""The pipelines before the stores, and the site's `on_articles` hook after them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from newscrawl.batching import Batcher
from newscrawl.context import CrawlContext
from newscrawl.drops import Drop, Reason
from newscrawl.extraction.page import extract_page
from newscrawl.names import load
from newscrawl.pipelines.item import Item, Pipeline
from newscrawl.pipelines.screening import StandInCheck
from newscrawl.records import Article


class ArticleMasterExtractor(Pipeline):
    """Extracts the article, and drops a page that is none or only stands in for one."""

    async def process_item(self, item: Item) -> Item:
        site, page = item.site, item.page
        options = site.extraction_options(wants_links=item.wants_links)
        extracted = await self.context.pool.call(extract_page, page, options, unless=item.run.veto)
        item.article, item.links = extracted.article, extracted.links
        item.extracted = extracted.article.title, extracted.article.maintext
        if drop := site.rules.omits(*page.urls):
            raise drop
        item.stand_in = await StandInCheck(item, extracted, self.context).stand_in()
        if item.stand_in:
            raise item.stand_in.drop()
        if extracted.rejection:
            raise Drop(Reason.NOT_ARTICLE, extracted.rejection)
        return item


class DateFilter(Pipeline):
    """Drops an article that was published outside its site's dates."""

    def process_item(self, item: Item) -> Item:
        if drop := item.site.window.rejection(item.article.date_publish):
            raise drop
        return item


class OnArticles(Pipeline):
    """Calls a site's hook. An article is done only once the hook has returned."""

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
