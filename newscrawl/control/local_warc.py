"""Reads WARC files in this process, and takes commands meanwhile."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from newscrawl.config.folder import Configuration
from newscrawl.context import CrawlContext
from newscrawl.control.listener import Listener
from newscrawl.engine.scrapy_host import runtime
from newscrawl.engine.working_folder import take_back_unfinished, working
from newscrawl.errors import StoreError
from newscrawl.stopping import unless_stopped
from newscrawl.text import counted
from newscrawl.warc.input.cc_news import CcNews
from newscrawl.warc.input.files import WarcFile
from newscrawl.warc.input.in_flight import PagesInFlight
from newscrawl.warc.input.reading import download_and_read, read_in_turn, unread
from newscrawl.warc.input.record_filter import RecordFilter

logger = logging.getLogger(__name__)


def read_files(
    configuration: Configuration, record_filter: RecordFilter, files: Sequence[WarcFile], dataset: CcNews | None = None
) -> None:
    """The results are on the files, also after a `KeyboardInterrupt`."""
    with working(configuration) as ledger, Listener(configuration, ledger) as listener:
        logger.info("Reading %s into %s", counted(len(files), "WARC file"), ledger.folder)
        if left := list(unread(ledger, record_filter, files)):
            job = partial(download_and_read, dataset) if dataset else read_in_turn
            reading = partial(_obeying, listener, partial(job, left, record_filter))
            try:
                runtime.run(configuration, ledger, reading, is_offline=True)
            finally:
                # A stop or a failed store leaves pages half stored. If this fails too, the next start does it.
                with suppress(StoreError):
                    take_back_unfinished(ledger, writer=ledger.writer)


async def _obeying(listener: Listener, job: Callable[[PagesInFlight], Awaitable[None]], context: CrawlContext) -> None:
    """Run `job` until a stop. Pages that are then under way are read again by the next run, from the bookmark."""
    listener.attach(context.shutdown.stop, is_daemon=False, context=context)
    await unless_stopped(job(PagesInFlight(context)), context.shutdown.stop)
