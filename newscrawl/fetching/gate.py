"""Holds back requests that have not started: all of them during a pause, and for good those of a stopped run."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

# A stopped run's request still gets its turn if that comes this soon, so that a link can finish its redirects.
LAST_CHANCE = 2.0


class CalledOffError(Exception):
    """The request was never sent. It is no `Drop`, since its link has met no fate."""


class PauseGate:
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

    def call_off(self, site: str) -> None:
        """Until `admit`, the site's requests stop waiting."""
        self._stopped_sites.add(site)
        for wait, own in self._waits.items():
            if own == site and wait.when() is None:
                wait.reschedule(asyncio.get_running_loop().time() + LAST_CHANCE)

    def admit(self, site: str) -> None:
        self._stopped_sites.discard(site)

    @asynccontextmanager
    async def waiting(self, site: str | None) -> AsyncIterator[Callable[[], None]]:
        """The block can be called off, until it calls what it is given. Without a `site`, it never is."""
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
                raise CalledOffError from None
            raise
        finally:
            self._waits.pop(wait, None)
