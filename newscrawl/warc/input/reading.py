"""Reads one WARC file after another: files on the disk, or those of CC-NEWS."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing

from newscrawl.errors import StoreError, explained
from newscrawl.ledger.database import Ledger
from newscrawl.warc.input import bookmarks
from newscrawl.warc.input.bookmarks import Bookmark
from newscrawl.warc.input.cc_news import CcNews
from newscrawl.warc.input.download import MissingError
from newscrawl.warc.input.file_run import WarcRun
from newscrawl.warc.input.files import Stage, WarcFile
from newscrawl.warc.input.in_flight import PagesInFlight
from newscrawl.warc.input.record_filter import RecordFilter

logger = logging.getLogger(__name__)

MOST_OPEN_FILES = 128

_Unread = Sequence[tuple[WarcFile, Bookmark]]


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
    archive: CcNews, left: _Unread, record_filter: RecordFilter, in_flight: PagesInFlight
) -> None:
    """Each file is downloaded while the one before it is read."""

    async def fetch(file: WarcFile) -> None:
        await in_flight.context.fetcher.gate.opened()
        try:
            await asyncio.to_thread(archive.fetch, file)
        except MissingError as error:
            file.fail(str(error))

    with closing(archive):
        downloads = (asyncio.ensure_future(fetch(file)) for file, _ in left)
        download = next(downloads)
        try:
            for file, bookmark in left:
                await download
                download = next(downloads, download)
                if file.stage is not Stage.FAILED:
                    await WarcRun(file, bookmark, record_filter, in_flight).run()
                if file.stage is Stage.DONE:
                    archive.release(file)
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
