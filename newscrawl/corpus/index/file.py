"""Opens the index, and brings one part of it up to date with the ledger.

Each batch of changes commits together with the mark that says how far its part has come. So a kill loses one batch
at most, and two commands can take turns at the same work.
"""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from sqlalchemy import URL, Column, ColumnElement, Connection, NullPool, Row, create_engine, func, select
from sqlalchemy.exc import DBAPIError

from newscrawl.corpus.index import INDEX_FILE, discard
from newscrawl.errors import StoreError
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.read_only import cache_folder
from newscrawl.ledger.schema import Standing, articles
from newscrawl.ledger.sqlite_file import DAMAGED, error_code, is_writable

# Raise this when the tables, the words or the sketches change: every index is then built again.
FORMAT = 3
BATCH = 4000
BATCH_CHARACTERS = 24_000_000

Change = Row[Any]
# Is told how many changes are done, and how many there are.
ProgressCallback = Callable[[int, int], None]

_SET_UP = """
    PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0;
    CREATE TABLE IF NOT EXISTS marks (part PRIMARY KEY, format, serial, id, key, stored_at);
"""
_FILTERED = tuple(articles.c["site_id", "date_publish", "language", "date_publish_utc"])
_CHANGES = select(*articles.c["serial", "id", "key", "stored_at", "standing", "record"], *_FILTERED).order_by(
    articles.c.serial, articles.c.id
)


def filter_columns() -> list[Column[Any]]:
    """What a table needs for `Selection.filters`."""
    return [Column(each.name, each.type) for each in _FILTERED]


def filter_values(change: Change) -> dict[str, Any]:
    return {each.name: getattr(change, each.name) for each in _FILTERED}


class IndexPart(Protocol):
    """A part of the index that is built on its own: the full text, or the duplicate groups."""

    name: str

    def clear(self, index: Connection) -> None:
        """Leave this part's tables empty, whatever was there."""

    def absorb(self, index: Connection, changes: Sequence[Change], ledger: Connection) -> None:
        """Take in versions that were added, rewritten or superseded."""

    def is_worn(self, index: Connection) -> bool:
        """Whether so much is out of date that it pays to start again."""


class _Mark(NamedTuple):
    """The last change that a part took in. No other ledger has a row with the same id, key and time."""

    serial: int
    id: int
    key: int
    stored_at: float


_START = _Mark(0, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class IndexSnapshot:
    """The ledger and the index, open at the same moment of the crawl."""

    ledger: Connection
    index: Connection


@dataclass(frozen=True, slots=True)
class Index:
    """The index file of one ledger, which is brought up to date when it is used."""

    ledger: Ledger
    progress: ProgressCallback = lambda _done, _total: None

    @contextmanager
    def caught_up(self, part: IndexPart) -> Iterator[IndexSnapshot]:
        with self._connection() as index:
            done = total = 0
            while True:
                # The mark is read first: in an older view of the ledger, it would seem to be from another ledger.
                index.exec_driver_sql("BEGIN")
                mark = _mark(index, part)
                with self.ledger.transaction(writes=False) as ledger:
                    mark = mark if mark and _belongs(mark, ledger) else None
                    if mark and not ledger.scalar(select(articles.c.id).where(*_after(mark)).limit(1)):
                        yield IndexSnapshot(ledger, index)
                        return
                    # Counting before every batch would be quadratic.
                    if done >= total:
                        total = done + _count_after(mark or _START, ledger)
                index.rollback()
                self.progress(done, total)
                if not _lock(index):
                    continue
                # A busy crawl is always a little ahead, so the view that gave the last batch is the one to use.
                with self.ledger.transaction(writes=False) as ledger:
                    taken, is_last = _advance(part, index, ledger)
                    done += taken
                    index.commit()
                    if is_last:
                        self.progress(total, total)
                        index.exec_driver_sql("BEGIN")
                        yield IndexSnapshot(ledger, index)
                        return

    @contextmanager
    def as_it_is(self, part: IndexPart) -> Iterator[tuple[IndexSnapshot | None, int]]:
        """For a reader that cannot wait: the part, if any of it is built, and how many changes it lacks."""
        with self._connection() as index:
            index.exec_driver_sql("BEGIN")
            mark = _mark(index, part)
            with self.ledger.transaction(writes=False) as ledger:
                if mark and _belongs(mark, ledger):
                    yield IndexSnapshot(ledger, index), _count_after(mark, ledger)
                else:
                    yield None, _count_after(_START, ledger)

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        if not is_writable(path := self.ledger.folder / INDEX_FILE):
            path = cache_folder(self.ledger.folder) / INDEX_FILE
        engine = create_engine(URL.create("sqlite"), creator=lambda: _connect(path), poolclass=NullPool)
        try:
            with engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            if error_code(error.orig) in DAMAGED:
                discard(path.parent)
                raise StoreError(f"the index {path} was damaged; run the command again to rebuild it") from error
            raise StoreError(f"cannot use the index {path}: {error.orig}") from error


def _connect(path: Path) -> sqlite3.Connection:
    while True:
        # SQLite cannot be interrupted while it waits, so it waits briefly and is asked again.
        connection = sqlite3.connect(path, timeout=0.5, isolation_level=None)
        try:
            connection.executescript(_SET_UP)
        except sqlite3.Error as error:
            connection.close()
            if error_code(error) != sqlite3.SQLITE_BUSY:
                raise
        else:
            return connection


def _lock(index: Connection) -> bool:
    try:
        index.exec_driver_sql("BEGIN IMMEDIATE")
    except DBAPIError as error:
        if error_code(error.orig) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def _advance(part: IndexPart, index: Connection, ledger: Connection) -> tuple[int, bool]:
    """Take in one batch. Gives its size, and whether it was the last."""
    # Only for writing: a search reads each page once, and is slowed by filling a large cache.
    index.exec_driver_sql("PRAGMA cache_size = -32000")
    mark = _mark(index, part)
    if mark is None or not _belongs(mark, ledger) or part.is_worn(index):
        part.clear(index)
        mark = _START
    changes, size = [], 0
    with ledger.execute(_CHANGES.where(*_after(mark)).limit(BATCH)) as rows:
        for change in rows:
            changes.append(change)
            if (size := size + len(change.record)) >= BATCH_CHARACTERS:
                break
    if changes:
        part.absorb(index, changes, ledger)
        mark = _Mark(*changes[-1][: len(_START)])
    index.exec_driver_sql("REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?)", (part.name, FORMAT, *mark))
    return len(changes), len(changes) < BATCH and size < BATCH_CHARACTERS


def _mark(index: Connection, part: IndexPart) -> _Mark | None:
    query = "SELECT serial, id, key, stored_at FROM marks WHERE part = ? AND format = ?"
    row = index.exec_driver_sql(query, (part.name, FORMAT)).first()
    return _Mark(*row) if row else None


def _belongs(mark: _Mark, ledger: Connection) -> bool:
    """False once the ledger has been reset, swapped for another, or restored from an older copy."""
    witness = select(articles.c.stored_at).where(
        articles.c.id == mark.id,
        articles.c.key == mark.key,
        articles.c.serial >= mark.serial,
        articles.c.standing != Standing.PENDING,
    )
    return mark == _START or ledger.scalar(witness) == mark.stored_at


def _count_after(mark: _Mark, ledger: Connection) -> int:
    return ledger.execute(select(func.count()).select_from(articles).where(*_after(mark))).scalar_one()


def _after(mark: _Mark) -> list[ColumnElement[bool]]:
    # Versions that were confirmed together share a serial, and a pending one has none.
    return [articles.c.serial >= mark.serial, (articles.c.serial > mark.serial) | (articles.c.id > mark.id)]
