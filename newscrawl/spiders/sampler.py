"""The interface by which a crawler has links visited, and learns what came of it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from newscrawl.records import Link


class Sampler(Protocol):
    """Each call that visits links raises `StoppedError` if the run stops or reaches its limit."""

    async def visit_queued(self) -> None:
        """Visit all that is in the queue."""

    async def date_of(self, link: Link) -> datetime | None:
        """The date of the link's own page, which is visited whatever its hints say. None if it is no dated article."""

    async def reopen_ruled_out(self) -> None:
        """Judge again, and visit, the links that hints have ruled out."""

    async def revisit(self, urls: Sequence[str]) -> None:
        """Queue pages that were read before."""
