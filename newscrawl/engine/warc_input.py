"""WARC files into one working folder: files on the disk, or those of CC-NEWS."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing
from functools import partial

from newscrawl.config.folder import Configuration
from newscrawl.engine import runtime
from newscrawl.engine.cc_news import CcNews
from newscrawl.engine.crawl import working
from newscrawl.engine.download import MissingError
from newscrawl.engine.runtime import Services
from newscrawl.engine.warc_choice import Choice
from newscrawl.engine.warc_file import Stage, WarcFile
from newscrawl.engine.warc_run import WarcRun
from newscrawl.ledger import bookmarks
from newscrawl.ledger.bookmarks import Bookmark
from newscrawl.ledger.database import Ledger

logger = logging.getLogger(__name__)

_Unread = Sequence[tuple[WarcFile, Bookmark]]


def read_files(configuration: Configuration, choice: Choice, files: Sequence[WarcFile]) -> None:
    """The results are on the files, also after a `KeyboardInterrupt`."""

    async def job(unread: _Unread, services: Services) -> None:
        for file, bookmark in unread:
            await WarcRun(file, bookmark, choice, services).run()

    _run(configuration, choice, files, job)


def read_cc_news(configuration: Configuration, choice: Choice, files: Sequence[WarcFile], archive: CcNews) -> None:
    """Each file is downloaded while the one before it is read."""

    async def fetch(file: WarcFile) -> None:
        try:
            await asyncio.to_thread(archive.fetch, file)
        except MissingError as error:
            file.fail(str(error))

    async def job(unread: _Unread, services: Services) -> None:
        with closing(archive):
            downloads = (asyncio.ensure_future(fetch(file)) for file, _ in unread)
            download = next(downloads)
            try:
                for file, bookmark in unread:
                    await download
                    download = next(downloads, download)
                    if file.stage is not Stage.FAILED:
                        await WarcRun(file, bookmark, choice, services).run()
                    if file.stage is Stage.DONE:
                        archive.release(file)
            finally:
                download.cancel()

    _run(configuration, choice, files, job)


def _run(
    configuration: Configuration,
    choice: Choice,
    files: Sequence[WarcFile],
    job: Callable[[_Unread, Services], Awaitable[None]],
) -> None:
    with working(configuration) as ledger:
        logger.info("Reading %d WARC file%s into %s", len(files), "s" * (len(files) != 1), ledger.folder)
        if unread := list(_unread(ledger, choice, files)):
            runtime.run(configuration, ledger, partial(job, unread))


def _unread(ledger: Ledger, choice: Choice, files: Sequence[WarcFile]) -> Iterator[tuple[WarcFile, Bookmark]]:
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
