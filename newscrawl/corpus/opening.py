"""Opens a corpus that is already there. A tool never makes one."""

from newscrawl.config.folder import Configuration
from newscrawl.errors import ConfigError
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import has_ledger, open_ledger


class NotCrawledError(ConfigError):
    """The folder has no ledger yet."""


def require_ledger(configuration: Configuration) -> None:
    if not has_ledger(configuration):
        raise NotCrawledError(
            f"nothing has been crawled into {configuration.working_path}; name the corpus with -c DIR, or crawl first"
        )


def existing_ledger(configuration: Configuration) -> Ledger:
    """Reading it never holds up a crawl."""
    require_ledger(configuration)
    return open_ledger(configuration)
