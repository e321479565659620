"""Reads one WARC file, counts what becomes of its records, and keeps its bookmark."""

import asyncio
import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from newscrawl.drops import Drop, Reason
from newscrawl.engine.store_failures import StoreFailures
from newscrawl.errors import StoreError, explained
from newscrawl.ledger.queue import Outcome
from newscrawl.warc.input import bookmarks
from newscrawl.warc.input.bookmarks import Bookmark
from newscrawl.warc.input.files import Stage, WarcFile
from newscrawl.warc.input.in_flight import Traffic
from newscrawl.warc.input.record_filter import Choice
from newscrawl.warc.input.scan import Candidate, Scan, Sighting

logger = logging.getLogger(__name__)

PAGES_PER_HANDFUL = 64
BYTES_PER_HANDFUL = 16 * 2**20
BOOKMARK_INTERVAL = 0.5
# For DOWNLOAD_MAXSIZE = 0. A small record can unpack to any size.
LARGEST_PAGE = 2**30


class WarcRun:
    def __init__(self, file: WarcFile, bookmark: Bookmark, choice: Choice, traffic: Traffic) -> None:
        self._file, self._tally, self._bookmark = file, file.tally, bookmark
        self._choice, self._traffic, self._services = choice, traffic, traffic.services
        # The numbers of the records whose pages are on their way.
        self._open: set[int] = set()
        self._last_number = bookmark.records
        self._first_unstored: int | None = None
        self._store_failures = StoreFailures(file.tally)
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
        await self._save_bookmark(is_done=not (self._tally.error or self._open))
        if self._store_failures.are_too_many:
            file.stage = Stage.FAILED
            raise StoreError(self._tally.error)
        if self._tally.error:
            file.fail(self._tally.error)
        else:
            file.stage = Stage.DONE
            logger.info("%s is done: %s", self._file.name, self._tally)

    async def _read(self, visits: asyncio.TaskGroup) -> None:
        max_size = self._services.configuration.settings.scrapy.DOWNLOAD_MAXSIZE or LARGEST_PAGE
        scan = Scan(self._file, self._choice, max_size, self._bookmark.records)
        sightings, thread = scan.sightings(), ThreadPoolExecutor(1, "warc")
        try:
            while not self._store_failures.are_too_many:
                if not (handful := await asyncio.wrap_future(thread.submit(_handful, sightings))):
                    self._tally.error = scan.error or self._tally.error
                    return
                for sighting in handful:
                    self._take(sighting, visits)
                await self._traffic.wait_for_room()
        finally:
            thread.submit(sightings.close)
            thread.shutdown(wait=False)

    def _take(self, sighting: Sighting, visits: asyncio.TaskGroup) -> None:
        self._last_number, self._file.position = max(self._last_number, sighting.number), sighting.offset
        if isinstance(content := sighting.content, Drop):
            self._count_drop(self._file.name, content)
        elif content:
            self._open.add(sighting.number)
            self._traffic.send(content, visits, partial(self._count, sighting.number))

    def _count(self, number: int, outcome: Outcome) -> None:
        self._open.remove(number)
        tally, drop = self._tally, outcome.drop
        if drop and drop.reason is Reason.STORE:
            tally.dropped[drop.reason] += 1
            self._store_failures.note_failure(outcome.ticket.link.url, drop)
            self._first_unstored = min(number, self._first_unstored or number)
        elif drop:
            self._count_drop(outcome.ticket.link.url, drop)
            if outcome.page_date:
                self._bookmark = self._bookmark.missing(outcome.page_date, self._choice.window)
        elif outcome.article_id:
            self._store_failures.note_success()
            tally.new += outcome.version == 1
            tally.updated += outcome.version > 1
        else:
            tally.known += 1

    def _count_drop(self, place: str, drop: Drop) -> None:
        self._tally.dropped[drop.reason] += 1
        # An error or a wall that some server once gave is nothing that the user could mend.
        is_notable = drop.reason.is_failure and drop.reason not in (Reason.STATUS, Reason.STAND_IN)
        logger.log(logging.WARNING if is_notable else logging.DEBUG, "%s: %s", place, drop)

    async def _keep_bookmark(self) -> None:
        while True:
            await asyncio.sleep(BOOKMARK_INTERVAL)
            await self._save_bookmark()

    async def _save_bookmark(self, is_done: bool = False) -> None:
        first_unfinished = min([*self._open, self._first_unstored or self._last_number + 1])
        bookmark = replace(self._bookmark, records=first_unfinished - 1, is_done=is_done)
        await self._services.access.ledger.call(bookmarks.remember, self._choice.bookmark_name(self._file), bookmark)


def _handful(sightings: Iterator[Sighting]) -> list[Sighting]:
    """The next few pages. Where wanted ones are rare, it returns in time for progress to be shown and saved."""
    handful, pages, size, deadline = [], 0, 0, time.monotonic() + BOOKMARK_INTERVAL
    for sighting in sightings:
        handful.append(sighting)
        if isinstance(sighting.content, Candidate):
            pages, size = pages + 1, size + sighting.content.size
        if pages >= PAGES_PER_HANDFUL or size >= BYTES_PER_HANDFUL or time.monotonic() >= deadline:
            break
    return handful
