"""What the ledger knows of the dates of a site's links, and the reopening of links to learn more."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import Connection, Row, select, update

from newscrawl.batching import chunks
from newscrawl.discovery.survey import DatedLink
from newscrawl.drops import Reason
from newscrawl.ledger.origins import BITS
from newscrawl.ledger.queue import link_of
from newscrawl.ledger.schema import Fate, Standing, articles, links
from newscrawl.records import Origin
from newscrawl.urls import url_key

LINKS_AT_ONCE = 5000

_CURRENT = (articles.c.key == links.c.article_key) & (articles.c.standing == Standing.CURRENT)
_DATED = select(links, articles.c.date_publish).outerjoin_from(links, articles, _CURRENT)
_RULED_OUT = (links.c.fate == Fate.SKIPPED, links.c.reason == Reason.DATE, links.c.visited_at.is_(None))
_REOPEN = update(links).values(fate=Fate.QUEUED, reason=None, detail=None, page_date=None)


def batch(connection: Connection, site_id: int, after: int | None) -> tuple[list[DatedLink], int | None]:
    """The next of a site's links, and the `after` for those that follow, or None if there are no more."""
    query = _DATED.where(links.c.site_id == site_id).order_by(links.c.key).limit(LINKS_AT_ONCE)
    rows = connection.execute(query if after is None else query.where(links.c.key > after)).all()
    return list(map(_dated, rows)), rows[-1].key if len(rows) == LINKS_AT_ONCE else None


def known(connection: Connection, site_id: int, urls: Sequence[str]) -> dict[str, DatedLink]:
    """An unknown address is left out."""
    by_key = {url_key(url): url for url in urls}
    return {
        by_key[row.key]: _dated(row)
        for keys in chunks(list(by_key))
        for row in connection.execute(_DATED.where(links.c.site_id == site_id, links.c.key.in_(keys)))
    }


def reopen_ruled_out(connection: Connection, site_id: int, url: str | None = None) -> int:
    """Queue one link that a hint has ruled out, or all of them. Gives their number."""
    which = () if url is None else (links.c.key == url_key(url),)
    return connection.execute(_REOPEN.where(links.c.site_id == site_id, *_RULED_OUT, *which)).rowcount


def reopen(connection: Connection, site_id: int, urls: Sequence[str]) -> int:
    """Queue links again that are stored, or were left out for their dates or as copies."""
    is_done = (links.c.fate == Fate.STORED) | links.c.reason.in_([Reason.DATE, Reason.COPY])
    these = links.c.site_id == site_id, links.c.key.in_(list(map(url_key, urls)))
    return connection.execute(_REOPEN.where(*these, is_done)).rowcount


def _dated(row: Row[Any]) -> DatedLink:
    published = row.date_publish or (row.page_date and datetime.fromisoformat(row.page_date))
    is_ruled_out = row.reason == Reason.DATE and row.visited_at is None
    return DatedLink(link_of(row), _origins(row.origins), published or None, is_ruled_out)


@cache
def _origins(bits: int) -> frozenset[Origin]:
    return frozenset(origin for origin, bit in BITS.items() if bits & bit)
