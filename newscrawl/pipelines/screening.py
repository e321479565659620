"""Gathers the evidence that `extraction/stand_ins.py` weighs, from the run's other pages and from the ledger."""

from dataclasses import replace

from newscrawl.context import CrawlContext
from newscrawl.discovery.url_shapes import is_copy_address, is_same_page
from newscrawl.extraction.identity import CrawledArticle
from newscrawl.extraction.notices import Notice
from newscrawl.extraction.page import Extracted
from newscrawl.extraction.stand_ins import StandIn, Suspicion, has_own_date, stand_in_for
from newscrawl.ledger import articles, matching
from newscrawl.pipelines.item import Item
from newscrawl.records import Article

ARTICLES_SAMPLED = 3
# The stored version may tell more about these: under its headline, a page is a teaser or a takedown.
_VAGUE = (Notice.OTHER, Notice.REPLACED_TEXT)


class StandInCheck:
    """Decides whether one extracted page only stands in for its article."""

    def __init__(self, item: Item, extracted: Extracted, context: CrawlContext) -> None:
        self._item, self._context, self._seen = item, context, item.run.pages_seen
        self._site_id, self._article_key = item.queued.site_id, item.queued.article_key
        self._suspicion, self._is_rejected = extracted.suspicion, bool(extracted.rejection)

    async def stand_in(self) -> StandIn | None:
        item = self._item
        if item.article.is_article and _is_dated_by_template(item.article):
            self._seen.dating_sites.add(self._site_id)
        self._seen.note_arrival(item.queued.id)
        stand_in = await self._verdict(self._suspicion) if self._suspicion else None
        if not (stand_in or self._is_rejected) and is_copy_address(item.page.url or ""):
            # Its original may be among them, and then goes first.
            await self._wait_for_others()
        is_vague = stand_in.notice in _VAGUE if stand_in else self._is_rejected and not item.article.is_article
        if is_vague and (by_version := await self._by_stored_version()):
            return replace(stand_in, notice=by_version.notice) if stand_in else by_version
        return stand_in

    async def _verdict(self, suspicion: Suspicion) -> StandIn | None:
        item, seen, page = self._item, self._seen, (self._site_id, suspicion.fingerprints)
        listed, own = item.page.urls[-1], CrawledArticle(item.article, self._site_id).canonical or item.page.urls[0]
        seen.add(*page, {listed: own})
        is_first = all(count == 1 for count in seen.counts(*page).values())
        if is_first and not (suspicion.is_doubtful or self._article_key):
            return None
        # A page that is dropped anyway needs no more evidence, unless a later run will try it again.
        needs_evidence = bool(suspicion.fingerprints) and not (self._is_rejected and self._context.is_offline)
        if needs_evidence:
            await seen.recall(*page)
            # For a stored article, a repeat tells an outage from a takedown.
            is_open = (self._article_key or not suspicion.is_plain) and not suspicion.is_repeated(seen.counts(*page))
            if is_open or not is_same_page(listed, own):
                await self._wait_for_others()
        site_dates_articles = suspicion.is_oddly_undated and await self._site_dates_articles()
        stand_in = suspicion.verdict(seen.counts(*page), site_dates_articles, item.queued.attempts)
        if needs_evidence and (stand_in or (suspicion.is_doubtful and not self._is_rejected)):
            await seen.remember(*page)
        return stand_in

    async def _wait_for_others(self) -> None:
        item, fetcher = self._item, self._context.fetcher
        delay = 0 if self._context.is_offline else fetcher.delay_at(item.queued.link.url, item.site)
        with fetcher.capacity.releasing(len(item.page.body)):
            await self._seen.wait_for_others(delay)

    async def _site_dates_articles(self) -> bool:
        latest = await self._context.ledger.call(articles.latest_of_site, self._site_id, ARTICLES_SAMPLED)
        return all(map(_is_dated_by_template, latest)) if latest else self._site_id in self._seen.dating_sites

    async def _by_stored_version(self) -> StandIn | None:
        if self._article_key is None:
            return None
        stored = await self._context.ledger.call(matching.newest_version, self._article_key)
        return stand_in_for(stored.article, self._item.article, self._item.page.link) if stored else None


def _is_dated_by_template(article: Article) -> bool:
    """A user's own pattern may cover only some of a site's sections."""
    return has_own_date(article) and article.date_source not in ("pattern", "selector")
