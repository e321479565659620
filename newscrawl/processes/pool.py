"""Runs functions in worker processes. A crash or an overrun fails only the call that caused it.

`multiprocessing` will not do: one dead process breaks its whole pool, and it needs a guard in the caller's script.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import LifoQueue
from typing import Any, Self, TypeVar

from newscrawl.drops import Drop
from newscrawl.processes.current import usable_cores
from newscrawl.processes.worker_process import FunctionCall, WorkerProcess

Result = TypeVar("Result")
# Asked when a call's turn comes, for a reason to cancel it.
Veto = Callable[[], Drop | None]

MOST_WORKERS_BY_DEFAULT = 8
# Under a backlog, a process is sent several calls at once, which spares both processes a switch after each.
MOST_CALLS_AT_ONCE = 16


@dataclass(frozen=True, slots=True)
class _PendingCall:
    """A call that waits for a worker process, and the future that gets its result."""

    job: FunctionCall
    unless: Veto | None
    answer: asyncio.Future[Any]


class ProcessPool:
    """A fixed number of worker processes, which coroutines call. Leaving its `with` block kills them."""

    def __init__(self, size: int | None, timeout: float) -> None:
        size = size or min(usable_cores(), MOST_WORKERS_BY_DEFAULT)
        self._workers = [WorkerProcess(timeout) for _ in range(size)]
        # The last used comes first, so a quiet crawl starts only the processes that it needs.
        self._idle: LifoQueue[WorkerProcess] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size, "worker")
        self._waiting: deque[_PendingCall] = deque()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown()
        for worker in self._workers:
            worker.reap()

    async def call(self, function: Callable[..., Result], *arguments: object, unless: Veto | None = None) -> Result:
        """`function` must be importable. Whatever goes wrong in it is raised as a `Drop`."""
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append(_PendingCall((function, arguments), unless, answer))
        if not self._idle.empty():
            self._threads.submit(self._serve)
        return await answer

    def warm_up(self, function: Callable[[], None]) -> None:
        """Start every worker now, and have it call `function`, while this process is busy with its own start."""
        for _ in self._workers:
            self._threads.submit(self._warm_up, function)

    def has_backlog(self) -> bool:
        return len(self._waiting) > len(self._workers)

    def _warm_up(self, function: Callable[[], None]) -> None:
        # Whatever is wrong will show again in a call that somebody awaits.
        with self._idle_worker() as worker, suppress(Drop, OSError):
            worker.run([(function, ())])
        self._serve()

    def _serve(self) -> None:
        # Looking again once the worker is idle catches a call that came just before, and saw no idle worker.
        while self._waiting:
            with self._idle_worker() as worker:
                if calls := self._next_batch():
                    self._run(worker, calls)

    @contextmanager
    def _idle_worker(self) -> Iterator[WorkerProcess]:
        worker = self._idle.get()
        try:
            yield worker
        finally:
            self._idle.put(worker)

    def _next_batch(self) -> list[_PendingCall]:
        """Half of one process's share of the backlog, so that batches shrink and all processes finish together."""
        calls = []
        with suppress(IndexError):
            for _ in range(min(1 + len(self._waiting) // (2 * len(self._workers)), MOST_CALLS_AT_ONCE)):
                calls.append(self._waiting.popleft())  # noqa: PERF401 - another thread may take the last one
        return calls

    def _run(self, worker: WorkerProcess, calls: list[_PendingCall]) -> None:
        calls = [call for call in calls if not (self._is_closed or _is_called_off(call))]
        if not calls:
            return
        try:
            outcomes = worker.run([call.job for call in calls])
        except Exception as error:
            if len(calls) > 1:
                # Only one at a time shows which of them is to blame.
                for call in calls:
                    self._run(worker, [call])
                return
            outcomes = [error]
        _answer(calls, outcomes)
        if returned := calls[len(outcomes) :]:
            self._waiting.extendleft(reversed(returned))
            # The others may have run out of work meanwhile, and no new call need come to wake them.
            for _ in range(self._idle.qsize()):
                self._threads.submit(self._serve)


def _is_called_off(call: _PendingCall) -> bool:
    if drop := call.unless and call.unless():
        _answer([call], [Drop(*drop.args)])
    return bool(drop) or call.answer.cancelled()


def _answer(calls: list[_PendingCall], outcomes: list[object]) -> None:
    """Give each call its result or error. Any thread may call this."""

    def settle() -> None:
        for call, outcome in zip(calls, outcomes, strict=False):
            if call.answer.cancelled():
                continue
            if isinstance(outcome, Exception):
                call.answer.set_exception(outcome)
            else:
                call.answer.set_result(outcome)

    calls[0].answer.get_loop().call_soon_threadsafe(settle)
