"""The bounds that all hosts share: requests in flight, and downloaded bytes that are not yet stored."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from newscrawl.fetching.gate import PauseGate

LARGEST_BACKLOG = 24 * 2**20


class Capacity:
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
        """Stop counting a body that is held while it waits for other downloads, which it would otherwise hold up."""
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
