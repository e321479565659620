"""`ListingCrawler`."""

import logging

from newscrawl.discovery.listing import Kind
from newscrawl.ledger.listings import ListingState
from newscrawl.spiders.crawler import Unsupported
from newscrawl.spiders.structured.entry_crawler import EntryCrawler
from newscrawl.spiders.structured.listing_keys import ListingKeys

logger = logging.getLogger(__name__)


class ListingCrawler(EntryCrawler):
    async def discover(self) -> None:
        if not isinstance(keys := self.site.keys, ListingKeys):
            raise Unsupported("it cannot be a fallback, since it needs container and fields")
        listings = []
        for url in self.site.urls:
            spec = self.spec(keys, keys.parser(url, self.site.locale), queues=False)
            if listing := await self.sources.listing(url, (Kind.LISTING,), spec=spec):
                listings.append(listing)
        if not listings:
            raise Unsupported("no listing could be read")
        if not any(listing.size for listing in listings):
            raise Unsupported("its listing is empty", is_empty=True)
        if keys.stores_content and "published" in keys.fields:
            self._warn_of_undated(listings)
        await self.add_merged(listings)

    def _warn_of_undated(self, listings: list[ListingState]) -> None:
        """No page is downloaded that could make up for the date."""
        for listing in listings:
            if undated := sum(link.published is None for link in listing.links):
                message = "%s: no date can be read in %d of %d entries; check published, date_order and language"
                logger.warning(message, listing.url, undated, listing.size)
