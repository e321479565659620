"""What the crawlers of feeds, WordPress sites and described listings share."""

from collections.abc import Callable, Iterable
from functools import partial

from newscrawl.discovery.entries import merged
from newscrawl.discovery.formats import parse_forced
from newscrawl.discovery.listing import Listing
from newscrawl.errors import NewscrawlError
from newscrawl.fetching.reply import RequestSpec
from newscrawl.ledger.listings import ListingState
from newscrawl.spiders.crawler import Crawler
from newscrawl.spiders.listing_spec import ListingSpec
from newscrawl.spiders.structured.entry_keys import EVERY_URL, EntryKeys
from newscrawl.spiders.structured.feed_keys import FeedKeys


class EntryCrawler(Crawler):
    """Reads listings as the site's keys say."""

    def spec(self, keys: EntryKeys, parse: Callable[[bytes, str, str | None], Listing], queues: bool) -> ListingSpec:
        if strays := keys.categories.keys() - {EVERY_URL, *self.site.urls}:
            raise NewscrawlError(f"categories names {min(strays)}, which is not one of the site's URLs")
        return ListingSpec(
            partial(parse_forced, parse, keys.encoding) if keys.encoding else parse, _request_spec(keys), queues
        )

    async def add_merged(self, listings: Iterable[ListingState]) -> None:
        """Two listings may word one article differently, which would otherwise look like an edit on every poll."""
        await self.sources.add(merged(link for listing in listings for link in listing.links))


def _request_spec(keys: EntryKeys) -> RequestSpec:
    if not isinstance(keys, FeedKeys):
        return RequestSpec(timeout=keys.timeout)
    if not keys.body:
        return RequestSpec(keys.method or "GET", timeout=keys.timeout)
    body = keys.body.get_secret_value()
    usual_type = "application/json" if body.startswith(("{", "[")) else "application/x-www-form-urlencoded"
    return RequestSpec(keys.method or "POST", body.encode(), keys.content_type or usual_type, keys.timeout)
