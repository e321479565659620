"""`newscrawl worker`: runs this machine's share of a fleet, and restarts the process when its lease is lost."""

import json
import logging
import re
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import NoReturn

from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.control.listener import Listener
from newscrawl.engine.scrapy_host import runtime
from newscrawl.errors import ConfigError, NewscrawlError, StoreError
from newscrawl.fleet.broker import Broker
from newscrawl.fleet.shared_stores import undo_late_writes
from newscrawl.fleet.worker_session import Shift
from newscrawl.ledger import commands, members
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.lease import Lease
from newscrawl.ledger.migrations import identity
from newscrawl.ledger.opening import LOCK_FILE, locking, open_ledger
from newscrawl.processes.restarting import make_restartable, restart

logger = logging.getLogger(__name__)

SHORTEST_WAIT = 1
LONGEST_WAIT = 30
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)


@dataclass(slots=True)
class _Career:
    """What a worker carries from one beginning into the next."""

    name: str | None
    has_worked: bool = False
    # When the fleet had last been told to end, as the worker first started.
    last_ending: float | None = None
    wait: float = SHORTEST_WAIT


def work(configuration: Configuration, name: str | None) -> None:
    """A first start fails on whatever is out of reach. After that, a worker waits for it to come back."""
    if not configuration.fleet.broker:
        raise ConfigError(f"{configuration.folder / SETTINGS_FILE}: a worker needs [Fleet] broker and ledger")
    career = _Career(**json.loads(state)) if (state := make_restartable()) else _Career(name)
    with _named(configuration, career.name) as configuration:
        career.name, began = configuration.worker, time.monotonic()
        try:
            with open_ledger(configuration) as ledger:
                _work_a_shift(configuration, ledger, career)
        except StoreError as error:
            if not career.has_worked:
                raise
            is_brief = time.monotonic() - began < 2 * LONGEST_WAIT
            _begin_again(career, error, career.wait if is_brief else SHORTEST_WAIT)


def _work_a_shift(configuration: Configuration, ledger: Ledger, career: _Career) -> None:
    assert configuration.worker
    if not career.has_worked:
        career.last_ending = ledger.read(commands.last_ending)
    if _has_missed_the_end(ledger, career):
        return
    broker = Broker(configuration.fleet, ledger.read(identity))
    broker.check()
    shift = Shift(ledger, broker, configuration.worker, configuration.fleet.sites_per_worker)

    async def serve(services: runtime.Services) -> None:
        career.has_worked = True
        listener.attach(shift.stop, is_daemon=True, resources=services.resources)
        await shift.run(services)

    try:
        with _lease(configuration, ledger, shift), Listener(configuration, ledger) as listener:
            # Only from here on do commands reach it.
            if not _has_missed_the_end(ledger, career):
                runtime.run(configuration, ledger, serve)
    finally:
        # One that was told to stop does not come back, whatever failed on its way out.
        career.has_worked &= not shift.is_stopping


def _has_missed_the_end(ledger: Ledger, career: _Career) -> bool:
    if has_missed := ledger.read(commands.last_ending) != career.last_ending:
        logger.info("The fleet was stopped while this worker was away, so it ends too")
    return has_missed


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
            if has_joined and ledger.read(members.leftovers, worker=name):
                undo_late_writes(configuration, ledger, name)


def _begin_again(career: _Career, cause: StoreError, wait: float) -> NoReturn:
    """As a new program: Twisted runs once in a process, and no thread of the old lease may live on."""
    logger.warning("%s; beginning again in %d s", cause, wait)
    time.sleep(wait)
    restart(json.dumps(asdict(replace(career, wait=min(2 * wait, LONGEST_WAIT)))))
