"""Gathers the evidence that `extraction/stand_ins.py` weighs, from the run's other pages and from the ledger."""

from dataclasses import replace

from newscrawl.discovery.addresses import is_copy_address
from newscrawl.extraction.notices import Notice
from newscrawl.extraction.stand_ins import StandIn, Suspicion, has_own_date, stand_in_for
from newscrawl.ledger import articles, matching
from newscrawl.ledger.database import Ledger
from newscrawl.pipelines.item import Item
from newscrawl.workers.reading import Reading

ARTICLES_SAMPLED = 3
# The stored version may tell more about these: under its headline, a page is a teaser or a takedown.
_VAGUE = (Notice.OTHER, Notice.REPLACED_TEXT)


async def find_stand_in(item: Item, reading: Reading, ledger: Ledger) -> StandIn | None:
    """What the page is, if it only stands in for the article."""
    seen, suspicion, stand_in = item.pages_seen, reading.suspicion, None
    if item.article.is_article and has_own_date(item.article):
        seen.dating_sites.add(item.site_id)
    seen.note_arrival(item.link_id)
    if suspicion:
        stand_in = await _verdict(item, suspicion, bool(reading.rejection), ledger)
    if not (stand_in or reading.rejection) and is_copy_address(item.page.url or ""):
        # Its original may be among them, and then goes first.
        await _wait_for_others(item)
    is_vague = stand_in.notice in _VAGUE if stand_in else reading.rejection and not item.article.is_article
    if is_vague and item.article_key:
        stored = (await ledger.call(matching.newest_versions, [item.article_key])).get(item.article_key)
        if stored and (by_version := stand_in_for(stored.article, item.article)):
            return replace(stand_in, notice=by_version.notice) if stand_in else by_version
    return stand_in


async def _verdict(item: Item, suspicion: Suspicion, is_rejected: bool, ledger: Ledger) -> StandIn | None:
    seen, page = item.pages_seen, (item.site_id, suspicion.fingerprint)
    addresses = seen.add(*page, item.page.urls[-1])
    is_plain = suspicion.least_addresses == 1
    # Nothing more would change the page's fate, or no later run could use it.
    if (is_plain and suspicion.stand_in.notice is not Notice.OTHER) or (is_rejected and not item.fetcher):
        return suspicion.verdict(addresses)
    if not suspicion.is_doubtful and addresses == 1:
        return None
    await seen.recall(*page)
    # Whether a plain stand-in repeats tells an outage from a takedown.
    if seen.add(*page) < max(suspicion.least_addresses, 2 if item.article_key else 1):
        await _wait_for_others(item)
    stand_in = suspicion.verdict(seen.add(*page), suspicion.is_bare and await _dates_its_articles(item, ledger))
    if stand_in:
        await seen.remember(*page)
    return stand_in


async def _wait_for_others(item: Item) -> None:
    with item.set_aside():
        await item.pages_seen.wait_for_others()


async def _dates_its_articles(item: Item, ledger: Ledger) -> bool:
    latest = await ledger.call(articles.latest_of_site, item.site_id, ARTICLES_SAMPLED)
    return all(map(has_own_date, latest)) and bool(latest or item.site_id in item.pages_seen.dating_sites)
