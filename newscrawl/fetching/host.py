"""When the next request to one host may start. Waiting here holds nothing that other hosts need."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime

from newscrawl.drops import Drop, Reason
from newscrawl.fetching.capacity import Capacity
from newscrawl.times import HOUR

FIRST_BACKOFF = 0.25
LONGEST_BACKOFF = 4
# After this many failed requests in a row, retries are left to later runs.
STRUGGLING = 6
# And after this many, the host is left alone for a while.
DOWN = 15
REST_WHEN_DOWN = 30


class Host:
    """One host's download slot: its limit on concurrent requests, delay, backoff after failures and pause."""

    def __init__(self, name: str, concurrency: int, longest_wait: float, capacity: Capacity) -> None:
        self.name = name
        self.crawl_delay = 0.0
        self.paused_until = 0.0
        self._longest_wait = longest_wait
        self._capacity = capacity
        self._slots = asyncio.Semaphore(concurrency)
        self._page_line, self._listing_line = asyncio.Lock(), asyncio.Lock()
        self._last_was_listing = False
        self._requests = 0
        self._last_request = self._last_answer = float("-inf")
        self._last_delay = 0.0
        self._failures = 0
        self._last_failure: Drop | None = None
        self._backoff = 0.0

    @property
    def is_struggling(self) -> bool:
        return self._failures >= STRUGGLING

    @property
    def can_be_forgotten(self) -> bool:
        return not self._requests and self.paused_until < time.time() and time.monotonic() - self._last_request > HOUR

    @property
    def is_rested(self) -> bool:
        """Whether every delay since the last request is over."""
        return time.monotonic() - self._last_answer >= max(self._last_delay, self.crawl_delay) + self._backoff

    @asynccontextmanager
    async def turn(self, delay: float, is_listing: bool = False) -> AsyncIterator[None]:
        self._requests += 1
        try:
            async with await self._wait_in_line(delay, is_listing):
                yield
        finally:
            self._requests -= 1
            self._last_answer = time.monotonic()

    def note_answer(self) -> None:
        self._failures = 0
        self._backoff = self._backoff / 2 if self._backoff > FIRST_BACKOFF else 0.0

    def note_failure(self, drop: Drop) -> None:
        self._failures += 1
        self._last_failure = drop
        self._last_request = time.monotonic()
        self._backoff = min(max(2 * self._backoff, FIRST_BACKOFF), LONGEST_BACKOFF)

    async def _wait_in_line(self, delay: float, is_listing: bool) -> AsyncExitStack:
        """Wait until a request may start. Closing the result frees the slots that it holds."""
        async with self._listing_line if is_listing else self._page_line:
            while True:
                if (wait := self._wait(delay)) > 0:
                    await asyncio.sleep(wait)
                elif not is_listing and self._listing_line.locked() and not self._last_was_listing:
                    # A listing does not wait behind all the pages, but gets only every other turn.
                    async with self._listing_line:
                        pass
                else:
                    async with AsyncExitStack() as slots:
                        await slots.enter_async_context(self._slots)
                        await slots.enter_async_context(self._capacity)
                        # Meanwhile, another request may have started, or its answer asked for a pause.
                        if self._wait(delay) <= 0:
                            self._last_request, self._last_delay = time.monotonic(), delay
                            self._last_was_listing = is_listing
                            return slots.pop_all()

    def _wait(self, delay: float) -> float:
        pause, idle = self.paused_until - time.time(), time.monotonic() - self._last_request
        if pause > self._longest_wait:
            until = datetime.fromtimestamp(self.paused_until).isoformat(" ", "seconds")
            raise Drop(Reason.HOST_UNAVAILABLE, f"{self.name} asked for a pause until {until}", True, self.name)
        if self._failures >= DOWN and idle < REST_WHEN_DOWN:
            detail = f"{self.name} failed {self._failures} times in a row, last with {self._last_failure}"
            raise Drop(Reason.HOST_UNAVAILABLE, detail, True, self.name)
        if self.crawl_delay:
            # Also counted from the answer, since only that shows when the request arrived.
            pause = max(pause, self.crawl_delay - (time.monotonic() - self._last_answer))
        return max(pause, max(delay, self._last_delay, self.crawl_delay) + self._backoff - idle)
