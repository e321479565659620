"""A whole crawl into one working folder."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from newscrawl.config.folder import Configuration
from newscrawl.engine import runtime
from newscrawl.engine.listener import Listener
from newscrawl.engine.local_runner import LocalRunner
from newscrawl.engine.supervisor import Supervisor
from newscrawl.ledger import articles, members
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import exclusive
from newscrawl.storage.files import erase
from newscrawl.tally import Board

logger = logging.getLogger(__name__)


def crawl(configuration: Configuration, board: Board, urls: Sequence[str] = (), once: bool = False) -> None:
    """Crawl `urls`, or else the site list. The results are on `board`, also after a `KeyboardInterrupt`."""
    stamp = configuration.site_list_stamp()
    sites = configuration.sites_at(urls) if urls else configuration.read_sites()
    with working(configuration) as ledger, Listener(configuration, ledger) as listener:
        source = "the command line" if urls else configuration.site_list
        logger.info("Crawling %d site%s from %s into %s", len(sites), "s" * (len(sites) > 1), source, ledger.folder)

        async def supervise(services: runtime.Services) -> None:
            supervisor = Supervisor(configuration, ledger, LocalRunner(services), board, once)
            is_daemon = supervisor.will_repeat(sites)
            listener.attach(supervisor.stop, is_daemon=is_daemon, supervisor=supervisor, resources=services.resources)
            await supervisor.run(sites, stamp)

        runtime.run(configuration, ledger, supervise)


@contextmanager
def working(configuration: Configuration) -> Iterator[Ledger]:
    """The working folder, for this process alone, and cleared of whatever a crash left half stored."""
    with exclusive(configuration) as ledger:
        scrapy = configuration.settings.scrapy
        if scrapy.LOG_FILE and not scrapy.LOG_FILE_APPEND:
            # Only now is it certain that no other crawl is writing there.
            configuration.resolve(scrapy.LOG_FILE).write_bytes(b"")
        take_back_unfinished(ledger)
        try:
            yield ledger
        except KeyboardInterrupt:
            # A fleet's workers are still finishing theirs.
            take_back_unfinished(ledger, writer=ledger.writer)
            raise


def take_back_unfinished(ledger: Ledger, **having: int | None) -> None:
    with ledger.transaction() as connection:
        articles.withdraw(connection, erase, ledger.folder, **having)
        for leftover in members.leftovers(connection):
            erase(ledger.folder / leftover.path)
