"""`ListingCrawler`, and what it shares with the crawlers of feeds and WordPress sites."""

import logging
from collections.abc import Callable, Iterable
from functools import partial

from newscrawl.discovery.entries import merged
from newscrawl.discovery.formats import parse_forced
from newscrawl.discovery.listing import Listing, ListingKind
from newscrawl.errors import NewscrawlError
from newscrawl.fetching.reply import RequestSpec
from newscrawl.ledger.listings import ListingState
from newscrawl.records import Origin
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.listing_reader import ListingSpec
from newscrawl.spiders.reach_back.list_walk import reached_by, walk_listing
from newscrawl.spiders.sampler import Sampler
from newscrawl.spiders.structured.entry_keys import EVERY_URL, EntryKeys
from newscrawl.spiders.structured.keys import FeedKeys, ListingKeys

logger = logging.getLogger(__name__)


class EntryCrawler(Crawler):
    """The base of the crawlers whose listings describe their entries. It reads them as the site's keys say."""

    def spec(self, keys: EntryKeys, parse: Callable[[bytes, str, str | None], Listing], queues: bool) -> ListingSpec:
        if strays := keys.categories.keys() - {EVERY_URL, *self.site.urls}:
            raise NewscrawlError(f"categories names {min(strays)}, which is not one of the site's URLs")
        return ListingSpec(
            partial(parse_forced, parse, keys.encoding) if keys.encoding else parse, _request_spec(keys), queues
        )

    async def add_merged(self, listings: Iterable[ListingState]) -> None:
        """Queue each article once. Two listings may word it differently, which would look like an edit each poll."""
        await self.sources.add(merged(link for listing in listings for link in listing.links))


def _request_spec(keys: EntryKeys) -> RequestSpec:
    if not isinstance(keys, FeedKeys):
        return RequestSpec(timeout=keys.timeout)
    if not keys.body:
        return RequestSpec(keys.method or "GET", timeout=keys.timeout)
    body = keys.body.get_secret_value()
    usual_type = "application/json" if body.startswith(("{", "[")) else "application/x-www-form-urlencoded"
    return RequestSpec(keys.method or "POST", body.encode(), keys.content_type or usual_type, keys.timeout)


class ListingCrawler(EntryCrawler):
    """Queues the entries of HTML, JSON or XML listings that the user has described."""

    async def discover(self) -> None:
        if not isinstance(keys := self.site.keys, ListingKeys):
            raise Unsupported("it cannot be a fallback, since it needs container and fields")
        listings = []
        for url in self.site.urls:
            spec = self.spec(keys, keys.parser(url, self.site.locale), queues=False)
            if listing := await self.sources.listing(url, (ListingKind.LISTING,), spec=spec):
                listings.append(listing)
        if not listings:
            raise Unsupported("no listing could be read")
        if not any(listing.size for listing in listings):
            raise Unsupported("its listing is empty", is_empty=True)
        if keys.stores_content and "published" in keys.fields:
            self._warn_of_undated(listings)
        await self.add_merged(listings)

    async def reach_back(self, sampler: Sampler, has_followed_links: bool) -> None:
        sources, keys = self.sources, self.site.keys
        if not isinstance(keys, ListingKeys) or keys.amount or _request_spec(keys).method != "GET":
            return
        listings = [each for url in self.site.urls if (each := sources.read.get(url))]
        for days in reversed(sources.days.missing):
            walks = []
            for listing in listings:
                parse = self.spec(keys, keys.parser(listing.url, self.site.locale), queues=False).parse
                walks.append(await walk_listing(sources, sampler, listing, parse, days))
            if all(walks):
                await sources.days.note(Origin.LISTING, reached_by(list(filter(None, walks)), days))

    def _warn_of_undated(self, listings: list[ListingState]) -> None:
        """No page is downloaded that could make up for the date."""
        for listing in listings:
            if undated := sum(link.published is None for link in listing.links):
                message = "%s: no date can be read in %d of %d entries; check published, date_order and language"
                logger.warning(message, listing.url, undated, listing.size)
