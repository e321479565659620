"""Whether each configured site is being crawled as it should be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from newscrawl.config.folder import Configuration
from newscrawl.config.settings import CrawlerSection
from newscrawl.config.site import Site
from newscrawl.corpus.fleet_status import worker_statuses
from newscrawl.engine import schedule
from newscrawl.ledger.clock import is_ahead
from newscrawl.ledger.commands import Orders, standing_orders
from newscrawl.ledger.opening import has_ledger, is_in_use, open_ledger
from newscrawl.ledger.outlets import health_by_outlet
from newscrawl.ledger.sites import Health

State = Literal["ok", "running", "paused", "not run yet", "interrupted", "failing", "overdue"]


@dataclass(frozen=True, slots=True)
class SiteStatus:
    """One site's state and last runs, as `status` shows them."""

    site: str
    state: State
    crawler: str | None
    last_run: datetime | None
    last_success: datetime | None
    next_run: datetime | None
    failures: int
    last_error: str | None
    # The worker of a fleet that is running it.
    worker: str | None = None

    @property
    def needs_attention(self) -> bool:
        return self.state in ("failing", "overdue")


def site_statuses(configuration: Configuration, now: float, sites: Sequence[Site] | None = None) -> list[SiteStatus]:
    is_crawled = has_ledger(configuration)
    if sites is None and (configuration.site_list.exists() or not is_crawled):
        sites = configuration.read_sites()
    health: dict[str, Health] = {}
    workers: dict[str, str] = {}
    is_crawling, orders, settings = False, Orders(), configuration.settings.crawler
    if is_crawled:
        with open_ledger(configuration) as ledger:
            health, is_crawling = ledger.read(health_by_outlet), is_in_use(ledger)
            orders = ledger.read(standing_orders)
            workers = {name: each.worker for each in ledger.read(worker_statuses) for name in each.jobs}
    if sites is None:
        # A corpus from the command line has no list. Of its sites, only the names are known, and that none repeats.
        plain = configuration.unlisted_site()
        sites = [replace(plain, name=name) for name in health]
    statuses = (_status(site, health.get(site.name, Health()), is_crawling, orders, settings, now) for site in sites)
    return [replace(each, worker=workers[each.site]) if each.site in workers else each for each in statuses]


def _status(
    site: Site, health: Health, is_crawling: bool, orders: Orders, settings: CrawlerSection, now: float
) -> SiteStatus:
    due = schedule.planned_run(site, health)
    if site.name in orders.rushed and health.last_run:
        due = schedule.rushed_run(site, health, due, settings)
    times = (health.last_run, health.last_success, due)
    last_run, last_success, next_run = (datetime.fromtimestamp(int(each), UTC) if each else None for each in times)
    state, error = _state(site, health, is_crawling, bool(orders.pause), now), health.last_error
    if state != "failing" and is_ahead(health, now, settings):
        state, error = "overdue", "its runs are dated in the future; check the clock, then crawl again"
    return SiteStatus(site.name, state, health.crawler, last_run, last_success, next_run, health.failures, error)


def _state(site: Site, health: Health, is_crawling: bool, is_paused: bool, now: float) -> State:
    if health.failures:
        return "failing"
    if is_paused:
        return "paused"
    if health.unfinished_since and is_crawling:
        return "running"
    if schedule.is_overdue(site, health, now):
        return "overdue"
    if health.unfinished_since:
        return "interrupted"
    return "ok" if health.last_run else "not run yet"
