"""Gives an article its version and path, unless it is already stored."""

import os
from functools import partial
from pathlib import Path

from newscrawl.batching import LINGER, Batcher
from newscrawl.config.digests import extraction_digest
from newscrawl.context import CrawlContext
from newscrawl.extraction.identity import CrawledArticle
from newscrawl.ledger import articles
from newscrawl.ledger.matching import ArticleLookup
from newscrawl.pipelines.item import AlreadyStored, Item, Pipeline
from newscrawl.pipelines.matches import MatchReview


class ReserveVersion(Pipeline):
    """Runs just before the first store: lets only new text through, with a version number and a path of its own."""

    def __init__(self, context: CrawlContext) -> None:
        super().__init__(context)
        configuration = context.configuration
        self._template, self._working_path = configuration.save_path, configuration.working_path
        self._requests: Batcher[articles.VersionRequest, articles.Reservation] = Batcher(
            self._reserve, linger=0 if context.is_offline else LINGER, can_wait=context.pool.has_backlog
        )
        files = configuration.settings.files
        # A relative template is recorded as a relative path.
        is_relative = not (
            files.local_data_directory.startswith(("~", "%")) or Path(files.local_data_directory).is_absolute()
        )
        self._base = configuration.save_base if is_relative else None
        self._prefix = "./" if files.local_data_directory.startswith("./") and not files.format_relative_path else ""

    async def process_item(self, item: Item) -> Item:
        if drop := self.context.ledger.backend.refusal(item.article.get_serializable_dict):
            raise drop
        found = CrawledArticle(item.article, item.queued.site_id, item.page.link)
        search = ArticleLookup.of(
            found, item.queued.article_key, item.run.started.timestamp() if not self.context.is_offline else 0
        )
        extraction = extraction_digest(item.site, self.context.configuration.settings)
        request = articles.VersionRequest(search, partial(self._assign_path, item), item.page.encoding, extraction)
        review = MatchReview(item, self.context)
        item.reservation = await self._requests.submit(request)
        while match := item.reservation.match:
            request = await review.next_request(request, match)
            item.reservation = await self._requests.submit(request)
        if item.reservation.id is None:
            raise AlreadyStored
        return item

    async def close_spider(self) -> None:
        await self._requests.finish()

    async def _reserve(self, requests: list[articles.VersionRequest]) -> list[articles.Reservation]:
        ledger = self.context.ledger
        return await ledger.call(articles.reserve, requests, self._working_path, ledger.writer)

    def _assign_path(self, item: Item, variant: int) -> Path:
        path = self._template.render(item.page.url or "", item.page.downloaded, item.run.started, variant)
        item.article.filename = path.name
        item.article.localpath = (
            self._prefix + os.path.relpath(path, self._base).replace(os.sep, "/") if self._base else str(path)
        )
        return path
