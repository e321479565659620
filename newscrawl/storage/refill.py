"""Fills a store with what is already crawled, and remembers which stores are waiting for that."""

import logging
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

import orjson
from sqlalchemy import Connection, delete, insert, select

from newscrawl.config.folder import Configuration
from newscrawl.drops import Drop
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.schema import Standing, articles, refills
from newscrawl.records import Article
from newscrawl.registry import FILE_STORES, PAGE_STORES, STORES
from newscrawl.storage.saved_pages import SavedPages
from newscrawl.storage.store import Entry, Store, write_each
from newscrawl.text import counted, hash64

logger = logging.getLogger(__name__)

VERSIONS_PER_BATCH = 500
PAGES_PER_BATCH = 50
PROGRESS_INTERVAL = 30


@dataclass(slots=True)
class Filled:
    """Counts of article versions."""

    synced: int = 0
    refused: int = 0
    without_page: int = 0

    def __str__(self) -> str:
        counts = {"refused": self.refused, "left out, as their page is saved nowhere": self.without_page}
        synced = f"{counted(self.synced, 'version')} synced"
        return "; ".join([synced, *(f"{count} {why}" for why, count in counts.items() if count)])


def request_refill(connection: Connection, names: Collection[str]) -> None:
    names = list(map(_row_name, names))
    connection.execute(delete(refills).where(refills.c.store.in_(names)))
    connection.execute(insert(refills), [{"store": name} for name in names])


def is_refill_requested(connection: Connection, name: str) -> bool:
    return connection.scalar(select(refills).where(refills.c.store == _row_name(name))) is not None


def refill_if_requested(name: str, store: Store, ledger: Ledger, configuration: Configuration) -> None:
    """Refill a store that was reset. In a fleet, only the lead does."""
    if not configuration.worker and ledger.read(is_refill_requested, name):
        logger.info("%s was reset; filling it with what is already crawled", name)
        logger.info("%s: %s", name, refill(name, store, ledger, configuration))


def refill(name: str, store: Store, ledger: Ledger, configuration: Configuration) -> Filled:
    """Write every confirmed version, oldest first."""
    filled, reported = Filled(), time.monotonic()
    if name in PAGE_STORES:
        batches = _with_pages(ledger, configuration, filled, keeps_files=name in FILE_STORES)
    else:
        batches = ([entry for entry, _ in batch] for batch in _versions(ledger, VERSIONS_PER_BATCH))
    for entries in batches:
        for entry, refusal in zip(entries, write_each(store, entries), strict=True):
            if refusal:
                logger.error("%s: %s", entry.article.url, refusal)
                filled.refused += 1
            else:
                filled.synced += 1
        if time.monotonic() - reported > PROGRESS_INTERVAL:
            logger.info("%s: %s so far", name, filled)
            reported = time.monotonic()
    with ledger.transaction() as connection:
        connection.execute(delete(refills).where(refills.c.store == _row_name(name)))
    return filled


def _row_name(name: str) -> str:
    """A dotted path may be longer than the column."""
    return name if name in STORES else str(hash64(name))


def _with_pages(
    ledger: Ledger, configuration: Configuration, filled: Filled, keeps_files: bool
) -> Iterator[list[Entry]]:
    with closing(SavedPages(configuration)) as pages:
        for batch in _versions(ledger, PAGES_PER_BATCH):
            wanted = [(entry, encoding) for entry, encoding in batch if not (keeps_files and entry.path.is_file())]
            entries = []
            for entry, encoding in wanted:
                with suppress(Drop):
                    if saved := pages.find(entry, encoding):
                        entries.append(replace(entry, page=saved.read()))
            filled.synced += len(batch) - len(wanted)
            filled.without_page += len(wanted) - len(entries)
            yield entries


def _versions(ledger: Ledger, size: int) -> Iterator[Sequence[tuple[Entry, str | None]]]:
    """Batches of entries, each with the charset that its server declared."""
    confirmed = select(*articles.c["id", "key", "path", "encoding", "record"]).where(
        articles.c.standing != Standing.PENDING
    )
    last_id, folder = 0, ledger.folder
    while True:
        with ledger.transaction(writes=False) as connection:
            following = confirmed.where(articles.c.id > last_id).order_by(articles.c.id)
            rows = connection.execute(following.limit(size)).all()
        if not rows:
            return
        last_id = rows[-1].id
        yield [
            (Entry(row.key, Article.from_record(orjson.loads(row.record)), folder / row.path), row.encoding)
            for row in rows
        ]
