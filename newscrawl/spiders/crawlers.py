"""The crawlers that need only a few lines."""

import logging
from dataclasses import replace
from functools import partial

from newscrawl.discovery.days import named
from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.listing import ListingKind
from newscrawl.discovery.survey import SHORTEST_SILENCE
from newscrawl.discovery.url_shapes import UrlShape, shape_of
from newscrawl.errors import NewscrawlError
from newscrawl.extraction.master import DEFAULT_EXTRACTORS
from newscrawl.fetching.reply import RequestSpec
from newscrawl.ledger.listings import ListingState, recall
from newscrawl.records import Link, Origin
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.listing_reader import USUAL_SPEC, ListingReader, ListingSpec, is_retired
from newscrawl.spiders.paging import read_page
from newscrawl.spiders.reach_back.list_pages import ListPage, TeaserParser
from newscrawl.spiders.reach_back.planner import ReachBack
from newscrawl.spiders.sampler import Sampler
from newscrawl.spiders.sitemap import SITEMAP_KINDS, SitemapCrawler
from newscrawl.spiders.start_page import parse_start
from newscrawl.spiders.structured.crawlers import EntryCrawler
from newscrawl.spiders.structured.keys import FeedKeys
from newscrawl.spiders.structured.wordpress_crawler import WordPressCrawler, advertised_roots, is_endpoint
from newscrawl.urls import path_of

logger = logging.getLogger(__name__)

MOST_FEEDS = 100


class RssCrawler(EntryCrawler):
    """The feed at each of the site's URLs, or the feeds that the page there advertises."""

    async def discover(self) -> None:
        feeds = [feed for url in self.site.urls for feed in await self._feeds_at(url) if feed]
        if not feeds:
            raise Unsupported("no feed found")
        if not any(feed.size for feed in feeds):
            raise Unsupported("its feed is empty", is_empty=True)
        await self.add_merged(feeds)

    async def _feeds_at(self, url: str) -> list[ListingState | None]:
        keys = self.site.keys if type(self.site.keys) is FeedKeys else FeedKeys()
        spec = self.spec(keys, partial(parse_listing, layout=keys.layout(url, self.site.locale)), queues=False)
        start = await self.sources.listing(url, (ListingKind.FEED, ListingKind.PAGE), spec=spec)
        if (start and start.kind is ListingKind.FEED) or (start is None and self.sources.lost_at(url)):
            return [start]
        # A body may hold a secret, and is meant for the user's own URL.
        spec = replace(spec, request_spec=RequestSpec(timeout=spec.request_spec.timeout))
        read = partial(self.sources.listing, wanted=(ListingKind.FEED,), spec=spec)
        advertised = [child.url for child in start.children if child.origin is Origin.FEED] if start else []
        feeds = [await read(each, is_advertised=True) for each in advertised[:MOST_FEEDS]]
        if working := [feed.url for feed in feeds if feed and feed.size]:
            await self.sources.note_found(ListingKind.FEED, url, working)
            return feeds
        # The page may be a wall or a parking page, which names none of them.
        known = [each for each in await self.sources.found_before(ListingKind.FEED, url) if each not in advertised]
        return feeds + [await read(each, is_guess=True, rests=is_retired) for each in known]


class AutoCrawler(Crawler):
    """Feeds and sitemaps together, and then whatever else the site offers for the days that those leave out."""

    def __init__(self, sources: ListingReader) -> None:
        super().__init__(sources)
        self._is_whole_site = False
        self._front: ListPage | None = None
        self._no_listing: Unsupported | None = None

    async def discover(self) -> None:
        if is_endpoint(self.site.url):
            await WordPressCrawler(self.sources).discover()
            return
        start = await self._start()
        if start and start.kind is ListingKind.ARTICLE:
            logger.info("%s is an article; for its whole site, give the front page", self.site.url)
            await Download(self.sources).discover()
            return
        lost = self.sources.lost_at(self.site.url)
        if start is None and self.sources.problems and (lost or path_of(self.site.url) != "/"):
            # It may have been a feed, and then the user did not ask for the whole site.
            raise NewscrawlError(str(self.sources.problems[-1]))
        if start and start.kind is ListingKind.FEED:
            return
        if lost:
            await (RssCrawler if lost is ListingKind.FEED else SitemapCrawler)(self.sources).discover()
            return
        self._is_whole_site = start is not None and start.kind is ListingKind.PAGE
        failures = [await self._failure_of(RssCrawler), await self._failure_of(SitemapCrawler)]
        if failures[-1] and await self._may_use_api(start):
            failures.append(await self._failure_of(WordPressCrawler))
        if all(failures):
            self._no_listing = Unsupported(", and ".join(map(str, failures)))
            # Recursion suits a site's whole past. A period is cheaper to seek.
            has_period = self.site.window.start or self.site.window.end
            is_sound = not (self.sources.is_quiet or self.sources.has_outage)
            if not (has_period and self._is_whole_site and self.sources.may_reach_back and is_sound):
                raise self._no_listing
            self.sources.problems.clear()

    async def front_page(self) -> ListPage | None:
        if self._is_whole_site and self._front is None:
            parse = TeaserParser(self.sources.home, self.site.locale)
            self._front = await read_page(self.sources, self.site.url, parse, lambda *_: False)
        return self._front

    async def reach_back(self, sampler: Sampler, has_followed_links: bool) -> None:
        sources = self.sources
        if not (sources.days.missing or has_followed_links) or (front := await self.front_page()) is None:
            return
        if has_followed_links:
            await ReachBack(sources, sampler, front).follow_buttons()
            return
        await ReachBack(sources, sampler, front).run()
        # A site has nothing from before the start of a whole sitemap, unless a cheaper way has shown it.
        left = [
            each
            for each in sources.days.missing
            if sources.days.whole_from is None or each.last >= sources.days.whole_from
        ]
        # A sitemap that is a few days behind will catch up.
        if not left or not (self._no_listing or left[0].first < sources.days.today - SHORTEST_SILENCE):
            return
        await sampler.visit_queued()
        if self._no_listing and not (sources.has_working_listing or sources.days.reached):
            raise self._no_listing
        raise Unsupported(f"no listing has {named(left)}", is_empty=True)

    async def _start(self) -> ListingState | None:
        """Read the site's own URL. Only the first reading asks if it is an article, so no site turns into one later."""
        url, spec = self.site.url, USUAL_SPEC
        if shape_of(url) is not UrlShape.SITE:
            last = await self.sources.context.ledger.call(recall, self.sources.site_id, url)
            if last and last.kind is ListingKind.ARTICLE:
                return last
            if last is None or last.kind is None:
                # The listing's reader has applied the preprocessor already.
                options = self.site.extraction_options(extractors=DEFAULT_EXTRACTORS, preprocessor=None)
                spec = ListingSpec(partial(parse_start, options))
        return await self.sources.listing(url, (ListingKind.PAGE, ListingKind.ARTICLE, *SITEMAP_KINDS), spec=spec)

    async def _may_use_api(self, start: ListingState | None) -> bool:
        """Whether to try the WordPress API. It is not used to get round a listing that is down or blocked."""
        if await self.sources.found_before(ListingKind.API_PAGE, self.site.url):
            return True
        outages = [each for each in self.sources.problems if each.was_read_before and each.loses_articles]
        return bool(advertised_roots(start)) and all(each.may_be_retired for each in outages)

    async def _failure_of(self, crawler: type[Crawler]) -> Unsupported | None:
        try:
            await crawler(self.sources).discover()
        except Unsupported as failure:
            return failure
        return None


class RecursiveCrawler(Crawler):
    """Starts at the site's URL, and follows the links of every page."""

    follows_links = True

    async def discover(self) -> None:
        await self.sources.add([Link(self.site.url, Origin.PAGE)])


class RecursiveSitemapCrawler(RecursiveCrawler):
    """Queues what the sitemaps list, and then follows links as `RecursiveCrawler` does."""

    async def discover(self) -> None:
        await SitemapCrawler(self.sources).discover()
        await super().discover()


class Download(Crawler):
    """Queues exactly the site's URLs."""

    async def discover(self) -> None:
        await self.sources.add(Link(url, Origin.GIVEN) for url in self.site.urls)
