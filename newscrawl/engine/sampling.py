"""Visits single links out of turn, so that a crawler can learn their dates."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime

from newscrawl.engine.scope import Scope
from newscrawl.engine.site_queue import SiteQueue
from newscrawl.records import Link


class QueueSampler:
    """A run's `Sampler`. A sample takes the usual way, so a wanted one is stored, and none is fetched twice."""

    def __init__(self, queue: SiteQueue, scope: Scope, drain: Callable[[], Awaitable[None]]) -> None:
        self._queue, self._scope, self._drain = queue, scope, drain

    async def visit_queued(self) -> None:
        await self._drain()

    async def date_of(self, link: Link) -> datetime | None:
        known = await self._queue.known(link.url)
        if known is None or known.published is None:
            self._scope.admit_sample(link.url)
            await (self._queue.reopen_ruled_out(link.url) if known else self._queue.add([link]))
            await self._drain()
            known = await self._queue.known(link.url)
        return known.published if known else None

    async def reopen_ruled_out(self) -> None:
        await self._queue.reopen_ruled_out()
        await self._drain()

    async def revisit(self, urls: Sequence[str]) -> None:
        for url in urls:
            self._scope.admit_sample(url)
        await self._queue.reopen(urls)
