"""Repeats slow work in a process of its own, where it holds up neither the pages nor the crawl."""

import logging
import time
from collections.abc import Callable
from threading import Condition, Event, Thread
from typing import Generic, TypeVar, cast

from newscrawl.config.folder import Configuration
from newscrawl.drops import Drop
from newscrawl.errors import NewscrawlError
from newscrawl.processes.current import lower_priority
from newscrawl.processes.worker_process import WorkerProcess
from newscrawl.times import DAY

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

LONGEST_ROUND = DAY
# While nobody asks, a routine rests so many times longer, and at least these seconds.
IDLE_FACTOR = 4
LEAST_IDLE_REST = 2
# The seconds that a round counts as if its process fails.
FAILED_ROUND = 0.5


class Routine(Generic[Result]):
    """Runs a job again and again in a child process, and keeps its latest result.

    After each round it waits `rest` times as long as the round took. A round that fails leaves the last result.
    """

    def __init__(self, job: Callable[[Configuration], Result], configuration: Configuration, rest: float) -> None:
        self.result: Result | None = None
        self.problem: NewscrawlError | None = None
        self._job, self._configuration, self._rest = job, configuration, rest
        self._last_seconds: float | None = None
        self._is_rested = False
        self._finished, self._wanted, self._closing = Condition(), Event(), Event()
        self._worker = WorkerProcess(LONGEST_ROUND)
        self._thread = Thread(target=self._repeat, daemon=True)
        self._thread.start()

    def wait_for_first(self, patience: float) -> None:
        with self._finished:
            self._finished.wait_for(lambda: self._last_seconds is not None, patience)

    def refresh(self, patience: float) -> None:
        """Start a round now, unless one is running or was just run, and wait for it if it is likely to end in time."""
        with self._finished:
            if self._is_rested:
                self._wanted.set()
                # A round that took twice as long may only have been held up.
                if self._last_seconds and self._last_seconds < 2 * patience:
                    self._finished.wait(patience)

    def close(self) -> None:
        self._closing.set()
        self._wanted.set()
        self._worker.retire()
        self._thread.join()
        self._worker.reap()

    def _repeat(self) -> None:
        while not self._closing.is_set():
            rest = self._rest * self._round()
            self._closing.wait(rest)
            self._is_rested = True
            self._wanted.wait(max(IDLE_FACTOR * rest, LEAST_IDLE_REST))
            with self._finished:
                self._is_rested = False
                self._wanted.clear()

    def _round(self) -> float:
        try:
            (answer,) = self._worker.run([(_timed, (self._job, self._configuration))])
        except Drop as death:
            answer = death
        if isinstance(answer, Drop):
            answer = NewscrawlError(answer.detail), FAILED_ROUND
        outcome, seconds = cast("tuple[Result | NewscrawlError, float]", answer)
        with self._finished:
            if not isinstance(outcome, NewscrawlError):
                self.result, self.problem = outcome, None
            elif str(outcome) != str(self.problem) and not self._closing.is_set():
                self.problem = outcome
                logger.warning("%s", outcome)
            self._last_seconds = seconds
            self._finished.notify_all()
        return seconds


def _timed(
    job: Callable[[Configuration], Result], configuration: Configuration
) -> tuple[Result | NewscrawlError, float]:
    lower_priority()
    started = time.monotonic()
    try:
        return job(configuration), time.monotonic() - started
    except NewscrawlError as error:
        return error, time.monotonic() - started
