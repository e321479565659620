"""Counts and logs what becomes of a run's pages, for sites and WARC files alike."""

import logging
from collections.abc import Collection

from newscrawl.drops import Drop, Reason
from newscrawl.ledger.queue import Outcome
from newscrawl.stats import RunStats

logger = logging.getLogger(__name__)

MOST_STORE_FAILURES = 10


class OutcomeCounter:
    """Adds outcomes to a run's stats, and notices a store that is down."""

    def __init__(self, stats: RunStats, unremarkable: Collection[Reason] = ()) -> None:
        """Failures of an `unremarkable` kind are logged only when debugging."""
        self._stats, self._unremarkable = stats, unremarkable
        self._store_faults: set[str] = set()
        self._store_failures = 0

    @property
    def is_store_down(self) -> bool:
        """Whether so many articles in a row were not stored that the run had better leave the rest to a later one."""
        return self._store_failures >= MOST_STORE_FAILURES

    def count(self, outcome: Outcome, is_counted_as_known: bool = False) -> None:
        if outcome.drop:
            self.count_drop(outcome.queued.link.url, outcome.drop)
        elif outcome.article_id:
            self._store_failures = 0
            self._stats.new += outcome.version == 1
            self._stats.updated += outcome.version > 1
        else:
            self._stats.known += not is_counted_as_known

    def count_drop(self, where: str, drop: Drop) -> None:
        self._stats.dropped[drop.reason] += 1
        is_remarkable = drop.reason.is_failure and drop.reason not in self._unremarkable
        if drop.reason is Reason.STORE:
            # An outage fails every article under way with the same words, and one warning says it all.
            is_remarkable = drop.detail not in self._store_faults
            self._store_faults.add(drop.detail)
            self._store_failures += 1
            self._stats.error = self._stats.error or drop.detail
        logger.log(logging.WARNING if is_remarkable else logging.DEBUG, "%s: %s", where, drop)
