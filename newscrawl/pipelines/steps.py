"""From a page to a new version of an article, or to the reason why it is none."""

import os
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from newscrawl.batching import LINGER, Batcher
from newscrawl.drops import Drop, Reason
from newscrawl.ledger import articles
from newscrawl.pipelines.item import Item, Resources, Step
from newscrawl.records import Origin
from newscrawl.workers.reading import Recipe, read_page


class AlreadyStored(Exception):  # noqa: N818 - it is good news
    """Ends the pipelines for an article whose title and text are those of its current version."""


class ArticleMasterExtractor(Step):
    async def process_item(self, item: Item) -> Item:
        site, page = item.site, item.page
        extractors = self.resources.configuration.settings.article_master_extractor.extractors
        reading = await self.resources.workers.call(
            read_page, page, Recipe.of(site, extractors, item.wants_links), unless=item.veto
        )
        item.article, item.links = reading.article, reading.links
        if page.link and page.link.origin not in (Origin.GIVEN, Origin.GDELT):
            item.article.source_domain = (urlsplit(site.url).hostname or "").removeprefix("www.")
        if drop := site.rules.omits(*page.urls):
            raise drop
        if reading.rejection:
            raise Drop(Reason.NOT_ARTICLE, reading.rejection)
        return item


class DateFilter(Step):
    def process_item(self, item: Item) -> Item:
        if drop := item.site.window.rejection(item.article.date_publish):
            raise drop
        return item


class Reservation(Step):
    """Runs just before the first store: lets only new text through, with a version number and a path of its own."""

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        configuration = resources.configuration
        self._template, self._working_path = configuration.save_path, configuration.working_path
        self._claims: Batcher[articles.Claim, articles.Grant] = Batcher(
            self._reserve, linger=0 if resources.is_offline else LINGER, can_wait=resources.workers.has_backlog
        )
        files = configuration.settings.files
        # A relative template is recorded as a relative path.
        is_relative = not (
            files.local_data_directory.startswith(("~", "%")) or Path(files.local_data_directory).is_absolute()
        )
        self._base = configuration.save_base if is_relative else None
        self._prefix = "./" if files.local_data_directory.startswith("./") and not files.format_relative_path else ""

    async def process_item(self, item: Item) -> Item:
        if drop := self.resources.ledger.backend.refusal(item.article.get_serializable_dict):
            raise drop
        claim = articles.Claim(
            item.article, item.site_id, item.article_key, item.page.encoding, partial(self._place, item)
        )
        item.grant = await self._claims.submit(claim)
        if item.grant.copy_of:
            raise Drop(Reason.COPY, f"the same article as {item.grant.copy_of}")
        if item.grant.id is None:
            raise AlreadyStored
        return item

    async def close_spider(self) -> None:
        await self._claims.finish()

    async def _reserve(self, claims: list[articles.Claim]) -> list[articles.Grant]:
        ledger = self.resources.ledger
        return await ledger.call(articles.reserve, claims, self._working_path, ledger.writer)

    def _place(self, item: Item, variant: int) -> Path:
        path = self._template.render(item.page.url or "", item.page.downloaded, item.run_started, variant)
        item.article.filename = path.name
        item.article.localpath = self._prefix + os.path.relpath(path, self._base) if self._base else str(path)
        return path
