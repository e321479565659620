"""Finds a configuration's ledger, and sees to it that one process at a time leads the work on it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from newscrawl.config.folder import Configuration
from newscrawl.config.stores import reveal
from newscrawl.errors import NewscrawlError, StoreError
from newscrawl.ledger import commands, members
from newscrawl.ledger.backends import LEDGER_FILE, Backend, Sqlite, server_at
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.lease import leading
from newscrawl.ledger.migrations import version_of
from newscrawl.ledger.moving import adopt_file

LOCK_FILE = "ledger.lock"


def backend_of(configuration: Configuration) -> Backend:
    fleet = configuration.fleet
    address = reveal(fleet.ledger, "[Fleet] ledger")
    return server_at(address, fleet.lease_seconds) if address else Sqlite(configuration.working_path)


def open_ledger(configuration: Configuration) -> Ledger:
    return Ledger(configuration.working_path, backend_of(configuration))


def has_ledger(configuration: Configuration) -> bool:
    if not configuration.fleet.ledger:
        return (configuration.working_path / LEDGER_FILE).exists()
    backend = backend_of(configuration)
    try:
        with backend.reporting(), backend.transaction(writes=False) as connection:
            return version_of(connection) is not None
    finally:
        backend.engine.dispose()


@contextmanager
def exclusive(configuration: Configuration) -> Iterator[Ledger]:
    """The ledger, for the one process that may change the corpus. No worker of a fleet is in the middle of a job."""
    folder = configuration.working_path
    with ExitStack() as held:
        if not held.enter_context(locking(folder / LOCK_FILE, patience=0.5)):  # `is_in_use` holds it for an instant.
            raise NewscrawlError(f"another newscrawl is already running in {folder}; nothing was changed")
        ledger = held.enter_context(open_ledger(configuration))
        if configuration.fleet.ledger:
            held.enter_context(leading(ledger, configuration.fleet.lease_seconds))
            adopt_file(ledger)
        else:
            with ledger.transaction() as connection:
                commands.forget_earlier(connection, members.LEAD)
        yield ledger


def is_in_use(ledger: Ledger) -> bool:
    """Whether some process is inside `exclusive`."""
    if not isinstance(ledger.backend, Sqlite):
        return any(each.is_lead and each.is_alive for each in ledger.read(members.everyone))
    with locking(ledger.folder / LOCK_FILE) as is_free:
        return not is_free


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
