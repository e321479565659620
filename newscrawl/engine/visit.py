"""One link, from the queue to its fate."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from newscrawl.config.site import Site
from newscrawl.discovery.traps import TrapDetector
from newscrawl.drops import Drop, Reason
from newscrawl.engine.digests import extraction_digest
from newscrawl.engine.removals import note_removal
from newscrawl.engine.scope import Scope, is_start
from newscrawl.engine.scrapy_host.runtime import Services
from newscrawl.errors import StoreError
from newscrawl.extraction.identity import CrawledArticle, original_of
from newscrawl.extraction.notices import Notice
from newscrawl.extraction.stand_ins import StandIn
from newscrawl.extraction.verdict import LISTS_OF_ARTICLES
from newscrawl.fetching.fetcher import FetchOptions
from newscrawl.fetching.gate import CalledOffError
from newscrawl.fetching.reply import Reply
from newscrawl.ledger import articles
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.pipelines.item import Item
from newscrawl.pipelines.repeats import PagesSeen
from newscrawl.records import Link, Origin, Page
from newscrawl.storage.files import erase
from newscrawl.urls import host_of, normalise

# Pages repeat their site's menus. Remembering this many links spares the ledger most of them.
MOST_LINKS_REMEMBERED = 100_000
# A doubtful page waits for this many of the site's next answers.
PAGES_AWAITED = 16


class Visitor:
    """Visits the links of one run of a site."""

    def __init__(
        self, site: Site, services: Services, scope: Scope, queue: Callable[[Sequence[Link]], Awaitable[int]]
    ) -> None:
        self.traps = TrapDetector()
        self.follows_links = False
        self.is_stopping = False
        self._site = site
        self._services = services
        self._scope = scope
        self._queue = queue
        self._pages_seen = PagesSeen(services.access.ledger, PAGES_AWAITED)
        self._extraction = extraction_digest(site, services.configuration.settings)
        self._started = datetime.now(UTC)
        self._offered: set[int] = set()
        # Links wait here and not at the host, so that the latest word on traps, and a stop, still reach them.
        lanes = services.configuration.settings.scrapy.CONCURRENT_REQUESTS_PER_DOMAIN
        self._lanes: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(lanes))

    async def visit(self, queued: QueuedLink) -> Outcome | None:
        """None if the run stopped before the link's turn came."""
        with self._pages_seen.expecting(queued.id):
            return await self._visit(queued)

    async def _visit(self, queued: QueuedLink) -> Outcome | None:
        link = queued.link
        urls = [link.url]

        def screen(target: str) -> Drop | None:
            urls.append(target)
            return self._scope.screen_redirect(link, target)

        if queued.stored_elsewhere and not self.follows_links:
            return Outcome(queued, article_key=queued.stored_elsewhere)
        if drop := self._scope.screen(link) or self._date_rejection(queued):
            return Outcome(queued, drop, page_date=queued.page_date, was_visited=False)
        if link.content is not None:
            # The mark keeps a charset that the content declares from outranking ours.
            return await self._process(queued, Reply(link.url, 200, {}, link.content.encode("utf-8-sig")), urls)
        try:
            async with self._lanes[host_of(link.url)]:
                if self.is_stopping:
                    return None
                if link.origin is Origin.PAGE and queued.visited_at is None and (drop := self.traps.rejection(link)):
                    return Outcome(queued, drop, was_visited=False)
                reply = await self._services.access.fetcher.get(link.url, self._site, FetchOptions(screen=screen))
            if not reply.is_html:
                is_story = link.origin in (*LISTS_OF_ARTICLES, Origin.SITEMAP) and reply.is_brief_message
                raise (
                    StandIn(Notice.OTHER, evidence=f"in {reply.media_type}").drop()
                    if is_story
                    else Drop(Reason.NOT_HTML, reply.media_type)
                )
        except CalledOffError:
            return None
        except Drop as drop:
            if self.follows_links and not drop.temporary and drop.reason is not Reason.ROBOTS:
                self.traps.record(link, None, queued.visited_at is not None)
            return await note_removal(Outcome(queued, drop), urls, self._services.resources)
        with self._services.access.fetcher.capacity.holding(len(reply.body)):
            return await self._process(queued, reply, urls)

    def _date_rejection(self, queued: QueuedLink) -> Drop | None:
        return self._site.window.rejection(queued.page_date) if queued.page_date and not is_start(queued.link) else None

    async def _process(self, queued: QueuedLink, reply: Reply, urls: list[str]) -> Outcome:
        """`urls` are the link's address and those that it was redirected to."""
        item = Item(
            site=self._site,
            page=Page(normalise(reply.url), reply.body, reply.encoding, link=queued.link, is_cut=reply.stops_midway),
            site_id=queued.site_id,
            link_id=queued.id,
            run_started=self._started,
            pages_seen=self._pages_seen,
            extraction=self._extraction,
            fetcher=self._services.access.fetcher,
            article_key=queued.article_key,
            tries=queued.attempts,
            wants_links=self.follows_links,
            veto=lambda: self._scope.slow_pattern,
        )
        outcome = await processed(item, queued, self._services)
        drop = outcome.drop
        if drop and drop.reason is Reason.SLOW_PATTERN:
            self._scope.slow_pattern = drop
        elif item.stand_in:
            outcome = await note_removal(outcome, urls, self._services.resources, item)
        elif outcome.article_id and (
            original := original_of(CrawledArticle(item.article, queued.site_id, queued.link))
        ):
            await self._queue([original])
        if self.follows_links:
            is_article = not drop or drop.reason in (Reason.DATE, Reason.UNDATED, Reason.PIPELINE)
            self.traps.record(
                queued.link, item.article.content_hash if is_article else None, queued.visited_at is not None
            )
            await self._follow(queued.link, reply.url, item.links)
            if is_start(queued.link) and drop and not any(map(self._scope.contains, item.links)):
                return replace(outcome, leads_nowhere=True)
        return outcome

    async def _follow(self, link: Link, url: str, targets: list[str]) -> None:
        if is_start(link):
            self._scope.adopt(url)
            self._offered.update((hash(link.url), hash(url)))
        fresh = [each for each in targets if hash(each) not in self._offered and self._scope.contains(each)]
        found = [Link(each, Origin.PAGE, link.url, depth=link.depth + 1) for each in fresh]
        await self._queue(self._beamed(found, link) if self._site.beam else found)
        if len(self._offered) > MOST_LINKS_REMEMBERED:
            self._offered.clear()
        self._offered.update(map(hash, fresh))

    def _beamed(self, found: list[Link], page: Link) -> list[Link]:
        """The page's first links go to the front, before those of any page above it, and the rest to the back."""
        wanted = (each for each in found if each.url != page.url and not self._scope.screen(each))
        front = {each.url for each in islice(wanted, self._site.beam)}
        return [replace(each, position=-each.depth if each.url in front else 1) for each in found]


async def processed(item: Item, queued: QueuedLink, services: Services) -> Outcome:
    """Run a page through the pipelines, wherever it came from."""
    try:
        await services.process(item)
    except Drop as drop:
        if item.reservation and item.reservation.id:
            # If this fails as well, the next start takes the version back.
            with suppress(StoreError):
                working_path = services.configuration.working_path
                await services.access.ledger.call(articles.withdraw, erase, working_path, id=item.reservation.id)
        return Outcome(queued, drop, page_date=item.article.date_publish if drop.reason is Reason.DATE else None)
    assert item.reservation
    return Outcome(
        queued, article_key=item.reservation.key, article_id=item.reservation.id, version=item.article.version
    )
