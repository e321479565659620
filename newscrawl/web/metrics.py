"""The survey in Prometheus's text format. All are gauges, because a reset or a retry makes any count fall."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from newscrawl.corpus.coverage import Counts
from newscrawl.corpus.workers import WorkerStatus
from newscrawl.drops import Reason
from newscrawl.version import __version__
from newscrawl.web.site_rows import STATES, SiteRow

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

# Each metric's name, the field of `SiteRow` that it shows, and its help.
_BY_SITE = (
    ("articles", "stored", "Articles stored, each counted once however many versions it has."),
    ("links_waiting", "waiting", "Links in the queue."),
    ("links_failed", "failed", "Links that could not be fetched or read."),
    ("site_needs_attention", "needs_attention", "1 if the site is failing or overdue."),
    ("site_failures", "failures", "Runs that have failed in a row."),
    ("site_last_success_timestamp_seconds", "last_success", "When a run last went well."),
    ("site_last_article_timestamp_seconds", "last_stored", "When an article was last stored."),
    ("site_next_run_timestamp_seconds", "next_run", "When a repeating site is due."),
)


@dataclass(frozen=True, slots=True)
class _Gauges:
    rows: Sequence[SiteRow]
    workers: Sequence[WorkerStatus]
    total: Counts
    taken: float

    def collect(self) -> Iterator[GaugeMetricFamily]:
        states = Counter(row.state for row in self.rows)
        yield _gauge("build_info", "The release that serves these.", "version", [(__version__, 1)])
        yield GaugeMetricFamily("newscrawl_counted_timestamp_seconds", "When these were counted.", self.taken)
        yield _gauge("sites", "Sites in each state.", "state", ((state, states[state]) for state in STATES))
        dropped = ((reason.value, self.total.dropped.get(reason, 0)) for reason in Reason)
        yield _gauge("links_dropped", "Links of all sites that were skipped or failed.", "reason", dropped)
        alive = ((each.worker, each.state != "silent") for each in self.workers)
        yield _gauge("worker_alive", "0 if a worker of the fleet has gone silent.", "worker", alive)
        busy = ((each.worker, len(each.jobs)) for each in self.workers)
        yield _gauge("worker_jobs", "Sites or files that a worker has in hand.", "worker", busy)
        for name, attribute, help_text in _BY_SITE:
            yield _gauge(name, help_text, "site", ((row.name, getattr(row, attribute)) for row in self.rows))


def exposition(rows: Sequence[SiteRow], workers: Sequence[WorkerStatus], total: Counts, taken: float) -> bytes:
    return generate_latest(_Gauges(rows, workers, total, taken))


def _gauge(name: str, help_text: str, label: str, values: Iterable[tuple[str, float | None]]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"newscrawl_{name}", help_text, labels=[label])
    for labelled, value in values:
        if value is not None:
            family.add_metric([labelled], value)
    return family
