"""Reads one WARC file after another, from the disk or from CC-NEWS, and keeps a bookmark in each."""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

from newscrawl.drops import Drop, Reason
from newscrawl.engine.counting import OutcomeCounter
from newscrawl.errors import StoreError, explained
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.queue import Outcome
from newscrawl.warc.input import bookmarks
from newscrawl.warc.input.bookmarks import Bookmark
from newscrawl.warc.input.cc_news import CcNews
from newscrawl.warc.input.download import MissingError
from newscrawl.warc.input.files import Stage, WarcFile
from newscrawl.warc.input.in_flight import PagesInFlight
from newscrawl.warc.input.record_filter import RecordFilter
from newscrawl.warc.input.scan import Scan, ScannedRecord, WantedRecord

logger = logging.getLogger(__name__)

PAGES_PER_HANDFUL = 64
BYTES_PER_HANDFUL = 16 * 2**20
BOOKMARK_INTERVAL = 0.5
# For DOWNLOAD_MAXSIZE = 0. A small record can unpack to any size.
LARGEST_PAGE = 2**30


MOST_OPEN_FILES = 128

_Unread = Sequence[tuple[WarcFile, Bookmark]]


class WarcRun:
    """Scans one file on a thread, and sends its wanted pages to the pipelines."""

    def __init__(
        self, file: WarcFile, bookmark: Bookmark, record_filter: RecordFilter, in_flight: PagesInFlight
    ) -> None:
        self._file, self._stats, self._bookmark = file, file.stats, bookmark
        self._record_filter, self._in_flight, self._context = record_filter, in_flight, in_flight.context
        # The numbers of the records whose pages are on their way.
        self._open: set[int] = set()
        self._last_number = bookmark.records
        self._first_unstored: int | None = None
        # An error or a wall that some server once gave is nothing that the user could mend.
        self._counter = OutcomeCounter(file.stats, unremarkable=(Reason.STATUS, Reason.STAND_IN))
        # Set once every page is on its way, which is when the next file may begin.
        self.was_read = asyncio.Event()

    async def run(self) -> None:
        """A failure of the file is noted on it. A store that keeps failing raises: no file would fare better."""
        file = self._file
        file.begin(Stage.READING)
        try:
            async with asyncio.TaskGroup() as tasks:
                keeper = tasks.create_task(self._keep_bookmark())
                async with asyncio.TaskGroup() as visits:
                    await self._read(visits)
                    self.was_read.set()
                keeper.cancel()
        except* StoreError as errors:
            raise StoreError(explained(errors)) from None
        # A page stays open if it waited for a capture in an earlier file, whose run has just failed.
        await self._save_bookmark(is_done=not (self._stats.error or self._open))
        if self._counter.is_store_down:
            file.stage = Stage.FAILED
            raise StoreError(self._stats.error)
        if self._stats.error:
            file.fail(self._stats.error)
        else:
            file.stage = Stage.DONE
            logger.info("%s is done: %s", self._file.name, self._stats)

    async def _read(self, visits: asyncio.TaskGroup) -> None:
        max_size = self._context.configuration.settings.scrapy.DOWNLOAD_MAXSIZE or LARGEST_PAGE
        scan = Scan(self._file, self._record_filter, max_size, self._bookmark.records)
        scanned_records, thread = scan.scanned_records(), ThreadPoolExecutor(1, "warc")
        try:
            while not self._counter.is_store_down:
                if not (handful := await asyncio.wrap_future(thread.submit(_handful, scanned_records))):
                    self._stats.error = scan.error or self._stats.error
                    return
                for scanned in handful:
                    self._take(scanned, visits)
                await self._in_flight.wait_for_room()
        finally:
            thread.submit(scanned_records.close)
            thread.shutdown(wait=False)

    def _take(self, scanned: ScannedRecord, visits: asyncio.TaskGroup) -> None:
        self._last_number, self._file.position = max(self._last_number, scanned.number), scanned.offset
        if isinstance(content := scanned.content, Drop):
            self._counter.count_drop(self._file.name, content)
        elif content:
            self._open.add(scanned.number)
            self._in_flight.send(content, visits, partial(self._count, scanned.number))

    def _count(self, number: int, outcome: Outcome) -> None:
        self._open.remove(number)
        self._counter.count(outcome)
        if outcome.drop and outcome.drop.reason is Reason.STORE:
            self._first_unstored = min(number, self._first_unstored or number)
        elif outcome.page_date:
            self._bookmark = self._bookmark.missing(outcome.page_date, self._record_filter.window)

    async def _keep_bookmark(self) -> None:
        while True:
            await asyncio.sleep(BOOKMARK_INTERVAL)
            await self._save_bookmark()

    async def _save_bookmark(self, is_done: bool = False) -> None:
        first_unfinished = min([*self._open, self._first_unstored or self._last_number + 1])
        bookmark = replace(self._bookmark, records=first_unfinished - 1, is_done=is_done)
        await self._context.ledger.call(bookmarks.remember, self._record_filter.bookmark_name(self._file), bookmark)


def _handful(scanned_records: Iterator[ScannedRecord]) -> list[ScannedRecord]:
    """The next few pages. Where wanted ones are rare, it returns in time for progress to be shown and saved."""
    handful, pages, size, deadline = [], 0, 0, time.monotonic() + BOOKMARK_INTERVAL
    for scanned in scanned_records:
        handful.append(scanned)
        if isinstance(scanned.content, WantedRecord):
            pages, size = pages + 1, size + scanned.content.size
        if pages >= PAGES_PER_HANDFUL or size >= BYTES_PER_HANDFUL or time.monotonic() >= deadline:
            break
    return handful


async def read_in_turn(left: _Unread, record_filter: RecordFilter, in_flight: PagesInFlight) -> None:
    """Each file is read while the last pages of those before it are stored, or small files would leave cores idle."""
    places = asyncio.Semaphore(MOST_OPEN_FILES)
    try:
        async with asyncio.TaskGroup() as runs:
            for file, bookmark in left:
                await places.acquire()
                run = WarcRun(file, bookmark, record_filter, in_flight)
                runs.create_task(run.run()).add_done_callback(lambda _: places.release())
                await run.was_read.wait()
    except* StoreError as errors:
        raise StoreError(explained(errors)) from None


async def download_and_read(
    dataset: CcNews, left: _Unread, record_filter: RecordFilter, in_flight: PagesInFlight
) -> None:
    """Each file is downloaded while the one before it is read."""

    async def fetch(file: WarcFile) -> None:
        await in_flight.context.fetcher.gate.opened()
        try:
            await asyncio.to_thread(dataset.fetch, file)
        except MissingError as error:
            file.fail(str(error))

    with closing(dataset):
        downloads = (asyncio.ensure_future(fetch(file)) for file, _ in left)
        download = next(downloads)
        try:
            for file, bookmark in left:
                await download
                download = next(downloads, download)
                if file.stage is not Stage.FAILED:
                    await WarcRun(file, bookmark, record_filter, in_flight).run()
                if file.stage is Stage.DONE:
                    dataset.release(file)
        finally:
            download.cancel()


def unread(
    ledger: Ledger, record_filter: RecordFilter, files: Sequence[WarcFile]
) -> Iterator[tuple[WarcFile, Bookmark]]:
    with ledger.transaction(writes=False) as connection:
        for file in files:
            bookmark = bookmarks.recall(connection, record_filter.bookmark_name(file), record_filter.window)
            if bookmark.is_done:
                file.stage = Stage.DONE_BEFORE
                logger.info("%s is already done", file.name)
                continue
            if bookmark.records:
                logger.info("%s continues after record %s", file.name, f"{bookmark.records:,}")
            yield file, bookmark
