"""Tries a site's crawler, and then its fallbacks."""

import logging

from newscrawl.errors import NewscrawlError
from newscrawl.names import load
from newscrawl.registry import CRAWLERS, imported
from newscrawl.spiders.completion import Completion
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.reach_back.list_pages import ListPage
from newscrawl.spiders.sampler import Sampler

logger = logging.getLogger(__name__)


class CrawlerChain:
    """Runs a site's crawler, and the next of its fallbacks each time that one raises `Unsupported`."""

    def __init__(self, sources: ListingReader) -> None:
        self._sources = sources
        self.name = sources.site.crawlers[0]
        self.follows_links = False
        self.fell_back_because: list[str] = []
        # Those that have run, the site's own first.
        self._crawlers: list[Crawler] = []

    async def discover(self) -> None:
        """Run the next crawler, and its fallbacks."""
        name = self._sources.site.crawlers[len(self._crawlers)]
        self._crawlers.append(crawler := _crawler_named(name)(self._sources))
        self.name, self.follows_links = name, crawler.follows_links
        try:
            await self._run(crawler)
        except Unsupported as unsupported:
            await self._fall_back(unsupported)

    async def complete(self, sampler: Sampler) -> None:
        """Look for what the crawler's listings left out. Their links have been visited by now."""
        crawler = self._crawlers[0 if self.follows_links else -1]
        await Completion(self._sources, sampler, self._fall_back).run(crawler, self.follows_links)

    async def front_page(self) -> ListPage | None:
        return await self._crawlers[-1].front_page()

    async def conclude(self) -> None:
        if self._crawlers:
            await self._crawlers[-1].conclude()

    async def _fall_back(self, unsupported: Unsupported) -> bool:
        """Whether a crawler that follows links has taken over."""
        site, problems = self._sources.site, self._sources.problems
        fallback = next(iter(site.crawlers[len(self._crawlers) :]), None)
        worst = max(problems, key=lambda each: each.loses_articles, default=None)
        why = f"{unsupported} ({worst})" if worst else str(unsupported)
        if (fallback is None and unsupported.is_empty) or self._sources.is_quiet:
            logger.info("%s: %s", site.name, why)
            return False
        # A sitemap that is down today is no reason to walk the whole site.
        if fallback is None or self._sources.has_outage:
            raise NewscrawlError(f"{self.name}: {why}") from None
        self.fell_back_because.append(f"{self.name}: {why}")
        logger.info("%s: %s: %s; falling back to %s", site.name, self.name, why, fallback)
        problems.clear()
        await self.discover()
        return self.follows_links

    async def _run(self, crawler: Crawler) -> None:
        try:
            await crawler.discover()
        finally:
            # Also when a limit ends the search early.
            await self._sources.retire_replaced()


def _crawler_named(name: str) -> type[Crawler]:
    crawler: type[Crawler] = imported(f"{CRAWLERS[name].module}:{name}") if name in CRAWLERS else load("crawler", name)
    return crawler
