"""One site's links in the ledger's queue, as one run adds and takes them."""

import logging
from collections import Counter, deque
from collections.abc import Sequence

from newscrawl.batching import chunks
from newscrawl.discovery.survey import DatedLink
from newscrawl.drops import Reason
from newscrawl.ledger import intake, link_dates, queue
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.queue import QueuedLink
from newscrawl.records import Link
from newscrawl.stats import RunStats

logger = logging.getLogger(__name__)

LINKS_PER_TRANSACTION = 25_000


class SiteQueue:
    """Hands out links one at a time, and asks the ledger for a batch only when it may have some."""

    def __init__(self, ledger: Ledger, terms: intake.Intake, stats: RunStats, batch_size: int) -> None:
        self._ledger, self._terms, self._stats, self._batch_size = ledger, terms, stats, batch_size
        self._taken: deque[QueuedLink] = deque()
        self._may_have_more = False

    async def add(self, links: Sequence[Link]) -> int:
        """How many of the links were unknown."""
        unknown = 0
        for chunk in chunks(list(filter(self._has_room_for, links)), LINKS_PER_TRANSACTION):
            added = await self._ledger.call(intake.add, self._terms, chunk)
            unknown += added.unknown
            self._stats.waiting += added.queued
            self._stats.dropped += added.skipped
            self._may_have_more |= added.queued > 0
        return unknown

    def release_leftovers(self) -> None:
        """What an earlier run left waits until this is called or a link is added, when the crawler is known."""
        self._may_have_more = True

    async def reconsider_traps(self) -> None:
        await self._ledger.call(queue.reconsider, self._terms.site_id, [Reason.TRAP])
        self._stats.waiting += self._stats.dropped.pop(Reason.TRAP, 0)
        self._may_have_more = True

    async def reopen_ruled_out(self, url: str | None = None) -> None:
        """One link that a hint has ruled out, or all of them."""
        count = await self._ledger.call(link_dates.reopen_ruled_out, self._terms.site_id, url)
        self._stats.dropped -= Counter({Reason.DATE: count})
        self._note_reopened(count)

    async def reopen(self, urls: Sequence[str]) -> None:
        self._note_reopened(await self._ledger.call(link_dates.reopen, self._terms.site_id, urls))

    async def known(self, url: str) -> DatedLink | None:
        return (await self._ledger.call(link_dates.known, self._terms.site_id, [url])).get(url)

    def _note_reopened(self, count: int) -> None:
        self._stats.waiting += count
        self._may_have_more |= count > 0

    async def take(self) -> QueuedLink | None:
        """None if no link is queued at present."""
        while self._may_have_more and not self._taken:
            self._may_have_more = False
            self._taken.extend(await self._ledger.call(queue.take, self._terms.site_id, self._batch_size))
            self._may_have_more |= len(self._taken) == self._batch_size
        return self._taken.popleft() if self._taken else None

    def _has_room_for(self, link: Link) -> bool:
        """A listing's entry may hold a whole article, with its images."""
        if drop := self._ledger.backend.refusal(lambda: (link.facts, link.content)):
            self._stats.dropped[drop.reason] += 1
            logger.warning("%s: %s", link.url, drop)
        return not drop
