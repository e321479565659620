"""What pipelines are given, and what the built-in ones have in common."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Self

from newscrawl import news_please
from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.extraction.stand_ins import StandIn
from newscrawl.ledger.articles import Reservation
from newscrawl.ledger.queue import QueuedLink
from newscrawl.pipelines.repeats import PagesSeen
from newscrawl.processes.pool import Veto
from newscrawl.records import Article, Page

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


@dataclass(frozen=True, slots=True)
class RunState:
    """What the pages of one site's run, or of one reading of WARC files, have in common."""

    pages_seen: PagesSeen
    # May call off a page's extraction while it waits for a worker.
    veto: Veto | None = None
    started: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(slots=True, kw_only=True, repr=False)
class Item:
    """A downloaded page on its way to the stores. The pipelines fill in the fields from `article` on."""

    site: Site
    page: Page
    queued: QueuedLink
    run: RunState
    wants_links: bool = False

    article: Article = field(default_factory=Article)
    links: list[str] = field(default_factory=list)
    # The title and text before any user's pipeline.
    extracted: tuple[str | None, str | None] = (None, None)
    stand_in: StandIn | None = None
    reservation: Reservation | None = None

    def __getitem__(self, name: str) -> Any:
        return news_please.item_field(self.article, name)


class AlreadyStored(Exception):  # noqa: N818 - it is good news
    """Ends the pipelines for an article that needs no new version."""


class Pipeline:
    """A built-in Scrapy pipeline, which is made from the crawl's context."""

    def __init__(self, context: CrawlContext) -> None:
        self.context = context

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Self:
        return cls(crawler.spider.context)  # type: ignore[union-attr]
