"""What the crawl has been doing: articles by the time that they were stored, and the links that failed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Self

from sqlalchemy import Connection, case, func, select

from newscrawl.corpus.citations import Citation, citations
from newscrawl.ledger import outlets
from newscrawl.ledger.schema import Fate, Standing, articles, links
from newscrawl.times import DAY

DAYS = 30

_IS_CURRENT = articles.c.standing == Standing.CURRENT


@dataclass(slots=True)
class Activity:
    """Counts of stored articles by day. Each counts once, when its current version was stored. Days are in UTC."""

    daily: list[int] = field(default_factory=lambda: [0] * DAYS)
    in_24_hours: int = 0
    last_stored: float | None = None

    @classmethod
    def sum_of(cls, parts: Collection[Self]) -> Self:
        return cls(
            [sum(part.daily[day] for part in parts) for day in range(DAYS)],
            sum(part.in_24_hours for part in parts),
            max((part.last_stored for part in parts if part.last_stored), default=None),
        )


@dataclass(frozen=True, slots=True)
class FailedLink:
    """A link whose last visit failed, and why."""

    url: str
    reason: str
    detail: str | None
    visited_at: float | None
    will_retry: bool


def activity_by_site(connection: Connection, now: float) -> dict[str, Activity]:
    start = (now // DAY + 1 - DAYS) * DAY
    day = case((articles.c.stored_at >= start, func.floor((articles.c.stored_at - start) / DAY))).label("day")
    rows = select(articles.c.site_id, day, articles.c.stored_at).where(_IS_CURRENT).subquery()
    counts = (func.count(), func.count(case((rows.c.stored_at > now - DAY, 1))), func.max(rows.c.stored_at))
    query = select(rows.c.site_id, rows.c.day, *counts).group_by(rows.c.site_id, rows.c.day)
    names = outlets.names_by_id(connection)
    by_name = {name: Activity() for name in names.values()}
    for site_id, slot, count, in_24_hours, last_stored in connection.execute(query):
        activity = by_name[names[site_id]]
        if slot is not None:
            # Another machine's clock may be ahead.
            activity.daily[min(int(slot), DAYS - 1)] += count
        activity.in_24_hours += in_24_hours
        activity.last_stored = max(activity.last_stored or 0, last_stored)
    return by_name


def last_stored(connection: Connection, site: str, limit: int) -> list[Citation]:
    latest = select(articles.c.stored_at, articles.c.id).where(_IS_CURRENT).order_by(articles.c.stored_at.desc())
    # One id at a time, for which an index has this order.
    queries = (latest.where(articles.c.site_id == each).limit(limit) for each in outlets.ids_of(connection, site))
    rows = sorted((row for query in queries for row in connection.execute(query)), reverse=True)
    return citations(connection, [row.id for row in rows[:limit]])


def some_failures(connection: Connection, site: str, reasons: Iterable[str], each: int) -> list[FailedLink]:
    """A few links for each reason, in the queue's order: an index has that order, and none has that of their visits."""
    first = select(*links.c["url", "reason", "detail", "visited_at"]).order_by(links.c.position).limit(each)
    site_ids = outlets.ids_of(connection, site)
    return [
        FailedLink(row.url, row.reason, row.detail, row.visited_at, fate is Fate.RETRY)
        for reason in reasons
        for fate in (Fate.RETRY, Fate.FAILED)
        for site_id in site_ids
        for row in connection.execute(first.filter_by(site_id=site_id, fate=fate, reason=reason))
    ]
