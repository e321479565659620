"""The one way to request a URL. Every hop of a redirect meets the same rules as the first."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol
from urllib.parse import urlsplit

from newscrawl.config.settings import Settings
from newscrawl.config.site import Site
from newscrawl.discovery.listing import LARGEST_LISTING
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.address_guard import AddressGuard
from newscrawl.fetching.capacity import Capacity, PauseGate
from newscrawl.fetching.host import Host
from newscrawl.fetching.reply import REFUSALS, Reply, RequestSpec
from newscrawl.fetching.robots import RobotsCache, RobotsRules
from newscrawl.ledger import sites
from newscrawl.ledger.database import Ledger
from newscrawl.times import DAY, HOUR
from newscrawl.urls import absolute, host_of, root_of

logger = logging.getLogger(__name__)

LONGEST_PAUSE = 7 * DAY
LONGEST_CRAWL_DELAY = HOUR
ROBOTS_REDIRECTS = 5

# Sends one request, given its URL, headers, form and greatest body size, and follows no redirect.
Send = Callable[[str, Mapping[str, str], RequestSpec, int], Awaitable[Reply]]


@dataclass(frozen=True, slots=True)
class FetchOptions:
    """How one URL is to be fetched. `screen` may refuse the target of a redirect."""

    is_listing: bool = False
    headers: Mapping[str, str] = field(default_factory=dict)
    request_spec: RequestSpec = field(default_factory=RequestSpec)
    screen: Callable[[str], Drop | None] | None = None
    is_robots_file: bool = False


_USUAL_OPTIONS = FetchOptions()


class HostLock(Protocol):
    """Keeps other machines away from a host while this one sends it a request."""

    def of(self, host: Host) -> AbstractAsyncContextManager[None]: ...


class Fetcher:
    """Applies robots.txt, the address guard, delays, retries and limits to each request, and follows redirects."""

    def __init__(
        self, settings: Settings, send: Send, addresses: AddressGuard, ledger: Ledger, host_lock: HostLock | None = None
    ) -> None:
        self.gate = PauseGate()
        self.capacity = Capacity(settings.scrapy.CONCURRENT_REQUESTS, self.gate)
        self._host_lock = host_lock
        self._settings, self._scrapy = settings.crawler, settings.scrapy
        self._send = send
        self._addresses = addresses
        self._ledger = ledger
        # By a site's own authorities: what one site could read, or could not, need not hold for one that trusts others.
        self._robots: defaultdict[str, RobotsCache] = defaultdict(partial(RobotsCache, settings.crawler.robots_expiry))
        self._hosts: dict[str, Host] = {}
        self._next_sweep = 1000
        with ledger.transaction(writes=False) as connection:
            for name, until in sites.paused_hosts(connection).items():
                self._host(name).paused_until = until

    def trust(self, configured: Iterable[Site]) -> None:
        named = (urlsplit(url).hostname or "" for site in configured for url in (*site.urls, *site.entry.web_archive))
        self._addresses.trust([*named, *self._settings.allow_private_hosts])

    async def get(self, url: str, site: Site, options: FetchOptions = _USUAL_OPTIONS) -> Reply:
        """A successful reply, or 304 to a conditional request. Anything else is a `Drop`."""
        site.check_headers()
        redirects = self._scrapy.REDIRECT_MAX_TIMES if self._scrapy.REDIRECT_ENABLED else 0
        if options.is_robots_file:
            redirects = max(redirects, ROBOTS_REDIRECTS)
        for _ in range(redirects + 1):
            if not options.is_robots_file:
                await self.ask_permission(url, site)
            reply = await self._answer(url, site, options)
            target = reply.location or (reply.refresh_target if self._scrapy.METAREFRESH_ENABLED else None)
            if not target:
                if 200 <= reply.status < 300 or (reply.status == 304 and options.headers):
                    return reply
                raise _failure(reply, options)
            if (onward := absolute(target, url)) is None:
                raise Drop(Reason.REDIRECT, "leads to something other than a valid http or https address")
            if options.screen and (drop := options.screen(onward)):
                raise Drop(drop.reason, f"redirects to {onward}, which {drop.detail}")
            # As in a browser, but a body may hold a secret, so it does not follow to another origin.
            if options.request_spec.method != "GET" and (
                reply.status not in (307, 308) or root_of(onward) != root_of(url)
            ):
                options = replace(options, request_spec=RequestSpec(timeout=options.request_spec.timeout))
            url = onward
        raise Drop(Reason.REDIRECT, f"more than {redirects} redirects")

    async def call_api(self, url: str, site: Site, options: FetchOptions) -> Reply:
        """One request to a documented API, which robots.txt does not govern. Any status is a reply.

        The address guard, the host's delay and its pauses hold as for any request.
        """
        return await self._request(url, self._host(host_of(url)), site, options)

    async def pause(self, url: str, seconds: float) -> None:
        """Hold every request to this URL's host, in later runs and on a fleet's other workers too."""
        host = self._host(host_of(url))
        host.paused_until = max(host.paused_until, time.time() + seconds)
        await self._ledger.call(sites.pause_host, host.name, host.paused_until)

    async def robots(self, url: str, site: Site) -> RobotsRules:
        site.check_headers()
        get = partial(self.get, site=site, options=FetchOptions(is_robots_file=True))
        async with self.gate.waiting(site.name):
            return await self._robots[site.authorities].rules(root_of(url), get)

    def delay_at(self, url: str, site: Site) -> float:
        """The seconds between two requests to this URL's host."""
        return max(site.delay, self._host(host_of(url)).crawl_delay)

    async def permissions(self, site: Site) -> object:
        """A value that changes when a disallowed link may now be allowed: with the site's robots.txt, and daily."""
        if not self._scrapy.ROBOTSTXT_OBEY:
            return None
        try:
            own = (await self.robots(site.url, site)).digest if len(site.hosts) == 1 else None
        except Drop:
            own = None
        return own, time.time() // DAY, self._scrapy.ROBOTSTXT_USER_AGENT, self._scrapy.USER_AGENT

    async def ask_permission(self, url: str, site: Site) -> None:
        """Raises a `Drop` unless robots.txt allows the URL, or is not obeyed."""
        if not self._scrapy.ROBOTSTXT_OBEY:
            return
        rules = await self.robots(url, site)
        agent = self._scrapy.ROBOTSTXT_USER_AGENT or site.headers_for(url).get("User-Agent", self._scrapy.USER_AGENT)
        if not rules.allows(url, agent):
            raise Drop(Reason.ROBOTS, f"{root_of(url)}robots.txt disallows it")
        delay = rules.crawl_delay(agent)
        if delay > LONGEST_CRAWL_DELAY:
            raise Drop(Reason.ROBOTS, f"{root_of(url)}robots.txt asks for {delay:g} seconds between requests")
        self._host(host_of(url)).crawl_delay = delay

    async def _answer(self, url: str, site: Site, options: FetchOptions) -> Reply:
        """One URL's reply, after any retries."""
        host = self._host(host_of(url))
        retries = self._scrapy.RETRY_TIMES if self._scrapy.RETRY_ENABLED else 0
        while True:
            try:
                reply = self._unless_retried(await self._request(url, host, site, options))
            except Drop as drop:
                if not drop.temporary or drop.reason is Reason.HOST_UNAVAILABLE:
                    raise
                host.note_failure(drop)
                if not retries or host.is_struggling:
                    raise
                retries -= 1
                logger.debug("%s: %s; trying again", url, drop)
            else:
                if _is_block(reply, options):
                    host.note_failure(_failure(reply, options))
                else:
                    host.note_answer()
                return reply

    async def _request(self, url: str, host: Host, site: Site, options: FetchOptions) -> Reply:
        await self._addresses.check(urlsplit(url).hostname or "")
        headers = {**site.headers_for(url), **options.headers}
        request_spec = replace(
            options.request_spec, timeout=options.request_spec.timeout or site.timeout, authorities=site.authorities
        )
        # Jitter only lengthens the delay, which is a promise to the host.
        delay = site.delay * (1 + random.random() * self._scrapy.DOWNLOAD_DELAY_JITTER)
        async with (
            # Other sites may be waiting for the same robots.txt.
            self.gate.waiting(None if options.is_robots_file else site.name) as begin,
            self._host_lock.of(host) if self._host_lock else nullcontext(),
            host.turn(delay, options.is_listing),
        ):
            begin()
            self._ledger.check_lease()
            is_page = not (options.is_listing or options.is_robots_file)
            reply = await self._send(
                url, headers, request_spec, self._scrapy.DOWNLOAD_MAXSIZE if is_page else LARGEST_LISTING
            )
            if wait := reply.retry_after:
                host.paused_until = max(host.paused_until, time.time() + min(wait, LONGEST_PAUSE))
        if wait:
            await self._ledger.call(sites.pause_host, host.name, host.paused_until)
        return reply

    def _unless_retried(self, reply: Reply) -> Reply:
        if reply.status in self._scrapy.RETRY_HTTP_CODES or reply.status == 429:
            raise Drop(Reason.STATUS, reply.status_line, temporary=True, status=reply.status)
        return reply

    def _host(self, name: str) -> Host:
        if name not in self._hosts:
            if len(self._hosts) >= self._next_sweep:
                self._hosts = {known: host for known, host in self._hosts.items() if not host.can_be_forgotten}
                self._next_sweep = 2 * len(self._hosts) + 1000
            concurrency = self._scrapy.CONCURRENT_REQUESTS_PER_DOMAIN
            self._hosts[name] = Host(name, concurrency, self._settings.longest_wait, self.capacity)
        return self._hosts[name]


def _is_block(reply: Reply, options: FetchOptions) -> bool:
    """Whether the site seems to block us for now. For robots.txt or a guessed path, these statuses often mean 404."""
    return reply.status in REFUSALS and not (options.is_listing or options.is_robots_file)


def _failure(reply: Reply, options: FetchOptions) -> Drop:
    refused = " (the site refused us)" if reply.status in REFUSALS else ""
    is_temporary = reply.status >= 500 or _is_block(reply, options)
    return Drop(Reason.STATUS, reply.status_line + refused, is_temporary, status=reply.status)
