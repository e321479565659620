"""Starts Scrapy, runs one job inside it, and stops it: at the job's end, or soon after a signal."""

import asyncio
import gc
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from twisted.web._newclient import HTTPClientParser

from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.engine.interruption import interruptible
from newscrawl.engine.scrapy_host.scrapy_settings import scrapy_settings
from newscrawl.engine.scrapy_host.transport import GuardedResolver, Transport
from newscrawl.errors import ConfigError, NewscrawlError, StoreError
from newscrawl.extraction.page import load_extractor
from newscrawl.fetching.address_guard import AddressGuard
from newscrawl.fetching.fetcher import Fetcher
from newscrawl.fetching.proxies import proxies
from newscrawl.ledger.database import Ledger
from newscrawl.pipelines.item import Item, Resources
from newscrawl.processes.current import allow_open_files
from newscrawl.processes.pool import WorkerPool
from newscrawl.spiders.listing_reader import Access
from newscrawl.urls import suffix_list

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

LONGEST_HEADER = 256 * 1024


@dataclass(frozen=True, slots=True)
class Services:
    configuration: Configuration
    access: Access
    process: Callable[[Item], Awaitable[None]]
    resources: Resources


def run(
    configuration: Configuration, ledger: Ledger, job: Callable[[Services], Awaitable[Result]], is_offline: bool = False
) -> Result | None:
    """The job's result; None if a Scrapy extension closed the crawl first. Twisted allows one call per process.

    An offline job makes no request, and has its pages at hand from the start.
    """
    # What the imports made lives to the end, so no collection need look at it, least of all the one at exit.
    gc.freeze()
    allow_open_files()
    settings = configuration.settings
    if not is_offline:
        # Scrapy knows no `all_proxy`, and yt-dlp ranks it otherwise. Both follow these.
        os.environ.update({f"{scheme}_proxy": url for scheme, url in proxies().items()})
    addresses = AddressGuard(settings.scrapy.DOWNLOAD_TIMEOUT, is_offline)
    with ExitStack() as signals, WorkerPool(settings.crawler.workers, settings.crawler.extraction_timeout) as workers:
        if is_offline:
            workers.warm_up(load_extractor)
        with _blaming_settings(configuration):
            process = AsyncCrawlerProcess(scrapy_settings(settings, is_offline))
            has_cookies = process.settings.getbool("COOKIES_ENABLED")
        _quieten_scrapy()
        _mend_libraries(has_cookies)
        from twisted.internet import reactor  # Importing it any earlier would install the wrong one.

        runner = _JobTask(Resources(configuration, ledger, workers, is_offline), addresses, job)
        crawl = process.crawl(_Spider, runner=runner)
        crawl.add_done_callback(lambda _: reactor.stop())  # type: ignore[misc]
        reactor.callWhenRunning(GuardedResolver(addresses, reactor).install)
        signals.enter_context(interruptible(lambda: runner.interrupt(crawl.get_loop())))
        process.start(stop_after_crawl=False, install_signal_handlers=False)
        addresses.close()
    with _blaming_settings(configuration):
        crawl.result()
    if failures := runner.resources.late_failures:
        raise StoreError("\n".join(failures))
    return runner.result()


class _JobTask(Generic[Result]):
    def __init__(
        self, resources: Resources, addresses: AddressGuard, job: Callable[[Services], Awaitable[Result]]
    ) -> None:
        self.resources = resources
        self.was_interrupted = False
        self._addresses = addresses
        self._job = job
        self._task: asyncio.Future[Result] | None = None

    async def run(self, transport: Transport) -> None:
        resources, settings = self.resources, self.resources.configuration.settings
        fetcher = Fetcher(settings, transport.send, self._addresses, resources.ledger, resources.gate)
        access = Access(settings.crawler, fetcher, resources.ledger, resources.workers)
        services = Services(resources.configuration, access, transport.process, resources)
        self._task = asyncio.ensure_future(self._job(services))
        if self.was_interrupted:
            self._task.cancel()
        try:
            await asyncio.wait([self._task])
        finally:
            self._task.cancel()

    def interrupt(self, loop: asyncio.AbstractEventLoop) -> None:
        self.was_interrupted = True
        loop.call_soon_threadsafe(self.resources.interrupted.set)
        loop.call_soon_threadsafe(self.resources.stopping.set)
        if self._task:
            loop.call_soon_threadsafe(self._task.cancel)

    def result(self) -> Result | None:
        return self._task.result() if self._task and self._task.done() and not self._task.cancelled() else None


class _Spider(Spider):
    """Keeps Scrapy open while the job runs. Requests go straight to the downloader: the queue is the ledger's."""

    name = "newscrawl"
    runner: _JobTask[Any]

    @property
    def resources(self) -> Resources:
        return self.runner.resources

    async def start(self) -> AsyncIterator[Any]:
        await self.runner.run(Transport(self.crawler))
        await self.crawler.engine.close_spider_async(reason="finished", mode="fast")
        return
        yield


@contextmanager
def _blaming_settings(configuration: Configuration) -> Iterator[None]:
    try:
        yield
    except NewscrawlError:
        raise
    except Exception as error:
        place = f"{configuration.folder / SETTINGS_FILE}: [Scrapy]"
        raise ConfigError(f"{place}: Scrapy could not start: {type(error).__name__}: {error}") from error


def _mend_libraries(has_cookies: bool) -> None:
    """Two defaults that no setting reaches."""
    if has_cookies:
        from scrapy.downloadermiddlewares import cookies

        # Scrapy's own would download the public suffix list at the first cookie.
        cookies._split_domain = suffix_list()
    # A news site's Content-Security-Policy can outgrow Twisted's 16 KiB.
    HTTPClientParser.MAX_LENGTH = LONGEST_HEADER


def _quieten_scrapy() -> None:
    """Scrapy's warnings repeat what the crawl reports with more context, and its start-up lines may hold secrets."""
    is_debugging = logger.isEnabledFor(logging.DEBUG)
    logging.getLogger("scrapy").setLevel(logging.DEBUG if is_debugging else logging.ERROR)
    logging.getLogger("scrapy.crawler").setLevel(logging.ERROR)
    logging.getLogger("twisted").setLevel(logging.ERROR)
