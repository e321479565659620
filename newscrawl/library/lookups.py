"""The calls that store nothing. They share one fetcher, so that delays and robots.txt hold across calls."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncGenerator, Coroutine, Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.discovery.teasers import teasers
from newscrawl.drops import Drop, Reason
from newscrawl.engine.scope import Scope, is_start
from newscrawl.errors import NewscrawlError
from newscrawl.extraction.page import extract_page
from newscrawl.fetching.page_loader import LiveLoader
from newscrawl.ledger.database import Ledger
from newscrawl.library.call_settings import page_sites, sites_for, with_reading
from newscrawl.library.messages import Call, Fetch, FetchError, FetchResult
from newscrawl.records import Link
from newscrawl.spiders.chain import CrawlerChain
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.urls import identity

logger = logging.getLogger(__name__)

Value = TypeVar("Value")


class Lookups:
    """Answers `Fetch` and `Discover` calls."""

    def __init__(self, context: CrawlContext) -> None:
        self._configuration, self._context = context.configuration, context
        self._named: dict[object, Sequence[Site]] = {}

    def stream(self, call: Call) -> AsyncGenerator[Any, None]:
        return self._pages(call) if isinstance(call, Fetch) else self._links(call)

    @contextmanager
    def _trusting(self, sites: Sequence[Site]) -> Iterator[None]:
        """A private host may be reached only while a call that names it is open."""
        self._named[key := object()] = sites
        self._trust()
        try:
            yield
        finally:
            del self._named[key]
            self._trust()

    def _trust(self) -> None:
        self._context.fetcher.trust(site for sites in self._named.values() for site in sites)

    async def _pages(self, call: Call) -> AsyncGenerator[FetchResult, None]:
        settings = with_reading(self._configuration.settings, call)
        by_host: defaultdict[str, dict[str, Site]] = defaultdict(dict)
        for url, site in (await asyncio.to_thread(page_sites, call, settings)).items():
            if isinstance(site, str):
                yield FetchResult(url, FetchError(url, Reason.IGNORED, site))
            else:
                by_host[site.host][url] = site
        results: asyncio.Queue[FetchResult] = asyncio.Queue()
        slots = asyncio.Semaphore(settings.crawler.number_of_parallel_crawlers)

        async def lane(waiting: Iterator[tuple[str, Site]]) -> None:
            for url, site in waiting:
                results.put_nowait(await self._fetch(url, site, call))

        async def in_turn(sites: dict[str, Site]) -> None:
            waiting = iter(sites.items())
            # Twice the host's limit, so that it need not stand idle while its last pages are extracted.
            lanes = min(len(sites), 2 * settings.scrapy.CONCURRENT_REQUESTS_PER_DOMAIN)
            async with slots:
                await asyncio.gather(*(lane(waiting) for _ in range(lanes)))

        async def fetch_all() -> None:
            await asyncio.gather(*map(in_turn, by_host.values()))

        with self._trusting([site for sites in by_host.values() for site in sites.values()]):
            async with aclosing(relayed(results, fetch_all())) as stream:
                async for result in stream:
                    yield result

    async def _fetch(self, url: str, site: Site, call: Call) -> FetchResult:
        try:
            page = await LiveLoader().load(Link(site.url), site, self._context.fetcher)
            with self._context.fetcher.capacity.holding(len(page.body)):
                extracted = await self._context.pool.call(extract_page, page, site.extraction_options(site=None))
        except Drop as drop:
            return FetchResult(url, FetchError.of(url, drop))
        return FetchResult(url, extracted.article, page if call.wants_pages else None)

    async def _links(self, call: Call) -> AsyncGenerator[list[Link], None]:
        (site,) = sites_for(call, self._configuration)
        sink = _LinkStream(site, Scope(site, self._configuration.settings.scrapy))
        # A ledger of its own, or listings that an earlier call has read would count as unchanged.
        with (
            self._trusting([site]),
            TemporaryDirectory(dir=self._configuration.working_path) as folder,
            Ledger(Path(folder)) as ledger,
        ):
            sources = ListingReader(site, 0, replace(self._context, ledger=ledger), sink)
            async with aclosing(relayed(sink.batches, _discover(sources))) as stream:
                async for batch in stream:
                    yield batch


class _LinkStream:
    """A `LinkSink` that passes each wanted link on to the caller, once."""

    def __init__(self, site: Site, scope: Scope) -> None:
        self.batches: asyncio.Queue[list[Link]] = asyncio.Queue()
        self._site, self._scope = site, scope
        self._seen: set[str] = set()

    async def add(self, links: Sequence[Link]) -> int:
        fresh = []
        for link in links:
            if (key := identity(link.url)) not in self._seen:
                self._seen.add(key)
                fresh.append(link)
        wanted = list(filter(self._is_wanted, fresh))
        if self._scope.slow_pattern:
            raise self._scope.slow_pattern
        self.batches.put_nowait(wanted)
        return len(fresh)

    async def before_listing(self) -> None:
        # A slow caller is waited for between listings, where the wait holds nothing that other calls need.
        await self.batches.join()

    def _is_wanted(self, link: Link) -> bool:
        if is_start(link) or self._scope.screen(link) or self._site.rules.omits(link.url):
            return False
        return link.published is None or self._site.window.rejection(link.published) is None


async def _discover(sources: ListingReader) -> None:
    site, chain = sources.site, CrawlerChain(sources)
    try:
        await chain.discover()
        if chain.follows_links:
            # Walking the site would download its articles, so its first page must do.
            reply = await sources.fetch(site.url)
            await sources.add(await sources.context.pool.call(teasers, reply.body, reply.url, reply.encoding))
    except Drop as drop:
        raise FetchError.of(site.url, drop) from None
    except NewscrawlError as error:
        raise NewscrawlError(f"{site.url}: {error}") from None
    for problem in sources.problems:
        logger.warning("%s: %s", site.name, problem)


async def relayed(queue: asyncio.Queue[Value], work: Coroutine[Any, Any, None]) -> AsyncGenerator[Value, None]:
    """What `work` puts in the queue, and then its error, if any. Closing the stream cancels the work."""
    working = asyncio.create_task(work)
    tasks: list[asyncio.Task[Any]] = [working]
    try:
        while not (working.done() and queue.empty()):
            if queue.empty():
                tasks[1:] = [getting := asyncio.create_task(queue.get())]
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                if getting.cancel():
                    continue
                yield getting.result()
            else:
                yield queue.get_nowait()
            queue.task_done()
        working.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
