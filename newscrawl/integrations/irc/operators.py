"""Who is speaking, and whether they may change anything."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from newscrawl.integrations.irc.section import ACCOUNT


@dataclass(frozen=True, slots=True)
class Speaker:
    """The sender of an IRC message."""

    # As the server gives them: nick!user@host, and the account that they are logged in to.
    source: str
    account: str | None = None

    @property
    def nick(self) -> str:
        return self.source.partition("!")[0]

    def is_among(self, operators: Iterable[str]) -> bool:
        return any(map(self._is, operators))

    def _is(self, operator: str) -> bool:
        if operator.startswith(ACCOUNT):
            return _folded(self.account or "") == _folded(operator.removeprefix(ACCOUNT))
        # The host on its own, since the speaker chooses all that comes before it.
        parts = zip(self.source.rpartition("@"), operator.rpartition("@"), strict=True)
        return all(fnmatchcase(_folded(part), _folded(mask.replace("[", "[[]"))) for part, mask in parts)


def _folded(text: str) -> bytes:
    """Only ASCII letters are folded. Every server agrees on those, and any more could make two people one."""
    return text.encode().lower()
