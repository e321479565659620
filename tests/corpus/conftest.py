import pytest
from support.shelf import Shelf


@pytest.fixture
def shelf(ledger, monkeypatch):
    # Commands run in this process must not take over its logging.
    monkeypatch.setattr("newscrawl.cli.logs.start_logging", lambda _: None)
    return Shelf(ledger)
