"""The one way to ask work to stop."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakSet


class StoppedError(Exception):
    """Work was not begun, because its run has stopped. It is no `Drop`, since its link has met no fate."""


class Stop:
    """A request to finish what is under way, and begin nothing new. It also holds for each of its children."""

    def __init__(self, parent: "Stop | None" = None) -> None:
        self._event = asyncio.Event()
        self._children: WeakSet[Stop] = WeakSet()
        self._callbacks: list[Callable[[], object]] = []
        # Only held, so that the chain of weak references down to this one stays whole.
        self._parent = parent
        if parent and parent.is_requested:
            self._event.set()
        elif parent:
            parent._children.add(self)

    @property
    def is_requested(self) -> bool:
        return self._event.is_set()

    def request(self) -> None:
        if not self.is_requested:
            self._event.set()
            for react in (*self._callbacks, *(child.request for child in self._children)):
                react()

    async def wait(self) -> None:
        await self._event.wait()

    @contextmanager
    def calling(self, react: Callable[[], object]) -> Iterator[None]:
        """Call `react` if the stop is requested before or within the block."""
        if self.is_requested:
            react()
        self._callbacks.append(react)
        try:
            yield
        finally:
            self._callbacks.remove(react)


@dataclass(frozen=True, slots=True)
class Shutdown:
    """How the process is to end."""

    # Requested by `ctl stop` or a signal. Work that a later run can take up is left to it.
    stop: Stop = field(default_factory=Stop)
    # Requested by a signal alone. Work in the background, which is otherwise waited for, is given up.
    abort: Stop = field(default_factory=Stop)
    # Scrapy only logs what goes wrong while a pipeline closes. These end the command with an error.
    failures: list[str] = field(default_factory=list)


async def unless_stopped(work: Awaitable[object], stop: Stop) -> None:
    """Wait for `work`, or cancel it once the stop is requested."""
    task = asyncio.ensure_future(work)
    current = asyncio.current_task()
    try:
        with stop.calling(task.cancel):
            await task
    except asyncio.CancelledError:
        if not stop.is_requested or (current and current.cancelling()):
            raise
