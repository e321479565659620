"""Brings a ledger of any earlier release up to today's schema."""

from collections.abc import Callable, Sequence
from secrets import token_hex

from sqlalchemy import Connection, insert, inspect, select, update

from newscrawl.errors import StoreError
from newscrawl.ledger import schema_2
from newscrawl.ledger.schema import about, metadata

Migration = Callable[[Connection], None]

# The first step leads from version 1 to 2, and so on. A released step never changes. MySQL cannot undo a change to a
# table, so a step must also work when it was cut short before.
STEPS: Sequence[Migration] = (schema_2.upgrade,)


def version_of(connection: Connection) -> int | None:
    return connection.scalar(select(about.c.version)) if inspect(connection).has_table(about.name) else None


def identity(connection: Connection) -> str:
    return str(connection.execute(select(about.c.identity)).scalar_one())


def is_current(connection: Connection) -> bool:
    return version_of(connection) == len(STEPS) + 1


def migrate(connection: Connection, steps: Sequence[Migration] = STEPS) -> None:
    latest, database = len(steps) + 1, connection.engine.url.database
    version = version_of(connection)
    if version is None:
        names = set(inspect(connection).get_table_names())
        if about.name not in names and (foreign := names & set(metadata.tables)):
            raise StoreError(f"{database} has another program's table {min(foreign)}; give the ledger its own database")
        about.create(connection, checkfirst=True)
        metadata.create_all(connection)
        connection.execute(insert(about).values(version=latest, identity=token_hex(8)))
    elif version > latest:
        raise StoreError(
            f"the ledger {database} was written by a newer newscrawl "
            f"(schema {version}; this release reads up to {latest}); upgrade newscrawl"
        )
    else:
        for reached, step in enumerate(steps[version - 1 :], version + 1):
            step(connection)
            connection.execute(update(about).values(version=reached))
