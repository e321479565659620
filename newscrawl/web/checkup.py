"""How the sites and workers are doing. It reads no link or article, so it stays fresh however large the corpus."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from newscrawl.config.files import blaming
from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.config.site import Site
from newscrawl.config.sites import selected
from newscrawl.corpus.fleet_status import WorkerStatus, worker_statuses
from newscrawl.corpus.status import site_statuses
from newscrawl.ledger.opening import NotCrawledError, existing_ledger
from newscrawl.ledger.outlets import health_by_outlet
from newscrawl.ledger.sites import Health
from newscrawl.web.metrics import health_metrics
from newscrawl.web.site_rows import SiteHealth


@dataclass(frozen=True, slots=True)
class Checkup:
    """The present health of the sites and workers. `sites` has those of the site list and of the ledger, by name."""

    taken: float
    sites: dict[str, SiteHealth]
    workers: list[WorkerStatus]
    metrics: bytes

    @property
    def states(self) -> Counter[str]:
        return Counter(each.state for each in self.sites.values())


@dataclass(frozen=True, slots=True)
class _CachedSites:
    """The key under which the site list is cached until it is edited."""

    stamp: str
    configuration: Configuration = field(compare=False)


def take_checkup(configuration: Configuration) -> Checkup:
    listed = listed_sites(configuration)
    now = time.time()
    statuses = {each.site: each for each in site_statuses(configuration, now, list(listed.values()))}
    health: dict[str, Health] = {}
    workers: list[WorkerStatus] = []
    with suppress(NotCrawledError), existing_ledger(configuration) as ledger:
        health, workers = ledger.read(health_by_outlet), ledger.read(worker_statuses)
    sites = {
        name: SiteHealth.of(health.get(name, Health()), statuses.get(name), listed.get(name))
        for name in sorted({*listed, *health})
    }
    return Checkup(now, sites, workers, health_metrics(sites, workers, now))


def listed_sites(configuration: Configuration) -> dict[str, Site]:
    return _read_sites(_CachedSites(repr((configuration.site_list, configuration.site_list_stamp())), configuration))


@lru_cache(maxsize=1)
def _read_sites(site_list: _CachedSites) -> dict[str, Site]:
    """Only after an edit, because a long list takes seconds. A corpus from the command line has none."""
    configuration = site_list.configuration
    sites, files = configuration.read_sites(required=False), configuration.settings.files
    with blaming(f"{configuration.folder / SETTINGS_FILE}: [Files]"):
        return {site.name: site for site in sites and selected(sites, files.include_only, files.exclude)}
