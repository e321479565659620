"""Notices when unrelated addresses of a site give the same page."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from newscrawl.discovery.url_shapes import are_related, is_same_page
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.site_records import SiteRecords

LONGEST_WAIT = 60
LONGEST_SILENCE = 3
MOST_ADDRESSES = 8
MOST_PAGES_REMEMBERED = 50_000


@dataclass(frozen=True, slots=True)
class SuspectedPage:
    """The addresses that gave one page on earlier runs, each with the address that the page called its own."""

    addresses: dict[str, str]


_SUSPECTS = SiteRecords("suspected page", SuspectedPage)


class PagesSeen:
    """The addresses that gave each suspected page during one run, and the links whose pages are still to come."""

    def __init__(self, ledger: Ledger, awaited: int) -> None:
        """A page that waits does so for the next `awaited` pages."""
        self._ledger, self._awaited = ledger, awaited
        self._addresses: dict[tuple[int, int], dict[str, str]] = {}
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

    async def wait_for_others(self, delay: float) -> None:
        """Until the next few pages have come, or all that are under way. `delay` is the time between two requests."""
        enough = self._arrivals + self._awaited
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT):
                while self._expected and self._arrivals < enough:
                    self._arrival.clear()
                    # A link that hangs must not hold up the others.
                    async with asyncio.timeout(LONGEST_SILENCE + 2 * delay):
                        await self._arrival.wait()

    def add(self, site_id: int, fingerprints: Iterable[int], addresses: Mapping[str, str]) -> None:
        """`addresses` gave a page with these fingerprints, and each maps to the one that the page called its own."""
        if len(self._addresses) > MOST_PAGES_REMEMBERED:
            self._addresses.clear()
        for fingerprint in fingerprints:
            known = self._addresses.setdefault((site_id, fingerprint), {})
            known |= {url: own for url, own in addresses.items() if len(known) < MOST_ADDRESSES or url == own}
            if len(known) > 2 * MOST_ADDRESSES:
                known.popitem()

    def counts(self, site_id: int, fingerprints: Iterable[int]) -> dict[int, int]:
        """How many unrelated addresses have given each."""
        return {each: _count(self._addresses.get((site_id, each), {})) for each in fingerprints}

    async def recall(self, site_id: int, fingerprints: Iterable[int]) -> None:
        for name, page in (await self._ledger.call(_SUSPECTS.recall_each, site_id, map(str, fingerprints))).items():
            self.add(site_id, [int(name)], page.addresses)

    async def remember(self, site_id: int, fingerprints: Iterable[int]) -> None:
        """So that a later run knows the page, even if only one link meets it then."""
        pages = {str(each): SuspectedPage(dict(self._addresses.get((site_id, each), {}))) for each in fingerprints}
        await asyncio.gather(*(self._ledger.call(_SUSPECTS.remember, site_id, *each) for each in pages.items()))


def _count(addresses: Mapping[str, str]) -> int:
    """Links that lead to a story which is itself linked are its aliases. Nothing links to a wall's own address."""
    distinct: list[str] = []
    for url, own in addresses.items():
        address = own if any(is_same_page(own, each) for each in addresses) else url
        if not any(are_related(address, each) for each in distinct):
            distinct.append(address)
    return len(distinct)
