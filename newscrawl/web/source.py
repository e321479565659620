"""Where the pages get what they show."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Lock

from newscrawl.config.folder import Configuration
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.index.full_text import FullText
from newscrawl.corpus.index.groups import Grouping
from newscrawl.corpus.selection import NotCrawledError, existing_ledger
from newscrawl.web.routine import Routine
from newscrawl.web.survey import Survey

# Long enough to count a small corpus afresh.
PATIENCE = 0.08


class Source:
    def __init__(self, configuration: Configuration, surveys: Routine[Survey], indexing: Routine[None]) -> None:
        self.configuration, self.surveys, self.indexing = configuration, surveys, indexing
        self._kept: Index | None = None
        self._held, self._opening = ExitStack(), Lock()

    @property
    def survey(self) -> Survey:
        assert self.surveys.result, "the server starts after the first survey"
        return self.surveys.result

    def fresh_survey(self) -> Survey:
        self.surveys.refresh(PATIENCE)
        return self.survey

    @contextmanager
    def opened(self) -> Iterator[Index]:
        """A ledger on a server stays open, as logging in is slow. A file may be deleted or replaced at any time."""
        if self.configuration.fleet.ledger:
            with self._opening:
                self._kept = self._kept or self._held.enter_context(_opened(self.configuration))
            yield self._kept
        else:
            with _opened(self.configuration) as index:
                yield index

    def close(self) -> None:
        self._held.close()


@contextmanager
def _opened(configuration: Configuration) -> Iterator[Index]:
    with existing_ledger(configuration) as ledger:
        yield Index(ledger, configuration.working_path)


def catch_up(configuration: Configuration) -> None:
    with suppress(NotCrawledError), _opened(configuration) as index:
        for part in (FullText(), Grouping()):
            with index.caught_up(part):
                pass
