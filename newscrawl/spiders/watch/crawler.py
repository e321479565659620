"""Watches pages and feeds, and takes every link on them that the site's patterns want."""

from typing import cast

from newscrawl.discovery.listing import ListingKind
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.listing_reader import ListingSpec
from newscrawl.spiders.watch.keys import WatchKeys
from newscrawl.spiders.watch.parsing import UrlPatterns, WatchParser
from newscrawl.urls import absolute


class WatchCrawler(Crawler):
    """Polls the site's pages, and queues the links that match its patterns."""

    async def discover(self) -> None:
        # As another crawler's fallback, it has no keys of its own.
        keys = self.site.keys if isinstance(self.site.keys, WatchKeys) else WatchKeys()
        spec = ListingSpec(WatchParser(UrlPatterns(keys.regex), UrlPatterns(keys.liveregex)))
        urls = dict.fromkeys(cast("str", absolute(url)) for url in keys.urls or self.site.urls)
        pages = [await self.sources.listing(url, (ListingKind.WATCHED_PAGE,), spec=spec) for url in urls]
        if not any(pages):
            raise Unsupported("none of its urls could be read")
        if not any(page.size for page in pages if page):
            raise Unsupported("no link matches its regex" if keys.regex else "its urls link to nothing", is_empty=True)
