"""Finds a configuration's ledger, and sees to it that one process at a time leads the work on it."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, insert, select

from newscrawl.config.folder import Configuration
from newscrawl.config.secrets import reveal
from newscrawl.errors import ConfigError, NewscrawlError, StoreError
from newscrawl.ledger import commands, loss, members, schema, sqlite_file
from newscrawl.ledger.backends import LEDGER_FILE, Backend, Sqlite, server_at
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.lease import leading
from newscrawl.ledger.migrations import version_of
from newscrawl.ledger.read_only import with_current_schema
from newscrawl.ledger.sqlite_file import size_of

logger = logging.getLogger(__name__)

LOCK_FILE = "ledger.lock"


ROWS_AT_ONCE = 500
_TABLES = (
    schema.sites,
    schema.links,
    schema.articles,
    schema.aliases,
    schema.notices,
    schema.sources,
    schema.refills,
    schema.pauses,
    schema.orders,
)


def backend_of(configuration: Configuration) -> Backend:
    fleet = configuration.fleet
    address = reveal(fleet.ledger, "[Fleet] ledger")
    return server_at(address, fleet.lease_seconds) if address else Sqlite(configuration.working_path)


def open_ledger(configuration: Configuration) -> Ledger:
    """The configuration's ledger. It is created if there is none, so ask `has_ledger` first."""
    if configuration.worker:
        has_ledger(configuration)  # A worker may start before the lead, and must not hide a loss from it.
    backend = backend_of(configuration)
    if isinstance(backend, Sqlite) and backend.is_read_only:
        backend = with_current_schema(backend)
    return Ledger(configuration.working_path, backend)


def has_ledger(configuration: Configuration) -> bool:
    """Raises `LostLedgerError` if it is damaged, or knows nothing of articles that are stored."""
    backend = backend_of(configuration)
    has_tables, has_crawl = _contents(backend)
    if has_crawl or (configuration.fleet.ledger and _contents(Sqlite(configuration.working_path))[1]):
        return has_tables
    if evidence := loss.sign_of_articles(configuration, has_tables):
        # A first crawl may have begun meanwhile.
        if (contents := _contents(backend)) != (has_tables, has_crawl):
            return contents[0]
        is_missing = isinstance(backend, Sqlite) and not backend.file.exists()
        raise loss.LostLedgerError(backend, "missing" if is_missing else "empty", evidence)
    return has_tables


def _contents(backend: Backend) -> tuple[bool, bool]:
    """Whether it has its tables, and whether it has a crawl."""
    if isinstance(backend, Sqlite):
        # Connecting would make the file, and delete a log that it left.
        if not sqlite_file.size_of(backend.file):
            return False, False
        with suppress(sqlite3.OperationalError):  # The connection below says why it cannot be opened.
            if not _is_being_written(backend.file) and sqlite_file.is_damaged(backend.file):
                raise loss.LostLedgerError(backend, "cut short or damaged")
    try:
        with backend.reporting(), backend.transaction(writes=False) as connection:
            has_tables = version_of(connection) is not None
            return has_tables, has_tables and _has_crawl(connection)
    finally:
        backend.engine.dispose()


def _has_crawl(connection: Connection) -> bool:
    return any(connection.scalar(select(table.c.id).limit(1)) for table in (schema.sites, schema.articles))


def _is_being_written(file: Path) -> bool:
    return sqlite_file.is_shared(file) and _is_locked(file.with_name(LOCK_FILE))


@contextmanager
def exclusive(configuration: Configuration) -> Iterator[Ledger]:
    """The ledger, for the one process that may change the corpus. No worker of a fleet is in the middle of a job."""
    folder = configuration.working_path
    has_ledger(configuration)
    with alone_in(folder), ExitStack() as held:
        ledger = held.enter_context(open_ledger(configuration))
        if configuration.fleet.ledger:
            held.enter_context(leading(ledger, configuration.fleet.lease_seconds))
            adopt_file(ledger)
        else:
            with ledger.transaction() as connection:
                commands.forget_earlier(connection, members.LEAD)
        loss.leave_mark(folder)
        yield ledger


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    with locking(folder / LOCK_FILE, patience=0.5) as is_had:  # `is_in_use` holds it for an instant.
        if not is_had:
            raise NewscrawlError(f"another newscrawl is already running in {folder}; nothing was changed")
        yield


def is_in_use(ledger: Ledger) -> bool:
    """Whether some process is inside `exclusive`."""
    if not isinstance(ledger.backend, Sqlite):
        return any(each.is_lead and each.is_alive for each in ledger.read(members.everyone))
    return _is_locked(ledger.folder / LOCK_FILE)


def _is_locked(path: Path) -> bool:
    if os.name != "posix":
        with suppress(StoreError), locking(path) as is_free:
            return not is_free
        return False
    import fcntl

    # `FileLock` would need to write to the file.
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


@contextmanager
def locking(path: Path, patience: float = 0) -> Iterator[bool]:
    """Whether the lock was had. The system frees it when its process dies."""
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path, timeout=patience))
        except Timeout:
            is_had = False
        except OSError as error:
            raise StoreError(f"cannot write to {path.parent}: {error.strerror}") from error
        else:
            is_had = True
        yield is_had


class NotCrawledError(ConfigError):
    """The folder has no ledger yet."""


def require_ledger(configuration: Configuration) -> None:
    if not has_ledger(configuration):
        raise NotCrawledError(
            f"nothing has been crawled into {configuration.working_path}; name the corpus with -c DIR, or crawl first"
        )


def existing_ledger(configuration: Configuration) -> Ledger:
    """The ledger of a corpus that has been crawled. Reading it never holds up a crawl."""
    require_ledger(configuration)
    return open_ledger(configuration)


def adopt_file(ledger: Ledger) -> None:
    """A blank ledger beside the old one would store every article again, over its history."""
    file = ledger.folder / LEDGER_FILE
    if not size_of(file):
        return
    with ledger.transaction() as target:
        if any(target.execute(select(table).limit(1)).first() for table in (schema.sites, schema.articles)):
            logger.warning("%s is not used, as %s already holds a crawl", file, ledger.backend)
            return
        logger.info("Copying %s to %s", file, ledger.backend)
        with Ledger(ledger.folder) as old:
            old.read(_copy, target)
    logger.info("The old ledger is now %s", file.replace(f"{file}.moved"))


def _copy(source: Connection, target: Connection) -> None:
    for table in _TABLES:
        for rows in source.execute(select(table)).mappings().partitions(ROWS_AT_ONCE):
            target.execute(insert(table), [dict(row) for row in rows])
        if "id" in table.c and target.dialect.name == "postgresql":
            target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id))))
