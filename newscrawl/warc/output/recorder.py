"""The downloader middleware that hands every exchange to the WARC pipeline."""

from datetime import UTC, datetime
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from newscrawl.warc.output.exchange import Exchange, Header
from newscrawl.warc.output.pipeline import WarcPipeline

_BEGAN = "newscrawl_began"


class Recorder:
    """A downloader middleware that records exchanges, once requests are complete and before decompression.

    A response goes on only once it is on the disk. So a slow disk slows the downloads, and nothing piles up.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        accept = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS").get("Accept")
        self._public = _listed(Headers({"User-Agent": crawler.settings["USER_AGENT"], "Accept": accept}))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        request.meta[_BEGAN] = datetime.now(UTC)

    async def process_response(self, request: Request, response: Response) -> Response:
        # A cache, or another middleware, may have answered before the request got this far.
        if (began := request.meta.pop(_BEGAN, None)) is None:
            return response
        storage = self._crawler.get_item_pipeline(WarcPipeline)
        assert storage
        exchange = Exchange(
            url=request.url,
            began=began,
            method=request.method,
            request_headers=_listed(request.headers),
            public_headers=self._public,
            protocol=response.protocol or "HTTP/1.1",
            status=response.status,
            response_headers=_listed(response.headers),
            body=response.body,
            address=str(response.ip_address) if response.ip_address and not request.meta.get("proxy") else None,
            is_cut_short="dataloss" in response.flags,
        )
        await storage.exchanges.submit(exchange)
        return response


def _listed(headers: Headers) -> list[Header]:
    return [(name, value) for name, values in headers.items() for value in values]
