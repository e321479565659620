"""Tries a site's crawler, and then its fallbacks."""

import logging
from itertools import zip_longest

from newscrawl.errors import NewscrawlError
from newscrawl.names import load
from newscrawl.registry import CRAWLERS, imported
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.listing_reader import ListingReader

logger = logging.getLogger(__name__)


class CrawlerChain:
    """Runs a site's crawler, and the next of its fallbacks each time that one raises `Unsupported`."""

    def __init__(self, sources: ListingReader) -> None:
        self._sources = sources
        self.name = sources.site.crawlers[0]
        self.follows_links = False
        self.fell_back_because: list[str] = []
        self._crawler: Crawler | None = None

    async def complete(self) -> None:
        """Look for what the crawler's listings left out. Their links have been visited by now."""

    async def conclude(self) -> None:
        if self._crawler:
            await self._crawler.conclude()

    async def discover(self) -> None:
        site, problems = self._sources.site, self._sources.problems
        for name, fallback in zip_longest(site.crawlers, site.crawlers[1:]):
            self._crawler = _crawler_named(name)(self._sources)
            self.name, self.follows_links = name, self._crawler.follows_links
            try:
                await self._run(self._crawler)
            except Unsupported as unsupported:
                worst = max(problems, key=lambda each: each.loses_articles, default=None)
                why = f"{unsupported} ({worst})" if worst else str(unsupported)
                if (fallback is None and unsupported.is_empty) or self._sources.is_quiet:
                    logger.info("%s: %s", site.name, why)
                    return
                # A sitemap that is down today is no reason to walk the whole site.
                if fallback is None or self._sources.has_outage:
                    raise NewscrawlError(f"{self.name}: {why}") from None
                self.fell_back_because.append(f"{self.name}: {why}")
                logger.info("%s: %s: %s; falling back to %s", site.name, self.name, why, fallback)
                problems.clear()
            else:
                return

    async def _run(self, crawler: Crawler) -> None:
        try:
            await crawler.discover()
        finally:
            # Also when a limit ends the search early.
            await self._sources.retire_replaced()


def _crawler_named(name: str) -> type[Crawler]:
    crawler: type[Crawler] = imported(f"{CRAWLERS[name].module}:{name}") if name in CRAWLERS else load("crawler", name)
    return crawler
