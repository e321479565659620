"""Marks a stored article as taken down, once its address shows that."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from newscrawl.context import CrawlContext
from newscrawl.discovery.url_shapes import is_same_page
from newscrawl.drops import Drop, Reason
from newscrawl.errors import StoreError
from newscrawl.extraction.notices import Notice
from newscrawl.extraction.stand_ins import GONE_STATUSES, LONG_NOTICE, TAKEDOWNS
from newscrawl.ledger import matching, seen_notices
from newscrawl.ledger.queue import RETRY_WAITS, Outcome
from newscrawl.ledger.seen_notices import SeenNotice
from newscrawl.pipelines.item import Item
from newscrawl.pipelines.matches import amend
from newscrawl.urls import normalise


async def note_removal(
    outcome: Outcome, urls: Sequence[str], moment: datetime, context: CrawlContext, item: Item | None = None
) -> Outcome:
    """`urls` are the addresses that were asked at that `moment`, and `item` is the page that they led to, if any."""
    queued, drop, stand_in = outcome.queued, outcome.drop, item and item.stand_in
    if not (drop and queued.article_key):
        return outcome
    is_plain = stand_in.notice in TAKEDOWNS if stand_in else drop.status in GONE_STATUSES
    if not is_plain and not (stand_in and stand_in.notice is Notice.OTHER):
        return outcome
    stored = await context.ledger.call(matching.newest_version, queued.article_key)
    # The link may be to a copy, or to an address that the article has left.
    if not stored or stored.is_pending or not any(is_same_page(normalise(url) or "", stored.found.url) for url in urls):
        return outcome
    seen = SeenNotice(stored.key, stored.article.version, moment.timestamp(), drop.detail, is_removal=is_plain)
    if item and stand_in and not stand_in.redirected_to:
        seen = replace(seen, title=item.article.title, text=(item.article.maintext or "")[:LONG_NOTICE] or None)
    # A page that many addresses give is an outage, unless it outlasts every try.
    is_outage = bool(stand_in and stand_in.is_repeated and queued.attempts < len(RETRY_WAITS))
    notice = await context.ledger.call(seen_notices.record, seen, not is_outage)
    if notice.is_removal and stored.article.date_removed is None:
        removed = replace(stored.article, date_removed=datetime.fromtimestamp(notice.seen_at, UTC))
        try:
            await amend(context, stored, replace(stored, article=removed))
        except StoreError as error:
            return Outcome(queued, Drop(Reason.STORE, str(error), temporary=True))
    return outcome
