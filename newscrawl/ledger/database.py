"""Runs the ledger's transactions. The other modules are functions of a connection."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar

from sqlalchemy import Connection

from newscrawl.batching import Batcher
from newscrawl.errors import StoreError
from newscrawl.ledger.backends import Backend, Sqlite
from newscrawl.ledger.migrations import is_current, migrate

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Fence(Protocol):
    """Keeps a process from writing once its lease is lost and others have taken over its work."""

    member_id: int
    is_lost: bool

    def check(self) -> None: ...

    def guard(self, connection: Connection) -> None:
        """Raise if the lease is lost. Called inside each transaction that writes."""


class Ledger:
    """The database that holds a corpus's queue, article versions and crawl state."""

    def __init__(self, working_path: Path, backend: Backend | None = None) -> None:
        # What the paths in it are relative to.
        self.folder = working_path
        self.backend = backend or Sqlite(working_path)
        self.fence: Fence | None = None
        self._thread = ThreadPoolExecutor(1, "ledger")
        self._calls: Batcher[Callable[[Connection], Any], Any] = Batcher(self._run_calls, linger=0)
        if not self.read(is_current):
            with self.transaction() as connection:
                self.backend.check_fitness(connection)
                migrate(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()
        self.backend.engine.dispose()

    @property
    def writer(self) -> int | None:
        """This process's id in a fleet, which marks the versions that it reserves."""
        return self.fence.member_id if self.fence else None

    def check_lease(self) -> None:
        """Raise if the lease is lost. Call it before each request, and each write outside the ledger."""
        if self.fence:
            self.fence.check()

    def check_not_lost(self) -> None:
        if self.fence and self.fence.is_lost:
            self.fence.check()

    def check_sound(self) -> None:
        """Raises once any use of the ledger has failed."""
        self.check_not_lost()
        if self.backend.failure:
            raise StoreError(self.backend.failure)

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[Connection]:
        with self.backend.reporting(), self.backend.transaction(writes) as connection:
            if writes and self.fence:
                self.fence.guard(connection)
            yield connection

    def read(
        self,
        query: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run `query` in this thread. It holds up no writer, and waits for none."""
        with self.transaction(writes=False) as connection:
            return query(connection, *args, **kwargs)

    async def call(
        self,
        query: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run `query` off the event loop. Calls keep their order, and those that wait together commit together."""
        result: Result = await self._calls.submit(lambda connection: query(connection, *args, **kwargs))
        return result

    async def _run_calls(self, calls: list[Callable[[Connection], Any]]) -> list[Any]:
        def run() -> list[Any]:
            with self.transaction() as connection:
                return [call(connection) for call in calls]

        return await asyncio.get_running_loop().run_in_executor(self._thread, run)
