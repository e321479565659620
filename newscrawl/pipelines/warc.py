"""Records a crawl in WARC files: a downloader middleware sees every exchange, and the pipeline stores it."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from newscrawl.batching import Batcher
from newscrawl.errors import StoreError
from newscrawl.ledger.commands import Verb
from newscrawl.pipelines.background import unless_interrupted
from newscrawl.pipelines.item import Resources
from newscrawl.pipelines.stores import StoreStep
from newscrawl.storage.warc import WarcStore
from newscrawl.storage.warc.exchange import Exchange, Header
from newscrawl.storage.warc.shipping import Shipper

logger = logging.getLogger(__name__)

AGE_CHECK_INTERVAL = 1.0
# How often a daemon looks for confirmations, and tries again what has failed.
SHIPPING_INTERVAL = 600
_BEGAN = "newscrawl_began"


class WarcStorage(StoreStep):
    def __init__(self, resources: Resources) -> None:
        self._shipper = Shipper(resources.configuration)
        super().__init__(resources)
        self._archive = cast("WarcStore", self._store)
        self.exchanges: Batcher[Exchange, None] = Batcher(
            lambda batch: self._run(self._archive.record, batch), linger=0
        )
        self._shipping_due = 0.0
        self._has_shipping_failed = False
        self._is_closing = False
        resources.archivists.append(self)

    async def carry_out(self, verb: Verb) -> str:
        if verb is Verb.ROTATE:
            path = None if self._is_closing else await self._run(self._archive.rotate)
            return f"Finished {path.name}." if path else "No WARC file is open."
        report = await asyncio.to_thread(self._shipper.carry_out, verb)
        if self._has_shipping_failed:
            # Its cause may be gone now, and must then not decide the exit status.
            self._shipping_due = 0.0
        return report

    async def open_spider(self) -> None:
        self._age_watch = asyncio.create_task(self._watch_age())
        self._is_closed = asyncio.Event()
        self._shipping = asyncio.create_task(self._ship_when_due()) if self._shipper.has_orders else None

    async def close_spider(self) -> None:
        self._is_closing = True
        self._age_watch.cancel()
        await self.exchanges.finish()
        try:
            await super().close_spider()
        except StoreError as error:
            self.resources.late_failures.append(f"{error}; the next run finishes the open file")
        self._is_closed.set()
        if self._shipping:
            await unless_interrupted(self._shipping, self.resources.interrupted)
            self._shipper.stop()

    async def _ship_when_due(self) -> None:
        """At the start, after each finished file, now and then, and at the end."""
        shipped = 0
        while not self.resources.interrupted.is_set():
            is_last = self._is_closed.is_set()
            if self._archive.files_finished > shipped or time.monotonic() >= self._shipping_due:
                shipped = self._archive.files_finished
                self._has_shipping_failed = not await asyncio.to_thread(self._shipper.ship)
                self._shipping_due = time.monotonic() + SHIPPING_INTERVAL
            if is_last:
                if self._has_shipping_failed:
                    self.resources.late_failures.append("finished WARC files could not be moved or uploaded")
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_closed.wait(), AGE_CHECK_INTERVAL)

    async def _watch_age(self) -> None:
        """A daemon may write nothing for hours, and its file must be finished on time all the same."""
        while True:
            await asyncio.sleep(AGE_CHECK_INTERVAL)
            try:
                await self._run(self._archive.finish_if_old)
            except StoreError as error:
                logger.error("%s; the next run finishes the open file", error)


class Recorder:
    """Stands next to the downloader, where requests are complete and responses are not yet decompressed.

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
        storage = self._crawler.get_item_pipeline(WarcStorage)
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
