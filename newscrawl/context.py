"""What every crawler, pipeline and run of one process shares."""

import asyncio
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeVar

from newscrawl.config.folder import Configuration
from newscrawl.fetching.fetcher import Fetcher
from newscrawl.ledger.database import Ledger
from newscrawl.processes.pool import ProcessPool
from newscrawl.stopping import Shutdown

if TYPE_CHECKING:
    from newscrawl.pipelines.item import Item

Kind = TypeVar("Kind")


class Pipelines(Protocol):
    """The pipelines that `ITEM_PIPELINES` names, once Scrapy has made them."""

    async def process(self, item: "Item") -> None:
        """Run them all. When they do not store the item, `item.reservation` or a `Drop` says why."""

    def of_type(self, kind: type[Kind]) -> list[Kind]: ...


@dataclass(frozen=True, slots=True)
class CrawlContext:
    """What lives as long as the process."""

    configuration: Configuration
    ledger: Ledger
    fetcher: Fetcher
    pool: ProcessPool
    pipelines: Pipelines
    shutdown: Shutdown
    # The pages are at hand, and no request may be made.
    is_offline: bool = False
    # A large listing swells many times over when parsed, so few are at once.
    large_listings: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))
