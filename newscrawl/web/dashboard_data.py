"""The data that the dashboard's pages show."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from threading import Lock

from newscrawl.config.folder import Configuration
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.index.full_text import FullText
from newscrawl.corpus.index.groups import Grouping
from newscrawl.errors import NewscrawlError
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import NotCrawledError, existing_ledger
from newscrawl.web.checkup import Checkup, take_checkup
from newscrawl.web.routine import Routine
from newscrawl.web.site_rows import SiteRow, SiteTotals
from newscrawl.web.totals import Totals, take_survey

# Long enough to read a small corpus afresh.
PATIENCE = 0.07
REST = 4

_NOTHING_YET = SiteTotals()


class NotCountedError(NewscrawlError):
    """The first count of the ledger has not finished yet."""


@dataclass(frozen=True, slots=True)
class Figures:
    """The latest health and totals of all sites."""

    checkup: Checkup
    survey: Totals

    def row(self, name: str) -> SiteRow:
        return SiteRow(name, self.checkup.sites[name], self.survey.sites.get(name, _NOTHING_YET))

    def rows(self) -> Iterator[SiteRow]:
        return map(self.row, self.checkup.sites)


class DashboardData:
    """Gives the pages the ledger, and the figures that background processes keep up to date."""

    def __init__(self, configuration: Configuration) -> None:
        self.configuration = configuration
        self._kept: Ledger | None = None
        self._held, self._opening = ExitStack(), Lock()
        with suppress(NotCrawledError), self.opened():
            pass  # A ledger that cannot be used is reported before anything is served.
        self.checkups = self._held.enter_context(closing(Routine(take_checkup, configuration, REST)))
        self.surveys = self._held.enter_context(closing(Routine(take_survey, configuration, REST)))
        # It reads only what is new, and so needs no pause between rounds.
        self.indexing = self._held.enter_context(closing(Routine(_catch_up, configuration, rest=0)))

    @property
    def problem(self) -> NewscrawlError | None:
        """Why the figures are out of date."""
        return self.checkups.problem or self.surveys.problem

    def settle(self, patience: float) -> None:
        """Wait briefly for the first counts, so that a small corpus has all its figures on the first page."""
        deadline = time.monotonic() + patience
        for routine in (self.checkups, self.surveys, self.indexing):
            routine.wait_for_first(deadline - time.monotonic())

    def figures(self) -> Figures:
        self.checkups.refresh(PATIENCE)
        self.surveys.refresh(PATIENCE)
        if not (self.checkups.result and self.surveys.result):
            raise NotCountedError(str(self.problem or "The corpus is being counted for the first time."))
        return Figures(self.checkups.result, self.surveys.result)

    @contextmanager
    def opened(self) -> Iterator[Ledger]:
        """A ledger on a server stays open, as logging in is slow. A file may be deleted or replaced at any time."""
        if self.configuration.fleet.ledger:
            with self._opening:
                self._kept = self._kept or self._held.enter_context(existing_ledger(self.configuration))
            yield self._kept
        else:
            with existing_ledger(self.configuration) as ledger:
                yield ledger

    def close(self) -> None:
        self._held.close()


def _catch_up(configuration: Configuration) -> None:
    with suppress(NotCrawledError), existing_ledger(configuration) as ledger:
        for part in (FullText(), Grouping()):
            with Index(ledger).caught_up(part):
                pass
