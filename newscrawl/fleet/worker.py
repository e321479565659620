"""`newscrawl worker`: runs this machine's share of a fleet, and restarts the process when its lease is lost."""

import json
import logging
import re
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import count
from typing import NoReturn

from newscrawl.config.folder import SETTINGS_FILE, Configuration
from newscrawl.context import CrawlContext
from newscrawl.control.listener import Listener
from newscrawl.engine.scrapy_host import runtime
from newscrawl.errors import ConfigError, NewscrawlError, StoreError
from newscrawl.fleet.broker import Broker
from newscrawl.fleet.host_lease import HostLeases
from newscrawl.fleet.shared_stores import undo_late_writes
from newscrawl.fleet.worker_session import WorkerSession
from newscrawl.ledger import commands, members
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.lease import Lease
from newscrawl.ledger.migrations import identity
from newscrawl.ledger.opening import LOCK_FILE, locking, open_ledger
from newscrawl.processes.restarting import make_restartable, restart
from newscrawl.stopping import Shutdown

logger = logging.getLogger(__name__)

SHORTEST_WAIT = 1
LONGEST_WAIT = 30
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)


@dataclass(slots=True)
class RestartState:
    """What a worker keeps when its process is restarted."""

    name: str | None
    has_worked: bool = False
    # When the fleet had last been told to end, as the worker first started.
    last_ending: float | None = None
    wait: float = SHORTEST_WAIT


def work(configuration: Configuration, name: str | None) -> None:
    """A first start fails on whatever is out of reach. After that, a worker waits for it to come back."""
    if not configuration.fleet.broker:
        raise ConfigError(f"{configuration.folder / SETTINGS_FILE}: a worker needs [Fleet] broker and ledger")
    state = RestartState(**json.loads(state)) if (state := make_restartable()) else RestartState(name)
    with _named(configuration, state.name) as configuration:
        state.name, began = configuration.worker, time.monotonic()
        try:
            with open_ledger(configuration) as ledger:
                _run_session(configuration, ledger, state)
        except StoreError as error:
            if not state.has_worked:
                raise
            is_brief = time.monotonic() - began < 2 * LONGEST_WAIT
            _begin_again(state, error, state.wait if is_brief else SHORTEST_WAIT)


def _run_session(configuration: Configuration, ledger: Ledger, state: RestartState) -> None:
    assert configuration.worker
    if not state.has_worked:
        state.last_ending = ledger.read(commands.last_ending)
    if _has_missed_the_end(ledger, state):
        return
    broker = Broker(configuration.fleet, ledger.read(identity))
    broker.check()
    shutdown = Shutdown()
    session = WorkerSession(ledger, broker, configuration.worker, configuration.fleet.sites_per_worker, shutdown.stop)

    async def serve(host_lock: HostLeases, context: CrawlContext) -> None:
        state.has_worked = True
        listener.attach(shutdown.stop, is_daemon=True, context=context)
        await session.run(context, host_lock)

    try:
        with _lease(configuration, ledger, session), Listener(configuration, ledger) as listener:
            # Only from here on do commands reach it.
            if not _has_missed_the_end(ledger, state):
                assert ledger.writer
                host_lock = HostLeases(ledger, ledger.writer)
                runtime.run(configuration, ledger, partial(serve, host_lock), shutdown=shutdown, host_lock=host_lock)
    finally:
        # One that was told to stop does not come back, whatever failed on its way out.
        state.has_worked &= not shutdown.stop.is_requested


def _has_missed_the_end(ledger: Ledger, state: RestartState) -> bool:
    if has_missed := ledger.read(commands.last_ending) != state.last_ending:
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
def _lease(configuration: Configuration, ledger: Ledger, session: WorkerSession) -> Iterator[None]:
    name, fleet = configuration.worker or "", configuration.fleet
    has_joined = False
    try:
        with Lease(ledger, name, fleet.lease_seconds, fleet.sites_per_worker, session.is_responsive):
            has_joined = True
            undo_late_writes(configuration, ledger, name)
            yield
    finally:
        # If this fails, it is done when the worker next starts.
        with suppress(StoreError):
            if has_joined and ledger.read(members.leftovers, worker=name):
                undo_late_writes(configuration, ledger, name)


def _begin_again(state: RestartState, cause: StoreError, wait: float) -> NoReturn:
    """As a new program: Twisted runs once in a process, and no thread of the old lease may live on."""
    logger.warning("%s; beginning again in %d s", cause, wait)
    time.sleep(wait)
    restart(json.dumps(asdict(replace(state, wait=min(2 * wait, LONGEST_WAIT)))))
