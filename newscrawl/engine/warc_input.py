"""WARC files into one working folder: files on the disk, or those of CC-NEWS."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial

from newscrawl.config.folder import Configuration
from newscrawl.engine import runtime
from newscrawl.engine.cc_news import CcNews
from newscrawl.engine.crawl import take_back_unfinished, working
from newscrawl.engine.download import MissingError
from newscrawl.engine.listener import Listener
from newscrawl.engine.runtime import Services
from newscrawl.engine.warc_choice import Choice
from newscrawl.engine.warc_file import Stage, WarcFile
from newscrawl.engine.warc_run import WarcRun
from newscrawl.engine.warc_traffic import Traffic
from newscrawl.errors import StoreError, explained
from newscrawl.ledger import bookmarks
from newscrawl.ledger.bookmarks import Bookmark
from newscrawl.ledger.database import Ledger
from newscrawl.units import counted

logger = logging.getLogger(__name__)

MOST_OPEN_FILES = 128

_Unread = Sequence[tuple[WarcFile, Bookmark]]


def read_files(
    configuration: Configuration, choice: Choice, files: Sequence[WarcFile], archive: CcNews | None = None
) -> None:
    """The results are on the files, also after a `KeyboardInterrupt`."""
    with working(configuration) as ledger, Listener(configuration, ledger) as listener:
        logger.info("Reading %s into %s", counted(len(files), "WARC file"), ledger.folder)
        if left := list(unread(ledger, choice, files)):
            job = partial(_download_and_read, archive) if archive else _read
            reading = partial(_obeying, listener, partial(job, left, choice))
            try:
                runtime.run(configuration, ledger, reading, is_offline=True)
            finally:
                # A stop or a failed store leaves pages half stored. If this fails too, the next start does it.
                with suppress(StoreError):
                    take_back_unfinished(ledger, writer=ledger.writer)


async def _obeying(listener: Listener, job: Callable[[Traffic], Awaitable[None]], services: Services) -> None:
    """A stop leaves the pages on their way to the next run, which the bookmark sends back."""
    reading = asyncio.current_task()
    assert reading
    listener.attach(reading.cancel, is_daemon=False, resources=services.resources)
    await job(Traffic(services))


async def _read(left: _Unread, choice: Choice, traffic: Traffic) -> None:
    """Each file is read while the last pages of those before it are stored, or small files would leave cores idle."""
    places = asyncio.Semaphore(MOST_OPEN_FILES)
    try:
        async with asyncio.TaskGroup() as runs:
            for file, bookmark in left:
                await places.acquire()
                run = WarcRun(file, bookmark, choice, traffic)
                runs.create_task(run.run()).add_done_callback(lambda _: places.release())
                await run.was_read.wait()
    except* StoreError as errors:
        raise StoreError(explained(errors)) from None


async def _download_and_read(archive: CcNews, left: _Unread, choice: Choice, traffic: Traffic) -> None:
    """Each file is downloaded while the one before it is read."""

    async def fetch(file: WarcFile) -> None:
        await traffic.services.resources.gate.opened()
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
                    await WarcRun(file, bookmark, choice, traffic).run()
                if file.stage is Stage.DONE:
                    archive.release(file)
        finally:
            download.cancel()


def unread(ledger: Ledger, choice: Choice, files: Sequence[WarcFile]) -> Iterator[tuple[WarcFile, Bookmark]]:
    with ledger.transaction(writes=False) as connection:
        for file in files:
            bookmark = bookmarks.recall(connection, choice.bookmark_name(file), choice.window)
            if bookmark.is_done:
                file.stage = Stage.DONE_BEFORE
                logger.info("%s is already done", file.name)
                continue
            if bookmark.records:
                logger.info("%s continues after record %s", file.name, f"{bookmark.records:,}")
            yield file, bookmark
