"""One link, from the queue to its fate."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import Protocol

from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.discovery.traps import TrapDetector
from newscrawl.drops import Drop, Reason
from newscrawl.engine.copies import CopyFilter
from newscrawl.engine.processing import process_failure, process_page
from newscrawl.engine.scope import Scope, is_start
from newscrawl.extraction.identity import CrawledArticle, original_of
from newscrawl.fetching.page_loader import PageLoader, loader_for
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.pipelines.item import Item, RunState
from newscrawl.pipelines.repeats import PagesSeen
from newscrawl.records import Link, Origin, Page
from newscrawl.spiders.listing_reader import LinkSink
from newscrawl.stopping import Stop, StoppedError
from newscrawl.urls import host_of

# Pages repeat their site's menus. Remembering this many links spares the ledger most of them.
MOST_LINKS_REMEMBERED = 100_000
# A doubtful page waits for this many of the site's next answers.
PAGES_AWAITED = 16

# Loads a link's page in one way, and processes it. There is no item if no page came.
Attempt = Callable[[QueuedLink, PageLoader], Awaitable[tuple[Outcome, Item | None]]]


class ArchiveFallback(Protocol):
    """Adds what web archives hold to one run of a site. It is made from that run's reader, queue, stats and stop."""

    async def begin(self) -> None: ...

    def outlasts(self, error: Exception) -> bool:
        """Whether the run goes on to the archives after this failure of the live site."""

    async def visit(self, queued: QueuedLink, attempt: Attempt) -> Outcome:
        """Tries the live page, and then its captures. Raises `StoppedError` to leave the link for later."""

    async def queue_more(self) -> bool:
        """Called each time that the queue is empty, once the live site's listings are read. False at the end."""

    async def conclude(self) -> None:
        """Has the last word on whether the site is failing."""


class Visitor:
    """Takes each link of one site's run to its outcome: loads its page, processes it, and follows its links."""

    def __init__(
        self, site: Site, context: CrawlContext, scope: Scope, sink: LinkSink, stop: Stop, copies: CopyFilter
    ) -> None:
        self.traps, self._copies = TrapDetector(), copies
        self.archives: ArchiveFallback | None = None
        self._site, self._context, self._scope, self._sink, self._stop = site, context, scope, sink, stop
        self._run = RunState(PagesSeen(context.ledger, PAGES_AWAITED), veto=lambda: scope.slow_pattern)
        self._offered: set[int] = set()
        # Links wait here and not at the host, so that what is learned of traps and copies, and a stop, reaches them.
        lanes = context.configuration.settings.scrapy.CONCURRENT_REQUESTS_PER_DOMAIN
        self._lanes: defaultdict[tuple[str, type], asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(lanes))

    async def visit(self, queued: QueuedLink, follows_links: bool) -> Outcome:
        """Raises `StoppedError` if the run stops before the link's turn comes."""
        if queued.stored_elsewhere and not follows_links:
            return Outcome(queued, article_key=queued.stored_elsewhere)
        if drop := self._scope.screen(queued.link) or self._date_rejection(queued):
            return Outcome(queued, drop, page_date=queued.page_date, was_visited=False)
        if self.archives:
            return await self.archives.visit(queued, partial(self._attempt, follows_links=follows_links))
        outcome, _ = await self._attempt(queued, loader_for(queued.link, self._site), follows_links)
        return outcome

    async def _attempt(
        self, queued: QueuedLink, loader: PageLoader, follows_links: bool
    ) -> tuple[Outcome, Item | None]:
        with self._run.pages_seen.expecting(queued.id):
            loaded = await self._load(queued, loader, follows_links)
            if isinstance(loaded, Outcome):
                return loaded, None
            # An archive's index has the addresses that its captures link to.
            wants_links = follows_links and not loaded.archive_url
            item = Item(site=self._site, page=loaded, queued=queued, run=self._run, wants_links=wants_links)
            with self._context.fetcher.capacity.holding(len(loaded.body)):
                return await self._process(item), item

    def _date_rejection(self, queued: QueuedLink) -> Drop | None:
        return self._site.window.rejection(queued.page_date) if queued.page_date and not is_start(queued.link) else None

    async def _load(self, queued: QueuedLink, loader: PageLoader, follows_links: bool) -> Page | Outcome:
        link, urls = queued.link, [queued.link.url]

        def screen(target: str) -> Drop | None:
            urls.append(target)
            return self._scope.screen_redirect(link, target)

        try:
            async with self._lanes[host_of(link.url), type(loader)]:
                if self._stop.is_requested:
                    raise StoppedError
                if link.origin is Origin.PAGE and queued.visited_at is None and (drop := self.traps.rejection(link)):
                    return Outcome(queued, drop, was_visited=False)
                if queued.visited_at is None and (drop := await self._copies.rejection(link)):
                    return Outcome(queued, drop, was_visited=False)
                return await loader.load(link, self._site, self._context.fetcher, screen)
        except Drop as drop:
            if follows_links and not drop.temporary and drop.reason is not Reason.ROBOTS:
                self.traps.record(link, None, queued.visited_at is not None)
            return await process_failure(queued, drop, urls, datetime.now(UTC), self._context)

    async def _process(self, item: Item) -> Outcome:
        queued, link = item.queued, item.queued.link
        outcome = await process_page(item, self._context)
        drop = outcome.drop
        if drop and drop.reason is Reason.SLOW_PATTERN:
            self._scope.slow_pattern = drop
        elif outcome.article_id and (original := original_of(CrawledArticle(item.article, queued.site_id, link))):
            await self._sink.add([original])
        is_article = not drop or drop.reason in (Reason.DATE, Reason.UNDATED, Reason.PIPELINE)
        if (is_article or (drop and drop.reason is Reason.COPY)) and item.page.url == link.url:
            await self._copies.note_page(link.url, item.article)
        if item.wants_links:
            self.traps.record(link, item.article.content_hash if is_article else None, queued.visited_at is not None)
            await self._follow(link, item.page.url or link.url, item.links)
            if is_start(link) and drop and not any(map(self._scope.contains, item.links)):
                return replace(outcome, leads_nowhere=True)
        return outcome

    async def _follow(self, link: Link, url: str, targets: list[str]) -> None:
        if is_start(link):
            self._scope.adopt(url)
            self._offered.update((hash(link.url), hash(url)))
        fresh = [each for each in targets if hash(each) not in self._offered and self._scope.contains(each)]
        found = [Link(each, Origin.PAGE, link.url, depth=link.depth + 1) for each in fresh]
        await self._sink.add(self._beamed(found, link) if self._site.beam else found)
        if len(self._offered) > MOST_LINKS_REMEMBERED:
            self._offered.clear()
        self._offered.update(map(hash, fresh))

    def _beamed(self, found: list[Link], page: Link) -> list[Link]:
        """The page's first links go to the front, before those of any page above it, and the rest to the back."""
        wanted = (each for each in found if each.url != page.url and not self._scope.screen(each))
        front = {each.url for each in islice(wanted, self._site.beam)}
        return [replace(each, position=-each.depth if each.url in front else 1) for each in found]
