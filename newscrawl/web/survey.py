"""Every figure that takes a pass over the whole ledger, counted at one time and away from the pages."""

import pickle
import time
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from functools import lru_cache

from sqlalchemy import Connection, select

from newscrawl.config.files import blaming
from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.config.site import Site
from newscrawl.config.sites import selected
from newscrawl.corpus import charts
from newscrawl.corpus.activity import Activity, activity_by_site
from newscrawl.corpus.coverage import Counts, Coverage, SiteCoverage, coverage
from newscrawl.corpus.selection import NotCrawledError, Selection, existing_ledger
from newscrawl.corpus.status import site_statuses
from newscrawl.corpus.workers import WorkerStatus, worker_statuses
from newscrawl.ledger.schema import Standing, articles
from newscrawl.ledger.sites import Health, health_by_name
from newscrawl.web.metrics import exposition
from newscrawl.web.site_rows import SiteRow, site_row


@dataclass(frozen=True, slots=True)
class Survey:
    """`coverage` leaves out its sites. Unpacking those of thousands would stall the server, so each stays packed."""

    taken: float
    sites: dict[str, SiteRow]
    activity: Activity
    coverage: Coverage
    span: tuple[date, date] | None
    languages: list[str]
    workers: list[WorkerStatus]
    metrics: bytes
    _packed: dict[str, bytes]

    @property
    def today(self) -> date:
        return _day(self.taken)

    @property
    def states(self) -> Counter[str]:
        return Counter(row.state for row in self.sites.values())

    def coverage_of(self, name: str) -> SiteCoverage:
        found: SiteCoverage = pickle.loads(self._packed[name])
        return found


@dataclass(frozen=True, slots=True)
class _Reading:
    """What the ledger says; by default, one that is not there yet."""

    report: Coverage = field(default_factory=lambda: Coverage(Selection(), "day", None, None, Counts(), 0, {}, []))
    health: dict[str, Health] = field(default_factory=dict)
    activity: dict[str, Activity] = field(default_factory=dict)
    languages: list[str] = field(default_factory=list)
    workers: list[WorkerStatus] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _SiteList:
    stamp: str
    configuration: Configuration = field(compare=False)


def take_survey(configuration: Configuration) -> Survey:
    listed = _read_sites(_SiteList(repr((configuration.site_list, configuration.site_list_stamp())), configuration))
    now = time.time()
    statuses = {each.site: each for each in site_statuses(configuration, now, list(listed.values()))}
    try:
        with existing_ledger(configuration) as ledger:
            reading = ledger.read(_read, now)
    except NotCrawledError:
        reading = _Reading()
    report = reading.report
    covered = {name: SiteCoverage(name, Counts(), {}, []) for name in listed} | {
        each.site: each for each in report.sites
    }
    rows = {
        name: site_row(
            covered[name],
            reading.health.get(name, Health()),
            reading.activity.get(name, Activity()),
            statuses.get(name),
            listed.get(name),
        )
        for name in sorted(covered)
    }
    return Survey(
        taken=now,
        sites=rows,
        activity=Activity.sum_of(reading.activity.values()),
        coverage=replace(report, sites=[]),
        span=charts.span_of(report),
        languages=reading.languages,
        workers=reading.workers,
        metrics=exposition(list(rows.values()), reading.workers, report.total, now),
        _packed={name: pickle.dumps(each) for name, each in covered.items()},
    )


def _read(connection: Connection, now: float) -> _Reading:
    languages = select(articles.c.language).where(articles.c.standing == Standing.CURRENT).distinct()
    return _Reading(
        coverage(connection, Selection(), _day(now)),
        health_by_name(connection),
        activity_by_site(connection, now),
        sorted(filter(None, connection.scalars(languages))),
        worker_statuses(connection),
    )


@lru_cache(maxsize=1)
def _read_sites(site_list: _SiteList) -> dict[str, Site]:
    """Only after an edit, because a long list takes seconds. A corpus from the command line has none."""
    configuration = site_list.configuration
    sites, files = configuration.read_sites(required=False), configuration.settings.files
    with blaming(f"{configuration.folder / SETTINGS_FILE}: [Files]"):
        return {site.name: site for site in sites and selected(sites, files.include_only, files.exclude)}


def _day(seconds: float) -> date:
    return datetime.fromtimestamp(seconds, UTC).date()
