"""From a page to an article that is wanted, or to the reason why it is none."""

from urllib.parse import urlsplit

from newscrawl.drops import Drop, Reason
from newscrawl.extraction.page import ExtractionOptions, extract_page
from newscrawl.pipelines.item import Item, Pipeline
from newscrawl.pipelines.screening import find_stand_in
from newscrawl.records import Origin


class ArticleMasterExtractor(Pipeline):
    """Extracts the article, and drops a page that is none or only stands in for one."""

    async def process_item(self, item: Item) -> Item:
        site, page = item.site, item.page
        extractors = self.resources.configuration.settings.article_master_extractor.extractors
        reading = await self.resources.workers.call(
            extract_page, page, ExtractionOptions.of(site, extractors, item.wants_links), unless=item.veto
        )
        item.article, item.links = reading.article, reading.links
        item.extracted = reading.article.title, reading.article.maintext
        if page.link and page.link.origin not in (Origin.GIVEN, Origin.GDELT):
            item.article.source_domain = (urlsplit(site.url).hostname or "").removeprefix("www.")
        if drop := site.rules.omits(*page.urls):
            raise drop
        item.stand_in = await find_stand_in(item, reading, self.resources.ledger)
        if item.stand_in:
            raise item.stand_in.drop()
        if reading.rejection:
            raise Drop(Reason.NOT_ARTICLE, reading.rejection)
        return item


class DateFilter(Pipeline):
    def process_item(self, item: Item) -> Item:
        if drop := item.site.window.rejection(item.article.date_publish):
            raise drop
        return item
