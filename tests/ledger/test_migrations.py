import pytest
from sqlalchemy import inspect, text

from newscrawl.errors import StoreError
from newscrawl.ledger.migrations import STEPS, migrate, version_of


def adding(column):
    return lambda connection: connection.execute(text(f"alter table sites add column {column} text"))


def state(ledger):
    with ledger.transaction() as connection:
        columns = {column["name"] for column in inspect(connection).get_columns("sites")}
        return version_of(connection) - len(STEPS), columns & {"one", "two"}


def test_each_step_runs_once_and_in_order(ledger):
    for steps in ([adding("one")], [adding("one"), adding("two")], [adding("one"), adding("two")]):
        with ledger.transaction() as connection:
            migrate(connection, [*STEPS, *steps])
    assert state(ledger) == (3, {"one", "two"})


def test_a_failed_migration_leaves_a_ledger_whose_version_is_true(ledger):
    with pytest.raises(StoreError), ledger.transaction() as connection:
        migrate(connection, [*STEPS, adding("one"), adding("one")])
    # MySQL commits whenever a table is changed.
    assert state(ledger) == ((2, {"one"}) if ledger.backend.engine.name == "mysql" else (1, set()))
