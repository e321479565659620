"""`newscrawl worker`: a name, a lease, and a new beginning whenever the lease is in doubt."""

import logging
import os
import re
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import NoReturn

from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.engine import runtime
from newscrawl.engine.listener import Listener
from newscrawl.errors import ConfigError, NewscrawlError, StoreError
from newscrawl.fleet.broker import Broker
from newscrawl.fleet.shift import Shift
from newscrawl.fleet.stores import undo_late_writes
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.lease import Lease
from newscrawl.ledger.opening import LOCK_FILE, locking, open_ledger

logger = logging.getLogger(__name__)

RETRY_INTERVAL = 2
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)
# Carries a worker's name into its next beginning.
_RETURNING = "NEWSCRAWL_RETURNING_WORKER"


def work(configuration: Configuration, name: str | None) -> None:
    """A first start fails on whatever is out of reach. After that, a worker waits for it to come back."""
    if not configuration.fleet.broker:
        raise ConfigError(f"{configuration.folder / SETTINGS_FILE}: a worker needs [Fleet] broker and ledger")
    returning = os.environ.pop(_RETURNING, None)
    with _named(configuration, returning or name) as configuration:
        assert configuration.worker
        has_joined = bool(returning)
        try:
            with open_ledger(configuration) as ledger:
                broker = Broker(configuration.fleet, ledger)
                broker.check()
                shift = Shift(ledger, broker, configuration.worker, configuration.fleet.sites_per_worker)
                with _lease(configuration, ledger, shift), Listener(configuration, ledger) as listener:

                    async def serve(services: runtime.Services) -> None:
                        nonlocal has_joined
                        has_joined = True
                        listener.attach(shift.stop, is_daemon=True, resources=services.resources)
                        await shift.run(services)

                    runtime.run(configuration, ledger, serve)
        except StoreError as error:
            if not has_joined:
                raise
            logger.warning("%s; beginning again", error)
            _begin_again(configuration.worker)


@contextmanager
def _named(configuration: Configuration, given: str | None) -> Iterator[Configuration]:
    """Without a name: the machine's, with the first number that is free in this folder."""
    if given is not None and not _NAME.fullmatch(given):
        raise ConfigError(f"--name {given!r}: use up to 64 letters, digits, dots, dashes and underscores")
    machine = re.sub(r"[^A-Za-z0-9-]", "", socket.gethostname().partition(".")[0])[:50] or "worker"
    for name in [given] if given else (f"{machine}-{number}" for number in count(1)):
        named = replace(configuration, worker=name)
        with locking(named.own_path / LOCK_FILE) as is_had:
            if is_had:
                yield named
                return
    raise NewscrawlError(f"a worker called {given} is already running in {configuration.working_path}")


@contextmanager
def _lease(configuration: Configuration, ledger: Ledger, shift: Shift) -> Iterator[None]:
    name, fleet = configuration.worker or "", configuration.fleet
    has_joined = False
    try:
        with Lease(ledger, name, fleet.lease_seconds, fleet.sites_per_worker, shift.is_responsive):
            has_joined = True
            undo_late_writes(configuration, ledger, name)
            yield
    finally:
        # If this fails, the next beginning does it.
        with suppress(StoreError):
            if has_joined:
                undo_late_writes(configuration, ledger, name)


def _begin_again(name: str) -> NoReturn:
    """As a new program: Twisted runs once in a process, and no thread of the old lease may live on."""
    time.sleep(RETRY_INTERVAL)
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {_RETURNING: name})
