import pytest
from sqlalchemy import inspect, text

from newscrawl.errors import StoreError
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.migrations import STEPS, migrate


def adding(column):
    return lambda connection: connection.execute(text(f"alter table sites add column {column} text"))


def state(ledger):
    with ledger.transaction() as connection:
        columns = {column["name"] for column in inspect(connection).get_columns("sites")}
        return connection.scalar(text("select version from newscrawl_ledger")) - len(STEPS), columns & {"one", "two"}


def test_each_step_runs_once_and_in_order(tmp_path):
    with Ledger(tmp_path) as ledger:
        for steps in ([adding("one")], [adding("one"), adding("two")], [adding("one"), adding("two")]):
            with ledger.transaction() as connection:
                migrate(connection, [*STEPS, *steps])
        assert state(ledger) == (3, {"one", "two"})


def test_a_failed_migration_leaves_the_ledger_as_it_was(tmp_path):
    with Ledger(tmp_path) as ledger:
        with pytest.raises(StoreError), ledger.transaction() as connection:
            migrate(connection, [*STEPS, adding("one"), adding("one")])
        assert state(ledger) == (1, set())
