"""Runs functions in worker processes. A crash or an overrun costs the one call that caused it.

`multiprocessing` will not do: one dead worker breaks its whole pool, and it needs a guard in the caller's script.
"""

import asyncio
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from queue import LifoQueue
from typing import Any, Self, TypeVar

from newscrawl.drops import Drop
from newscrawl.workers.process import Job, Worker

Result = TypeVar("Result")
# Asked when a call's turn comes, for a reason to call it off.
Veto = Callable[[], Drop | None]

MOST_WORKERS_BY_DEFAULT = 8
# Under a backlog, a worker is sent several calls at once, so that it does not wait for this process after each.
LARGEST_HANDFUL = 8


@dataclass(frozen=True, slots=True)
class _Call:
    job: Job
    unless: Veto | None
    answer: asyncio.Future[Any]

    def settle(self, outcome: object) -> None:
        """From any thread."""
        self.answer.get_loop().call_soon_threadsafe(self._set, outcome)

    def _set(self, outcome: object) -> None:
        if self.answer.cancelled():
            return
        if isinstance(outcome, Exception):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)


class WorkerPool:
    def __init__(self, size: int | None, timeout: float) -> None:
        size = size or min(_usable_cores(), MOST_WORKERS_BY_DEFAULT)
        self._workers = [Worker(timeout) for _ in range(size)]
        # The last used comes first, so a quiet crawl starts only the processes that it needs.
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size, "worker")
        self._waiting: deque[_Call] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._waiting.clear()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown()
        for worker in self._workers:
            worker.reap()

    async def call(self, function: Callable[..., Result], *arguments: object, unless: Veto | None = None) -> Result:
        """`function` must be importable. Whatever goes wrong in it is raised as a `Drop`."""
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Call((function, arguments), unless, answer))
        if not self._idle.empty():
            self._threads.submit(self._serve)
        return await answer

    def has_backlog(self) -> bool:
        return len(self._waiting) > len(self._workers)

    def _serve(self) -> None:
        # Looking again once the worker is idle catches a call that came just before, and saw no idle worker.
        while self._waiting:
            worker = self._idle.get()
            try:
                self._run(worker, self._handful())
            finally:
                self._idle.put(worker)

    def _handful(self) -> deque[_Call]:
        calls: deque[_Call] = deque()
        with suppress(IndexError):
            for _ in range(min(1 + len(self._waiting) // (2 * len(self._workers)), LARGEST_HANDFUL)):
                call = self._waiting.popleft()
                if call.unless and (drop := call.unless()):
                    call.settle(Drop(*drop.args))
                elif not call.answer.cancelled():
                    calls.append(call)
        return calls

    def _run(self, worker: Worker, calls: deque[_Call]) -> None:
        try:
            for outcome in worker.run([call.job for call in calls]) if calls else ():
                calls.popleft().settle(outcome)
        except Exception as error:
            while calls:
                calls.popleft().settle(error)
        self._waiting.extendleft(reversed(calls))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
