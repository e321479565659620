"""Whether each configured site is being crawled as it should be."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from newscrawl import schedule
from newscrawl.config.folder import Configuration
from newscrawl.config.site import Site
from newscrawl.ledger.opening import has_ledger, is_in_use, open_ledger
from newscrawl.ledger.sites import Health, health_by_name

State = Literal["ok", "running", "not run yet", "interrupted", "failing", "overdue"]


@dataclass(frozen=True, slots=True)
class SiteStatus:
    site: str
    state: State
    crawler: str | None
    last_run: datetime | None
    last_success: datetime | None
    next_run: datetime | None
    failures: int
    last_error: str | None

    @property
    def needs_attention(self) -> bool:
        return self.state in ("failing", "overdue")


def site_statuses(configuration: Configuration, now: float, sites: Sequence[Site] | None = None) -> list[SiteStatus]:
    sites = configuration.read_sites() if sites is None else sites
    health: dict[str, Health] = {}
    is_crawling = False
    if has_ledger(configuration):
        with open_ledger(configuration) as ledger:
            health, is_crawling = ledger.read(health_by_name), is_in_use(ledger)
    return [_status(site, health.get(site.name, Health()), is_crawling, now) for site in sites]


def _status(site: Site, health: Health, is_crawling: bool, now: float) -> SiteStatus:
    times = (health.last_run, health.last_success, schedule.planned_run(site, health))
    last_run, last_success, next_run = (datetime.fromtimestamp(int(each), UTC) if each else None for each in times)
    state = _state(site, health, is_crawling, now)
    return SiteStatus(
        site.name, state, health.crawler, last_run, last_success, next_run, health.failures, health.last_error
    )


def _state(site: Site, health: Health, is_crawling: bool, now: float) -> State:
    if health.failures:
        return "failing"
    if health.unfinished_since and is_crawling:
        return "running"
    if schedule.is_overdue(site, health, now):
        return "overdue"
    if health.unfinished_since:
        return "interrupted"
    return "ok" if health.last_run else "not run yet"
