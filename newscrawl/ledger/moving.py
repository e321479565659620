"""Moves a corpus's ledger from its SQLite file to a server, the first time that one is configured."""

import logging

from sqlalchemy import Connection, func, insert, select

from newscrawl.ledger import schema
from newscrawl.ledger.backends import LEDGER_FILE
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.sqlite_file import size_of

logger = logging.getLogger(__name__)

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
