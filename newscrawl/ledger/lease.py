"""This process's membership of a ledger on a server."""

import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from sqlalchemy import Connection

from newscrawl.errors import NewscrawlError, StoreError
from newscrawl.ledger import jobs, members
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.members import LEAD, Member

logger = logging.getLogger(__name__)

LONGEST_BEAT = 2.0
LOOK_INTERVAL = 0.2


class LeaseLostError(StoreError):
    """This process's lease ran out, so it may write no more."""

    def __init__(self) -> None:
        super().__init__("this process was silent for longer than lease_seconds, and its work was handed on")


class Lease:
    """Registers this process as a member of the ledger, and renews that from a thread until the block ends.

    The caller holds a file lock that keeps any other process of this machine and folder from using `name`.
    """

    def __init__(
        self,
        ledger: Ledger,
        name: str,
        seconds: float,
        places: int = 0,
        is_responsive: Callable[[], bool] | None = None,
    ) -> None:
        self.member_id = 0
        self.is_lost = False
        self._ledger, self._backend = ledger, ledger.backend
        self._name, self._seconds, self._places = name, seconds, places
        self._home = f"{socket.gethostname()}:{ledger.folder}"
        self._is_responsive = is_responsive
        self._renewed = 0.0
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        first_seen = None
        while namesake := self._join():
            if first_seen is None:
                first_seen = namesake
            elif namesake.expires != first_seen.expires:
                who = f"a worker called {self._name}" if self._name else "another newscrawl"
                raise NewscrawlError(f"{who} is already running, in {namesake.home}; nothing was changed")
            time.sleep(LOOK_INTERVAL)
        self._ledger.fence = self
        threading.Thread(target=self._beat, name="lease", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._ledger.fence = None
        # If this fails, the lease runs out by itself.
        with suppress(StoreError), self._ledger.transaction() as connection:
            for member in members.everyone(connection):
                if member.token == self._backend.token:
                    members.remove(connection, member, is_gone=True)

    def check(self) -> None:
        # The wall clock, since the other stands still while a machine is suspended.
        if self.is_lost or (abs(time.time() - self._renewed) > self._seconds / 2 and not self._renew()):
            raise LeaseLostError

    def guard(self, connection: Connection) -> None:
        if not members.is_member(connection, self._backend.token):
            self.is_lost = True
            raise LeaseLostError

    def _join(self) -> Member | None:
        """None, or the live member that has this name."""
        self._sever_the_silent()
        with self._ledger.transaction() as connection:
            for member in members.everyone(connection):
                if member.name == self._name and not members.remove(connection, member, member.home == self._home):
                    return member
            self._renewed = time.time()
            self.member_id = members.join(
                connection, self._name, self._home, self._backend.token, self._places, self._seconds
            )
        return None

    def _beat(self) -> None:
        while not self._ended.wait(min(self._seconds / 8, LONGEST_BEAT)) and not self.is_lost:
            try:
                if (self._is_responsive is None or self._is_responsive()) and self._renew():
                    self._sever_the_silent()
            except StoreError as error:
                logger.debug("The lease was not renewed: %s", error)

    def _renew(self) -> bool:
        asked = time.time()
        with self._backend.single_statements() as connection:
            self.is_lost = not members.renew(connection, self._backend.token, self._seconds)
        self._renewed = asked
        return not self.is_lost

    def _sever_the_silent(self) -> None:
        """End the transactions of members whose lease is over. A frozen one would keep all others from writing."""
        with self._backend.single_statements() as connection:
            for member in members.everyone(connection):
                if not member.is_alive:
                    self._backend.sever(connection, member.token)


@contextmanager
def leading(ledger: Ledger, seconds: float) -> Iterator[None]:
    """Join as the lead, once the workers have stopped the jobs that an earlier lead gave them."""
    with Lease(ledger, LEAD, seconds):
        has_said = False
        while _recall(ledger):
            if not has_said:
                logger.info("Waiting for the workers to end an earlier run's jobs, or for their leases to run out")
                has_said = True
            time.sleep(LOOK_INTERVAL)
        try:
            yield
        finally:
            with suppress(StoreError):
                _recall(ledger)


def _recall(ledger: Ledger) -> int:
    """How many jobs are still running."""
    with ledger.transaction() as connection:
        remove_silent_workers(connection)
        return jobs.recall_all(connection)


def remove_silent_workers(connection: Connection) -> list[Member]:
    return [each for each in members.workers(connection) if not each.is_alive and members.remove(connection, each)]
