"""The crawler behind each name."""

from newscrawl.names import load
from newscrawl.spiders.crawler import Crawler

_MODULES = {
    "SitemapCrawler": "sitemap",
    "ArchiveCrawler": "archive",
    "GdeltCrawler": "gdelt",
    "WatchCrawler": "watch",
    "WordPressCrawler": "wordpress",
    "ListingCrawler": "listing",
}


def crawler_named(name: str) -> type[Crawler]:
    path = name if "." in name else f"newscrawl.spiders.{_MODULES.get(name, 'crawlers')}.{name}"
    crawler: type[Crawler] = load("crawler", path)
    return crawler
