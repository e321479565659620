"""The current articles of some sites, for a file that is kept equal to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, func, select

from newscrawl.batching import chunks
from newscrawl.ledger.schema import Standing, articles, sites
from newscrawl.text import hash64

RECORDS_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class ArticleSnapshot:
    """The current articles up to a serial number. It differs once any of them has been revised or removed."""

    serial: int = 0
    count: int = 0
    last_stored: float | None = None


def snapshot_of(connection: Connection, site_names: Sequence[str], serial: int | None = None) -> ArticleSnapshot:
    query = select(func.max(articles.c.serial), func.count(), func.max(articles.c.stored_at)).where(*_of(site_names))
    last, count, last_stored = connection.execute(
        query if serial is None else query.where(articles.c.serial <= serial)
    ).one()
    return ArticleSnapshot(last or 0, count, last_stored)


def extras_after(connection: Connection, site_names: Sequence[str], serial: int) -> Iterator[dict[str, Any]]:
    """The `extras` of each current article beyond `serial`, in order of publication."""
    newer = select(articles.c.id).where(*_of(site_names), articles.c.serial > serial)
    # Sorting the records themselves would hold them all at once.
    for ids in chunks(
        connection.scalars(newer.order_by(articles.c.date_publish, articles.c.id)).all(), RECORDS_AT_ONCE
    ):
        rows = connection.execute(select(articles.c.id, articles.c.record).where(articles.c.id.in_(ids)))
        records = {row.id: row.record for row in rows}
        yield from (orjson.loads(records[each]).get("extras") or {} for each in ids)


def _of(site_names: Sequence[str]) -> tuple[ColumnElement[bool], ...]:
    ids = select(sites.c.id).where(sites.c.key.in_([hash64(name) for name in site_names]))
    return articles.c.standing == Standing.CURRENT, articles.c.site_id.in_(ids)
