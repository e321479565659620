"""The counts of each site's runs: new, updated and known articles, and dropped links."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from datetime import date

from newscrawl.drops import Reason


@dataclass(slots=True)
class RunStats:
    """The counts and the state of one run of a site, or of the reading of one WARC file."""

    site: str
    crawler: str
    new: int = 0
    updated: int = 0
    known: int = 0
    # Queued, and not yet visited.
    waiting: int = 0
    # Read through copies, since the progress display runs on another thread.
    dropped: Counter[Reason] = field(default_factory=Counter)
    error: str | None = None
    has_read_listings: bool = False
    has_missed_articles: bool = False
    is_running: bool = False
    # The days that the run is asked for, as far as they are over.
    first_day: date | None = None
    last_day: date | None = None
    uses_web_archive: bool = False

    @property
    def skipped(self) -> Counter[Reason]:
        return Counter({reason: count for reason, count in self.dropped.copy().items() if not reason.is_failure})

    @property
    def failed(self) -> Counter[Reason]:
        return self.dropped.copy() - self.skipped

    def after(self, earlier: "RunStats") -> "RunStats":
        """The totals of two runs of a site."""
        return replace(
            self,
            new=earlier.new + self.new,
            updated=earlier.updated + self.updated,
            known=earlier.known,
            dropped=earlier.dropped + self.dropped.copy(),
        )

    def become(self, other: "RunStats") -> None:
        """Copy the counts of a run that takes place in another process."""
        other = replace(other, site=self.site, crawler=other.crawler or self.crawler)
        for each in fields(self):
            setattr(self, each.name, getattr(other, each.name))

    def __str__(self) -> str:
        parts = [f"{self.new} new", f"{self.known} known"]
        parts += [f"{self.updated} updated"] if self.updated else []
        for word, counts in (("skipped", self.skipped), ("failed", self.failed)):
            parts += [f"{counts.total()} {word} ({by_reason(counts)})"] if counts else []
        parts += [f"{self.waiting} left for later"] if self.waiting and not self.is_running else []
        return ", ".join(parts)


class StatsBoard:
    """Every site's totals, for whoever shows progress."""

    def __init__(self) -> None:
        self.is_daemon = False
        self._finished: dict[str, RunStats] = {}
        self._latest: dict[str, RunStats] = {}

    def post(self, stats: RunStats) -> None:
        if latest := self._latest.get(stats.site):
            self._finished[stats.site] = self._total(latest)
        self._latest[stats.site] = stats

    def totals(self) -> list[RunStats]:
        return [self._total(stats) for stats in list(self._latest.values())]

    def _total(self, stats: RunStats) -> RunStats:
        return stats.after(self._finished[stats.site]) if stats.site in self._finished else stats


def by_reason(counts: Counter[Reason]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in counts.most_common())


def total(all_stats: Iterable[RunStats]) -> RunStats:
    whole = RunStats("", "")
    for each in all_stats:
        whole.new += each.new
        whole.known += each.known
        whole.updated += each.updated
        whole.waiting += each.waiting
        whole.dropped += each.dropped
    return whole
