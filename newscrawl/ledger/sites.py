"""Each site's runs and health, and the pauses that hosts have asked for."""

import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from newscrawl.drops import Reason
from newscrawl.ledger import articles, queue
from newscrawl.ledger.schema import Fate, links, pauses, sites, sources
from newscrawl.ledger.terms import CrawlTerms, terms_of
from newscrawl.text import hash64

# The drops that each part of the configuration has a say in.
_REASONS_BY_PART = {
    "links": {Reason.IGNORED, Reason.NOT_INCLUDED, Reason.TRAP, Reason.OFF_SITE, Reason.SLOW_PATTERN},
    "robots": {Reason.ROBOTS},
    "dates": {Reason.DATE, Reason.UNDATED},
    "heuristics": {Reason.NOT_ARTICLE, Reason.STAND_IN},
    "reading": {Reason.DATE, Reason.UNDATED, Reason.NOT_ARTICLE, Reason.STAND_IN, Reason.COPY, Reason.WORKER},
    "pipelines": {Reason.PIPELINE},
    "access": {reason for reason in Reason if reason.is_failure},
}
_UPDATE = update(sites).where(sites.c.id == bindparam("site_id"))
_UPDATE_BY_KEY = update(sites).where(sites.c.key == bindparam("site_key"))
_BY_KEY = select(sites).where(sites.c.key == bindparam("site_key"))


@dataclass(frozen=True, slots=True)
class Health:
    """How a site's last runs went, and when its next is due."""

    crawler: str | None = None
    unfinished_since: float | None = None
    last_run: float | None = None
    last_success: float | None = None
    last_error: str | None = None
    failures: int = 0
    # The share of its interval that the site waits: below 1 after polls that missed articles.
    pace: float = 1.0
    run_interval: float | None = None
    next_run: float | None = None


@dataclass(frozen=True, slots=True)
class RunStart:
    """A site's state when a run begins. A run that continues an unfinished one keeps its start time and count."""

    site_id: int
    started: float
    known: int = 0
    waiting: int = 0
    already_new: int = 0
    # An earlier run may have failed between reserving a version and confirming it.
    may_have_pending: bool = False


def begin_run(
    connection: Connection, name: str, digests: Mapping[str, str], terms: CrawlTerms | None = None
) -> RunStart:
    """`digests` has one entry for each part of the configuration. Links that a changed part dropped are reopened."""
    row = connection.execute(_BY_KEY, {"site_key": hash64(name)}).first()
    asked = asdict(terms.after(terms_of(row) if row else None)) if terms else {}
    if row is None:
        now = time.time()
        connection.execute(
            insert(sites), {"key": hash64(name), "name": name, "digests": digests, "unfinished_since": now, **asked}
        )
        return RunStart(connection.execute(_BY_KEY, {"site_key": hash64(name)}).one().id, now)
    # Most runs are polls that find nothing left over, and each statement counts when thousands of sites are polled.
    fates = queue.count(connection, row.id, Fate.STORED, Fate.QUEUED, Fate.TAKEN, Fate.RETRY)
    has_loose_ends = bool(fates[Fate.TAKEN] or fates[Fate.RETRY])
    changed = {part for part, digest in digests.items() if row.digests.get(part) != digest}
    if "source" in changed:
        connection.execute(delete(links).where(links.c.site_id == row.id, links.c.article_key.is_(None)))
        connection.execute(delete(sources).where(sources.c.site_id == row.id))
    if "reading" in changed:
        connection.execute(update(links).where(links.c.site_id == row.id).values(page_date=None))
    if {"headers", "access"} <= changed:
        queue.reopen_partial(connection, row.id)
    if has_loose_ends:
        queue.reopen_unfinished(connection, row.id)
    reasons = {reason for part in changed for reason in _REASONS_BY_PART.get(part, ())}
    # What looked like a trap to a run that was cut short may yet prove to lead somewhere.
    if row.unfinished_since or ((has_loose_ends or fates[Fate.QUEUED]) and queue.has_unvisited(connection, row.id)):
        reasons.add(Reason.TRAP)
    if reasons:
        queue.reconsider(connection, row.id, reasons)
    started = (None if "limit" in changed else row.unfinished_since) or time.time()
    connection.execute(_UPDATE, {"site_id": row.id, "digests": digests, "unfinished_since": started, **asked})
    already_new = articles.count_new(connection, row.id, started) if row.unfinished_since else 0
    if has_loose_ends or changed or reasons:
        fates = queue.count(connection, row.id, Fate.STORED, Fate.QUEUED)
    known = fates[Fate.STORED] + (queue.count_rechecks(connection, row.id) if has_loose_ends or changed else 0)
    return RunStart(row.id, started, known, fates[Fate.QUEUED], already_new, has_loose_ends)


def id_of(connection: Connection, name: str) -> int | None:
    site_id: int | None = connection.scalar(select(sites.c.id).where(sites.c.key == hash64(name)))
    return site_id


def count_new(connection: Connection, name: str, since: float) -> int:
    site_id = id_of(connection, name)
    return articles.count_new(connection, site_id, since) if site_id else 0


def record_health(connection: Connection, name: str, health: Health) -> None:
    connection.execute(_UPDATE_BY_KEY, {"site_key": hash64(name), **asdict(health)})


def health_by_name(connection: Connection) -> dict[str, Health]:
    columns = [sites.c[each.name] for each in fields(Health)]
    return {name: Health(*values) for name, *values in connection.execute(select(sites.c.name, *columns))}


def pause_host(connection: Connection, host: str, until: float) -> None:
    connection.execute(delete(pauses).where((pauses.c.host == host) | (pauses.c.until < time.time())))
    connection.execute(insert(pauses), {"host": host, "until": until})


def paused_hosts(connection: Connection) -> dict[str, float]:
    return dict(connection.execute(select(pauses).where(pauses.c.until > time.time())).tuples().all())
