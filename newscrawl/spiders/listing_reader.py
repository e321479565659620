"""A crawler's access to one site during one run: reading its listings, and queueing what they list."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Protocol, TypeVar

from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.listing import Listing, ListingKind, hosts_in_turn
from newscrawl.discovery.page_links import api_in_header
from newscrawl.discovery.survey import DatedLink
from newscrawl.drops import Drop, Reason
from newscrawl.extraction.page import read_listing
from newscrawl.fetching.fetcher import FetchOptions
from newscrawl.fetching.reply import Reply, RequestSpec
from newscrawl.ledger import link_dates
from newscrawl.ledger.listings import FOUND, FoundListings, ListingState, recall, remember
from newscrawl.records import Link
from newscrawl.spiders.listing_states import digest_of, has_gap, state_of
from newscrawl.spiders.problems import ListingProblem, WrongAnswer
from newscrawl.spiders.reached_days import ReachedDays
from newscrawl.urls import host_of, is_within, normalise, registered_domain

logger = logging.getLogger(__name__)

Parsed = TypeVar("Parsed")

LARGE_BODY = 2**20


@dataclass(frozen=True, slots=True)
class ListingSpec:
    """How to request and parse a listing.

    `parse` is given the body, the final URL and the declared charset. It runs in a worker process, so it must pickle.
    """

    parse: Callable[[bytes, str, str | None], Listing] = parse_listing
    request_spec: RequestSpec = field(default_factory=RequestSpec)
    # False leaves the links of a polled listing to the crawler, which finds them in `ListingState.links`.
    queues: bool = True
    # False for an address that is not asked for again, whose record in the ledger would never be read.
    is_remembered: bool = True


# Feeds, sitemaps and pages, told apart by their content.
USUAL_SPEC = ListingSpec()


@dataclass(slots=True)
class HintState:
    """What one run knows of each family of hints, by its name."""

    wrong: set[str] = field(default_factory=set)
    # For an index's dates: the newest sitemap that they spared, and whether those that were read bear them out.
    skipped_sitemaps: dict[str, Link] = field(default_factory=dict)
    confirmed_sitemaps: dict[str, bool] = field(default_factory=dict)


class LinkSink(Protocol):
    """Takes the links that a crawler finds."""

    async def add(self, links: Sequence[Link]) -> int:
        """How many of the links were unknown."""

    async def before_listing(self) -> None:
        """Called before each request for a listing. It may wait, or end the search by raising `StoppedError`."""


class ListingReader:
    """Reads one site's feeds, sitemaps and other listings during one run, and hands their links to a sink."""

    def __init__(self, site: Site, site_id: int, context: CrawlContext, sink: LinkSink) -> None:
        self.site, self.site_id, self.context, self._sink = site, site_id, context, sink
        self.settings = context.configuration.settings.crawler
        self.problems: list[ListingProblem] = []
        self.gapped_feeds: list[str] = []
        self.days = ReachedDays(site, site_id, context.ledger)
        self.hints = HintState()
        self.has_asked_api = False
        # Whether the links are visited, so that a second phase can go by their dates.
        self.may_reach_back = False
        self.read: dict[str, ListingState] = {}
        # Where the start page turned out to be.
        self.home = site.host
        self._start_reply: Reply | None = None
        self._failed: set[str] = set()
        self._has_working_listing = False
        # The lost listings that nothing names any more.
        self._unnamed: set[str] = set()
        self._found: dict[str, list[str]] = {}

    @property
    def has_outage(self) -> bool:
        """Whether a listing that earlier runs could read is down."""
        return any(each.was_read_before and each.loses_articles for each in self.problems)

    @property
    def _has_index(self) -> bool:
        """Whether a sitemap index was read. A sitemap with a single page is then no sign of a parked domain."""
        return any(each.kind is ListingKind.SITEMAP_INDEX for each in self.read.values())

    @property
    def is_quiet(self) -> bool:
        """Whether a listing that used to deliver is sound, and empty."""
        return any(each.was_filled and not (each.size or each.children) for each in self.read.values())

    @property
    def has_working_listing(self) -> bool:
        return self._has_working_listing

    def lost_at(self, url: str) -> ListingKind | None:
        """What earlier runs could read at `url`, if this one met something else there."""
        return next((each.lost for each in self.problems if each.url == url and each.lost), None)

    async def found_before(self, kind: ListingKind, start: str) -> list[str]:
        """The listings of this kind that `start` led to, when it last led to any that delivered."""
        if (name := f"{kind} {start}") not in self._found:
            found = await self.context.ledger.call(FOUND.recall, self.site_id, name)
            self._found[name] = found.urls if found else []
        return self._found[name]

    async def note_found(self, kind: ListingKind, start: str, urls: list[str]) -> None:
        if urls and urls != await self.found_before(kind, start):
            self._found[f"{kind} {start}"] = urls
            await self.context.ledger.call(FOUND.remember, self.site_id, f"{kind} {start}", FoundListings(urls))

    async def known(self, urls: Sequence[str]) -> dict[str, DatedLink]:
        """What the ledger has of these addresses."""
        return await self.context.ledger.call(link_dates.known, self.site_id, urls)

    def note_working(self) -> None:
        """Note that a listing works, though it gives no link that this run wants."""
        self._has_working_listing = True

    async def retire_replaced(self) -> None:
        """If any listing works, stop counting those that the site has given up as problems."""
        for number, problem in enumerate(self.problems if self._has_working_listing else ()):
            if problem.may_be_retired:
                self.problems[number] = replace(problem, lost=None, may_be_retired=False)
                if problem.url in self._unnamed:
                    await self._remember(ListingState(problem.url, kind=None))

    async def add(self, links: Iterable[Link]) -> int:
        """Queue links, which may be relative to the site's URL, and count the unknown ones. Only http(s) is taken."""
        whole = [replace(link, url=url) for link in links if (url := normalise(link.url, self.site.url))]
        return await self._sink.add(hosts_in_turn(whole))

    async def fetch(self, url: str) -> Reply:
        """Download anything, under the crawl's manners and limits. A failure is a `Drop`."""
        if self._start_reply and url == self.site.url:
            return self._start_reply
        await self._sink.before_listing()
        if (whole := normalise(url, self.site.url)) is None:
            raise Drop(Reason.IGNORED, f"{url} is not an http or https address")
        return await self.context.fetcher.get(whole, self.site, FetchOptions(is_listing=True))

    async def parsed(self, reply: Reply, parse: Callable[[bytes, str, str | None], Parsed]) -> Parsed:
        """What a worker makes of a listing. A failure is a `Drop`."""
        with self.context.fetcher.capacity.holding(len(reply.body)):
            return await self._parse(reply, parse)

    async def declared_sitemaps(self, root: str) -> list[str]:
        """The sitemaps that a robots.txt names. If it cannot be read, the requests that follow will say so."""
        try:
            return (await self.context.fetcher.robots(root, self.site)).sitemaps
        except Drop:
            return []

    async def listing(
        self,
        url: str,
        wanted: Sequence[ListingKind],
        *,
        is_guess: bool = False,
        is_advertised: bool = False,
        listed: datetime | None = None,
        rests: Callable[[ListingState], bool] | None = None,
        spec: ListingSpec = USUAL_SPEC,
    ) -> ListingState | None:
        """Read the listing at `url` once a run, and queue its links. None if no listing of a wanted kind is there.

        `listed` is the date that its index gives. `rests` says whether its last reading spares the request.
        """
        if state := self.read.get(url):
            return state if state.kind in wanted else None
        if url in self._failed:
            return None
        last = await self.context.ledger.call(recall, self.site_id, url)
        try:
            if last and rests and rests(last):
                if last.kind is None:
                    return None
                state = last
            else:
                state = await self._refreshed(url, wanted, last, listed, spec)
            if state.kind not in wanted:
                raise Drop(Reason.UNREADABLE, _mismatch(state.kind, wanted[0]))
        except Drop as drop:
            problem = ListingProblem(url, drop, bool(last and last.kind), is_advertised)
            is_given = url in self.site.urls
            kind = last.kind if last and (last.has_delivered or is_given) else None
            if kind and kind in wanted and kind is not ListingKind.PAGE:
                problem = problem.with_loss(kind, is_given, is_named=not is_guess)
            await self._note(problem, is_guess)
            return None
        self.read[url] = state
        self._has_working_listing |= state.lists_articles
        return state

    async def _refreshed(
        self,
        url: str,
        wanted: Sequence[ListingKind],
        last: ListingState | None,
        listed: datetime | None,
        spec: ListingSpec,
    ) -> ListingState:
        await self._sink.before_listing()
        last = last if last and last.kind in wanted else None
        validators = last.validators if last and spec.request_spec.method == "GET" else {}
        options = FetchOptions(is_listing=True, headers=validators, request_spec=spec.request_spec)
        reply = await self.context.fetcher.get(url, self.site, options)
        if url == self.site.url:
            self.home = host_of(reply.url)
            self._start_reply = (
                reply if reply.status == 200 and reply.is_html and len(reply.body) < LARGE_BODY else None
            )
        if last and (reply.status == 304 or digest_of(reply) == last.digest):
            # An unchanged feed is offered again, because its items come due for another look.
            await self._sink.add(last.links if spec.queues else [])
            state = replace(last, validators=reply.validators or last.validators, listed=listed)
            if state == last and last.kind and last.kind.is_polled:
                return last
        else:
            listing = await self._queued(url, reply, wanted, spec)
            state = replace(state_of(url, listing, reply, last, self.days.today), listed=listed)
            if state.is_placeholder and last and (last.size > 1 or last.children) and not self._has_index:
                raise WrongAnswer(url, reply, f"it now lists only {listing.links[0].url}, as a parked domain does")
            if last and last.kind and last.kind is not ListingKind.PAGE and listing.kind is ListingKind.PAGE:
                # The page may name the listing's successor. The record stays, so that later runs miss it too.
                drop: Drop = WrongAnswer(url, reply, _mismatch(listing.kind, last.kind))
                self.problems.append(ListingProblem(url, drop, True, lost=last.kind, may_be_retired=True))
                return state
            if listing.is_cut:
                drop = Drop(Reason.UNREADABLE, f"the {listing.kind} is cut off, so links are missing", temporary=True)
                self.problems.append(ListingProblem(url, drop, was_read_before=True))
                if spec.is_remembered:
                    await self._remember(replace(last or state, digest=None, validators={}, listed=None))
                return state
            if last and has_gap(last, state):
                self.gapped_feeds.append(url)
        # Only now that its links are safe in the queue may the listing count as read.
        if spec.is_remembered:
            await self._remember(state)
        return state

    async def _queued(self, url: str, reply: Reply, wanted: Sequence[ListingKind], spec: ListingSpec) -> Listing:
        """Parse a listing, and queue the links that the site takes from it."""
        is_large = len(reply.body) > LARGE_BODY or reply.body.startswith((b"\x1f\x8b", b"PK"))
        with self.context.fetcher.capacity.holding(len(reply.body)):
            async with self.context.large_listings if is_large else nullcontext():
                try:
                    listing = await self._parse(reply, spec.parse)
                except Drop as drop:
                    if drop.reason is not Reason.UNREADABLE or drop.temporary:
                        raise
                    raise WrongAnswer(url, reply, drop.detail) from None
                if listing.kind not in wanted:
                    raise WrongAnswer(url, reply, _mismatch(listing.kind, wanted[0]))
                if listing.kind is ListingKind.PAGE:
                    in_header = api_in_header(reply.headers.get("link", ""), reply.url)
                    listing.children += [root for root in in_header if root not in listing.children]
                listing.links = self._on_site(listing, reply.url)
                await self._sink.add(listing.links if spec.queues else [])
        return listing

    async def _parse(self, reply: Reply, parse: Callable[[bytes, str, str | None], Parsed]) -> Parsed:
        arguments = (parse, reply.body, reply.url, reply.encoding, self.site.extraction.preprocessor)
        parsed: Parsed = await self.context.pool.call(read_listing, *arguments)
        return parsed

    def _on_site(self, listing: Listing, url: str) -> list[Link]:
        """The links to keep: all of a feed's, and of a sitemap's those on the site or on the sitemap's own host."""
        if listing.kind is not ListingKind.SITEMAP:
            return listing.links
        home = self.site.host if self.settings.sitemap_allow_subdomains else parent_host(self.site.host)
        own = None if is_within(self.site.url, host_of(url)) else host_of(url)
        hosts = {own, self.home}
        links = [link for link in listing.links if is_within(link.url, home) or host_of(link.url) in hosts]
        if left_out := len(listing.links) - len(links):
            logger.info("%s: %s lists %d links on other sites, which are left out", self.site.name, url, left_out)
        return links

    async def _note(self, problem: ListingProblem, is_guess: bool) -> None:
        if self.site.is_cut_off_by(problem.drop):
            raise problem.drop
        if problem.drop.reason is not Reason.UNREADABLE or problem.lost:
            self._failed.add(problem.url)
        if (
            not is_guess
            or problem.drop.reason is Reason.TOO_LARGE
            or (problem.was_read_before and problem.loses_articles)
        ):
            self.problems.append(problem)
            if is_guess:
                self._unnamed.add(problem.url)
        elif not problem.drop.temporary and problem.drop.reason is not Reason.ROBOTS:
            await self._remember(ListingState(problem.url, kind=None))

    async def _remember(self, state: ListingState) -> None:
        # A listing that the ledger has no room for is read anew each time.
        if not self.context.ledger.backend.refusal(lambda: state):
            await self.context.ledger.call(remember, self.site_id, replace(state, read_at=time.time()))


def parent_host(host: str) -> str:
    name, colon, port = host.partition(":")
    return host if name.count(".") < 2 or name.replace(".", "").isdigit() else registered_domain(name) + colon + port


def is_retired(last: ListingState) -> bool:
    return last.kind is None


def _mismatch(found: ListingKind | None, wanted: ListingKind) -> str:
    return f"found a {found} where a {wanted} should be"
