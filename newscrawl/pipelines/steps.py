"""From a page to an article that is wanted, or to the reason why it is none."""

from newscrawl.drops import Drop, Reason
from newscrawl.extraction.page import extract_page
from newscrawl.pipelines.item import Item, Pipeline
from newscrawl.pipelines.screening import find_stand_in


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
        item.stand_in = await find_stand_in(item, extracted, self.context)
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
