"""Starts Scrapy, runs one job inside it, and stops it: at the job's end, or soon after a signal."""

import asyncio
import gc
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Generic, TypeVar

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from twisted.web._newclient import HTTPClientParser

from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.context import CrawlContext
from newscrawl.engine.interruption import interruptible
from newscrawl.engine.scrapy_host.scrapy_settings import scrapy_settings
from newscrawl.engine.scrapy_host.transport import GuardedResolver, ScrapyPipelines, Transport
from newscrawl.errors import ConfigError, NewscrawlError, StoreError
from newscrawl.extraction.page import load_extractor
from newscrawl.fetching.address_guard import AddressGuard
from newscrawl.fetching.fetcher import Fetcher, HostLock
from newscrawl.fetching.proxies import proxies
from newscrawl.ledger.database import Ledger
from newscrawl.processes.current import allow_open_files
from newscrawl.processes.pool import ProcessPool
from newscrawl.stopping import Shutdown
from newscrawl.urls import suffix_list

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

LONGEST_HEADER = 256 * 1024


def run(
    configuration: Configuration,
    ledger: Ledger,
    job: Callable[[CrawlContext], Awaitable[Result]],
    *,
    is_offline: bool = False,
    shutdown: Shutdown | None = None,
    host_lock: HostLock | None = None,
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
    with ExitStack() as signals, ProcessPool(settings.crawler.workers, settings.crawler.extraction_timeout) as pool:
        if is_offline:
            pool.warm_up(load_extractor)
        with _blaming_settings(configuration):
            process = AsyncCrawlerProcess(scrapy_settings(settings, is_offline))
            has_cookies = process.settings.getbool("COOKIES_ENABLED")
        _quieten_scrapy()
        _mend_libraries(has_cookies)
        from twisted.internet import reactor  # Importing it any earlier would install the wrong one.

        crawler = process.create_crawler(_Spider)
        fetcher = Fetcher(settings, Transport(crawler).send, addresses, ledger, host_lock)
        pipelines = ScrapyPipelines(crawler)
        context = CrawlContext(configuration, ledger, fetcher, pool, pipelines, shutdown or Shutdown(), is_offline)
        job_task = _JobTask(context, job)
        crawl = process.crawl(crawler, job_task=job_task)
        crawl.add_done_callback(lambda _: reactor.stop())  # type: ignore[misc]
        reactor.callWhenRunning(GuardedResolver(addresses, reactor).install)
        signals.enter_context(interruptible(lambda: job_task.interrupt(crawl.get_loop())))
        process.start(stop_after_crawl=False, install_signal_handlers=False)
        addresses.close()
    with _blaming_settings(configuration):
        crawl.result()
    if failures := context.shutdown.failures:
        raise StoreError("\n".join(failures))
    return job_task.result()


class _JobTask(Generic[Result]):
    """The job's task, which a signal can cancel from outside the event loop."""

    def __init__(self, context: CrawlContext, job: Callable[[CrawlContext], Awaitable[Result]]) -> None:
        self.context = context
        self.was_interrupted = False
        self._job = job
        self._task: asyncio.Future[Result] | None = None

    async def run(self) -> None:
        self._task = asyncio.ensure_future(self._job(self.context))
        if self.was_interrupted:
            self._task.cancel()
        try:
            await asyncio.wait([self._task])
        finally:
            self._task.cancel()

    def interrupt(self, loop: asyncio.AbstractEventLoop) -> None:
        self.was_interrupted = True
        loop.call_soon_threadsafe(self.context.shutdown.abort.request)
        loop.call_soon_threadsafe(self.context.shutdown.stop.request)
        if self._task:
            loop.call_soon_threadsafe(self._task.cancel)

    def result(self) -> Result | None:
        return self._task.result() if self._task and self._task.done() and not self._task.cancelled() else None


class _Spider(Spider):
    """Keeps Scrapy open while the job runs. Requests go straight to the downloader: the queue is the ledger's."""

    name = "newscrawl"
    job_task: _JobTask[Any]

    @property
    def context(self) -> CrawlContext:
        return self.job_task.context

    async def start(self) -> AsyncIterator[Any]:
        await self.job_task.run()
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
        where = f"{configuration.folder / SETTINGS_FILE}: [Scrapy]"
        raise ConfigError(f"{where}: Scrapy could not start: {type(error).__name__}: {error}") from error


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
