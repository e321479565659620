"""Whether a site is well, by what became of its listings and its new links."""

import logging
from dataclasses import dataclass

from newscrawl.discovery.listing import ListingKind
from newscrawl.drops import Drop, Reason
from newscrawl.engine.scope import is_start
from newscrawl.extraction.stand_ins import GONE_STATUSES
from newscrawl.ledger import queue
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.queue import Outcome
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.ledger.sites import RunStart
from newscrawl.records import Origin
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.stats import RunStats
from newscrawl.text import counted

logger = logging.getLogger(__name__)

# With no article since, this many new links that were refused or met a stand-in fail a site.
FEW_REFUSALS = 2
# Fewer failures of other kinds are dead links, and not a dead site.
FEW_FAILURES = 5
# So are fewer links than this that fail again, after a run in which others gave articles.
FEW_RETRIES = 10

# The page was an article, whether or not it was wanted.
_ARTICLE_DROPS = (Reason.DATE, Reason.UNDATED, Reason.COPY, Reason.PIPELINE, Reason.STORE)


@dataclass(slots=True)
class Losses:
    """The new links that have failed since a site last gave a new article."""

    failures: int = 0
    refusals: int = 0
    example: str = ""

    @property
    def are_too_many(self) -> bool:
        return self.refusals >= FEW_REFUSALS or self.failures >= FEW_FAILURES

    def add(self, other: "Losses") -> "Losses":
        return Losses(self.failures + other.failures, self.refusals + other.refusals, self.example or other.example)

    def count(self, drop: Drop, message: str) -> None:
        self.failures += 1
        self.refusals += drop.reason is Reason.STAND_IN or drop.status in (401, 403, 451)
        self.example = self.example or message


_LOSSES = SiteRecords("losses", Losses)


class HealthCheck:
    """Watches one run of a site, and puts on its stats the reason why the site is failing, if it is."""

    def __init__(self, start: RunStart, stats: RunStats) -> None:
        self._site_id, self._stats = start.site_id, stats
        self._new, self._retried, self._rechecked = Losses(), Losses(), Losses()
        self._has_delivered = self._has_answered = self._is_dead_end = False

    def note(self, outcome: Outcome) -> None:
        queued, drop = outcome.queued, outcome.drop
        self._is_dead_end |= outcome.leads_nowhere
        if drop is None or drop.reason in _ARTICLE_DROPS:
            is_new = outcome.version == 1 if outcome.article_id else queued.article_key is None
            self._has_answered |= outcome.was_visited
            self._has_delivered |= is_new and outcome.was_visited and not queued.stored_elsewhere
        elif not (drop.reason.is_failure or drop.reason is Reason.ROBOTS):
            self._has_answered |= outcome.was_visited
        elif is_start(queued.link):
            self._stats.error = self._stats.error or f"{queued.link.url}: {drop}"
        elif losses := self._losses_for(outcome, drop):
            losses.count(drop, f"{queued.link.url}: {drop}")

    async def conclude(self, sources: ListingReader, ledger: Ledger) -> None:
        stats = self._stats
        self._judge_listings(sources)
        losses = await self._losses_so_far(ledger)
        if stats.error:
            return
        in_this_run = self._new.add(self._rechecked).add(Losses() if stats.known else self._retried)
        if in_this_run.failures >= (FEW_FAILURES if stats.known else 1) and not self._has_answered:
            stats.error = f"no page could be fetched; the first was {in_this_run.example}"
        elif self._is_dead_end and stats.known and not stats.has_read_listings:
            stats.error = "its start page no longer links to any page of the site"
        elif losses.are_too_many:
            stats.error = (
                f"its last {counted(losses.failures, 'new link')} gave no article; the first was {losses.example}"
            )
        elif not (stats.known or self._has_answered) and await ledger.call(queue.has_only_failures, self._site_id):
            stats.error = "none of its pages has ever been fetched; `newscrawl why URL` says what became of one"

    def _losses_for(self, outcome: Outcome, drop: Drop) -> Losses | None:
        queued = outcome.queued
        if queued.article_key:
            # An article that was taken down is no fault of the site's.
            is_fault = drop.reason is not Reason.STAND_IN and drop.status not in GONE_STATUSES
            return self._rechecked if is_fault and not queued.attempts else None
        # Nor is it that an archive lists addresses which have long been dead.
        if queued.link.origin is Origin.WEB_ARCHIVE:
            return None
        # Pages link to much that is dead or closed to crawlers, and was never a story.
        is_lasting = drop.reason is not Reason.ROBOTS and (queued.link.origin is not Origin.PAGE or drop.temporary)
        if not is_lasting:
            return self._rechecked
        return self._new if queued.visited_at is None else self._retried

    async def _losses_so_far(self, ledger: Ledger) -> Losses:
        earlier = await ledger.call(_LOSSES.recall, self._site_id, "") or Losses()
        losses = Losses() if self._has_delivered else earlier.add(self._new)
        if not (self._has_delivered or losses.are_too_many) and self._retried.refusals >= FEW_RETRIES:
            losses = self._retried
        if losses != earlier:
            await ledger.call(_LOSSES.remember, self._site_id, "", losses)
        return losses

    def _judge_listings(self, sources: ListingReader) -> None:
        stats = self._stats
        stats.has_read_listings = any(source.kind is not ListingKind.PAGE for source in sources.read.values())
        for problem in sources.problems:
            if problem.loses_articles:
                stats.error = stats.error or str(problem)
            if str(problem) not in (stats.error or ""):
                logger.warning("%s: %s", stats.site, problem)
        for feed in sources.gapped_feeds:
            stats.has_missed_articles = True
            logger.warning("%s shares no item with its last poll, so articles were missed; poll it sooner", feed)
