"""An article's versions, and what changed in each."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson
from sqlalchemy import Column, Connection, Select, select

from newscrawl.corpus.citations import ArticleRecord, Citation, moment
from newscrawl.corpus.differences import DiffPassage, count_words, differences
from newscrawl.ledger import seen_notices
from newscrawl.ledger.schema import Standing, articles

COMPARED_FIELDS = ("title", "description", "authors", "date_publish", "url", "maintext")


@dataclass(frozen=True, slots=True)
class Edit:
    """What changed in one field between two versions."""

    field: str
    words_removed: int
    words_added: int
    passages: list[DiffPassage]


@dataclass(frozen=True, slots=True)
class Removal:
    """A time when the article was taken down. `title` and `text` are those of the notice in its place."""

    seen_at: datetime | None
    detail: str
    title: str | None
    text: str | None
    back_at: datetime | None


@dataclass(frozen=True, slots=True)
class HistoryEntry(Citation):
    """One version of an article, with the `edits` that lead to it from the one before."""

    stored_at: datetime | None
    content_hash: str
    edits: list[Edit]
    removals: list[Removal]


@dataclass(frozen=True, slots=True)
class Revision:
    """One version in full. `stored` has the time of every version by its number, the oldest first."""

    record: ArticleRecord
    edits: list[Edit]
    stored: dict[int, float]


def versions_of(connection: Connection, article_key: int) -> list[HistoryEntry]:
    """The oldest first."""
    versions, taken_down = [], seen_notices.removals_of(connection, article_key)
    previous: ArticleRecord | None = None
    for row in connection.execute(_confirmed(article_key, articles.c.record, articles.c.stored_at)):
        record = orjson.loads(row.record)
        edits = _edits(previous, record) if previous else []
        removals = [
            Removal(moment(each.seen_at), each.detail, each.title, each.text, moment(each.ended_at))
            for each in taken_down
            if each.version == record["version"]
        ]
        versions.append(HistoryEntry.of(record, moment(row.stored_at), record["content_hash"], edits, removals))
        previous = record
    return versions


def revision_of(connection: Connection, article_key: int, number: int | None = None) -> Revision | None:
    """The version with this number, or else the latest. Only it and the one before are read and compared."""
    times = connection.execute(_confirmed(article_key, articles.c.version, articles.c.stored_at))
    stored = {row.version: row.stored_at for row in times}
    number = number or max(stored, default=0)
    if number not in stored:
        return None
    pair = _confirmed(article_key, articles.c.record).where(articles.c.version.between(number - 1, number))
    *previous, record = map(orjson.loads, connection.scalars(pair))
    return Revision(record, _edits(previous[0], record) if previous else [], stored)


def _confirmed(article_key: int, *columns: Column[Any]) -> Select[*tuple[Any, ...]]:
    query = select(*columns).where(articles.c.key == article_key, articles.c.standing != Standing.PENDING)
    return query.order_by(articles.c.version)


def _edits(old: ArticleRecord, new: ArticleRecord) -> list[Edit]:
    changed = (name for name in COMPARED_FIELDS if old[name] != new[name])
    compared = {name: differences(_text(old[name]), _text(new[name])) for name in changed}
    return [
        Edit(name, count_words(each, "removed"), count_words(each, "added"), each) for name, each in compared.items()
    ]


def _text(value: list[str] | str | None) -> str:
    return ", ".join(value) if isinstance(value, list) else value or ""
