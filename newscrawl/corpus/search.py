"""Ranked full-text search, and the newest articles for a search with no words."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from newscrawl.corpus.citations import ArticleRecord, Citation, records_by_id
from newscrawl.corpus.index.file import Index, IndexSnapshot
from newscrawl.corpus.index.full_text import FullText, Search, best_matches, documents
from newscrawl.corpus.query import Query, parse_query
from newscrawl.corpus.selection import Selection
from newscrawl.corpus.snippets import Snippet, snippet
from newscrawl.ledger.schema import articles


@dataclass(frozen=True, slots=True)
class Hit(Citation):
    """An article that matches a search, with its score and snippet."""

    score: float
    snippet: Snippet


@dataclass(frozen=True, slots=True)
class Results:
    """The result of a search. `total` counts every match, and `hits` are the best of them."""

    query: str
    total: int
    hits: list[Hit]


def search(index: Index, text: str, selection: Selection, limit: int = 10, offset: int = 0) -> Results:
    # A command line may hold bytes that are not text.
    text = text.encode(errors="replace").decode()
    query = parse_query(text)
    with index.ledger.transaction(writes=False) as connection:
        filters = selection.filters(connection, documents)
    if not query.wanted:
        return Results(text, 0, [])
    with index.caught_up(FullText()) as snapshot:
        return Results(text, *matching(snapshot, Search(query, filters, limit, offset)))


def matching(snapshot: IndexSnapshot, asked: Search) -> tuple[int, list[Hit]]:
    """How many articles match, and the best of them."""
    total, scores = best_matches(snapshot.index, asked)
    records = records_by_id(snapshot.ledger, list(scores))
    return total, [_hit(record, scores[each], asked.query) for each, record in records.items()]


def newest(connection: Connection, selection: Selection, limit: int, offset: int) -> tuple[int, list[Hit]]:
    """Like `matching` with no words, and with no index: the latest published first, and the undated last."""
    chosen = select(articles.c.id).where(*selection.conditions(connection))
    total, dated = connection.execute(chosen.with_only_columns(func.count(), func.count(articles.c.date_publish))).one()
    latest_first = chosen.order_by(articles.c.date_publish.desc(), articles.c.key.desc())
    # Asked for apart, because databases disagree on where nulls go.
    parts = ((articles.c.date_publish.is_not(None), 0, dated), (articles.c.date_publish.is_(None), dated, total))
    ids: list[int] = []
    for condition, start, end in parts:
        first, last = max(offset, start), min(offset + limit, end)
        if first < last:
            ids += connection.scalars(latest_first.where(condition).limit(last - first).offset(first - start))
    return total, [_hit(record, 0, Query((), ())) for record in records_by_id(connection, ids).values()]


def _hit(record: ArticleRecord, score: float, query: Query) -> Hit:
    text = f"{record['maintext'] or ''}\n{record['description'] or ''}"
    return Hit.of(record, score, snippet(text, query.terms))
