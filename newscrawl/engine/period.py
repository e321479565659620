"""The days that a run of a site is asked for, and a daemon's warning about those that no source reaches."""

import logging
from contextlib import suppress
from datetime import date

from sqlalchemy import Connection

from newscrawl.config.site import Site
from newscrawl.discovery.days import ONE_DAY, DayRange, named, without
from newscrawl.errors import StoreError
from newscrawl.ledger import reach
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.sites import id_of
from newscrawl.ledger.terms import CrawlTerms
from newscrawl.stats import RunStats
from newscrawl.times import today_in

logger = logging.getLogger(__name__)

WEB_ARCHIVE_ADVICE = "A web archive may have them: crawl with --web-archive, or give the site the key web_archive: true"


def terms_now(site: Site) -> CrawlTerms:
    start, end = site.window.start, site.window.end
    return CrawlTerms(site.host, start and start.date(), end and end.date(), today_in(site.locale.timezone))


def stats_for(site: Site) -> RunStats:
    """The stats of a run that begins now."""
    terms = terms_now(site)
    return RunStats(
        site.name,
        site.crawlers[0],
        is_running=True,
        first_day=terms.first_day,
        last_day=min(terms.last_day or date.max, terms.run_day - ONE_DAY),
        uses_web_archive=bool(site.entry.web_archive),
    )


class ShortfallWarner:
    """Logs the days that a repeating site has not reached, as a daemon's summary comes only when it stops.

    It looks once for each period, so at most daily, and speaks only of days that it has not named yet.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._checked: dict[str, DayRange] = {}
        self._named: dict[str, list[DayRange]] = {}

    async def check(self, stats: RunStats) -> None:
        # A run that failed or left links may not have tried every source.
        if stats.error or stats.waiting or not (stats.first_day and stats.last_day):
            return
        name, period = stats.site, DayRange(stats.first_day, stats.last_day)
        if self._checked.get(name) == period:
            return
        with suppress(StoreError):
            days = await self._ledger.call(_not_reached, name, period)
            self._checked[name] = period
            if fresh := [part for each in days for part in without(each, self._named.get(name, ()))]:
                self._named[name] = days
                advice = "" if stats.uses_web_archive else f". {WEB_ARCHIVE_ADVICE}"
                logger.warning("%s: not reached by any source: %s%s", name, named(fresh), advice)


def _not_reached(connection: Connection, name: str, period: DayRange) -> list[DayRange]:
    site_id = id_of(connection, name)
    known = reach.recall(connection, site_id) if site_id else None
    return without(period, known.days) if known else []
