"""What the stores that talk to a server share."""

from newscrawl.config.model import Model
from newscrawl.errors import StoreError
from newscrawl.storage.store import EntryRefusedError
from newscrawl.text import single_spaced

# Seconds to wait for a connection, and for the answer to an ordinary request.
CONNECT_TIMEOUT = 10
ANSWER_TIMEOUT = 30
LONGEST_REASON = 400


class ServerSection(Model):
    """The section of a store on a server. Its `str` names the server and database, with no password."""

    def deleted_by_reset(self) -> str:
        """What `reset` tells the user that it will delete."""
        return f"all that newscrawl wrote to {self}"


class StoreServer:
    """Makes a server's failures into one-line errors that name the server."""

    def __init__(self, section: ServerSection) -> None:
        self._name = str(section)

    def __str__(self) -> str:
        return self._name

    def unusable(self, reason: object) -> StoreError:
        return StoreError(f"cannot use {self}: {_line(reason)}")

    def refusal(self, reason: object) -> EntryRefusedError:
        return EntryRefusedError(f"{self} refused the article: {_line(reason)}")


def _line(reason: object) -> str:
    return single_spaced(str(reason))[:LONGEST_REASON]
