"""Lets one worker of a fleet at a time send requests to a host, so that the host's rate limits hold for the fleet.

Hosts are leased, not sites: a site's feeds, links and redirects may lead anywhere.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from sqlalchemy import Connection

from newscrawl.fetching.host import Host
from newscrawl.ledger import host_leases, sites
from newscrawl.ledger.database import Ledger

TICK = 0.2
# How long a worker may go on with a host that another is waiting for, and keep one that it no longer uses.
SHARE = 5.0


@dataclass(slots=True)
class _HostLease:
    """This worker's lease on one host, wanted or held, and the requests that use it."""

    host: Host
    # When this worker got the lease.
    since: float | None = None
    is_open: asyncio.Event = field(default_factory=asyncio.Event)
    waiting: int = 0
    requests: int = 0
    last_used: float = 0.0


class HostLeases:
    """Takes and releases this worker's leases on hosts, so that only one worker at a time requests from a host."""

    def __init__(self, ledger: Ledger, member_id: int) -> None:
        self._ledger, self._member_id = ledger, member_id
        self._leases: dict[str, _HostLease] = {}
        self._has_news = asyncio.Event()

    @asynccontextmanager
    async def of(self, host: Host) -> AsyncIterator[None]:
        if host.name not in self._leases:
            self._leases[host.name] = _HostLease(host)
            self._has_news.set()
        lease = self._leases[host.name]
        lease.waiting += 1
        try:
            await lease.is_open.wait()
        finally:
            lease.waiting -= 1
        lease.requests += 1
        try:
            yield
        finally:
            lease.requests -= 1
            lease.last_used = time.monotonic()

    async def run(self) -> None:
        """Take and release leases until cancelled."""
        next_review = 0.0
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_news.wait(), TICK if self._leases else SHARE)
            self._has_news.clear()
            if time.monotonic() >= next_review:
                await self._give_up_some()
                next_review = time.monotonic() + TICK
            await self._ask_for_the_rest()

    async def _give_up_some(self) -> None:
        is_wanted = await asyncio.to_thread(self._ledger.read, host_leases.held, self._member_id)
        now, spare = time.monotonic(), []
        for name, lease in list(self._leases.items()):
            if lease.since is None:
                if not lease.waiting:
                    del self._leases[name]
                continue
            if is_wanted.get(name) and now - lease.since > SHARE:
                lease.is_open.clear()
            is_due = is_wanted.get(name) or now - max(lease.last_used, lease.since) > SHARE
            # The next worker begins at once, so this one first waits out the delay after its last request.
            if (
                is_due
                and not lease.requests
                and lease.host.is_rested
                and not (lease.waiting and lease.is_open.is_set())
            ):
                lease.is_open.clear()
                lease.since = None
                spare.append(name)
        # A host may be handed to us after the request that wanted it was called off.
        if spare := [*spare, *(name for name in is_wanted if name not in self._leases)]:
            await self._ledger.call(host_leases.release, spare, self._member_id)

    async def _ask_for_the_rest(self) -> None:
        if lacking := [name for name, lease in self._leases.items() if lease.since is None and lease.waiting]:
            for name, paused_until in (await self._ledger.call(self._ask, lacking)).items():
                lease = self._leases[name]
                lease.host.paused_until = max(lease.host.paused_until, paused_until)
                lease.since = time.monotonic()
                lease.is_open.set()

    def _ask(self, connection: Connection, names: Collection[str]) -> dict[str, float]:
        """The hosts that are ours now, each with the end of any pause that it asked another worker for."""
        granted = host_leases.ask(connection, names, self._member_id)
        pauses = sites.paused_hosts(connection) if granted else {}
        return {name: pauses.get(name, 0.0) for name in granted}
