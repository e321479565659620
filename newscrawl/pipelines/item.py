"""What pipelines are given."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Protocol, Self

from newscrawl import news_please
from newscrawl.config.folder import Configuration
from newscrawl.config.site import Site
from newscrawl.extraction.stand_ins import StandIn
from newscrawl.fetching.fetcher import Fetcher
from newscrawl.fetching.gate import PauseGate
from newscrawl.ledger.articles import Reservation
from newscrawl.ledger.commands import Verb
from newscrawl.ledger.database import Ledger
from newscrawl.pipelines.repeats import PagesSeen
from newscrawl.processes.pool import Veto, WorkerPool
from newscrawl.records import Article, Page
from newscrawl.storage.store import Entry

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


@dataclass(slots=True, kw_only=True, repr=False)
class Item:
    """A downloaded page on its way to the stores. `ArticleMasterExtractor` fills `article`."""

    site: Site
    page: Page
    article: Article = field(default_factory=Article)

    site_id: int
    link_id: int
    run_started: datetime
    pages_seen: PagesSeen
    # A digest of the extractor and its settings.
    extraction: int
    # None where no request may be made.
    fetcher: Fetcher | None = None
    # The article that this link led to last time.
    article_key: int | None = None
    # How often in a row the link has failed.
    tries: int = 0
    wants_links: bool = False
    veto: Veto | None = None
    links: list[str] = field(default_factory=list)
    # The title and text before any user's pipeline.
    extracted: tuple[str | None, str | None] = (None, None)
    stand_in: StandIn | None = None
    reservation: Reservation | None = None

    def set_aside(self) -> AbstractContextManager[None]:
        """While the item waits for other downloads, its page must not count towards the backlog that holds them up."""
        return self.fetcher.capacity.holding(-len(self.page.body)) if self.fetcher else nullcontext()

    def __getitem__(self, name: str) -> Any:
        return news_please.item_field(self.article, name)


class AlreadyStored(Exception):  # noqa: N818 - it is good news
    """Ends the pipelines for an article that needs no new version."""


class WarcCommands(Protocol):
    """A pipeline that writes WARC files."""

    async def carry_out(self, verb: Verb) -> str:
        """Rotate, move or upload, and say what came of it."""


@dataclass(frozen=True, slots=True)
class Resources:
    """What lives as long as the process."""

    configuration: Configuration
    ledger: Ledger
    workers: WorkerPool
    # The pages are at hand, so no batch gains by waiting for the next download.
    is_offline: bool = False
    # Work in the background is waited for at a normal end, and given up once this is set.
    interrupted: asyncio.Event = field(default_factory=asyncio.Event)
    # Set by `ctl stop` as well: work that a later run can take up is left to it.
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    gate: PauseGate = field(default_factory=PauseGate)
    # Each writes one entry to a store.
    writers: list[Callable[[Entry], Awaitable[None]]] = field(default_factory=list)
    warc_commands: list[WarcCommands] = field(default_factory=list)
    # Scrapy only logs what goes wrong while a pipeline closes. These end the command with an error.
    late_failures: list[str] = field(default_factory=list)


class Pipeline:
    """A built-in pipeline."""

    def __init__(self, resources: Resources) -> None:
        self.resources = resources

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Self:
        return cls(crawler.spider.resources)  # type: ignore[union-attr]
