"""What holds back the requests to all hosts: a pause, a stop, and the bounds on requests and unstored bytes."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager
from functools import partial

from newscrawl.stopping import Stop, StoppedError

# A stopped run's request still gets its turn if that comes this soon, so that a link can finish its redirects.
LAST_CHANCE = 2.0
LARGEST_BACKLOG = 24 * 2**20


class PauseGate:
    """Holds every request while the crawl is paused, and ends the waiting requests of a stopped site."""

    def __init__(self) -> None:
        self.is_paused = False
        self._is_open = asyncio.Event()
        self._is_open.set()
        self._waits: dict[asyncio.Timeout, str | None] = {}
        self._stopped_sites: set[str] = set()

    def set_paused(self, is_paused: bool) -> None:
        self.is_paused = is_paused
        (self._is_open.clear if is_paused else self._is_open.set)()

    async def opened(self) -> None:
        while self.is_paused:
            await self._is_open.wait()

    @contextmanager
    def obeying(self, site: str, stop: Stop) -> Iterator[None]:
        """Within the block, a stop ends the wait of the site's requests, with `StoppedError`."""
        try:
            with stop.calling(partial(self._end_waits, site)):
                yield
        finally:
            self._stopped_sites.discard(site)

    def _end_waits(self, site: str) -> None:
        self._stopped_sites.add(site)
        for wait, own in self._waits.items():
            if own == site and wait.when() is None:
                wait.reschedule(asyncio.get_running_loop().time() + LAST_CHANCE)

    @asynccontextmanager
    async def waiting(self, site: str | None) -> AsyncIterator[Callable[[], None]]:
        """A stop of `site` ends the block early, unless the block has called the yielded function to say that its
        request is being sent."""
        wait = asyncio.timeout(LAST_CHANCE if site in self._stopped_sites else None)

        def begin() -> None:
            del self._waits[wait]
            wait.reschedule(None)

        try:
            async with wait:
                self._waits[wait] = site
                yield begin
        except TimeoutError:
            if wait.expired():
                raise StoppedError from None
            raise
        finally:
            self._waits.pop(wait, None)


class Capacity:
    """Limits the requests under way to all hosts, and holds new ones while too many bytes await storing."""

    def __init__(self, requests: int, gate: PauseGate) -> None:
        self._gate = gate
        self._requests = asyncio.Semaphore(requests or sys.maxsize)
        self._backlog = 0
        self._has_room = asyncio.Event()
        self._has_room.set()

    async def __aenter__(self) -> None:
        await self._has_room.wait()
        await self._requests.acquire()
        # Last, so that a pause also holds the requests that were already in line. Their timeouts have not begun.
        try:
            await self._gate.opened()
        except BaseException:
            self._requests.release()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._requests.release()

    def releasing(self, size: int) -> AbstractContextManager[None]:
        """Stop counting a body while it waits for other downloads, which it would otherwise block."""
        return self.holding(-size)

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Count a body while it is worked on, so that slow extraction or a slow store slows the downloads."""
        self._backlog += size
        if self._backlog >= LARGEST_BACKLOG:
            self._has_room.clear()
        try:
            yield
        finally:
            self._backlog -= size
            if self._backlog < LARGEST_BACKLOG:
                self._has_room.set()
