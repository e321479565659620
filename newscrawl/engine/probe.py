"""Looks at sites and pages through the real fetcher, and stores nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from newscrawl.config.folder import Configuration
from newscrawl.config.pipelines import DATE_FILTER, EXTRACTOR
from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.discovery.days import DayRange, without
from newscrawl.drops import Drop, Reason
from newscrawl.engine.scrapy_host import runtime
from newscrawl.errors import NewscrawlError
from newscrawl.fetching.page_loader import LiveLoader
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.listings import ListingState
from newscrawl.records import Link, Origin, Page
from newscrawl.spiders.chain import CrawlerChain
from newscrawl.spiders.crawler import Unsupported
from newscrawl.spiders.crawlers import AutoCrawler
from newscrawl.spiders.listed_days import SHORTEST_WHOLE_SITEMAP
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.paging import PageError
from newscrawl.spiders.reach_back.preview import ClaimedDays, first_way
from newscrawl.spiders.reach_back.ways import MOST_SECTIONS
from newscrawl.stopping import StoppedError

Result = TypeVar("Result")

MOST_LISTINGS = 15
_LISTED = (Origin.FEED, Origin.NEWS_SITEMAP, Origin.SITEMAP)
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
    # By the dates that the listings give. A source whose links have none has no days.
    days: dict[Origin, list[DayRange]] = field(default_factory=dict)
    # The days of the period that they leave out, if the crawler would reach back for them, and by which way.
    missing: list[DayRange] | None = None
    way: str | None = None


class _FewListings:
    """A `LinkSink` that keeps only the links' days, and ends the search after a few listings."""

    def __init__(self) -> None:
        self.days, self.listings_left = ClaimedDays(), MOST_LISTINGS

    async def add(self, links: Sequence[Link]) -> int:
        self.days.add(links)
        return len(links)

    async def before_listing(self) -> None:
        self.listings_left -= 1
        if self.listings_left < 0:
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
    result, sink = SiteCheck(site.name), _FewListings()
    sources = ListingReader(site, site_id, context, sink)
    sources.may_reach_back = True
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
    if not result.error:
        result.days = {
            origin: days for origin, days in sink.days.by_source(sources.days.today).items() if origin in _LISTED
        }
        if not (result.has_more_listings or chain.follows_links):
            sink.listings_left = MOST_SECTIONS
            with suppress(StoppedError, Drop, PageError):
                await _plan(result, sources, chain)
    return result


async def _plan(result: SiteCheck, sources: ListingReader, chain: CrawlerChain) -> None:
    if (front := await chain.front_page()) is None:
        return
    skipped = [
        DayRange(date.min, each.modified.date()) for each in sources.hints.skipped_sitemaps.values() if each.modified
    ]
    claimed = [*sources.days.reached, *skipped, *(each for ranges in result.days.values() for each in ranges)]
    sitemap = result.days.get(Origin.SITEMAP)
    if sitemap == []:
        claimed.append(sources.days.period)
    elif sitemap and sources.days.period.first == date.min and len(sitemap[0]) >= SHORTEST_WHOLE_SITEMAP:
        claimed.append(DayRange(date.min, sitemap[0].first))
    missing = without(sources.days.period, claimed)
    result.way = await first_way(sources, front) if missing else None
    result.missing = missing


def _without_stores(configuration: Configuration, job: Callable[[CrawlContext], Awaitable[Result]]) -> Result:
    scrapy = configuration.settings.scrapy.model_copy(update={"ITEM_PIPELINES": (EXTRACTOR, DATE_FILTER), "FEEDS": {}})
    bare = replace(configuration, settings=configuration.settings.model_copy(update={"scrapy": scrapy}))
    with TemporaryDirectory() as folder, Ledger(Path(folder)) as ledger:
        result = runtime.run(bare, ledger, job)
    if result is None:
        raise NewscrawlError("a Scrapy extension closed the crawl")
    return result
