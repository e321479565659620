"""Near-duplicates, such as one wire story on many sites."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import Column, ColumnElement, Integer, MetaData, Select, Table, func, insert, select

from newscrawl.corpus.citations import Citation, citations, stored_key
from newscrawl.corpus.index.file import Index, IndexSnapshot
from newscrawl.corpus.index.groups import EARLIEST_FIRST, Grouping, members, stories
from newscrawl.corpus.selection import Selection

_later = Table("later", MetaData(), Column("article_id", Integer, primary_key=True), prefixes=["TEMPORARY"])


@dataclass(frozen=True, slots=True)
class Groups:
    """Some groups of near-duplicates, each with its earliest article first. `total` counts all groups."""

    total: int
    groups: list[list[Citation]]


def largest_groups(index: Index, selection: Selection, limit: int, url: str | None = None) -> Groups:
    """The groups among the chosen articles; with `url`, only the group of that article."""
    with index.ledger.transaction(writes=False) as connection:
        filters = selection.filters(connection, stories)
        if url:
            filters.append(_in_group_of(stored_key(connection, url)))
    ranked = _ranked(filters).subquery()
    query = select(ranked).where(ranked.c.size > 1).order_by(ranked.c.size.desc(), ranked.c.group_id, ranked.c.rank)
    total, groups = 0, []
    with index.caught_up(Grouping()) as snapshot:
        for _, rows in groupby(snapshot.index.execute(query), lambda row: row.group_id):
            if (total := total + 1) <= limit:
                groups.append(citations(snapshot.ledger, [row.article_id for row in rows]))
    return Groups(total, groups)


def copies_of(snapshot: IndexSnapshot, article_key: int, limit: int) -> tuple[int, list[Citation]]:
    """How many others are in an article's group, and the earliest of them."""
    others = select(stories.c.article_id).join_from(members, stories, members.c.key == stories.c.key)
    others = others.where(_in_group_of(article_key), members.c.key != article_key)
    total = snapshot.index.execute(others.with_only_columns(func.count())).scalar_one()
    ids = snapshot.index.scalars(others.order_by(*EARLIEST_FIRST).limit(limit)).all()
    return total, citations(snapshot.ledger, ids)


def later_copies(snapshot: IndexSnapshot, selection: Selection) -> Callable[[Sequence[int]], set[int]]:
    """Gives a function that picks out the ledger ids whose group has an earlier article among those chosen."""
    ranked = _ranked(selection.filters(snapshot.ledger, stories)).subquery()
    _later.create(snapshot.index)
    copies = select(ranked.c.article_id).where(ranked.c.rank > 1)
    snapshot.index.execute(insert(_later).from_select(["article_id"], copies))
    return lambda ids: set(snapshot.index.scalars(select(_later).where(_later.c.article_id.in_(ids))))


def _in_group_of(article_key: int) -> ColumnElement[bool]:
    own = select(members.c.group_id).where(members.c.key == article_key).correlate(None)
    return members.c.group_id == own.scalar_subquery()


def _ranked(filters: Sequence[ColumnElement[bool]]) -> Select[int, int, int, int]:
    rank = func.row_number().over(partition_by=members.c.group_id, order_by=EARLIEST_FIRST).label("rank")
    size = func.count().over(partition_by=members.c.group_id).label("size")
    chosen = select(stories.c.article_id, members.c.group_id, rank, size).where(*filters)
    return chosen.join_from(members, stories, members.c.key == stories.c.key)
