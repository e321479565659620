"""One WARC file's pages, through the pipelines to their fates."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

from newscrawl.batching import Batcher
from newscrawl.discovery.urls import url_key
from newscrawl.drops import Drop, Reason
from newscrawl.engine.runtime import Services
from newscrawl.engine.store_failures import StoreFailures
from newscrawl.engine.visit import processed
from newscrawl.engine.warc_choice import Choice
from newscrawl.engine.warc_file import Stage, WarcFile
from newscrawl.engine.warc_scan import Candidate, Scan, Sighting
from newscrawl.errors import StoreError
from newscrawl.ledger import bookmarks, captures
from newscrawl.ledger.bookmarks import Bookmark
from newscrawl.ledger.queue import Outcome, Ticket
from newscrawl.pipelines.item import Item

logger = logging.getLogger(__name__)

# Enough to keep every worker busy while earlier pages wait for the disk.
MOST_OPEN_PAGES = 1024
MOST_OPEN_BYTES = 96 * 2**20
PAGES_PER_HANDFUL = 64
BYTES_PER_HANDFUL = 16 * 2**20
BOOKMARK_INTERVAL = 0.5
# For DOWNLOAD_MAXSIZE = 0. A small record can unpack to any size.
LARGEST_PAGE = 2**30


class WarcRun:
    def __init__(self, file: WarcFile, bookmark: Bookmark, choice: Choice, services: Services) -> None:
        self._file, self._tally, self._bookmark = file, file.tally, bookmark
        self._choice, self._services, self._ledger = choice, services, services.access.ledger
        self._started = datetime.now(UTC)
        self._admitter: Batcher[captures.Capture, Ticket] = Batcher(
            lambda batch: self._ledger.call(captures.admit, batch), linger=0
        )
        self._settler: Batcher[Outcome, None] = Batcher(
            lambda batch: self._ledger.call(captures.settle, batch), can_wait=services.access.workers.has_backlog
        )
        # The size of each page on its way, by the number of its record, in the order of the file.
        self._open: dict[int, int] = {}
        self._latest_of_url: dict[int, asyncio.Task[None]] = {}
        self._last_number = bookmark.records
        self._first_unstored: int | None = None
        self._store_failures = StoreFailures(file.tally)
        self._change = asyncio.Event()

    async def run(self) -> None:
        """A failure of the file is noted on it. A store that keeps failing raises: no file would fare better."""
        file = self._file
        file.begin(Stage.READING)
        try:
            async with asyncio.TaskGroup() as tasks:
                keeper = tasks.create_task(self._keep_bookmark())
                await self._read(tasks)
                await self._wait_until(lambda: not self._open)
                keeper.cancel()
        except* StoreError as errors:
            raise errors.exceptions[0] from None
        await self._save_bookmark(is_done=not self._tally.error)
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
                await self._wait_until(self._has_room)
        finally:
            thread.submit(sightings.close)
            thread.shutdown(wait=False)

    def _has_room(self) -> bool:
        return len(self._open) < MOST_OPEN_PAGES and sum(self._open.values()) < MOST_OPEN_BYTES

    async def _wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._change.clear()
            await self._change.wait()

    def _take(self, sighting: Sighting, visits: asyncio.TaskGroup) -> None:
        self._last_number, self._file.position = max(self._last_number, sighting.number), sighting.offset
        if isinstance(content := sighting.content, Drop):
            self._count_drop(self._file.name, content)
        elif content:
            self._open[sighting.number] = content.size
            page_key = url_key(content.capture.link.url)
            visit = self._visit(sighting.number, content, page_key, self._latest_of_url.get(page_key))
            self._latest_of_url[page_key] = visits.create_task(visit)

    async def _visit(self, number: int, candidate: Candidate, page_key: int, before: asyncio.Task[None] | None) -> None:
        if before:
            # Whether a capture is news depends on what became of the last one of its page.
            await before
        outcome = await self._outcome(candidate, await self._admitter.submit(candidate.capture))
        # The page makes room for another while its fate waits for a transaction.
        del candidate
        self._open[number] = 0
        self._change.set()
        if outcome.drop:
            # No run tries a single record again.
            outcome.drop.temporary = False
        await self._settler.submit(replace(outcome, was_visited=False))
        self._count(number, outcome)
        del self._open[number]
        if self._latest_of_url[page_key] is asyncio.current_task():
            del self._latest_of_url[page_key]
        self._change.set()

    async def _outcome(self, candidate: Candidate, ticket: Ticket) -> Outcome:
        if isinstance(candidate.content, Drop):
            return Outcome(ticket, candidate.content)
        if ticket.stored_elsewhere:
            return Outcome(ticket, article_key=ticket.stored_elsewhere)
        page = replace(candidate.content, link=ticket.link)
        item = Item(site=candidate.site, page=page, site_id=ticket.site_id, run_started=self._started)
        return await processed(item, ticket, self._services)

    def _count(self, number: int, outcome: Outcome) -> None:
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
        # An error that some server once gave is nothing that the user could mend.
        is_notable = drop.reason.is_failure and drop.reason is not Reason.STATUS
        logger.log(logging.WARNING if is_notable else logging.DEBUG, "%s: %s", place, drop)

    async def _keep_bookmark(self) -> None:
        while True:
            await asyncio.sleep(BOOKMARK_INTERVAL)
            await self._save_bookmark()

    async def _save_bookmark(self, is_done: bool = False) -> None:
        following = self._last_number + 1
        first_unfinished = min(next(iter(self._open), following), self._first_unstored or following)
        bookmark = replace(self._bookmark, records=first_unfinished - 1, is_done=is_done)
        await self._ledger.call(bookmarks.remember, self._choice.bookmark_name(self._file), bookmark)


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
