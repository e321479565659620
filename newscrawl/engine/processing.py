"""The one way from a page to its fate, wherever the page came from."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from newscrawl.context import CrawlContext
from newscrawl.drops import Drop, Reason
from newscrawl.engine.removals import note_removal
from newscrawl.errors import StoreError
from newscrawl.ledger import articles
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.pipelines.item import Item
from newscrawl.storage.files import erase


async def process_page(item: Item, context: CrawlContext) -> Outcome:
    """Run a page through the pipelines. The caller settles the outcome in the ledger."""
    try:
        await context.pipelines.process(item)
    except Drop as drop:
        if item.reservation and item.reservation.id:
            # If this fails as well, the next start takes the version back.
            with suppress(StoreError):
                await context.ledger.call(articles.withdraw, erase, context.ledger.folder, id=item.reservation.id)
        outcome = Outcome(
            item.queued, drop, page_date=item.article.date_publish if drop.reason is Reason.DATE else None
        )
        return await note_removal(outcome, item.page.urls, item.page.downloaded, context, item)
    assert item.reservation
    return Outcome(
        item.queued, article_key=item.reservation.key, article_id=item.reservation.id, version=item.article.version
    )


async def process_failure(
    queued: QueuedLink, drop: Drop, urls: Sequence[str], moment: datetime, context: CrawlContext
) -> Outcome:
    """The outcome of a link that gave no page. `urls` are its address, and those that it was redirected to."""
    return await note_removal(Outcome(queued, drop), urls, moment, context)
