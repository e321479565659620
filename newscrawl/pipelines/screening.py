"""Gathers the evidence that `extraction/stand_ins.py` weighs, from the run's other pages and from the ledger."""

from dataclasses import replace

from newscrawl.context import CrawlContext
from newscrawl.discovery.url_shapes import is_copy_address, is_same_page
from newscrawl.extraction.identity import CrawledArticle
from newscrawl.extraction.notices import Notice
from newscrawl.extraction.page import Extracted
from newscrawl.extraction.stand_ins import StandIn, Suspicion, has_own_date, stand_in_for
from newscrawl.ledger import articles, matching
from newscrawl.ledger.database import Ledger
from newscrawl.pipelines.item import Item
from newscrawl.records import Article

ARTICLES_SAMPLED = 3
# The stored version may tell more about these: under its headline, a page is a teaser or a takedown.
_VAGUE = (Notice.OTHER, Notice.REPLACED_TEXT)


async def find_stand_in(item: Item, extracted: Extracted, context: CrawlContext) -> StandIn | None:
    """What the page is, if it only stands in for the article."""
    seen, suspicion, stand_in = item.run.pages_seen, extracted.suspicion, None
    if item.article.is_article and _is_dated_by_template(item.article):
        seen.dating_sites.add(item.queued.site_id)
    seen.note_arrival(item.queued.id)
    if suspicion:
        stand_in = await _verdict(item, suspicion, bool(extracted.rejection), context)
    if not (stand_in or extracted.rejection) and is_copy_address(item.page.url or ""):
        # Its original may be among them, and then goes first.
        await _wait_for_others(item, context)
    is_vague = stand_in.notice in _VAGUE if stand_in else extracted.rejection and not item.article.is_article
    if is_vague and item.queued.article_key:
        stored = (await context.ledger.call(matching.newest_versions, [item.queued.article_key])).get(
            item.queued.article_key
        )
        if stored and (by_version := stand_in_for(stored.article, item.article, item.page.link)):
            return replace(stand_in, notice=by_version.notice) if stand_in else by_version
    return stand_in


async def _verdict(item: Item, suspicion: Suspicion, is_rejected: bool, context: CrawlContext) -> StandIn | None:
    seen, page = item.run.pages_seen, (item.queued.site_id, suspicion.fingerprints)
    listed, own = item.page.urls[-1], CrawledArticle(item.article, item.queued.site_id).canonical or item.page.urls[0]
    seen.add(*page, {listed: own})
    is_first = all(count == 1 for count in seen.counts(*page).values())
    if is_first and not (suspicion.is_doubtful or item.queued.article_key):
        return None
    # A page that is dropped anyway needs no more evidence, unless a later run will try it again.
    needs_evidence = bool(suspicion.fingerprints) and not (is_rejected and context.is_offline)
    if needs_evidence:
        await seen.recall(*page)
        # For a stored article, a repeat tells an outage from a takedown.
        is_open = (item.queued.article_key or not suspicion.is_plain) and not suspicion.is_repeated(seen.counts(*page))
        if is_open or not is_same_page(listed, own):
            await _wait_for_others(item, context)
    is_dating = suspicion.is_oddly_undated and await _dates_its_articles(item, context.ledger)
    stand_in = suspicion.verdict(seen.counts(*page), is_dating, item.queued.attempts)
    if needs_evidence and (stand_in or (suspicion.is_doubtful and not is_rejected)):
        await seen.remember(*page)
    return stand_in


async def _wait_for_others(item: Item, context: CrawlContext) -> None:
    delay = 0 if context.is_offline else context.fetcher.delay_at(item.queued.link.url, item.site)
    with context.fetcher.capacity.releasing(len(item.page.body)):
        await item.run.pages_seen.wait_for_others(delay)


async def _dates_its_articles(item: Item, ledger: Ledger) -> bool:
    latest = await ledger.call(articles.latest_of_site, item.queued.site_id, ARTICLES_SAMPLED)
    return all(map(_is_dated_by_template, latest)) and bool(
        latest or item.queued.site_id in item.run.pages_seen.dating_sites
    )


def _is_dated_by_template(article: Article) -> bool:
    """A user's own pattern may cover only some of a site's sections."""
    return has_own_date(article) and article.date_source not in ("pattern", "selector")
