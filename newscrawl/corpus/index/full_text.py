"""The words of every current article, in SQLite's FTS5. The text itself stays in the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass

import orjson
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    Select,
    Table,
    column,
    func,
    insert,
    select,
    table,
    true,
    update,
)

from newscrawl.corpus.index.file import Change, filter_columns, filter_values
from newscrawl.corpus.query import Query
from newscrawl.ledger.schema import Standing
from newscrawl.words import fold

TITLE_WEIGHT = 5
# Words that so many articles have say little about any, and scoring them all is slow: titles then come first.
MOST_RANKED_TOGETHER = 25_000
# If so many are left after those, a hurried search does not score them at all.
MOST_RANKED_BY_TEXT = 25_000

# FTS5 cannot forget a text that it does not hold, so a document that is out of date only loses its article.
documents = Table(
    "documents",
    MetaData(),
    Column("id", Integer, primary_key=True),
    Column("article_id", Integer, index=True),
    *filter_columns(),
)
_words = table("words", column("rowid"), column("words"))
_SET_UP = (
    "DROP TABLE IF EXISTS words",
    # The words arrive folded, so the simplest tokenizer will do. Unindexed, a short prefix takes seconds.
    "CREATE VIRTUAL TABLE words USING fts5(title, body, content='', tokenize='ascii', prefix='1 2')",
    # A large buffer and rare merges write each batch once, as one segment.
    "INSERT INTO words(words, rank) VALUES ('hashsize', 67108864), ('automerge', 16), ('crisismerge', 64)",
    "INSERT INTO words(words, rank) VALUES ('pgsz', 8000)",
)


class FullText:
    """The part of the index that finds articles by their words."""

    name = "full text"

    def clear(self, index: Connection) -> None:
        documents.drop(index, checkfirst=True)
        documents.create(index)
        for statement in _SET_UP:
            index.exec_driver_sql(statement)

    def absorb(self, index: Connection, changes: Sequence[Change], ledger: Connection) -> None:
        changed = documents.c.article_id.in_([change.id for change in changes])
        index.execute(update(documents).where(changed).values(article_id=None))
        current = [change for change in changes if change.standing == Standing.CURRENT]
        if numbered := list(enumerate(current, _last_document(index) + 1)):
            rows = [{"id": number, "article_id": each.id} | filter_values(each) for number, each in numbered]
            index.execute(insert(documents), rows)
            texts = [(number, *_title_and_body(each)) for number, each in numbered]
            index.exec_driver_sql("INSERT INTO words(rowid, title, body) VALUES (?, ?, ?)", texts)

    def is_worn(self, index: Connection) -> bool:
        stale = index.execute(select(func.count()).where(documents.c.article_id.is_(None))).scalar_one()
        return 2 * stale > _last_document(index)


@dataclass(frozen=True, slots=True)
class Search:
    """A query with at least one wanted term, and the range of its results to give. `filters` are on `documents`."""

    query: Query
    filters: Sequence[ColumnElement[bool]]
    limit: int
    offset: int = 0
    # For a page, which must answer in time even if the order of very many matches suffers.
    is_hurried: bool = False


def best_matches(index: Connection, search: Search) -> tuple[int, dict[int, float]]:
    """How many articles match, and the scores of the best by ledger id, in order."""
    query, filters, limit, offset = search.query, search.filters, search.limit, search.offset
    counts = (func.count(), func.count().filter(true(), *filters))
    unfiltered, total = index.execute(_matches(query.expression(), ()).with_only_columns(*counts)).one()
    # Scoring passes over all matches, however few the filters keep.
    is_too_slow = search.is_hurried and unfiltered > max(MOST_RANKED_TOGETHER, _last_document(index) // 2)
    if total <= MOST_RANKED_TOGETHER and not is_too_slow:
        return total, _best(index, _matches(query.expression(), filters), limit, offset)
    in_title = _matches(query.expression("title"), filters)
    titles = index.execute(in_title.with_only_columns(func.count())).scalar_one()
    best = _best(index, in_title, limit, offset) if offset < titles else {}
    if len(best) < limit and offset < total and titles < total:
        others = _matches(f"({query.expression()}) NOT ({query.expression('title')})", filters)
        is_too_slow |= search.is_hurried and total - titles > MOST_RANKED_BY_TEXT
        best |= (_latest if is_too_slow else _best)(index, others, limit - len(best), max(offset - titles, 0))
    return total, best


def _matches(expression: str, filters: Sequence[ColumnElement[bool]]) -> Select[int]:
    # The sum keeps SQLite from starting with the documents, and running the whole search for each.
    found = select(documents.c.article_id).join_from(_words, documents, documents.c.id == _words.c.rowid + 0)
    return found.where(_words.c.words.match(expression), documents.c.article_id.is_not(None), *filters)


def _best(index: Connection, matches: Select[int], limit: int, offset: int) -> dict[int, float]:
    score = func.bm25(_words.c.words, TITLE_WEIGHT, 1).label("score")
    best = matches.add_columns(score).order_by(score, documents.c.id.desc()).limit(limit).offset(offset)
    return {row.article_id: -row.score for row in index.execute(best)}


def _latest(index: Connection, matches: Select[int], limit: int, offset: int) -> dict[int, float]:
    return dict.fromkeys(index.scalars(matches.order_by(_words.c.rowid.desc()).limit(limit).offset(offset)), 0.0)


def _last_document(index: Connection) -> int:
    return index.scalar(select(func.max(documents.c.id))) or 0


def _title_and_body(change: Change) -> tuple[bytes, bytes]:
    record = orjson.loads(change.record)
    description, text = record["description"] or "", record["maintext"] or ""
    return fold(record["title"] or ""), fold(text if description in text else f"{description}\n{text}")
