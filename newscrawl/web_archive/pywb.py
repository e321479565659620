"""A collection of a pywb server."""

from urllib.parse import urlencode

from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.discovery.days import DayRange
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.reply import Reply
from newscrawl.records import Link, Page
from newscrawl.web_archive.archive import Archive
from newscrawl.web_archive.captures import Capture, IndexPage
from newscrawl.web_archive.dialects import MOST_PYWB_ROWS, parse_pywb
from newscrawl.web_archive.section import WebArchiveSection
from newscrawl.web_archive.service import Limits, Service, status_failure

# pywb has no limits of its own. A proxy before it that wants a longer pause says so in `Retry-After`.
LONGEST_PAUSE = 5


class Pywb(Archive):
    """The collection at an address, which is also its name. It is asked at the site's own pace."""

    def __init__(self, url: str, site: Site, context: CrawlContext, section: WebArchiveSection) -> None:
        limits = Limits(0, min(section.pause, LONGEST_PAUSE), busy_statuses=(429,), authorities=site.authorities)
        index, store = (Service(url, site, context.fetcher, limits) for _ in range(2))
        super().__init__(url, index, store, site, context)
        self._exists = False

    async def site_queries(self, period: DayRange) -> list[str]:
        return [self._query({**self._site_parameters(), "showNumPages": "true"})]

    async def page_queries(self, link: Link, period: DayRange) -> list[str]:
        return [self._query({"url": link.url})]

    async def read(self, query: str) -> IndexPage:
        page = await super().read(query)
        self._exists |= page != IndexPage()
        if not self._exists:
            # pywb's index is empty for a mistyped name, too.
            await self.index.ask(self.name, self._check_existence, is_index=True)
        return page

    async def page(self, capture: Capture) -> Page:
        return await self._replayed(self.name, capture)

    async def _index_page(self, query: str, reply: Reply) -> IndexPage:
        if says_no_captures(reply):
            return IndexPage()
        if reply.status != 200:
            raise status_failure(reply)
        if not reply.body.strip() and reply.is_html:
            raise Drop(Reason.UNREADABLE, "an empty page", temporary=True)
        return await self._pool.call(parse_pywb, reply.body, query)

    async def _check_existence(self, reply: Reply) -> None:
        if reply.status == 404:
            raise Drop(Reason.STATUS, f"{reply.status_line}; the server has no such collection")
        self._exists = True

    def _query(self, parameters: dict[str, str]) -> str:
        return f"{self.name}cdx?{urlencode({**parameters, 'output': 'json', 'limit': MOST_PYWB_ROWS})}"


def says_no_captures(reply: Reply) -> bool:
    """As older releases do, Common Crawl's among them."""
    return reply.status == 404 and reply.body.lstrip().startswith(b"{") and b"no captures" in reply.body.lower()
