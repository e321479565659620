"""Finds a site's WordPress API, and pages through its posts."""

import time
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from w3lib.url import url_query_cleaner

from newscrawl.discovery.listing import ListingKind
from newscrawl.drops import Drop, Reason
from newscrawl.ledger.listings import ListingState
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.records import Origin
from newscrawl.spiders.crawler import Unsupported
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.problems import ListingProblem
from newscrawl.spiders.structured.crawlers import EntryCrawler
from newscrawl.spiders.structured.keys import PAGING, WordPressKeys
from newscrawl.spiders.structured.wordpress_api import PostsParser, PostsQuery, Span
from newscrawl.times import DAY
from newscrawl.urls import absolute

POSTS = "wp/v2/posts"
# The second serves sites without pretty permalinks.
USUAL_ROOTS = ("wp-json/", "?rest_route=/")
# Servers may send fewer posts than asked for, so only a page below WordPress's default size is surely the last.
DEFAULT_PAGE = 10
# Scheduled posts keep the time of their last edit, and backdated ones hide among the old, so it takes both orders.
FIRST_SPANS = (Span("modified"), Span("date"))
# A run with other dates must not erase how far the usual one has come, and dates that move daily must not pile up.
MOST_DATE_RANGES = 5


@dataclass(frozen=True, slots=True)
class Backlog:
    """The spans that remain to be read at one endpoint, for each of the date ranges that were last asked for."""

    spans: dict[str, list[Span]] = field(default_factory=dict)

    def of(self, query: PostsQuery) -> list[Span]:
        return self.spans.get(query.url(Span("date")), [])

    def updated(self, query: PostsQuery, spans: list[Span]) -> "Backlog":
        url = query.url(Span("date"))
        others = [pair for pair in self.spans.items() if pair[0] != url]
        return Backlog(dict([*others, (url, spans)][-MOST_DATE_RANGES:]))


_BACKLOGS = SiteRecords("WordPress endpoint", Backlog)


class WordPressCrawler(EntryCrawler):
    """Queues the posts of the WordPress API. Unread spans of time are kept in the ledger for the next run."""

    def __init__(self, sources: ListingReader) -> None:
        super().__init__(sources)
        self._keys = self.site.keys if isinstance(self.site.keys, WordPressKeys) else WordPressKeys()
        # By endpoint. One that has a backlog, even an empty one, has answered before.
        self._backlogs: dict[str, Backlog] = {}

    async def discover(self) -> None:
        self.sources.has_asked_api, earlier = True, len(self.sources.problems)
        if not any([await self._read_site(url) for url in self.site.urls]):
            raise Unsupported("no WordPress API found")
        if len(self.sources.problems) == earlier and not self._keys.amount:
            self.sources.days.current.add(Origin.LISTING)
            await self.sources.days.note(Origin.LISTING, [self.sources.days.period])

    async def _read_site(self, url: str) -> bool:
        problems, earlier = self.sources.problems, len(self.sources.problems)
        endpoints = await self._endpoints(url, may_rest=True)
        has_answered = await self._read_first(url, endpoints, earlier)
        if any(each.lost for each in problems[earlier:]):
            # The page, which is read once a day, may name a new endpoint by now.
            self.sources.read.pop(url, None)
            if moved := [each for each in await self._endpoints(url, may_rest=False) if each not in endpoints]:
                return await self._read_first(url, moved, earlier) or has_answered
        return has_answered

    async def _read_first(self, url: str, endpoints: list[str], earlier: int) -> bool:
        """Read the first endpoint that answers, which clears the problems from number `earlier` on."""
        keys, problems = self._keys, self.sources.problems
        layout = keys.layout(url, self.site.locale)
        size = min(keys.per_page, keys.amount or keys.per_page)
        known = await self.sources.context.ledger.call(_BACKLOGS.recall_each, self.sources.site_id, endpoints)
        self._backlogs |= known
        for endpoint in known or endpoints:
            query, tried = PostsQuery(endpoint, keys.filters, self.site.window, size, layout), len(problems)
            if await (self._read_newest(query, keys.amount) if keys.amount else self._read_all(query)):
                del problems[earlier:tried]
                self.sources.note_working()
                await self.sources.note_found(ListingKind.API_PAGE, url, [endpoint])
                return True
            # Another address is no way round an outage or robots.txt.
            if any(each.loses_articles or each.drop.reason is Reason.ROBOTS for each in problems[tried:]):
                return bool(known) and problems[-1].loses_articles
        return False

    async def _endpoints(self, url: str, may_rest: bool) -> list[str]:
        if is_endpoint(url):
            # An address from the browser may carry paging of its own.
            return [url_query_cleaner(url, PAGING, remove=True, unique=False)]
        home = url.partition("?")[0].removesuffix("/").removesuffix("/wp-json") + "/"
        if self._keys.posts_path:
            return list(filter(None, [absolute(self._keys.posts_path, home)]))
        start = await self.sources.listing(
            url, (ListingKind.PAGE,), is_guess=True, rests=lambda last: may_rest and time.time() - last.read_at < DAY
        )
        roots = advertised_roots(start) or [home + root for root in USUAL_ROOTS]
        endpoints = [root if is_endpoint(root) else f"{root.removesuffix('/')}/{POSTS}" for root in roots]
        # The page may be a wall or a parking page, which names no API.
        known = [] if advertised_roots(start) else await self.sources.found_before(ListingKind.API_PAGE, url)
        return list(dict.fromkeys([*known, *endpoints]))

    async def _read_newest(self, query: PostsQuery, amount: int) -> bool:
        """Only the latest posts, on every run. Whether the API answered."""
        spans, seen, has_answered = [Span("date")], set[int](), False
        while spans and amount > 0:
            span = spans.pop(0)
            page = await self._page(replace(query, layout=replace(query.layout, amount=amount)), span, has_answered)
            if page is None:
                break
            has_answered = True
            await self._remember(query, [])
            spans[:0] = self._rest(query, span, page, seen)
            # The next page repeats this one's last post.
            amount -= page.size if page.size == amount else max(1, page.size - 1)
        return has_answered

    async def _read_all(self, query: PostsQuery) -> bool:
        """What is new, and then what earlier runs left. Whether the API answered."""
        spans = self._backlog(query).of(query) or list(FIRST_SPANS)
        polls = [span for span in spans if span.before is None]
        older = [span for span in spans if span.before]
        renewed: list[Span] = []
        seen: set[int] = set()
        while polls or older:
            span, now = (polls or older).pop(0), datetime.now(UTC)
            if (page := await self._page(query, span, has_answered=bool(renewed))) is None:
                break
            older[:0] = self._rest(query, span, page, seen)
            if span.before is None:
                newest = span.time_of(page.children[0]) if page.children else None
                renewed.append(span.renewed(newest, now) if newest else span)
            await self._remember(query, [*renewed, *polls, *older])
        return bool(renewed)

    async def _page(self, query: PostsQuery, span: Span, has_answered: bool) -> ListingState | None:
        """`has_answered` if the endpoint has given a page in this run."""
        problems, earlier = self.sources.problems, len(self.sources.problems)
        spec = self.spec(self._keys, PostsParser(query.endpoint, query.layout, self._keys.image_size), queues=True)
        page = await self.sources.listing(
            query.url(span), (ListingKind.API_PAGE,), spec=replace(spec, is_remembered=False)
        )
        for number, problem in enumerate(problems[earlier:], earlier):
            # Halfway, even a refusal leaves posts missing, and the next run asks again.
            drop = Drop(problem.drop.reason, problem.drop.detail, temporary=True) if has_answered else problem.drop
            problems[number] = ListingProblem(problem.url, drop, was_read_before=query.endpoint in self._backlogs)
            if query.endpoint in self._backlogs:
                is_given = any(map(is_endpoint, self.site.urls)) or len(self.site.urls) > 1
                problems[number] = problems[number].with_loss(ListingKind.API_PAGE, is_given, is_named=True)
        return page

    def _rest(self, query: PostsQuery, span: Span, page: ListingState, seen: set[int]) -> list[Span]:
        """What remains of `span`. `seen` has the fingerprints of this run's pages by offset."""
        if not page.children:
            return []
        first, last = page.children[0], page.children[-1]
        newest, oldest, count = span.time_of(first), span.time_of(last), (last.position or 0) + 1
        if count < min(DEFAULT_PAGE, query.page_size):
            return []
        is_repeat = bool(span.offset and page.size) and page.fingerprint in seen
        if newest is None or oldest is None or span.is_ignored_by(newest, oldest) or is_repeat:
            drop = Drop(Reason.UNREADABLE, f"the server does not page by {span.order}, so older posts are left out")
            self.sources.problems.append(ListingProblem(page.url, drop, was_read_before=False))
            return []
        if span.offset == 0:
            seen.clear()
        if span.offset is not None:
            seen.add(page.fingerprint)
        return span.rest(newest, oldest, count)

    def _backlog(self, query: PostsQuery) -> Backlog:
        return self._backlogs.get(query.endpoint, Backlog())

    async def _remember(self, query: PostsQuery, spans: list[Span]) -> None:
        if (backlog := self._backlog(query).updated(query, spans)) != self._backlog(query):
            self._backlogs[query.endpoint] = backlog
            await self.sources.context.ledger.call(_BACKLOGS.remember, self.sources.site_id, query.endpoint, backlog)


def is_endpoint(url: str) -> bool:
    return "/wp/v2/" in url


def advertised_roots(start: ListingState | None) -> list[str]:
    return [child.url for child in start.children if child.origin is Origin.LISTING] if start else []
