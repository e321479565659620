"""Every figure that takes a pass over the whole ledger, counted at one time and away from the pages."""

import pickle
import time
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from sqlalchemy import Connection, select

from newscrawl.config.folder import Configuration
from newscrawl.corpus import charts
from newscrawl.corpus.activity import Activity, activity_by_site
from newscrawl.corpus.coverage import Coverage, CoverageCounts, SiteCoverage, coverage
from newscrawl.corpus.selection import Selection
from newscrawl.discovery.window import DateWindow
from newscrawl.errors import ConfigError
from newscrawl.ledger.opening import NotCrawledError, existing_ledger
from newscrawl.ledger.schema import Standing, articles
from newscrawl.web.checkup import listed_sites
from newscrawl.web.metrics import count_metrics
from newscrawl.web.site_rows import SiteTotals


@dataclass(frozen=True, slots=True)
class Totals:
    """The counts for all sites.

    `coverage` leaves out its sites. Unpacking those of thousands would stall the server, so each stays packed.
    """

    taken: float
    sites: dict[str, SiteTotals]
    activity: Activity
    coverage: Coverage
    span: tuple[date, date] | None
    sites_with_days: int
    languages: list[str]
    metrics: bytes
    _packed: dict[str, bytes]

    @property
    def today(self) -> date:
        return _day(self.taken)

    def coverage_of(self, name: str) -> SiteCoverage:
        found: SiteCoverage | None = pickle.loads(self._packed[name]) if name in self._packed else None
        return found or SiteCoverage(name, CoverageCounts(), {}, [])


def take_survey(configuration: Configuration) -> Totals:
    now = time.time()
    try:
        with existing_ledger(configuration) as ledger:
            report, activity, languages = ledger.read(_count, now, _listed_dates(configuration))
    except NotCrawledError:
        report, activity, languages = Coverage(Selection(), "day", None, None, CoverageCounts(), 0, {}, []), {}, []
    sites = {each.site: SiteTotals.of(each, activity[each.site]) for each in report.sites}
    return Totals(
        taken=now,
        sites=sites,
        activity=Activity.sum_of(activity.values()),
        coverage=replace(report, sites=[]),
        span=charts.span_of(report),
        sites_with_days=sum(each.days is not None for each in report.sites),
        languages=languages,
        metrics=count_metrics(sites, report.total, now),
        _packed={each.site: pickle.dumps(each) for each in report.sites},
    )


def _listed_dates(configuration: Configuration) -> dict[str, DateWindow]:
    try:
        return {name: site.window for name, site in listed_sites(configuration).items()}
    except ConfigError:
        return {}  # The checkup reports it.


def _count(
    connection: Connection, now: float, listed: dict[str, DateWindow]
) -> tuple[Coverage, dict[str, Activity], list[str]]:
    languages = select(articles.c.language).where(articles.c.standing == Standing.CURRENT).distinct()
    return (
        coverage(connection, Selection(), _day(now), listed=listed),
        activity_by_site(connection, now),
        sorted(filter(None, connection.scalars(languages))),
    )


def _day(seconds: float) -> date:
    return datetime.fromtimestamp(seconds, UTC).date()
