"""One site's health and totals, and the orders that sites can be listed in."""

from collections.abc import Callable
from typing import NamedTuple, get_args

from newscrawl.config.site import Site
from newscrawl.corpus import charts
from newscrawl.corpus.activity import Activity
from newscrawl.corpus.coverage import SiteCoverage
from newscrawl.corpus.status import SiteStatus, State
from newscrawl.ledger.sites import Health

# In the ledger, but not among the sites that the folder would crawl.
NOT_LISTED = "not listed"
STATES = (*get_args(State), NOT_LISTED)


class SiteRow(NamedTuple):
    """Flat, so that the server takes in ten thousand of them in an instant."""

    name: str
    state: str
    needs_attention: bool
    crawler: str | None
    worker: str | None
    interval: float | None
    last_run: float | None
    last_success: float | None
    next_run: float | None
    failures: int
    last_error: str | None
    stored: int
    waiting: int
    failed: int
    skipped: int
    gaps: int
    daily: list[int]
    in_24_hours: int
    last_stored: float | None


# Sorting is stable, and the rows start out by name.
ORDERS: dict[str, Callable[[SiteRow], float]] = {
    "attention": lambda row: -row.needs_attention,
    "name": lambda _: 0,
    "articles": lambda row: -row.stored,
    "recent": lambda row: -row.in_24_hours,
    "success": lambda row: row.last_success or 0,
}


def site_row(
    covered: SiteCoverage, health: Health, activity: Activity, status: SiteStatus | None, site: Site | None
) -> SiteRow:
    return SiteRow(
        name=covered.site,
        state=status.state if status else NOT_LISTED,
        needs_attention=bool(status and status.needs_attention),
        crawler=health.crawler,
        worker=status.worker if status else None,
        interval=site.interval if site else None,
        last_run=health.last_run,
        last_success=health.last_success,
        next_run=status.next_run.timestamp() if status and status.next_run else None,
        failures=health.failures,
        last_error=health.last_error,
        **charts.split(covered.total),
        gaps=len(covered.gaps),
        daily=activity.daily,
        in_24_hours=activity.in_24_hours,
        last_stored=activity.last_stored,
    )
