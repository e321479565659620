"""Holds back requests that have not started: all of them during a pause, and for good those of a stopped run."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial

from newscrawl.stopping import Stop, StoppedError

# A stopped run's request still gets its turn if that comes this soon, so that a link can finish its redirects.
LAST_CHANCE = 2.0


class PauseGate:
    """Every request waits here for its turn."""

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
