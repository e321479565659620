"""Article versions in a SQL database. `sql_servers.py` has what differs between MySQL and PostgreSQL."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Engine, Table, bindparam, delete, false, insert, inspect, select, update
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError
from sqlalchemy.schema import CreateColumn

from newscrawl.ledger.drivers import reason_of
from newscrawl.storage.field_types import FIELD_TYPES
from newscrawl.storage.server import ANSWER_TIMEOUT, StoreServer
from newscrawl.storage.sql_tables import OLD_NAMES, TELLING_COLUMNS, default_clause, versions_table
from newscrawl.storage.store import Entry

logger = logging.getLogger(__name__)

ROWS_PER_DELETE = 2000
_DATES = [name for name, kind in FIELD_TYPES.items() if kind is datetime]
# These are numbers in any release of the tables, and wide enough.
_NEVER_ALTERED = TELLING_COLUMNS - {"url"}


class _VersionRow(NamedTuple):
    """The row that holds one version of an article, and its table."""

    key: int
    number: int
    id: int
    # The ids of its ancestor and descendant.
    links: tuple[int, int]
    table: Table


class SqlStore(ABC):
    """The base of the SQL stores, which keep current versions in one table and earlier ones in another."""

    _table_names: tuple[str, str]
    _current: Table
    _archive: Table

    def __init__(self, server: StoreServer, database: str, schema: str | None = None) -> None:
        self._server, self._database, self._schema = server, database, schema
        self._engine = self._make_engine(database, ANSWER_TIMEOUT)

    def open(self) -> None:
        with self._reporting():
            self._ensure_database()
            # Altering a large table may take any time.
            with self._connected(self._database, timeout=None) as connection:
                self._prepare_database(connection)
                names = self._table_names
                found = [self._existing_columns(connection, name) for name in names]
                self._current = self._prepare_table(connection, names[0], found[0], is_archive=False)
                self._archive = self._prepare_table(connection, names[1], found[1], is_archive=True)
                self._check_rights(connection)
                connection.commit()

    def write(self, entries: Sequence[Entry]) -> None:
        """New versions all enter the current table, which numbers them. Those that are not the latest then move on."""
        rows = {(entry.key, entry.article.version): self._row(entry) for entry in entries}
        with self._reporting(), self._engine.begin() as connection:
            held = self._versions(connection, {key for key, _ in rows})
            for table in (self._current, self._archive):
                again = [each for each in held if each.table is table and (each.key, each.number) in rows]
                changed = [_fitted(rows.pop((each.key, each.number)), table) | {"row": each.id} for each in again]
                _update(connection, table, changed)
            if rows:
                connection.execute(insert(self._current), [_fitted(row, self._current) for row in rows.values()])
                self._archive_superseded(connection, {key for key, _ in rows})

    def reset(self) -> None:
        for table in (self._archive, self._current):
            ours = select(table.c.id).where(table.c.article_key.is_not(None)).limit(ROWS_PER_DELETE)
            with self._reporting(), self._engine.connect() as connection:
                while ids := connection.scalars(ours).all():
                    connection.execute(delete(table).where(table.c.id.in_(ids)))
                    connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    def _row(self, entry: Entry) -> dict[str, Any]:
        row = entry.article.get_serializable_dict()
        row |= {name: row[name] and datetime.fromisoformat(row[name]) for name in _DATES}
        return row | {old: row[name] for old, name in OLD_NAMES.items()} | {"article_key": entry.key}

    def _versions(self, connection: Connection, keys: Collection[int]) -> list[_VersionRow]:
        versions = [
            _VersionRow(key, number, row_id, (ancestor, descendant), table)
            for table in (self._current, self._archive)
            for key, number, row_id, ancestor, descendant in connection.execute(
                select(*table.c["article_key", "version", "id", "ancestor", "descendant"]).where(
                    table.c.article_key.in_(keys)
                )
            )
        ]
        return sorted(versions, key=lambda each: (each.key, each.number))

    def _archive_superseded(self, connection: Connection, keys: Collection[int]) -> None:
        current, archive = self._current, self._archive
        links: dict[Table, list[dict[str, Any]]] = {current: [], archive: []}
        superseded = []
        for _, group in groupby(self._versions(connection, keys), lambda each: each.key):
            history = list(group)
            ids = [0, *(each.id for each in history), 0]
            for version, ancestor, descendant in zip(history, ids, ids[2:], strict=False):
                if version.links != (ancestor, descendant):
                    links[version.table].append({"row": version.id, "ancestor": ancestor, "descendant": descendant})
            superseded += [each.id for each in history[:-1] if each.table is current]
        for table, changed in links.items():
            _update(connection, table, changed)
        if superseded:
            shared = [column for column in current.c if column.name in archive.c]
            moving = current.c.id.in_(superseded)
            names = [column.name for column in shared]
            connection.execute(insert(archive).from_select(names, select(*shared).where(moving)))
            connection.execute(delete(current).where(moving))

    def _ensure_database(self) -> None:
        try:
            self._engine.connect().close()
        except DBAPIError as error:
            if self._database not in str(error.orig):
                raise
            # If it cannot be made, the next attempt to connect says that it is missing.
            with suppress(DBAPIError), self._connected(None, ANSWER_TIMEOUT) as connection:
                name = connection.dialect.identifier_preparer.quote_identifier(self._database)
                connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql(self._creation(name))

    def _existing_columns(self, connection: Connection, name: str) -> dict[str, ReflectedColumn]:
        """Refuses a table that our rows cannot join, before anything is changed."""
        inspector = inspect(connection)
        if not inspector.has_table(name, self._schema):
            return {}
        found = {column["name"]: column for column in inspector.get_columns(name, self._schema)}
        advice = "rename the table, or choose another database"
        if lacking := TELLING_COLUMNS - set(found):
            raise self._server.unusable(f"{name} has no column {min(lacking)}, so it is another program's; {advice}")
        filled = versions_table(name, self._schema, False, OLD_NAMES).c
        for each, column in found.items():
            if each not in filled and not column["nullable"] and column["default"] is None:
                raise self._server.unusable(f"{name} requires a {each}, which newscrawl cannot fill; {advice}")
        return found

    def _prepare_table(
        self, connection: Connection, name: str, found: dict[str, ReflectedColumn], is_archive: bool
    ) -> Table:
        table = versions_table(name, self._schema, is_archive, [each for each in OLD_NAMES if each in found])
        if not found:
            table.create(connection)
            return table
        # In news-please's rows the values are unknown, and stay null.
        is_ours, dialect = "article_key" in found, connection.dialect.name
        clauses = [
            f"ADD COLUMN {CreateColumn(each).compile(connection)}"
            + (default_clause(each.name, dialect) if is_ours else "")
            for each in table.c
            if each.name not in found
        ]
        if not is_ours:
            logger.warning("Extending news-please's table %s in %s; its rows are kept", name, self._server)
            narrow = [column for column in table.c if column.name in set(found) - _NEVER_ALTERED]
            clauses += self._widening(connection, narrow)
        if clauses:
            # One statement, which either server carries out whole or not at all.
            quoted = connection.dialect.identifier_preparer.format_table(table)
            connection.exec_driver_sql(f"ALTER TABLE {quoted} {', '.join(clauses)}")
        for index in table.indexes:
            index.create(connection, checkfirst=True)
        return table

    def _check_rights(self, connection: Connection) -> None:
        """Changes no row, and fails for a user or a replica that may only read."""
        for table in (self._current, self._archive):
            connection.execute(insert(table).from_select(["id"], select(table.c.id).where(false())))
            connection.execute(update(table).where(false()).values(ancestor=0))
            connection.execute(delete(table).where(false()))

    @contextmanager
    def _connected(self, database: str | None, timeout: int | None) -> Iterator[Connection]:
        engine = self._make_engine(database, timeout)
        try:
            with engine.connect() as connection:
                yield connection
        finally:
            engine.dispose()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            reason = reason_of(error)
            is_about_data = isinstance(error, DataError | IntegrityError)
            raise (self._server.refusal if is_about_data else self._server.unusable)(reason) from None

    @abstractmethod
    def _make_engine(self, database: str | None, timeout: int | None) -> Engine:
        """With no `database`, it connects to whichever lets one be created."""

    @abstractmethod
    def _creation(self, quoted_name: str) -> str:
        """The statement that creates the database."""

    @abstractmethod
    def _prepare_database(self, connection: Connection) -> None: ...

    @abstractmethod
    def _widening(self, connection: Connection, columns: Sequence[Column[Any]]) -> list[str]:
        """The clauses that let news-please's table take any article in these columns."""


def _fitted(row: dict[str, Any], table: Table) -> dict[str, Any]:
    return {name: value for name, value in row.items() if name not in OLD_NAMES or name in table.c}


def _update(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(update(table).where(table.c.id == bindparam("row")), rows)
