"""The tables of crawlers and stores. Each is named by its import path, and is imported only when it is used."""

from dataclasses import dataclass
from enum import Enum, auto
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True, slots=True)
class CrawlerSpec:
    """A way to find a site's articles. Its class has this name, and `keys` is the model of its own site keys."""

    name: str
    module: str
    keys: str | None = None


class Medium(Enum):
    """Where a store writes."""

    # Beside each other at an article's save path, where only the ledger knows them from the user's own files.
    LOOSE_FILES = auto()
    OWN_FILES = auto()
    SERVER = auto()


@dataclass(frozen=True, slots=True)
class StoreSpec:
    """A place for articles. `name` is its pipeline's, and `word` is what `sync` and `reset` call it."""

    name: str
    word: str
    store: str
    medium: Medium
    # Its `PageFinder`, if it keeps pages. The ledger keeps none, so it can only be filled from another such store.
    pages: str | None = None
    # The pipeline, if it needs more than `StorePipeline` does.
    pipeline: str = "pipelines.stores:StorePipeline"
    # A downloader middleware that sees every exchange before it is decompressed.
    recorder: str | None = None


_CRAWLERS = (
    CrawlerSpec("AutoCrawler", "spiders.crawlers"),
    CrawlerSpec("RssCrawler", "spiders.crawlers", "spiders.structured.keys:FeedKeys"),
    CrawlerSpec("SitemapCrawler", "spiders.sitemap"),
    CrawlerSpec("RecursiveCrawler", "spiders.crawlers"),
    CrawlerSpec("RecursiveSitemapCrawler", "spiders.crawlers"),
    CrawlerSpec("GdeltCrawler", "spiders.gdelt"),
    CrawlerSpec("ArchiveCrawler", "spiders.date_archive.crawler", "spiders.date_archive.keys:ArchiveKeys"),
    CrawlerSpec("WatchCrawler", "spiders.watch.crawler", "spiders.watch.keys:WatchKeys"),
    CrawlerSpec("ListingCrawler", "spiders.structured.crawlers", "spiders.structured.keys:ListingKeys"),
    CrawlerSpec("WordPressCrawler", "spiders.structured.wordpress_crawler", "spiders.structured.keys:WordPressKeys"),
    CrawlerSpec("Download", "spiders.crawlers"),
)
_STORES = (
    StoreSpec("HtmlFileStorage", "html", "storage.files:HtmlFiles", Medium.LOOSE_FILES, "storage.files:HtmlPages"),
    StoreSpec("JsonFileStorage", "json", "storage.files:JsonFiles", Medium.LOOSE_FILES),
    StoreSpec(
        "WarcStorage",
        "warc",
        "warc.output.store:WarcStore",
        Medium.OWN_FILES,
        pages="warc.output.catalogue:WarcPages",
        pipeline="warc.output.pipeline:WarcPipeline",
        recorder="warc.output.recorder:Recorder",
    ),
    StoreSpec("MySQLStorage", "mysql", "storage.sql_servers:MySQLStore", Medium.SERVER),
    StoreSpec("PostgresqlStorage", "postgresql", "storage.sql_servers:PostgresqlStore", Medium.SERVER),
    StoreSpec("ElasticsearchStorage", "elasticsearch", "storage.elasticsearch:ElasticsearchStore", Medium.SERVER),
    StoreSpec("RedisStorage", "redis", "storage.redis:RedisStore", Medium.SERVER),
)

CRAWLERS = {spec.name: spec for spec in _CRAWLERS}
STORES = {spec.name: spec for spec in _STORES}
FILE_STORES = tuple(name for name, spec in STORES.items() if spec.medium is Medium.LOOSE_FILES)
DATABASE_STORES = tuple(name for name, spec in STORES.items() if spec.medium is Medium.SERVER)
PAGE_STORES = tuple(name for name, spec in STORES.items() if spec.pages)
# The pipelines that follow the stores, whatever `ITEM_PIPELINES` says.
LAST_PIPELINES = ("videos.pipeline:Videos", "pipelines.steps:OnArticles")


def imported(path: str) -> Any:
    """What a path in these tables names."""
    return resolve_name(f"newscrawl.{path}")
