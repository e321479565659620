"""Mends the times that a run wrote while the clock was ahead, so that none of them holds work back.

Only times that decide when work is due are changed, and each towards doing it sooner. Those that tell a corpus's
history are kept, because it may be the present clock that is wrong.
"""

import logging
import time
from dataclasses import replace

import orjson
from sqlalchemy import Connection, delete, select, update

from newscrawl.config.settings import CrawlerSection
from newscrawl.ledger.queue import RETRY_WAITS
from newscrawl.ledger.schema import links, pauses, sites, sources
from newscrawl.ledger.sites import Health, health_by_name, record_health
from newscrawl.text import counted
from newscrawl.times import DAY

logger = logging.getLogger(__name__)

# Clocks are corrected by small steps all the time, and those of a fleet differ a little.
TOLERANCE = 300
# Longer than a host may pause a crawl, and than any link or listing rests.
LONG_AGO = 8 * DAY
# The times in the records of `SiteRecords`, each with the value that means "never".
_RECORD_TIMES = {"read_at": 0.0, "began": None}


def is_ahead(health: Health, now: float, settings: CrawlerSection) -> bool:
    """Whether a site has run in the future, or is to wait longer than any run makes it."""
    longest_wait = max((health.run_interval or 0) * (1 + settings.daemon_jitter), settings.daemon_rest)
    return max(_latest(health), (health.next_run or 0) - longest_wait) > now + TOLERANCE


def mend(connection: Connection, settings: CrawlerSection, has_gone_back: bool = False) -> None:
    """Correct future times. Unless the clock `has_gone_back`, only sites that are ahead or unfinished are checked.

    Every run leaves its time with its site, except one that is killed after the clock has jumped.
    """
    now, healths = time.time(), health_by_name(connection)
    ahead = {name: health for name, health in healths.items() if is_ahead(health, now, settings)}
    for name, site_id in connection.execute(select(sites.c.name, sites.c.id)).all():
        if has_gone_back or name in ahead or healths[name].unfinished_since:
            _mend_links(connection, site_id, now)
            _mend_records(connection, site_id, now)
    for name, health in ahead.items():
        record_health(connection, name, _brought_back(health, now))
    # A host's pause keeps about the length that it had at the last run.
    if (lead := max(map(_latest, ahead.values()), default=now) - now) > 0:
        connection.execute(update(pauses).values(until=pauses.c.until - lead))
    connection.execute(delete(pauses).where(pauses.c.until > now + LONG_AGO))
    if ahead:
        message = "The ledger has future times for %s, so the clock was or is wrong; their work is due now"
        logger.warning(message, counted(len(ahead), "site"))


class ClockWatch:
    """Notices when the clock is set back while this process runs."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def has_gone_back(self) -> bool:
        """Whether the clock was set back since the last call."""
        before, self._offset = self._offset, time.time() - time.monotonic()
        return before - self._offset > TOLERANCE


def _latest(health: Health) -> float:
    return max(health.last_run or 0, health.last_success or 0, health.unfinished_since or 0)


def _brought_back(health: Health, now: float) -> Health:
    last_run, last_success, since = (
        each and min(each, now) for each in (health.last_run, health.last_success, health.unfinished_since)
    )
    next_run = health.next_run and now
    return replace(health, last_run=last_run, last_success=last_success, unfinished_since=since, next_run=next_run)


def _mend_links(connection: Connection, site_id: int, now: float) -> None:
    is_visit_ahead = links.c.visited_at > now + TOLERANCE
    is_retry_ahead = links.c.retry_at > now + TOLERANCE + max(RETRY_WAITS)
    own = update(links).where(links.c.site_id == site_id)
    connection.execute(own.where(links.c.retry_at > now, is_visit_ahead | is_retry_ahead).values(retry_at=now))
    connection.execute(own.where(is_visit_ahead).values(visited_at=now - LONG_AGO))


def _mend_records(connection: Connection, site_id: int, now: float) -> None:
    own = sources.c.site_id == site_id
    for key, text in connection.execute(select(sources.c.key, sources.c.record).where(own)).all():
        record = orjson.loads(text)
        if never := {name: value for name, value in _RECORD_TIMES.items() if (record.get(name) or 0) > now + TOLERANCE}:
            mended = orjson.dumps(record | never).decode()
            connection.execute(update(sources).where(own, sources.c.key == key).values(record=mended))
