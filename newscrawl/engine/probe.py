"""Looks at sites and pages through the real fetcher, and stores nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from newscrawl.config.folder import Configuration
from newscrawl.config.pipelines import DATE_FILTER, EXTRACTOR
from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.drops import Drop, Reason
from newscrawl.engine.scrapy_host import runtime
from newscrawl.errors import NewscrawlError
from newscrawl.fetching.page_loader import LiveLoader
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.listings import ListingState
from newscrawl.records import Link, Page
from newscrawl.spiders.chain import CrawlerChain
from newscrawl.spiders.crawler import Unsupported
from newscrawl.spiders.crawlers import AutoCrawler
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.stopping import StoppedError

Result = TypeVar("Result")

MOST_LISTINGS = 15
# For these, it is worth knowing what else the site offers.
_GIVEN_A_SITE = ("RssCrawler", "SitemapCrawler", "RecursiveCrawler", "RecursiveSitemapCrawler")


@dataclass(slots=True)
class SiteCheck:
    """What `check` found that a site offers."""

    site: str
    crawler: str = ""
    fell_back_because: list[str] = field(default_factory=list)
    listings: list[ListingState] = field(default_factory=list)
    has_more_listings: bool = False
    problems: list[str] = field(default_factory=list)
    error: str | None = None


class _FewListings:
    """A `LinkSink` that keeps no link, and ends the search after a few listings."""

    def __init__(self) -> None:
        self._listings = 0

    async def add(self, links: Sequence[Link]) -> int:
        return len(links)

    async def before_listing(self) -> None:
        self._listings += 1
        if self._listings > MOST_LISTINGS:
            raise StoppedError


def check_sites(configuration: Configuration, sites: Sequence[Site]) -> list[SiteCheck]:
    async def job(context: CrawlContext) -> list[SiteCheck]:
        context.fetcher.trust(sites)
        slots = asyncio.Semaphore(configuration.settings.crawler.number_of_parallel_crawlers)

        async def in_turn(site_id: int, site: Site) -> SiteCheck:
            async with slots:
                return await _check_site(site, site_id, context)

        return await asyncio.gather(*(in_turn(number, site) for number, site in enumerate(sites)))

    return _without_stores(configuration, job)


def download(configuration: Configuration, site: Site, given: Site) -> Page:
    """The page at `given`'s URL, with the headers and manners of `site`."""

    async def job(context: CrawlContext) -> Page:
        context.fetcher.trust([site, given])
        try:
            return replace(await LiveLoader().load(Link(given.url), site, context.fetcher), link=None)
        except Drop as drop:
            if drop.reason is Reason.NOT_HTML:
                raise NewscrawlError(f"{given.url} is {drop.detail}, not an HTML page") from None
            raise NewscrawlError(f"{given.url}: {drop}") from None

    return _without_stores(configuration, job)


async def _check_site(site: Site, site_id: int, context: CrawlContext) -> SiteCheck:
    result, sources = SiteCheck(site.name), ListingReader(site, site_id, context, _FewListings())
    chain = CrawlerChain(sources)
    try:
        await chain.discover()
        if chain.follows_links or chain.name == "Download":
            await context.fetcher.get(site.url, site)
        if chain.name in _GIVEN_A_SITE:
            with suppress(Unsupported):
                await AutoCrawler(sources).discover()
    except StoppedError:
        result.has_more_listings = True
    except (NewscrawlError, Drop) as error:
        result.error = str(error)
    result.crawler, result.fell_back_because = chain.name, chain.fell_back_because
    result.listings, result.problems = list(sources.read.values()), list(dict.fromkeys(map(str, sources.problems)))
    return result


def _without_stores(configuration: Configuration, job: Callable[[CrawlContext], Awaitable[Result]]) -> Result:
    scrapy = configuration.settings.scrapy.model_copy(update={"ITEM_PIPELINES": (EXTRACTOR, DATE_FILTER), "FEEDS": {}})
    bare = replace(configuration, settings=configuration.settings.model_copy(update={"scrapy": scrapy}))
    with TemporaryDirectory() as folder, Ledger(Path(folder)) as ledger:
        result = runtime.run(bare, ledger, job)
    if result is None:
        raise NewscrawlError("a Scrapy extension closed the crawl")
    return result
