"""The Internet Archive's Wayback Machine."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from newscrawl.config.site import Site
from newscrawl.config.web_archives import WAYBACK
from newscrawl.context import CrawlContext
from newscrawl.discovery.days import DayRange
from newscrawl.drops import Drop
from newscrawl.fetching.reply import Reply
from newscrawl.records import Link, Page
from newscrawl.web_archive.archive import Archive, names_exclusion
from newscrawl.web_archive.captures import Capture, IndexPage
from newscrawl.web_archive.dialects import HTML_TYPES, parameters_of, parse_wayback
from newscrawl.web_archive.section import WebArchiveSection
from newscrawl.web_archive.service import Excluded, Limits, Service, status_failure

# The numbered pages of the index lack the newest captures. These are asked for apart.
RECENT = timedelta(days=90)
ROWS_PER_QUERY = 5000
_FILTERS = [("filter", "statuscode:200"), ("filter", f"mimetype:({'|'.join(map(re.escape, HTML_TYPES))})")]


class Wayback(Archive):
    """Reads a site's index by numbered pages, since an unpaged query on a large site can end early with no sign.

    It gives no dates: the server walks the site's whole history anyway, and an address's first capture shows that its
    story is older than that.
    """

    lists_first_only = True

    def __init__(self, site: Site, context: CrawlContext, section: WebArchiveSection) -> None:
        index, store = (
            Service("the Wayback Machine", site, context.fetcher, Limits(60 / rate, section.pause))
            for rate in (section.wayback_queries_per_minute, section.wayback_captures_per_minute)
        )
        super().__init__(WAYBACK, index, store, site, context)
        self._base = section.wayback_url

    async def site_queries(self, period: DayRange) -> list[str]:
        whole = {**self._site_parameters(), "collapse": "urlkey"}
        recent = {"from": f"{datetime.now(UTC) - RECENT:%Y%m%d}", "limit": ROWS_PER_QUERY, "showResumeKey": "true"}
        return [self._query({**whole, "showNumPages": "true"}), self._query({**whole, **recent, "output": "json"})]

    async def page_queries(self, link: Link, period: DayRange) -> list[str]:
        return [self._query({"url": link.url, "collapse": "digest", "limit": ROWS_PER_QUERY, "output": "json"})]

    async def page(self, capture: Capture) -> Page:
        return await self._replayed(f"{self._base}web/", capture)

    async def _index_page(self, query: str, reply: Reply) -> IndexPage:
        if reply.status == 400 and parameters_of(query).get("page", "0") != "0":
            return IndexPage()  # Beyond the last page.
        try:
            if reply.status != 200:
                raise status_failure(reply)
            return await self._pool.call(parse_wayback, reply.body, query)
        except Drop:
            # An exclusion may also break off an answer that began well.
            if names_exclusion(reply):
                raise Excluded(self.index.name) from None
            raise

    def _query(self, parameters: dict[str, object]) -> str:
        return f"{self._base}cdx/search/cdx?{urlencode([*parameters.items(), *_FILTERS])}"
