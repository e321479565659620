"""The lead's record of a job, which may pass from worker to worker."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from newscrawl.fleet.tasks import OTHER_RELEASE, Report, Task
from newscrawl.stopping import Stop

# A job that ends this many workers in a row, with no progress in between, is not given to another.
MOST_FRUITLESS_LOSSES = 5


@dataclass(eq=False)
class Job:
    """The lead's record of one task, with the combined reports of the workers that have run it."""

    label: str
    task: Task
    # Called with each new report, to which the counts of earlier workers are added.
    follow: Callable[[Report], None]
    stop: Stop
    # Goes before other jobs, and has job slots reserved for it.
    is_urgent: bool = False

    created: float = field(default_factory=time.time)
    announced: float = float("-inf")
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    failure: str | None = None
    has_lost_a_worker: bool = False
    # The report of the worker that has it now.
    latest: Report | None = None
    _latest_text: str | None = None
    _earlier: Report | None = None
    _fruitless_losses: int = 0

    def take_in(self, text: str | None) -> None:
        if not text or text == self._latest_text:
            return
        self._latest_text = text
        try:
            self.latest = Report.model_validate_json(text)
        except ValueError:
            self.failure = f"its worker {OTHER_RELEASE}"
        else:
            self.follow(self._total(self.latest))

    def note_loss(self) -> None:
        # A failed link is no progress, since it may be the very one that ends the workers.
        stats = self.latest and self.latest.stats
        has_advanced = stats and (stats.new or stats.updated or stats.skipped)
        self.has_lost_a_worker = True
        self._fruitless_losses = 0 if has_advanced else self._fruitless_losses + 1
        if self._fruitless_losses >= MOST_FRUITLESS_LOSSES:
            self.failure = f"{MOST_FRUITLESS_LOSSES} workers in a row died or went silent while running it"

    def change_hands(self) -> None:
        if self.latest:
            self._earlier = self._total(self.latest)
        self.latest, self._latest_text, self.announced = None, None, float("-inf")

    def _total(self, latest: Report) -> Report:
        if not self._earlier:
            return latest
        return latest.model_copy(update={"stats": latest.stats.after(self._earlier.stats)})
