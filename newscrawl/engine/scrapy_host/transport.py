"""Sends requests and items through Scrapy, and turns what comes back into the crawl's own records."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from string import printable
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

from scrapy import Request, signals
from scrapy import exceptions as scrapy_errors
from scrapy.crawler import Crawler
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from newscrawl.drops import Drop, Reason
from newscrawl.engine.scrapy_host.download_handler import AUTHORITIES, failure_behind
from newscrawl.errors import StoreError
from newscrawl.fetching.address_guard import AddressGuard
from newscrawl.fetching.codings import CUT_SHORT, too_large
from newscrawl.fetching.reply import Reply, RequestSpec
from newscrawl.pipelines.item import AlreadyStored, Item
from newscrawl.pipelines.stores import StorePipeline
from newscrawl.stopping import StoppedError

Kind = TypeVar("Kind")


class Transport:
    """Sends one request through Scrapy's downloader."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    async def send(self, url: str, headers: Mapping[str, str], request_spec: RequestSpec, max_size: int) -> Reply:
        timeout = request_spec.timeout or self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        if request_spec.content_type:
            headers = {"Content-Type": request_spec.content_type, **headers}
        meta = {
            "download_timeout": timeout,
            "download_maxsize": max_size,
            # With its port, so that Scrapy does not queue one server behind another.
            "download_slot": urlsplit(url).netloc,
            # Scrapy's cookie jar would replace a Cookie header that the user gave.
            "dont_merge_cookies": "Cookie" in headers or not request_spec.uses_cookies,
            AUTHORITIES: request_spec.authorities,
        }
        try:
            request = Request(url, method=request_spec.method, headers=headers, body=request_spec.body, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except (Drop, StoreError):
            raise  # The unpacker's; and the WARC recorder's, which is no fault of the host.
        except Exception as error:
            raise self._explained(error, max_size, timeout) from error
        texts = {
            name.decode("latin-1").lower(): _text(b", ".join(values) if name == b"Link" else values[-1])
            for name, values in response.headers.items()
            if values
        }
        return Reply(url, response.status, texts, response.body)

    def _explained(self, error: Exception, max_size: int, timeout: float) -> Drop:
        text = str(error)
        if "larger than download max size" in text:
            return too_large(max_size)
        if isinstance(error, scrapy_errors.DownloadTimeoutError):
            return Drop(Reason.TIMEOUT, f"no whole answer within {timeout:g} seconds", temporary=True)
        if isinstance(error, scrapy_errors.IgnoreRequest):
            return Drop(Reason.UNREADABLE, text or "a downloader middleware ignored it")
        if isinstance(error, scrapy_errors.DownloadConnectionRefusedError):
            return Drop(Reason.CONNECTION, "connection refused", temporary=True, is_host_absent=True)
        if isinstance(error, scrapy_errors.ResponseDataLossError):
            text = CUT_SHORT
        elif tls_failure := failure_behind(error):
            text = tls_failure
        elif "ConnectionDone" in text or "ConnectionLost" in text:
            text = "the server closed the connection"
        return Drop(Reason.CONNECTION, text or type(error).__name__, temporary=True)


class ScrapyPipelines:
    """Sends an item through Scrapy's pipeline manager."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    async def process(self, item: Item) -> None:
        try:
            await self._crawler.engine.scraper.itemproc.process_item_async(item)
        except AlreadyStored:
            return
        except scrapy_errors.DropItem as reason:
            # As in Scrapy, what earlier stores have written stays.
            if item.reservation is None or not self.of_type(StorePipeline):
                raise Drop(Reason.PIPELINE, str(reason)) from None
        except (Drop, StoppedError):
            raise
        except Exception as error:
            cause = (
                str(error) if isinstance(error, StoreError) else f"a pipeline raised {type(error).__name__}: {error}"
            )
            raise Drop(Reason.STORE, cause, temporary=True) from error
        # For FEEDS, CLOSESPIDER_ITEMCOUNT and other extensions.
        await self._crawler.signals.send_catch_log_async(
            signals.item_scraped, item=item.article.get_serializable_dict(), response=None, spider=self._crawler.spider
        )

    def of_type(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self._crawler.engine.scraper.itemproc.middlewares if isinstance(each, kind)]


@implementer(IHostnameResolver)
class GuardedResolver:
    """Gives Twisted only the addresses that the guard allows."""

    def __init__(self, addresses: AddressGuard, reactor: Any) -> None:
        self._addresses = addresses
        self._reactor = reactor
        self._lookups: set[asyncio.Task[None]] = set()

    def install(self) -> None:
        self._reactor.installNameResolver(self)

    def resolveHostName(self, receiver: Any, name: str, portNumber: int = 0, **_: object) -> Any:  # noqa: N802, N803
        lookup = asyncio.ensure_future(self._resolve(receiver, name, portNumber))
        self._lookups.add(lookup)
        lookup.add_done_callback(self._lookups.discard)
        receiver.resolutionBegan(lookup)
        return lookup

    async def _resolve(self, receiver: Any, name: str, port: int) -> None:
        with suppress(Drop):
            for address in await self._addresses.to_connect_to(name):
                receiver.addressResolved((IPv6Address if ":" in address else IPv4Address)("TCP", address, port))
        receiver.resolutionComplete()


def _text(value: bytes) -> str:
    # Servers put any encoding in Location, and want the same bytes back.
    return value.decode() if value.isascii() else quote(value, safe=printable)
