"""A crawler's access to one site during one run: reading its listings, and queueing what they list."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256

from newscrawl.config.settings import CrawlerSection
from newscrawl.config.site import Site
from newscrawl.discovery.listing import Kind, Listing, hosts_in_turn
from newscrawl.discovery.pages import api_in_header
from newscrawl.discovery.urls import host_of, identity, is_within, key, normalise, registered_domain
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.fetcher import Fetcher, Terms
from newscrawl.fetching.reply import Reply
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.sources import Source, recall, remember
from newscrawl.records import Link
from newscrawl.spiders.reader import USUAL_READER, Reader
from newscrawl.workers.pool import WorkerPool
from newscrawl.workers.reading import read_listing

logger = logging.getLogger(__name__)

LARGE_BODY = 2**20


@dataclass(frozen=True, slots=True)
class Access:
    """What all sites share."""

    settings: CrawlerSection
    fetcher: Fetcher
    ledger: Ledger
    workers: WorkerPool
    # A large listing swells many times over when parsed, so few are at once.
    large_listings: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))


@dataclass(frozen=True, slots=True)
class Problem:
    """A listing that should be there, and could not be read."""

    url: str
    drop: Drop
    was_read_before: bool
    is_advertised: bool = False

    @property
    def loses_articles(self) -> bool:
        # Pages and robots.txt files go on advertising listings that were given up long ago.
        is_stale = self.is_advertised and not self.was_read_before
        return self.drop.reason is Reason.TOO_LARGE or (self.drop.temporary and not is_stale)

    def __str__(self) -> str:
        return f"{self.url}: {self.drop}"


class Sources:
    def __init__(
        self,
        site: Site,
        site_id: int,
        access: Access,
        queue: Callable[[Sequence[Link]], Awaitable[int]],
        before_listing: Callable[[], Awaitable[None]],
    ) -> None:
        self.site = site
        self.settings = access.settings
        self.problems: list[Problem] = []
        self.gapped_feeds: list[str] = []
        self.read: dict[str, Source] = {}
        # Where the start page turned out to be.
        self._home = site.host
        self._failed: set[str] = set()
        self.site_id = site_id
        self.access = access
        self._queue = queue
        self._before_listing = before_listing

    @property
    def has_outage(self) -> bool:
        """Whether a listing that earlier runs could read is down."""
        return any(each.was_read_before and each.loses_articles for each in self.problems)

    async def add(self, links: Iterable[Link]) -> int:
        """Queue links, which may be relative to the site's URL, and count the unknown ones. Only http(s) is taken."""
        whole = [replace(link, url=url) for link in links if (url := normalise(link.url, self.site.url))]
        return await self._queue(hosts_in_turn(whole))

    async def fetch(self, url: str) -> Reply:
        """Download anything, under the crawl's manners and limits. A failure is a `Drop`."""
        await self._before_listing()
        if (whole := normalise(url, self.site.url)) is None:
            raise Drop(Reason.IGNORED, f"{url} is not an http or https address")
        return await self.access.fetcher.get(whole, self.site, Terms(is_listing=True))

    async def declared_sitemaps(self, root: str) -> list[str]:
        """The sitemaps that a robots.txt names. If it cannot be read, the requests that follow will say so."""
        try:
            return (await self.access.fetcher.robots(root, self.site)).sitemaps
        except Drop:
            return []

    async def listing(
        self,
        url: str,
        wanted: Sequence[Kind],
        *,
        is_guess: bool = False,
        is_advertised: bool = False,
        listed: datetime | None = None,
        rests: Callable[[Source], bool] | None = None,
        reader: Reader = USUAL_READER,
    ) -> Source | None:
        """Read the listing at `url` once a run, and queue its links. None if no listing of a wanted kind is there.

        `listed` is the date that its index gives. `rests` says whether its last reading spares the request.
        """
        if source := self.read.get(url):
            return source if source.kind in wanted else None
        if url in self._failed:
            return None
        last = await self.access.ledger.call(recall, self.site_id, url)
        try:
            if last and rests and rests(last):
                if last.kind is None:
                    return None
                source = last
            else:
                source = await self._refreshed(url, wanted, last, listed, reader)
            if source.kind not in wanted:
                raise Drop(Reason.UNREADABLE, f"found a {source.kind} where a {wanted[0]} should be")
        except Drop as drop:
            await self._note(Problem(url, drop, bool(last and last.kind), is_advertised), is_guess)
            return None
        self.read[url] = source
        return source

    async def _refreshed(
        self, url: str, wanted: Sequence[Kind], last: Source | None, listed: datetime | None, reader: Reader
    ) -> Source:
        await self._before_listing()
        last = last if last and last.kind in wanted else None
        validators = last.validators if last and reader.form.method == "GET" else {}
        terms = Terms(is_listing=True, headers=validators, form=reader.form)
        reply = await self.access.fetcher.get(url, self.site, terms)
        if url == self.site.url:
            self._home = host_of(reply.url)
        digest = sha256(reply.body).hexdigest()
        if last and (reply.status == 304 or digest == last.digest):
            # An unchanged feed is offered again, because its items come due for another look.
            await self._queue(last.links if reader.queues else [])
            source = replace(last, validators=reply.validators or last.validators, listed=listed)
            if source == last and last.kind and last.kind.is_polled:
                return last
        else:
            is_large = len(reply.body) > LARGE_BODY or reply.body.startswith((b"\x1f\x8b", b"PK"))
            with self.access.fetcher.capacity.holding(len(reply.body)):
                async with self.access.large_listings if is_large else nullcontext():
                    listing = await self.access.workers.call(
                        read_listing, reader.parse, reply.body, reply.url, reply.encoding, self.site.preprocessor
                    )
                    if listing.kind not in wanted:
                        return Source(url, listing.kind)
                    if listing.kind is Kind.PAGE:
                        in_header = api_in_header(reply.headers.get("link", ""), reply.url)
                        listing.children += [root for root in in_header if root not in listing.children]
                    links = self._on_site(listing, reply.url)
                    await self._queue(links if reader.queues else [])
            kept = links if listing.kind.is_polled else []
            source = Source(url, listing.kind, len(links), kept, listing.children, digest, reply.validators, listed)
            source = replace(source, fingerprint=key("\n".join(sorted({link.url for link in links}))))
            if last and kept and last.links and _identities(kept).isdisjoint(_identities(last.links)):
                self.gapped_feeds.append(url)
        # Only now that its links are safe in the queue may the listing count as read.
        if reader.is_remembered:
            await self._remember(source)
        return source

    def _on_site(self, listing: Listing, url: str) -> list[Link]:
        """Feeds may point anywhere. A sitemap speaks for the site, and for its own host unless that is a parent's."""
        if listing.kind is not Kind.SITEMAP:
            return listing.links
        home = self.site.host if self.settings.sitemap_allow_subdomains else parent_host(self.site.host)
        own = None if is_within(self.site.url, host_of(url)) else host_of(url)
        hosts = {own, self._home}
        links = [link for link in listing.links if is_within(link.url, home) or host_of(link.url) in hosts]
        if left_out := len(listing.links) - len(links):
            logger.info("%s: %s lists %d links on other sites, which are left out", self.site.name, url, left_out)
        return links

    async def _note(self, problem: Problem, is_guess: bool) -> None:
        if self.site.is_cut_off_by(problem.drop):
            raise problem.drop
        if problem.drop.reason is not Reason.UNREADABLE:
            self._failed.add(problem.url)
        if (
            not is_guess
            or problem.drop.reason is Reason.TOO_LARGE
            or (problem.was_read_before and problem.loses_articles)
        ):
            self.problems.append(problem)
        elif not problem.drop.temporary and problem.drop.reason is not Reason.ROBOTS:
            await self._remember(Source(problem.url, kind=None))

    async def _remember(self, source: Source) -> None:
        # A listing that the ledger has no room for is read anew each time.
        if not self.access.ledger.backend.refusal(lambda: source):
            await self.access.ledger.call(remember, self.site_id, replace(source, read_at=time.time()))


def parent_host(host: str) -> str:
    name, colon, port = host.partition(":")
    return host if name.count(".") < 2 or name.replace(".", "").isdigit() else registered_domain(name) + colon + port


def _identities(links: Iterable[Link]) -> set[str]:
    return {identity(link.url) for link in links}
