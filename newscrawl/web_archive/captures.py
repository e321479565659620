"""What an archive's index lists. These records are kept in the ledger."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Self

from newscrawl.urls import absolute, identity, normalise

# The most captures of one address that are kept, and tried.
MOST_CAPTURES = 4
_TIMESTAMP = re.compile(r"(?:19|20)[0-9]{12}")


@dataclass(frozen=True, slots=True)
class RecordRange:
    """Where in Common Crawl's files a capture is."""

    file: str
    offset: int
    length: int


@dataclass(frozen=True, slots=True)
class Capture:
    """One copy of a page in an archive. `timestamp` is `YYYYMMDDhhmmss` in UTC, and `digest` that of the body."""

    url: str
    timestamp: str
    digest: str = ""
    record: RecordRange | None = None

    @classmethod
    def listed(cls, url: object, timestamp: object, digest: object, record: RecordRange | None = None) -> Self | None:
        """None for a row that cannot be used. Indexes hold whatever a crawler once took for an address."""
        whole = absolute(url) if isinstance(url, str) else None
        if not (whole and normalise(whole) and isinstance(timestamp, str) and _TIMESTAMP.fullmatch(timestamp)):
            return None
        try:
            day_of(timestamp)
        except ValueError:
            return None
        return cls(whole, timestamp, digest if isinstance(digest, str) and digest != "-" else "", record)


@dataclass(frozen=True, slots=True)
class IndexPage:
    """An index's answer to one query: captures of HTML pages, and the addresses of the queries that go on from it."""

    captures: list[Capture] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)


def day_of(timestamp: str) -> date:
    return date.fromisoformat(timestamp[:8])


def page_key(url: str) -> str:
    """What the addresses of one page's captures share. As in an index's own keys, a last slash does not count."""
    return identity(normalise(url) or url).removesuffix("/")


def worth_trying(captures: Iterable[Capture]) -> list[Capture]:
    """The earliest few that differ, and the latest, since a wall may have stood for a long time."""
    distinct: dict[str, Capture] = {}
    for capture in sorted(captures, key=lambda each: each.timestamp):
        distinct.setdefault(capture.digest or capture.timestamp, capture)
    ordered = list(distinct.values())
    return ordered if len(ordered) <= MOST_CAPTURES else [*ordered[: MOST_CAPTURES - 1], ordered[-1]]
