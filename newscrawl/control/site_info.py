"""Which sites a typed name means, and how each of them is doing."""

import time
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from newscrawl.config.folder import Configuration
from newscrawl.config.site import Site
from newscrawl.corpus.selection import sites_called
from newscrawl.corpus.status import SiteStatus, site_statuses
from newscrawl.engine import schedule
from newscrawl.errors import ConfigError
from newscrawl.ledger import queue
from newscrawl.ledger.commands import Orders, standing_orders
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import has_ledger, open_ledger
from newscrawl.ledger.outlets import health_by_outlet
from newscrawl.ledger.schema import Fate, Standing, articles, sites
from newscrawl.text import hash64


@dataclass(frozen=True, slots=True)
class LinkCounts:
    """How many articles a site has, and how many of its links are in each unfinished or failed state."""

    articles: int = 0
    queued: int = 0
    to_retry: int = 0
    failed: int = 0


@dataclass(frozen=True, slots=True)
class SiteInfo:
    """What `ctl info` shows about one site."""

    status: SiteStatus
    url: str
    # In seconds, as it is in force.
    interval: float | None
    is_rushed: bool
    is_paused: bool
    wikidata: str | None
    counts: LinkCounts

    def lines(self) -> list[str]:
        status, counts = self.status, self.counts
        pace = f"every {self.interval:g} s" if self.interval else "once a run"
        about = [self.url, status.crawler, pace + " (rushed)" * self.is_rushed, self.wikidata]
        state = status.state + ", paused" * (self.is_paused and status.state != "paused")
        runs = {"last run": status.last_run, "last success": status.last_success, "next run": status.next_run}
        cause = f"; the last: {status.last_error}" if status.last_error else ""
        lines = [
            f"{status.site}: {state}; {'; '.join(filter(None, about))}",
            "; ".join(f"{name} {_clock(moment)}" for name, moment in runs.items() if moment),
            f"articles: {counts.articles}; links: {counts.queued} queued, {counts.to_retry} to retry, "
            f"{counts.failed} failed",
            f"failures in a row: {status.failures}{cause}" if status.failures else "",
        ]
        return [line for line in lines if line]


def site_names(configuration: Configuration, ledger: Ledger, typed: str) -> list[str]:
    """A site may be listed and not have run yet, or have run and be on no list."""
    try:
        listed = [site.name for site in configuration.read_sites(required=False)]
    except ConfigError:
        listed = []  # A daemon goes on with its old list while an edit is broken.
    names = {*listed, *ledger.read(health_by_outlet), *ledger.read(standing_orders).rushed}
    meant = _meant(typed, sorted(names))
    # An address may also cover sites that were taken off the list.
    return [name for name in meant if name in listed] or meant


def site_infos(configuration: Configuration, typed: str) -> list[SiteInfo]:
    try:
        listed = {site.name: site for site in configuration.read_sites()}
    except ConfigError:
        # The mistake may quote an entry's secrets, and a channel may be public.
        raise ConfigError("the site list cannot be read; `newscrawl check --offline` says why") from None
    chosen = [listed[name] for name in _meant(typed, list(listed))]
    orders, counts = Orders(), [LinkCounts()] * len(chosen)
    if has_ledger(configuration):
        with open_ledger(configuration) as ledger:
            orders, counts = ledger.read(standing_orders), [ledger.read(_counts, site) for site in chosen]
    infos = []
    for site, status, own in zip(chosen, site_statuses(configuration, time.time(), chosen), counts, strict=True):
        is_rushed = site.name in orders.rushed
        interval = schedule.rushed_interval(site, configuration.settings.crawler) if is_rushed else site.interval
        # A query may hold a key, and a channel may be public.
        url = site.url.partition("?")[0]
        infos.append(SiteInfo(status, url, interval, is_rushed, bool(orders.pause), site.extraction.wikidata, own))
    return infos


def _meant(typed: str, names: list[str]) -> list[str]:
    return [names[index] for index in sites_called(typed, dict(enumerate(names)))]


def _counts(connection: Connection, site: Site) -> LinkCounts:
    site_id = connection.scalar(select(sites.c.id).where(sites.c.key == hash64(site.name)))
    if site_id is None:
        return LinkCounts()
    stored = select(func.count()).where(articles.c.standing == Standing.CURRENT, articles.c.site_id == site_id)
    fates = ((Fate.QUEUED, Fate.TAKEN), (Fate.RETRY,), (Fate.FAILED,))
    return LinkCounts(
        connection.execute(stored).scalar_one(), *(queue.count(connection, site_id, *each).total() for each in fates)
    )


def _clock(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S %Z}"
