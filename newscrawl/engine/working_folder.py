"""Takes a working folder for one process, and clears it of what a crash left."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from newscrawl.config.folder import Configuration
from newscrawl.errors import StoreError
from newscrawl.ledger import articles, clock, members
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import exclusive
from newscrawl.storage.files import erase


@contextmanager
def working(configuration: Configuration) -> Iterator[Ledger]:
    """The working folder, for this process alone, and cleared of what a crash or a wrong clock left behind."""
    with exclusive(configuration) as ledger:
        scrapy = configuration.settings.scrapy
        if scrapy.LOG_FILE and not scrapy.LOG_FILE_APPEND:
            # Only now is it certain that no other crawl is writing there.
            configuration.resolve(scrapy.LOG_FILE).write_bytes(b"")
        take_back_unfinished(ledger)
        with ledger.transaction() as connection:
            clock.mend(connection, configuration.settings.crawler)
        try:
            yield ledger
        except KeyboardInterrupt:
            # A fleet's workers are still finishing theirs. If this fails, the next start does it.
            with suppress(StoreError):
                take_back_unfinished(ledger, writer=ledger.writer)
            raise


def take_back_unfinished(ledger: Ledger, **having: int | None) -> None:
    with ledger.transaction() as connection:
        articles.withdraw(connection, erase, ledger.folder, **having)
        members.erase_leftovers(connection, erase, ledger.folder)
