"""Prepares and repairs the stores that several workers write to."""

import orjson
from sqlalchemy import Connection, select

from newscrawl.config.folder import Configuration
from newscrawl.ledger import members
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.members import Leftover
from newscrawl.ledger.schema import articles
from newscrawl.records import Article
from newscrawl.registry import Medium, store_spec
from newscrawl.storage.files import erase
from newscrawl.storage.lookup import open_store
from newscrawl.storage.refill import is_refill_requested, refill_if_requested
from newscrawl.storage.store import Entry, write_each


def prepare_stores(configuration: Configuration, ledger: Ledger) -> None:
    """For the lead: fail before any job does, and refill what was reset."""
    _write_to_databases(configuration, ledger, [])
    for name in configuration.stores:
        if ledger.read(is_refill_requested, name):
            with open_store(name, configuration) as store:
                refill_if_requested(name, store, ledger, configuration)


def undo_late_writes(configuration: Configuration, ledger: Ledger, worker: str) -> None:
    """For a worker that has no job. No check can stop a write that was under way when the process froze."""
    leftovers = ledger.read(members.leftovers, worker=worker)
    _write_to_databases(configuration, ledger, leftovers)
    with ledger.transaction() as connection:
        members.erase_leftovers(connection, erase, ledger.folder, worker=worker)
        members.forget_leftovers(connection, worker)


def _write_to_databases(configuration: Configuration, ledger: Ledger, leftovers: list[Leftover]) -> None:
    """The ledger's lock also keeps processes that start together from all creating the same tables."""
    for name in configuration.stores:
        if store_spec(name).medium is Medium.SERVER:
            with ledger.transaction() as connection, open_store(name, configuration) as store:
                if entries := _successors(connection, ledger, leftovers):
                    write_each(store, entries)


def _successors(connection: Connection, ledger: Ledger, leftovers: list[Leftover]) -> list[Entry]:
    """The versions that other workers have stored under the same numbers."""
    numbers = {(each.key, each.version) for each in leftovers}
    query = select(*articles.c["key", "version", "path", "record"]).where(
        articles.c.key.in_({key for key, _ in numbers})
    )
    return [
        Entry(row.key, Article.from_record(orjson.loads(row.record)), ledger.folder / row.path)
        for row in connection.execute(query)
        if (row.key, row.version) in numbers
    ]
