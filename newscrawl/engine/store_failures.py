"""The articles of one run that a store did not take."""

import logging

from newscrawl.drops import Drop
from newscrawl.stats import RunStats

logger = logging.getLogger(__name__)

MOST_IN_A_ROW = 10


class StoreFailures:
    def __init__(self, stats: RunStats) -> None:
        self._stats = stats
        self._causes: set[str] = set()
        self._in_a_row = 0

    @property
    def are_too_many(self) -> bool:
        """Whether the store is down, so that the run had better leave the rest to a later one."""
        return self._in_a_row >= MOST_IN_A_ROW

    def note_failure(self, url: str, drop: Drop) -> None:
        # An outage fails every article under way with the same words, and one warning says it all.
        logger.log(logging.DEBUG if drop.detail in self._causes else logging.WARNING, "%s: %s", url, drop)
        self._causes.add(drop.detail)
        self._in_a_row += 1
        self._stats.error = self._stats.error or drop.detail

    def note_success(self) -> None:
        self._in_a_row = 0
