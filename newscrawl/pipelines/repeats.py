"""Notices when unrelated addresses of a site give the same page."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from newscrawl.discovery.addresses import are_related
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.progress import Progress

LONGEST_WAIT = 15
MOST_ADDRESSES = 3
MOST_PAGES_REMEMBERED = 50_000


@dataclass(frozen=True, slots=True)
class KnownStandIn:
    """The addresses that gave one stand-in on earlier runs."""

    addresses: list[str]


_STAND_INS = Progress("stand-in", KnownStandIn)


class PagesSeen:
    """The addresses that gave each suspected page during one run, and the links whose pages are still to come."""

    def __init__(self, ledger: Ledger, awaited: int) -> None:
        """A page that waits does so for the next `awaited` pages."""
        self._ledger, self._awaited = ledger, awaited
        self._addresses: dict[tuple[int, int], list[str]] = {}
        self._expected: set[int] = set()
        self._arrivals = 0
        self._arrival = asyncio.Event()
        # The sites that have given an article with a date of its own.
        self.dating_sites: set[int] = set()

    @contextmanager
    def expecting(self, link_id: int) -> Iterator[None]:
        self._expected.add(link_id)
        try:
            yield
        finally:
            self.note_arrival(link_id)

    def note_arrival(self, link_id: int) -> None:
        if link_id in self._expected:
            self._expected.remove(link_id)
            self._arrivals += 1
            self._arrival.set()

    async def wait_for_others(self) -> None:
        """Until the next few pages have come, or all that are under way."""
        enough = self._arrivals + self._awaited
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT):
                while self._expected and self._arrivals < enough:
                    self._arrival.clear()
                    await self._arrival.wait()

    def add(self, site_id: int, fingerprint: int, *urls: str) -> int:
        """How many unrelated addresses have now given this page."""
        if len(self._addresses) > MOST_PAGES_REMEMBERED:
            self._addresses.clear()
        known = self._addresses.setdefault((site_id, fingerprint), [])
        for url in urls:
            if len(known) < MOST_ADDRESSES and not any(are_related(url, each) for each in known):
                known.append(url)
        return len(known)

    async def recall(self, site_id: int, fingerprint: int) -> None:
        if known := await self._ledger.call(_STAND_INS.recall, site_id, str(fingerprint)):
            self.add(site_id, fingerprint, *known.addresses)

    async def remember(self, site_id: int, fingerprint: int) -> None:
        """So that a later run knows the page, even if only one link meets it then."""
        known = KnownStandIn(list(self._addresses.get((site_id, fingerprint), ())))
        await self._ledger.call(_STAND_INS.remember, site_id, str(fingerprint), known)
