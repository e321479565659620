"""What the schedule and whatever runs its sites have in common: this process, or a fleet."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from newscrawl.config.site import Site
from newscrawl.stats import RunStats, StatsBoard


@dataclass(slots=True)
class ScheduledRun:
    """A site that is due. It may have to wait for a place before its run begins."""

    site: Site
    repeats: bool
    board: StatsBoard = field(default_factory=StatsBoard)
    # Once set, the links under way are finished and the rest stay queued.
    must_stop: asyncio.Event = field(default_factory=asyncio.Event)
    stats: RunStats | None = None
    started: float = 0.0

    def begin(self) -> RunStats:
        self.stats, self.started = RunStats(self.site.name, self.site.crawlers[0], is_running=True), time.time()
        self.board.post(self.stats)
        return self.stats


class SiteRunner(Protocol):
    def expect(self, sites: Sequence[Site]) -> None:
        """Told the whole site list, and again after each edit."""

    async def run(self, turn: ScheduledRun) -> None:
        """A failure of the site is on the run's stats. A run that is stopped while it waits never begins."""
