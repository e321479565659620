"""What differs between MySQL and PostgreSQL."""

import math
from collections.abc import Sequence
from typing import Any

import orjson
from sqlalchemy import URL, Column, Connection, DateTime, Engine, create_engine, event, inspect
from sqlalchemy.schema import CreateColumn, CreateSchema

from newscrawl.config.folder import Configuration
from newscrawl.config.secrets import reveal
from newscrawl.ledger.drivers import encoding_problem, mysql_options, postgresql_options
from newscrawl.storage.server import StoreServer
from newscrawl.storage.sql import SqlStore
from newscrawl.storage.sql_sections import MySQLSection, PostgresqlSection
from newscrawl.storage.store import Entry
from newscrawl.storage.tls import tls_context

# idle_in_transaction_session_timeout would miss a client that stopped in the middle of a batch.
_END_IDLE_TRANSACTIONS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = 'newscrawl' AND usename = current_user AND datname = current_database()
    AND xact_start IS NOT NULL AND wait_event = 'ClientRead' AND clock_timestamp() - state_change >"""


class MySQLStore(SqlStore):
    """The store for MySQL and MariaDB."""

    _table_names = ("CurrentVersions", "ArchiveVersions")
    _largest_packet: int

    def __init__(self, configuration: Configuration) -> None:
        self._section = section = configuration.settings.section(MySQLSection)
        self._password = reveal(section.password, "[MySQL] password")
        self._tls = tls_context(configuration, section, "[MySQL]")
        self._idle_limit = _idle_limit(configuration)
        super().__init__(StoreServer(section), section.db)

    def _make_engine(self, database: str | None, timeout: int | None) -> Engine:
        section = self._section
        return create_engine(
            URL.create("mysql+pymysql", section.username, None, section.host, section.port, database),
            connect_args={
                **mysql_options(self._password),
                "ssl": self._tls,
                "read_timeout": timeout,
                "write_timeout": timeout,
                "init_command": self._idle_limit and f"SET wait_timeout = {self._idle_limit}",
            },
            json_serializer=_json,
            pool_pre_ping=True,
        )

    def _creation(self, quoted_name: str) -> str:
        return f"CREATE DATABASE {quoted_name} CHARACTER SET utf8mb4"

    def _prepare_database(self, connection: Connection) -> None:
        # Whatever the server's default, altering a column must fail rather than change a value.
        connection.exec_driver_sql("SET SESSION sql_mode = 'STRICT_ALL_TABLES'")
        self._largest_packet = connection.exec_driver_sql("SELECT @@max_allowed_packet").scalar_one()

    def _row(self, entry: Entry) -> dict[str, Any]:
        row = super()._row(entry)
        # The server would only hang up, and so fail the whole batch. As JSON, a row is about as long as in SQL.
        if len(orjson.dumps(row)) > self._largest_packet:
            raise self._server.refusal(f"it is larger than max_allowed_packet, {self._largest_packet:,} bytes")
        return row

    def _widening(self, connection: Connection, columns: Sequence[Column[Any]]) -> list[str]:
        return [*(f"MODIFY {CreateColumn(column).compile(connection)}" for column in columns), "ENGINE = InnoDB"]


class PostgresqlStore(SqlStore):
    """The store for PostgreSQL."""

    _table_names = ("currentversions", "archiveversions")

    def __init__(self, configuration: Configuration) -> None:
        self._section = section = configuration.settings.section(PostgresqlSection)
        self._password = reveal(section.password, "[Postgresql] password")
        self._idle_limit = _idle_limit(configuration)
        super().__init__(StoreServer(section), section.database, section.schema_)

    def _make_engine(self, database: str | None, timeout: int | None) -> Engine:
        section = self._section
        engine = create_engine(
            URL.create(
                "postgresql+psycopg", section.user, self._password, section.host, section.port, database or "postgres"
            ),
            connect_args=postgresql_options("newscrawl"),
            json_serializer=_json,
            pool_pre_ping=True,
        )
        if timeout and database:
            limit = f"SET LOCAL statement_timeout = '{timeout}s'"
            if self._idle_limit:
                limit += f"; {_END_IDLE_TRANSACTIONS} '{self._idle_limit}s'"
            event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(limit))
        return engine

    def _creation(self, quoted_name: str) -> str:
        return f"CREATE DATABASE {quoted_name} ENCODING 'UTF8' TEMPLATE template0"

    def _prepare_database(self, connection: Connection) -> None:
        if problem := encoding_problem(connection):
            raise self._server.unusable(problem)
        if self._schema and not inspect(connection).has_schema(self._schema):
            connection.execute(CreateSchema(self._schema))

    def _widening(self, connection: Connection, columns: Sequence[Column[Any]]) -> list[str]:
        # It cannot index a long URL, and would keep our row out wherever news-please has one.
        clauses = ["DROP CONSTRAINT IF EXISTS unique_url"]
        for column in columns:
            name = connection.dialect.identifier_preparer.format_column(column)
            clauses.append(f"ALTER {name} DROP NOT NULL")
            if not isinstance(column.type, DateTime):
                clauses.append(f"ALTER {name} TYPE {column.type.compile(connection.dialect)}")
        return clauses

    def _row(self, entry: Entry) -> dict[str, Any]:
        return {name: _without_nul(value) for name, value in super()._row(entry).items()}


def _idle_limit(configuration: Configuration) -> int | None:
    """Seconds. A worker that froze in a transaction must not keep its rows locked against the one that takes over."""
    return math.ceil(configuration.fleet.lease_seconds / 2) if configuration.worker else None


def _json(value: object) -> str:
    """Unescaped, so that `LIKE` finds a name in any script."""
    return orjson.dumps(value).decode()


def _without_nul(value: object) -> object:
    """PostgreSQL's text holds every character but this one."""
    if isinstance(value, dict):
        return {_without_nul(name): _without_nul(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_without_nul(each) for each in value]
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
