"""What the use of web archives reads and changes in a site's queue."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import ColumnElement, Connection, select, update

from newscrawl.batching import chunks
from newscrawl.drops import Reason
from newscrawl.ledger.schema import Fate, Standing, articles, links
from newscrawl.records import Origin
from newscrawl.urls import url_key

_IS_FAILED = links.c.fate.in_([Fate.FAILED, Fate.RETRY]) & links.c.article_key.is_(None)
# A parked domain's page, or a notice in words that are not known, is merely no article.
_IS_MISSING = _IS_FAILED | ((links.c.fate == Fate.SKIPPED) & (links.c.reason == Reason.NOT_ARTICLE))


@dataclass(frozen=True, slots=True)
class LinkState:
    """What the ledger knows of an address that an archive lists."""

    is_listed_by_site: bool
    is_stored: bool
    # It waits for a visit, or for another.
    is_open: bool
    # The day that its page gives, whether or not that was wanted.
    published: date | None


def states(connection: Connection, site_id: int, urls: Iterable[str]) -> dict[str, LinkState]:
    """An address that the site's queue has never had is left out."""
    by_key = {url_key(url): url for url in urls}
    current = (articles.c.key == links.c.article_key) & (articles.c.standing == Standing.CURRENT)
    columns = select(*links.c["key", "origin", "fate", "article_key", "page_date"], articles.c.date_publish)
    query = columns.select_from(links.outerjoin(articles, current)).where(links.c.site_id == site_id)
    found = {}
    for keys in chunks(list(by_key)):
        for row in connection.execute(query.where(links.c.key.in_(keys))):
            dated = row.date_publish or (row.page_date and datetime.fromisoformat(row.page_date))
            found[by_key[row.key]] = LinkState(
                is_listed_by_site=row.origin != Origin.WEB_ARCHIVE,
                is_stored=row.article_key is not None,
                is_open=row.fate in (Fate.QUEUED, Fate.TAKEN, Fate.RETRY),
                published=dated and dated.date(),
            )
    return found


def reopen_missing(connection: Connection, site_id: int, urls: Iterable[str]) -> int:
    """Queue those of these addresses that gave no article, with or without a last slash, and count them."""
    keys = list({url_key(each) for url in urls for each in (url.removesuffix("/"), url.removesuffix("/") + "/")})
    return sum(_requeue(connection, site_id, _IS_MISSING & links.c.key.in_(some)) for some in chunks(keys))


def reopen_failed(connection: Connection, site_id: int) -> int:
    return _requeue(connection, site_id, _IS_FAILED)


def reopen_postponed(connection: Connection, site_id: int) -> int:
    return _requeue(connection, site_id, links.c.fate == Fate.TAKEN)


def _requeue(connection: Connection, site_id: int, condition: ColumnElement[bool]) -> int:
    queued = update(links).values(fate=Fate.QUEUED, reason=None, detail=None)
    return connection.execute(queued.where(links.c.site_id == site_id, condition)).rowcount
