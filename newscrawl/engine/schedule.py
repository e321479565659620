"""When a repeating site runs next."""

import random
from collections.abc import Sequence
from dataclasses import replace

from newscrawl.config.settings import CrawlerSection
from newscrawl.config.site import Site
from newscrawl.ledger.sites import Health
from newscrawl.stats import RunStats

QUICKEST_PACE = 1 / 8
PACE_RECOVERY = 1.25
# A short list need not be spread over much time.
WIDEST_SPACING = 1.0
LEAST_LATENESS = 60


def after_run(
    health: Health, site: Site, stats: RunStats, started: float, now: float, settings: CrawlerSection
) -> Health:
    failures = health.failures + 1 if stats.error else 0
    pace = max(health.pace / 2, QUICKEST_PACE) if stats.has_missed_articles else min(health.pace * PACE_RECOVERY, 1.0)
    next_run = None
    if site.interval:
        jitter = 1 + random.uniform(-settings.daemon_jitter, settings.daemon_jitter)
        if 0 < failures < settings.daemon_failures_before_rest:
            next_run = now + site.interval * settings.daemon_retry * jitter
        # A site whose feed still works does not rest: it would miss a day's articles for the sake of one fault.
        elif failures and not stats.has_read_listings:
            next_run = now + settings.daemon_rest
        else:
            next_run = max(started + site.interval * pace * jitter, now)
    return replace(
        health,
        crawler=stats.crawler,
        unfinished_since=None,
        last_run=now,
        last_success=health.last_success if stats.error else now,
        last_error=stats.error,
        failures=failures,
        pace=pace,
        run_interval=site.interval,
        next_run=next_run,
    )


def planned_run(site: Site, health: Health) -> float | None:
    """The time that the ledger holds, unless the interval has been edited since."""
    return health.next_run if site.interval and site.interval == health.run_interval else None


def rushed_interval(site: Site, settings: CrawlerSection) -> float:
    return min(site.interval or settings.daemon_rush, settings.daemon_rush)


def rushed_run(site: Site, health: Health, planned: float | None, settings: CrawlerSection) -> float | None:
    """The plan is left as it is, so that it holds again once the rush is lifted, or the site has to rest."""
    if health.failures >= settings.daemon_failures_before_rest:
        return planned
    soon = (health.last_run or 0) + rushed_interval(site, settings)
    return soon if planned is None else min(soon, planned)


def first_runs(sites: Sequence[Site], health: dict[str, Health], now: float, settings: CrawlerSection) -> list[float]:
    """Each repeating site keeps to its plan. Those that are due are spread over the start of their intervals."""
    repeating = sum(1 for site in sites if site.interval)
    times, rank = [], 0
    for site in sites:
        span = min((site.interval or 0) * settings.daemon_spread, repeating * WIDEST_SPACING)
        planned = planned_run(site, health.get(site.name, Health())) or 0
        times.append(planned if planned > now else now + span * rank / max(repeating, 1))
        rank += bool(site.interval)
    return times


def is_overdue(site: Site, health: Health, now: float) -> bool:
    """Whether a whole run of the site has been missed."""
    due = planned_run(site, health) or health.last_run or health.unfinished_since
    return bool(site.interval and due and now > due + max(site.interval, LEAST_LATENESS))
