"""Hands out a site's queued links, and records what became of each."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson
from sqlalchemy import Connection, Row, bindparam, func, select, update

from newscrawl.drops import Drop, Reason
from newscrawl.ledger import articles, seen_notices
from newscrawl.ledger.schema import Fate, Standing, links
from newscrawl.ledger.schema import articles as versions
from newscrawl.records import Link, Origin
from newscrawl.times import DAY, HOUR
from newscrawl.urls import url_key

# The least wait before each later run tries a temporary failure again. After the last, the link is given up.
RETRY_WAITS = (0, 0, HOUR, 6 * HOUR, DAY, 3 * DAY)

_NEXT = (
    select(links)
    .where(links.c.site_id == bindparam("site_id"), links.c.fate == Fate.QUEUED, links.c.reason.is_(None))
    # Without the reason, PostgreSQL would sort the whole queue each time.
    .order_by(links.c.reason, links.c.position, links.c.id)
    .limit(bindparam("count"))
)
_COUNT = (
    select(links.c.fate, func.count())
    .where(links.c.site_id == bindparam("site_id"), links.c.fate.in_(bindparam("fates", expanding=True)))
    .group_by(links.c.fate)
)
_UPDATE = update(links).where(links.c.id == bindparam("link_id"))
_TAKE = update(links).where(links.c.id.in_(bindparam("ids", expanding=True))).values(fate=Fate.TAKEN)


@dataclass(frozen=True, slots=True)
class QueuedLink:
    """A link that was taken from the queue to be visited, with what earlier visits found."""

    id: int
    site_id: int
    link: Link
    article_key: int | None
    # Set when the article came in by another link, or another site, before this one was visited.
    stored_elsewhere: int | None
    attempts: int
    futile_visits: int
    visited_at: float | None
    page_date: datetime | None


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one queued link.

    `article_key` is the article that the page is. `article_id` is a new version of it, which every store now has.
    """

    queued: QueuedLink
    drop: Drop | None = None
    article_key: int | None = None
    article_id: int | None = None
    version: int = 0
    page_date: datetime | None = None
    was_visited: bool = True
    # A start page with no link into its site.
    leads_nowhere: bool = False

    @property
    def was_known(self) -> bool:
        """Whether the page was read, and is an article that had been stored before."""
        return not (self.drop or self.queued.stored_elsewhere or (self.article_id and self.version == 1))

    def __post_init__(self) -> None:
        if self.drop:
            # Its frames hold the page, in a cycle that only the garbage collector would break.
            self.drop.__traceback__ = None


def take(connection: Connection, site_id: int, count: int) -> list[QueuedLink]:
    rows = connection.execute(_NEXT, {"site_id": site_id, "count": count}).all()
    if not rows:
        return []
    connection.execute(_TAKE, {"ids": [row.id for row in rows]})
    stored = articles.keys_by_url(connection, [row.key for row in rows if row.article_key is None])
    return [
        QueuedLink(
            id=row.id,
            site_id=site_id,
            link=link_of(row),
            article_key=row.article_key,
            stored_elsewhere=stored.get(row.key),
            attempts=row.attempts,
            futile_visits=row.futile_visits,
            visited_at=row.visited_at,
            page_date=_time(row.page_date),
        )
        for row in rows
    ]


def link_of(row: Row[Any]) -> Link:
    dates = _time(row.published), _time(row.modified)
    details = orjson.loads(row.details) if row.details else {}
    return Link(row.url, Origin(row.origin), row.found_on, row.title, *dates, row.depth, guid=row.guid, **details)


def settle(connection: Connection, outcomes: Sequence[Outcome]) -> None:
    """A link is done in the same transaction that makes its article current."""
    now = time.time()
    connection.execute(_UPDATE, [_settled(outcome, now) for outcome in outcomes])
    articles.confirm(connection, [outcome.article_id for outcome in outcomes if outcome.article_id])
    seen_notices.end(connection, [each.article_key for each in outcomes if each.article_key and each.was_known])


def reopen_unfinished(connection: Connection, site_id: int) -> None:
    """Queue again what an earlier run took and never settled, and the temporary failures that are due."""
    _requeue(connection, site_id, links.c.fate == Fate.TAKEN)
    _requeue(connection, site_id, links.c.fate == Fate.RETRY, links.c.retry_at <= time.time())


def reconsider(connection: Connection, site_id: int, reasons: Iterable[Reason]) -> None:
    _requeue(connection, site_id, links.c.fate.in_([Fate.SKIPPED, Fate.FAILED]), links.c.reason.in_(list(reasons)))


def reopen_partial(connection: Connection, site_id: int) -> None:
    """Queue the links whose articles are only a part, or that last gave only a stand-in."""
    partial = select(versions.c.key).where(
        versions.c.standing == Standing.CURRENT, versions.c.site_id == site_id, versions.c.is_partial
    )
    is_wanted = links.c.article_key.in_(partial) | (links.c.reason == Reason.STAND_IN)
    _requeue(connection, site_id, links.c.fate.in_([Fate.STORED, Fate.RETRY]), is_wanted)


def count(connection: Connection, site_id: int, *fates: Fate) -> Counter[Fate]:
    rows = connection.execute(_COUNT, {"site_id": site_id, "fates": fates})
    return Counter({Fate(fate): number for fate, number in rows})


def has_unvisited(connection: Connection, site_id: int) -> bool:
    waiting = (links.c.site_id == site_id, links.c.fate == Fate.QUEUED, links.c.visited_at.is_(None))
    return connection.execute(select(links.c.id).where(*waiting).limit(1)).first() is not None


def may_deliver(connection: Connection, site_id: int, url: str) -> bool:
    """Whether an address is a link of the site that has given an article, wanted or not, or still may."""
    is_sound = links.c.fate.in_([Fate.QUEUED, Fate.TAKEN, Fate.STORED]) | (links.c.reason == Reason.DATE)
    query = select(links.c.id).where(links.c.site_id == site_id, links.c.key == url_key(url), is_sound)
    return connection.execute(query).first() is not None


def has_only_failures(connection: Connection, site_id: int) -> bool:
    def has(*fates: Fate) -> bool:
        query = select(links.c.id).where(links.c.site_id == site_id, links.c.fate.in_(fates))
        return connection.execute(query.limit(1)).first() is not None

    return has(Fate.FAILED, Fate.RETRY) and not has(Fate.STORED, Fate.SKIPPED)


def count_rechecks(connection: Connection, site_id: int) -> int:
    """The links that have given an article, and wait for another visit."""
    waiting = links.c.fate.in_([Fate.QUEUED, Fate.RETRY]), links.c.article_key.is_not(None)
    return connection.execute(select(func.count()).where(links.c.site_id == site_id, *waiting)).scalar_one()


def _requeue(connection: Connection, site_id: int, *conditions: Any) -> None:
    queued = update(links).values(fate=Fate.QUEUED, reason=None, detail=None)
    connection.execute(queued.where(links.c.site_id == site_id, *conditions))


def _settled(outcome: Outcome, now: float) -> dict[str, Any]:
    queued, drop = outcome.queued, outcome.drop
    # A page may be listed before it is published.
    is_missing = (
        drop is not None and drop.status == 404 and outcome.was_visited and queued.link.origin is not Origin.PAGE
    )
    is_temporary = drop is not None and drop.temporary
    # A store's failure says nothing about the link, so it uses up none of its tries.
    attempts = queued.attempts + (drop.reason is not Reason.STORE) if drop and (is_temporary or is_missing) else 0
    retry_at = None
    if (is_temporary and attempts <= len(RETRY_WAITS)) or (is_missing and attempts == 1):
        fate, retry_at = Fate.RETRY, now + (RETRY_WAITS[attempts - 1] if attempts > queued.attempts else 0)
    elif drop is None or queued.article_key:
        # What is stored stays stored, whatever becomes of its page.
        fate = Fate.STORED
    else:
        fate = Fate.FAILED if drop.reason.is_failure else Fate.SKIPPED
    is_futile = queued.visited_at is not None and not outcome.article_id and not is_temporary
    return {
        "link_id": queued.id,
        "fate": fate,
        "reason": drop and drop.reason,
        "detail": drop and drop.detail,
        "visited_at": now if outcome.was_visited else queued.visited_at,
        "retry_at": retry_at,
        "attempts": attempts,
        "futile_visits": 0 if outcome.article_id else queued.futile_visits + is_futile,
        "page_date": outcome.page_date and outcome.page_date.isoformat(),
        "article_key": outcome.article_key or queued.article_key,
    }


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
