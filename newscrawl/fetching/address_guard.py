"""Name resolution that keeps crawled links away from private networks."""

import asyncio
import socket
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from newscrawl.drops import Drop, Reason
from newscrawl.fetching.proxies import proxies
from newscrawl.urls import without_www

LIFETIME = 300
MOST_NAMES_KEPT = 10_000
# In DNS, so not even a proxy resolves a longer one.
LONGEST_NAME = 253
_NAT64 = IPv6Network("64:ff9b::/96")


class AddressGuard:
    """Resolves host names, and refuses private addresses that the user did not name.

    The check before a request and the connection both resolve here, so a name cannot change in between.
    """

    def __init__(self, timeout: float, is_offline: bool = False) -> None:
        self._timeout = timeout
        self._trusted: frozenset[str] = frozenset()
        self._proxies = set() if is_offline else {urlsplit(url).hostname for url in proxies().values()}
        self._known: dict[str, tuple[float, list[str]]] = {}
        # Threads of its own: a name server that does not answer must not hold up anything else.
        self._threads = ThreadPoolExecutor(32, "dns")

    def trust(self, hosts: Iterable[str]) -> None:
        """The hosts that the user named, which may be anywhere."""
        self._trusted = frozenset(without_www(host.lower().strip("[]")) for host in hosts)

    async def check(self, name: str) -> None:
        try:
            self._vetted(name, await self._resolved(name))
        except Drop as drop:
            # Behind a proxy, public names often resolve only there.
            if drop.reason is Reason.PRIVATE_ADDRESS or not self._proxies or len(name) > LONGEST_NAME:
                raise

    async def to_connect_to(self, name: str) -> list[str]:
        addresses = await self._resolved(name)
        return addresses if name in self._proxies else self._vetted(name, addresses)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _vetted(self, name: str, addresses: list[str]) -> list[str]:
        if without_www(name) in self._trusted:
            return addresses
        if public := [address for address in addresses if is_public(address)]:
            return public
        raise Drop(
            Reason.PRIVATE_ADDRESS, f"{name} is at {addresses[0]}; to allow it, add it to [Crawler] allow_private_hosts"
        )

    async def _resolved(self, name: str) -> list[str]:
        expiry, addresses = self._known.get(name, (0.0, []))
        if expiry > time.monotonic():
            return addresses
        lookup = self._threads.submit(socket.getaddrinfo, name, None, type=socket.SOCK_STREAM)
        try:
            answers = await asyncio.wait_for(asyncio.wrap_future(lookup), self._timeout)
        except OSError as error:
            detail = f"cannot resolve {name}: {error.strerror or 'no answer'}"
            raise Drop(Reason.CONNECTION, detail, True, is_host_absent=isinstance(error, socket.gaierror)) from error
        if len(self._known) >= MOST_NAMES_KEPT:
            self._known.clear()
        addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
        self._known[name] = (time.monotonic() + LIFETIME, addresses)
        return addresses


def is_public(text: str) -> bool:
    address = ip_address(text)
    if not isinstance(address, IPv4Address):
        carried = IPv4Address(int(address) % 2**32) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        if address.is_site_local:
            return False
        address = carried or address
    return address.is_global and not (address.is_multicast or address.is_reserved)
