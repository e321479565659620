"""Where the pages get what they show."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from newscrawl.config.folder import Configuration
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.index.full_text import FullText
from newscrawl.corpus.index.groups import Grouping
from newscrawl.corpus.selection import NotCrawledError, existing_ledger
from newscrawl.web.routine import Routine
from newscrawl.web.survey import Survey

# Long enough to count a small corpus afresh.
PATIENCE = 0.08


@dataclass(frozen=True, slots=True)
class Source:
    configuration: Configuration
    surveys: Routine[Survey]
    indexing: Routine[None]

    @property
    def survey(self) -> Survey:
        assert self.surveys.result, "the server starts after the first survey"
        return self.surveys.result

    def fresh_survey(self) -> Survey:
        self.surveys.refresh(PATIENCE)
        return self.survey


@contextmanager
def opened(configuration: Configuration) -> Iterator[Index]:
    """For one page at a time, so that a corpus may appear, be reset or be replaced while the dashboard runs."""
    with existing_ledger(configuration) as ledger:
        yield Index(ledger, configuration.working_path)


def catch_up(configuration: Configuration) -> None:
    with suppress(NotCrawledError), opened(configuration) as index:
        for part in (FullText(), Grouping()):
            with index.caught_up(part):
                pass
