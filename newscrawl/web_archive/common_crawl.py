"""Common Crawl: an index for each of its crawls, and the WARC files that they point into."""

import asyncio
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from urllib.parse import urlencode

from newscrawl.config.site import Site
from newscrawl.config.web_archives import COMMON_CRAWL
from newscrawl.context import CrawlContext
from newscrawl.discovery.days import DayRange
from newscrawl.discovery.hints import month_in_url
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.reply import Reply
from newscrawl.records import Link, Page
from newscrawl.warc.pages import page_in
from newscrawl.web_archive.archive import Archive
from newscrawl.web_archive.captures import Capture, IndexPage, page_key
from newscrawl.web_archive.dialects import parse_crawls, parse_pywb
from newscrawl.web_archive.pywb import says_no_captures
from newscrawl.web_archive.section import WebArchiveSection
from newscrawl.web_archive.service import Limits, Service, status_failure

# Each crawl takes a sample of a site, so a story may first turn up many crawls after its publication.
LOOK_BEYOND = timedelta(days=365)
MOST_CRAWLS_FOR_A_PAGE = 12


class CommonCrawl(Archive):
    """Asks the crawls that took place in the period, and in the year after it."""

    def __init__(self, site: Site, context: CrawlContext, section: WebArchiveSection) -> None:
        index, store = (
            Service("Common Crawl", site, context.fetcher, Limits(60 / rate, section.pause))
            for rate in (section.commoncrawl_queries_per_minute, section.commoncrawl_captures_per_minute)
        )
        super().__init__(COMMON_CRAWL, index, store, site, context)
        self._index_url, self._data_url = section.commoncrawl_index_url, section.commoncrawl_data_url
        self._largest_page = context.configuration.settings.scrapy.DOWNLOAD_MAXSIZE
        self._crawls: list[tuple[str, date, date]] = []
        self._reading_crawls = asyncio.Lock()

    async def site_queries(self, period: DayRange) -> list[str]:
        parameters = {**self._site_parameters(), "showNumPages": "true"}
        return [self._query(crawl, parameters) for crawl in await self._crawls_for(period)]

    async def page_queries(self, link: Link, period: DayRange) -> list[str]:
        if dated := link.published or month_in_url(link.url):
            period = DayRange(dated.date(), dated.date())
        crawls = await self._crawls_for(period)
        asked = crawls[-MOST_CRAWLS_FOR_A_PAGE:] if period.first == date.min else crawls[:MOST_CRAWLS_FOR_A_PAGE]
        return [self._query(crawl, {"url": link.url}) for crawl in asked]

    def is_closed(self, query: str) -> bool:
        return True

    async def page(self, capture: Capture) -> Page:
        assert capture.record
        url, first = self._data_url + capture.record.file, capture.record.offset
        span = f"bytes={first}-{first + capture.record.length - 1}"
        page = await self.store.ask(url, partial(self._page_in, capture.record.length), headers={"Range": span})
        if page_key(page.url or "") != page_key(capture.url):
            raise Drop(Reason.UNREADABLE, f"{self.store.name}: the record is of another page than its index says")
        return replace(page, archive_url=f"{url}#{span}")

    async def _page_in(self, length: int, reply: Reply) -> Page:
        if reply.status not in (200, 206):
            raise status_failure(reply)
        if len(reply.body) != length:
            raise Drop(Reason.UNREADABLE, f"{len(reply.body):,} bytes for a record of {length:,}", temporary=True)
        try:
            return await self._pool.call(page_in, reply.body, self._largest_page)
        except Drop as drop:
            # A status in the record is the site's.
            raise Drop(drop.reason, drop.detail, drop.temporary) from None

    async def _index_page(self, query: str, reply: Reply) -> IndexPage:
        if says_no_captures(reply):
            return IndexPage()
        if reply.status != 200:
            raise status_failure(reply)
        if not reply.body.strip():
            # It would be taken for the crawl's last word. This server says "nothing" with 404.
            raise Drop(Reason.UNREADABLE, "an empty answer", temporary=True)
        page = await self._pool.call(parse_pywb, reply.body, query)
        return replace(page, captures=[each for each in page.captures if each.record])

    async def _crawls_for(self, period: DayRange) -> list[str]:
        async with self._reading_crawls:
            if not self._crawls:
                self._crawls = await self.index.ask(f"{self._index_url}collinfo.json", _crawls_in, is_index=True)
        return [
            name for name, first, last in self._crawls if last >= period.first and first - period.last <= LOOK_BEYOND
        ]

    def _query(self, crawl: str, parameters: dict[str, str]) -> str:
        return f"{self._index_url}{crawl}-index?{urlencode({**parameters, 'output': 'json'})}"


async def _crawls_in(reply: Reply) -> list[tuple[str, date, date]]:
    if reply.status != 200:
        raise status_failure(reply)
    return parse_crawls(reply.body)
