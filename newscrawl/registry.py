"""The tables of crawlers, stores and config sections. Each is named by its import path, and imported when used."""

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


@dataclass(frozen=True, slots=True)
class SectionSpec:
    """A feature's section of `config.cfg`: its heading, and its model.

    The model is imported whenever the file has the section, so its module must not import a client library at the top.
    """

    name: str
    model: str


class Medium(Enum):
    """Where a store writes."""

    # One file at each article's save path, plus the store's `suffix`. Only the ledger can tell it from a user's file.
    LOOSE_FILES = auto()
    # Files that the store names and resets itself.
    OWN_FILES = auto()
    # A database that all workers of a fleet share. Its section, if it has one, is a `ServerSection`.
    SERVER = auto()


@dataclass(frozen=True, slots=True)
class StoreSpec:
    """A place for articles. `name` is its pipeline's, and `word` is what `sync` and `reset` call it."""

    name: str
    word: str
    store: str
    medium: Medium
    section: SectionSpec | None = None
    # Its client library, and the extra that installs that.
    needs: tuple[str, str] | None = None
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
    StoreSpec(
        "HtmlFileStorage", "html", "storage.files:HtmlFiles", Medium.LOOSE_FILES, pages="storage.files:HtmlPages"
    ),
    StoreSpec("JsonFileStorage", "json", "storage.files:JsonFiles", Medium.LOOSE_FILES),
    StoreSpec(
        "WarcStorage",
        "warc",
        "warc.output.store:WarcStore",
        Medium.OWN_FILES,
        SectionSpec("Warc", "warc.output.section:WarcSection"),
        pages="warc.output.catalogue:WarcPages",
        pipeline="warc.output.pipeline:WarcPipeline",
        recorder="warc.output.recorder:Recorder",
    ),
    StoreSpec(
        "MySQLStorage",
        "mysql",
        "storage.sql_servers:MySQLStore",
        Medium.SERVER,
        SectionSpec("MySQL", "storage.sql_sections:MySQLSection"),
    ),
    StoreSpec(
        "PostgresqlStorage",
        "postgresql",
        "storage.sql_servers:PostgresqlStore",
        Medium.SERVER,
        SectionSpec("Postgresql", "storage.sql_sections:PostgresqlSection"),
        needs=("psycopg", "postgresql"),
    ),
    StoreSpec(
        "ElasticsearchStorage",
        "elasticsearch",
        "storage.elasticsearch:ElasticsearchStore",
        Medium.SERVER,
        SectionSpec("Elasticsearch", "storage.elasticsearch_client:ElasticsearchSection"),
    ),
    StoreSpec(
        "RedisStorage",
        "redis",
        "storage.redis:RedisStore",
        Medium.SERVER,
        SectionSpec("Redis", "storage.redis:RedisSection"),
        needs=("redis", "redis"),
    ),
)
_OTHER_SECTIONS = (
    SectionSpec("Video", "videos.section:VideoSection"),
    SectionSpec("CcNews", "warc.input.section:CcNewsSection"),
    SectionSpec("WebArchive", "web_archive.section:WebArchiveSection"),
    SectionSpec("Dashboard", "web.section:DashboardSection"),
    SectionSpec("Irc", "integrations.irc.section:IrcSection"),
)

CRAWLERS = {spec.name: spec for spec in _CRAWLERS}
STORES = {spec.name: spec for spec in _STORES}
FEATURE_SECTIONS = {each.name: each for each in (*(spec.section for spec in _STORES), *_OTHER_SECTIONS) if each}
FILE_STORES = tuple(name for name, spec in STORES.items() if spec.medium is Medium.LOOSE_FILES)
PAGE_STORES = tuple(name for name, spec in STORES.items() if spec.pages)
# The pipelines that follow the stores, whatever `ITEM_PIPELINES` says.
LAST_PIPELINES = ("videos.pipeline:Videos", "pipelines.steps:OnArticles")
# The `ArchiveFallback` of a site that has the key `web_archive`.
ARCHIVE_FALLBACK = "web_archive.run:ArchiveRun"


def store_spec(name: str) -> StoreSpec:
    """A built-in store's entry, or one for a user's own store, whose name is its dotted path."""
    return STORES.get(name) or StoreSpec(name, name, "storage.custom:CustomStore", Medium.SERVER)


def imported(path: str) -> Any:
    """What a path in these tables names."""
    return resolve_name(f"newscrawl.{path}")
