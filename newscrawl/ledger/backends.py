"""What differs between a ledger in SQLite, PostgreSQL and MySQL.

Each gives the same two promises, on which every query relies: one transaction writes at a time, and a reading
transaction sees one moment and waits for no writer.
"""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from sqlite3 import Connection as SqliteConnection
from typing import Any

import orjson
from sqlalchemy import URL, Connection, Dialect, Engine, NullPool, create_engine, event, make_url, text
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DBAPIError

from newscrawl.drops import Drop, Reason
from newscrawl.errors import ConfigError, StoreError
from newscrawl.extras import require_extra
from newscrawl.ledger import sqlite_file
from newscrawl.ledger.drivers import encoding_problem, mysql_options, postgresql_options, reason_of

LEDGER_FILE = "ledger.sqlite"
# A writer that has frozen keeps the others waiting until its lease is over, and a little longer.
LOCK_MARGIN = 60
_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "cache_size = -32000", "journal_size_limit = 67108864")


class Backend(ABC):
    """The connections, transactions and locking of one kind of database."""

    engine: Engine

    def __init__(self) -> None:
        # Tells this process's connections from all others.
        self.token = token_hex(12)
        self.failure: str | None = None

    @abstractmethod
    def __str__(self) -> str:
        """Where the ledger is. Never a password."""

    @abstractmethod
    def transaction(self, writes: bool) -> AbstractContextManager[Connection]: ...

    @contextmanager
    def single_statements(self) -> Iterator[Connection]:
        """A connection on which each statement commits by itself, without the writers' lock."""
        with self.reporting(), self.engine.connect() as connection:
            yield connection.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        # SQLAlchemy does not wrap what a driver raises as the isolation level is set.
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            raise self._failed(reason_of(error)) from error

    def _failed(self, reason: str) -> StoreError:
        self.failure = f"cannot use the ledger {self}: {reason}"
        return StoreError(self.failure)

    def check_fitness(self, connection: Connection) -> None:  # noqa: B027 - only PostgreSQL can be unfit
        """Refuse a database that cannot hold every article."""

    def refusal(self, record: Callable[[], object]) -> Drop | None:
        """Why there is no room for what `record` gives, as JSON. Only MySQL has a limit that a page could reach."""
        return None

    def sever(self, connection: Connection, token: str) -> None:  # noqa: B027 - most end a silent writer by themselves
        """End the transactions of a process that has gone silent."""


class Sqlite(Backend):
    """A ledger in a file. `name` is for messages about a copy."""

    def __init__(self, working_path: Path, read_only: bool = False, name: str | None = None) -> None:
        super().__init__()
        self.file = file = working_path / LEDGER_FILE
        self._name, url = name or str(file), URL.create("sqlite", database=str(file))
        self.is_read_only = read_only or (sqlite_file.size_of(file) > 0 and not sqlite_file.is_writable(file))
        if self.is_read_only:
            # How to connect depends on whether a crawl is running just then.
            self.engine = create_engine(url, creator=lambda: sqlite_file.connect_read_only(file), poolclass=NullPool)
        else:
            self.engine = create_engine(url, connect_args={"timeout": 10})
            event.listen(self.engine, "connect", self._prepare)

    def __str__(self) -> str:
        return self._name

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[Connection]:
        if writes and self.is_read_only:
            raise self._failed("it is read-only")
        is_unguarded = self.is_read_only and not sqlite_file.is_shared(self.file)
        stamp = sqlite_file.stamp_of(self.file) if is_unguarded else None
        with self.engine.begin() as connection:
            # A transaction that reads and only then asks to write fails at once if another process is writing.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
        if stamp and stamp != sqlite_file.stamp_of(self.file):
            raise self._failed("another user's crawl changed it while it was read; try again")

    @staticmethod
    def _prepare(connection: SqliteConnection, _: object) -> None:
        # Left to itself, the driver would run schema changes outside transactions.
        connection.isolation_level = None
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")


class _ServerBackend(Backend):
    """What ledgers on database servers have in common."""

    def __init__(self, url: URL, lease: float) -> None:
        super().__init__()
        self._url, self._lease = url, math.ceil(lease)

    def __str__(self) -> str:
        url = self._url
        return URL.create(url.get_backend_name(), None, None, url.host, url.port, url.database).render_as_string()

    def _connect(self, driver: str, **defaults: object) -> None:
        """Options in the URL outrank `defaults`."""
        arguments = {name: value for name, value in defaults.items() if name not in self._url.query}
        self.engine = create_engine(
            self._url.set(drivername=driver),
            connect_args=arguments,
            isolation_level="REPEATABLE READ",
            pool_pre_ping=True,
        )
        # It logs a traceback for each connection that it finds broken, and then replaces it.
        logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)

        @event.listens_for(self.engine, "do_connect")
        def connect(dialect: Dialect, _: object, positional: list[Any], named: dict[str, Any]) -> object:
            try:
                return dialect.connect(*positional, **named)
            except (TypeError, OSError) as error:
                raise ConfigError(f"[Fleet] ledger: an option in the URL cannot be used: {error}") from None


class Postgresql(_ServerBackend):
    """A ledger in PostgreSQL."""

    # Advisory locks belong to one database. The number is "newscraw" in ASCII.
    _LOCK = "SELECT pg_advisory_xact_lock(7954895453340885367)"
    # Ending another user's connection would take a privilege.
    _SEVER = text(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
        "WHERE application_name = :name AND usename = current_user"
    )

    def __init__(self, url: URL, lease: float) -> None:
        super().__init__(url.difference_update_query(["application_name"]), lease)
        require_extra("psycopg", "fleet", "[Fleet] ledger needs psycopg")
        self._connect("postgresql+psycopg", **postgresql_options(self._name(self.token)))

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[Connection]:
        # A writer's snapshot would date from before it had the lock.
        level = "READ COMMITTED" if writes else "REPEATABLE READ"
        with self.engine.connect().execution_options(isolation_level=level) as connection, connection.begin():
            if writes:
                # Nobody severs a writer that is no member, such as a `ctl` that was suspended.
                connection.exec_driver_sql(
                    f"SET LOCAL lock_timeout = '{self._lease + LOCK_MARGIN}s'; "
                    f"SET LOCAL idle_in_transaction_session_timeout = '{self._lease + LOCK_MARGIN // 2}s'; {self._LOCK}"
                )
            yield connection

    def check_fitness(self, connection: Connection) -> None:
        if problem := encoding_problem(connection):
            raise self._failed(problem)

    def sever(self, connection: Connection, token: str) -> None:
        connection.execute(self._SEVER, {"name": self._name(token)})

    @staticmethod
    def _name(token: str) -> str:
        return f"newscrawl {token}"


class MySQL(_ServerBackend):
    """A ledger in MySQL or MariaDB."""

    # Named locks belong to the whole server, and their names are short.
    _LOCK_NAME = "CONCAT('newscrawl ', SHA1(DATABASE()))"
    _READERS_IDLE_LIMIT = 28800

    def __init__(self, url: URL, lease: float) -> None:
        super().__init__(url, lease)
        session = "SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES'"
        self._connect("mysql+pymysql", init_command=session, **mysql_options(url.password))
        event.listen(self.engine, "first_connect", self._learn_limit)

    def _learn_limit(self, connection: DBAPIConnection, _: object) -> None:
        with closing(connection.cursor()) as cursor:
            cursor.execute("SELECT @@max_allowed_packet")
            ((self._largest_statement,),) = cursor.fetchall()

    def refusal(self, record: Callable[[], object]) -> Drop | None:
        # MySQL would hang up, which ends a worker and all its jobs. Escaping can double the size.
        if 2 * len(orjson.dumps(record())) <= (largest := self._largest_statement):
            return None
        return Drop(Reason.TOO_LARGE, f"the ledger's max_allowed_packet, {largest:,} bytes, has no room for it")

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            if not writes:
                with connection.begin():
                    yield connection
                return
            try:
                with connection.begin():
                    self._lock(connection)
                    yield connection
            finally:
                # The lock belongs to the connection, and so is gone if that is.
                with suppress(DBAPIError):
                    connection.exec_driver_sql(
                        f"SET @released = RELEASE_LOCK({self._LOCK_NAME}), wait_timeout = {self._READERS_IDLE_LIMIT}"
                    )

    def _lock(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"SET wait_timeout = {self._lease}")
        patience = self._lease + LOCK_MARGIN
        if not connection.exec_driver_sql(f"SELECT GET_LOCK({self._LOCK_NAME}, {patience})").scalar():
            raise self._failed(f"another process has been writing for {patience} seconds")


_SERVERS: dict[str, type[Postgresql | MySQL]] = {
    "postgresql": Postgresql,
    "postgres": Postgresql,
    "mysql": MySQL,
    "mariadb": MySQL,
}


def server_at(address: str, lease: float) -> Backend:
    """Messages leave `address` out, as it may hold a password."""
    example = "such as postgresql://user:password@host/database or mysql://user:password@host/database"
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in _SERVERS:
        raise ConfigError(f"[Fleet] ledger: expected a URL {example}")
    if "@" in f"{url.host}{url.database}":
        raise ConfigError("[Fleet] ledger: in a password, write @ as %40 and / as %2F")
    if not url.database:
        raise ConfigError(f"[Fleet] ledger: name a database in the URL, {example}")
    return _SERVERS[url.get_backend_name()](url, lease)
