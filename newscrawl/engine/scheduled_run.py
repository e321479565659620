"""What the supervisor hands to whoever runs its sites."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from newscrawl.config.site import Site
from newscrawl.stats import RunStats, StatsBoard
from newscrawl.stopping import Stop


@dataclass(slots=True)
class ScheduledRun:
    """A site that is due. It may have to wait for a place before its run begins."""

    site: Site
    repeats: bool
    board: StatsBoard = field(default_factory=StatsBoard)
    stop: Stop = field(default_factory=Stop)
    stats: RunStats | None = None
    started: float = 0.0

    def begin(self) -> RunStats:
        self.stats, self.started = RunStats(self.site.name, self.site.crawlers[0], is_running=True), time.time()
        self.board.post(self.stats)
        return self.stats


class SiteRunner(Protocol):
    """Runs the sites that the supervisor finds due: in this process, or on a fleet."""

    def expect(self, sites: Sequence[Site]) -> None:
        """Told the whole site list, and again after each edit."""

    async def run(self, scheduled: ScheduledRun) -> None:
        """A failure of the site is on the run's stats. A run that is stopped while it waits never begins."""
