"""The figures in Prometheus's text format. All are gauges, because a reset or a retry makes any count fall."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from newscrawl.corpus.coverage import CoverageCounts
from newscrawl.corpus.fleet_status import WorkerStatus
from newscrawl.drops import Reason
from newscrawl.version import __version__
from newscrawl.web.site_rows import STATES, SiteHealth, SiteTotals

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

# Each metric's name, the field that it shows, and its help.
_OF_TOTALS = (
    ("articles", "stored", "Articles stored, each counted once however many versions it has."),
    ("links_waiting", "waiting", "Links in the queue."),
    ("links_failed", "failed", "Links that could not be fetched or read."),
    ("site_last_article_timestamp_seconds", "last_stored", "When an article was last stored."),
)
_OF_HEALTH = (
    ("site_needs_attention", "needs_attention", "1 if the site is failing or overdue."),
    ("site_failures", "failures", "Runs that have failed in a row."),
    ("site_last_success_timestamp_seconds", "last_success", "When a run last went well."),
    ("site_next_run_timestamp_seconds", "next_run", "When a repeating site is due."),
)


@dataclass(frozen=True, slots=True)
class _Collector:
    """Hands the gauges to Prometheus's client library."""

    gauges: Sequence[GaugeMetricFamily]

    def collect(self) -> Sequence[GaugeMetricFamily]:
        return self.gauges


def health_metrics(sites: Mapping[str, SiteHealth], workers: Sequence[WorkerStatus], taken: float) -> bytes:
    states = Counter(each.state for each in sites.values())
    alive = ((each.worker, each.state != "silent") for each in workers)
    busy = ((each.worker, len(each.jobs)) for each in workers)
    gauges = [
        _gauge("build_info", "The release that serves these.", "version", [(__version__, 1)]),
        GaugeMetricFamily("newscrawl_checked_timestamp_seconds", "When the health was read.", taken),
        _gauge("sites", "Sites in each state.", "state", ((state, states[state]) for state in STATES)),
        _gauge("worker_alive", "0 if a worker of the fleet has gone silent.", "worker", alive),
        _gauge("worker_jobs", "Sites or files that a worker has in hand.", "worker", busy),
        *_by_site(sites, _OF_HEALTH),
    ]
    return generate_latest(_Collector(gauges))


def count_metrics(sites: Mapping[str, SiteTotals], total: CoverageCounts, taken: float) -> bytes:
    dropped = ((reason.value, total.dropped.get(reason, 0)) for reason in Reason)
    gauges = [
        GaugeMetricFamily("newscrawl_counted_timestamp_seconds", "When articles and links were counted.", taken),
        _gauge("links_dropped", "Links of all sites that were skipped or failed.", "reason", dropped),
        *_by_site(sites, _OF_TOTALS),
    ]
    return generate_latest(_Collector(gauges))


def _by_site(sites: Mapping[str, object], shown: Iterable[tuple[str, str, str]]) -> Iterator[GaugeMetricFamily]:
    for name, field, help_text in shown:
        yield _gauge(name, help_text, "site", ((site, getattr(each, field)) for site, each in sites.items()))


def _gauge(name: str, help_text: str, label: str, values: Iterable[tuple[str, float | None]]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"newscrawl_{name}", help_text, labels=[label])
    for labelled, value in values:
        if value is not None:
            family.add_metric([labelled], value)
    return family
