"""One site's health and totals, and the orders that sites can be listed in.

The records are flat, so that the server takes in ten thousand of them in an instant.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self, get_args

from newscrawl.config.site import Site
from newscrawl.corpus import charts
from newscrawl.corpus.activity import DAYS, Activity
from newscrawl.corpus.coverage import SiteCoverage
from newscrawl.corpus.status import SiteStatus, State
from newscrawl.ledger.sites import Health

# In the ledger, but not among the sites that the folder would crawl.
NOT_LISTED = "not listed"
STATES = (*get_args(State), NOT_LISTED)


class SiteHealth(NamedTuple):
    """One site's state and recent runs."""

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

    @classmethod
    def of(cls, health: Health, status: SiteStatus | None, site: Site | None) -> Self:
        return cls(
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
        )


class SiteTotals(NamedTuple):
    """One site's counts of articles and links."""

    stored: int = 0
    waiting: int = 0
    failed: int = 0
    gaps: int = 0
    daily: Sequence[int] = (0,) * DAYS
    in_24_hours: int = 0
    last_stored: float | None = None

    @classmethod
    def of(cls, covered: SiteCoverage, activity: Activity) -> Self:
        return cls(
            stored=covered.total.stored,
            waiting=covered.total.waiting,
            failed=charts.split(covered.total)["failed"],
            gaps=len(covered.gaps),
            daily=activity.daily,
            in_24_hours=activity.in_24_hours,
            last_stored=activity.last_stored,
        )


class SiteRow(NamedTuple):
    """One site's row in the overview."""

    name: str
    health: SiteHealth
    totals: SiteTotals


# Sorting is stable, and the rows start out by name.
ORDERS: dict[str, Callable[[SiteRow], float]] = {
    "attention": lambda row: -row.health.needs_attention,
    "name": lambda _: 0,
    "articles": lambda row: -row.totals.stored,
    "recent": lambda row: -row.totals.in_24_hours,
    "success": lambda row: row.health.last_success or 0,
}
