"""The ways in which a link becomes a page."""

from collections.abc import Callable
from typing import Protocol

from newscrawl.config.site import Site
from newscrawl.drops import Drop, Reason
from newscrawl.extraction.notices import Notice
from newscrawl.extraction.stand_ins import StandIn
from newscrawl.extraction.verdict import LISTS_OF_ARTICLES
from newscrawl.fetching.fetcher import Fetcher, FetchOptions
from newscrawl.records import Link, Origin, Page
from newscrawl.urls import normalise

# Is shown the target of each redirect, and may refuse it.
RedirectScreen = Callable[[str], Drop | None]


class PageLoader(Protocol):
    """Gets a link's page. Every request that it makes goes through the fetcher."""

    async def load(self, link: Link, site: Site, fetcher: Fetcher, screen: RedirectScreen | None = None) -> Page:
        """A failure is a `Drop`."""


class LiveLoader:
    """Downloads the page from its site."""

    async def load(self, link: Link, site: Site, fetcher: Fetcher, screen: RedirectScreen | None = None) -> Page:
        reply = await fetcher.get(link.url, site, FetchOptions(screen=screen))
        if reply.is_html:
            return Page(normalise(reply.url), reply.body, reply.encoding, link=link, is_cut=reply.stops_midway)
        if reply.is_brief_message and link.origin in (*LISTS_OF_ARTICLES, Origin.SITEMAP):
            raise StandIn(Notice.OTHER, evidence=f"in {reply.media_type}").drop()
        raise Drop(Reason.NOT_HTML, reply.media_type, status=reply.status)


class ListedContentLoader:
    """Makes the page from the text that a feed or an API gave with the link."""

    async def load(self, link: Link, site: Site, fetcher: Fetcher, screen: RedirectScreen | None = None) -> Page:
        # The mark keeps a charset that the content declares from outranking ours.
        return Page(link.url, (link.content or "").encode("utf-8-sig"), link=link)


def loader_for(link: Link, site: Site) -> PageLoader:
    return LiveLoader() if link.content is None else ListedContentLoader()
