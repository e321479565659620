"""Hands the pages that match a site's `videoregex` to yt-dlp, in the background: no page waits for a video."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urlsplit

from newscrawl.context import CrawlContext
from newscrawl.drops import Drop
from newscrawl.errors import StoreError
from newscrawl.extras import MissingExtraError, require_extra
from newscrawl.names import path_in
from newscrawl.pipelines.item import Item, Pipeline
from newscrawl.spiders.watch.keys import WatchKeys
from newscrawl.spiders.watch.parsing import UrlPatterns
from newscrawl.stopping import unless_stopped
from newscrawl.storage.durable import reporting
from newscrawl.times import HOUR
from newscrawl.videos.download import VideoFailure, VideoRequest, download
from newscrawl.videos.folder import VideoFolder, VideoPage
from newscrawl.videos.section import VideoSection

logger = logging.getLogger(__name__)

MOST_FAILURES = 3
# A daemon tries again after this long. Any other crawl does so on its next run.
RETRY_AFTER = HOUR


class Videos(Pipeline):
    """The pipeline that queues pages with videos, and downloads those in the background."""

    def __init__(self, context: CrawlContext) -> None:
        super().__init__(context)
        self._settings = context.configuration.settings
        self._section = self._settings.section(VideoSection)
        root = path_in(context.configuration.working_path, self._section.directory)
        self._folder = VideoFolder(root)
        # One thread, so that two links to one page cannot both queue it, and a slow regex is met only once.
        self._thread = ThreadPoolExecutor(1, "videos")
        self._slow_patterns: set[UrlPatterns] = set()
        self._queue: asyncio.Queue[VideoPage] = asyncio.Queue()
        self._downloaders: list[asyncio.Task[None]] = []
        self._lacks_yt_dlp = False
        self._left_over = self._folder.waiting()

    async def open_spider(self) -> None:
        while self._left_over:
            self._offer(self._left_over.pop(0))

    async def process_item(self, item: Item) -> Item:
        if isinstance(keys := item.site.keys, WatchKeys) and keys.videoregex:
            noting = self._thread.submit(self._note, item, UrlPatterns(keys.videoregex))
            if page := await asyncio.wrap_future(noting):
                self._offer(page)
        return item

    async def close_spider(self) -> None:
        if self._downloaders:
            await unless_stopped(self._queue.join(), self.context.shutdown.stop)
            for task in self._downloaders:
                task.cancel()
            await asyncio.wait(self._downloaders)
        self._thread.shutdown()

    def _note(self, item: Item, patterns: UrlPatterns) -> VideoPage | None:
        """The page, if it is new to the folder of videos. No failure here may cost the page itself."""
        site, urls = item.site, item.page.urls
        try:
            if patterns not in self._slow_patterns and patterns.matching(urls):
                page = VideoPage(
                    urls[0], site.name, sorted({urlsplit(url).hostname or "" for url in site.urls}), site.delay
                )
                return page if self._folder.add(page) else None
        except Drop as drop:
            self._slow_patterns.add(patterns)
            logger.error("%s: videoregex is switched off: %s", site.name, drop.detail)
        except StoreError as error:
            logger.error("%s: no video is saved: %s", urls[0], error)
        return None

    def _offer(self, page: VideoPage) -> None:
        if self._lacks_yt_dlp:
            return
        if not self._downloaders:
            try:
                require_extra("yt_dlp", "video", "Videos wait until yt-dlp is installed", is_used_here=False)
            except MissingExtraError as error:
                self._lacks_yt_dlp = True
                logger.warning("%s", error)
                return
            self._downloaders = [asyncio.create_task(self._serve()) for _ in range(self._section.parallel)]
        self._queue.put_nowait(page)

    async def _serve(self) -> None:
        while True:
            page = await self._queue.get()
            await self.context.fetcher.gate.opened()
            try:
                await self._settle(page, await self._download(page))
            except StoreError as error:
                logger.error("%s: its videos wait for the next run: %s", page.url, error)
            finally:
                self._queue.task_done()

    async def _download(self, page: VideoPage) -> VideoFailure | None:
        crawler, scrapy, video = self._settings.crawler, self._settings.scrapy, self._section
        order = VideoRequest(
            url=page.url,
            trusted=[*page.trusted, *crawler.allow_private_hosts],
            user_agent=scrapy.USER_AGENT,
            check_certificate=crawler.check_certificate,
            delay=page.delay,
            patience=scrapy.DOWNLOAD_TIMEOUT,
            max_size=video.max_size,
            format=video.format,
        )
        with reporting(folder := self._folder.folder_of(page)):
            folder.mkdir(parents=True, exist_ok=True)
            return await download(order, folder, video.timeout)

    async def _settle(self, page: VideoPage, failure: VideoFailure | None) -> None:
        if failure:
            logger.warning("%s: video failed: %s", page.url, failure.cause)
        if failure and failure.is_temporary and page.failures + 1 < MOST_FAILURES:
            page = replace(page, failures=page.failures + 1)
            await asyncio.to_thread(self._folder.keep_waiting, page)
            asyncio.get_running_loop().call_later(RETRY_AFTER, self._offer, page)
        elif files := await asyncio.to_thread(self._folder.finish, page, failure.cause if failure else None):
            logger.info("%s: saved %s in %s", page.url, ", ".join(files), self._folder.folder_of(page))
