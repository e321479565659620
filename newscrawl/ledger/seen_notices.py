"""Records the notices, such as takedowns and walls, that were found at the addresses of stored articles."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from newscrawl.batching import chunks
from newscrawl.ledger.schema import notices

_ARE_OPEN = (notices.c.article_key.in_(bindparam("keys", expanding=True)), notices.c.ended_at.is_(None))
_OPEN = select(notices.c.article_key).where(*_ARE_OPEN)


@dataclass(frozen=True, slots=True)
class SeenNotice:
    """A notice that was found instead of a stored article. It is open until the article is back.

    `detail` says what kind it is, and `title` and `text` are what the page said.
    """

    article_key: int
    version: int
    seen_at: float
    detail: str
    title: str | None = None
    text: str | None = None
    is_removal: bool = False
    ended_at: float | None = None


_ALL = select(*(notices.c[each.name] for each in fields(SeenNotice))).order_by(notices.c.id)


def record(connection: Connection, notice: SeenNotice, is_removal_if_lasting: bool) -> SeenNotice:
    """The article's open notice: this one, or an earlier sighting that it confirms."""
    keys = {"keys": [notice.article_key]}
    if row := connection.execute(_ALL.where(*_ARE_OPEN), keys).first():
        earlier = SeenNotice(*row)
        if earlier.is_removal or not (notice.is_removal or is_removal_if_lasting):
            return earlier
        connection.execute(delete(notices).where(*_ARE_OPEN), keys)
        # Another kind of page before a plain takedown may have been an outage.
        notice = notice if notice.is_removal else replace(earlier, is_removal=True)
    connection.execute(insert(notices), asdict(notice))
    return notice


def open_for(connection: Connection, article_keys: Sequence[int]) -> set[int]:
    return {each for chunk in chunks(article_keys) for each in connection.scalars(_OPEN, {"keys": chunk})}


def end(connection: Connection, article_keys: Sequence[int]) -> None:
    """These articles are back. What never came to count as a removal is forgotten."""
    if keys := list(open_for(connection, article_keys)):
        connection.execute(delete(notices).where(*_ARE_OPEN, ~notices.c.is_removal), {"keys": keys})
        connection.execute(update(notices).where(*_ARE_OPEN).values(ended_at=time.time()), {"keys": keys})


def removals_of(connection: Connection, article_key: int) -> list[SeenNotice]:
    rows = connection.execute(_ALL.where(notices.c.article_key == article_key, notices.c.is_removal))
    return [SeenNotice(*row) for row in rows]
