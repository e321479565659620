"""Groups of near-duplicates, kept up as articles arrive.

An article is compared with the last one to have had each of its bands, so the work for each stays the same however
large the corpus or the group. It joins the groups of those that it resembles, and makes them one.
"""

from collections.abc import Iterable, Iterator, Sequence

import orjson
from sqlalchemy import (
    Column,
    Connection,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from newscrawl.batching import chunks
from newscrawl.corpus.citations import records_by_id
from newscrawl.corpus.index import sketches
from newscrawl.corpus.index.file import Change, filter_columns, filter_values
from newscrawl.corpus.index.particulars import Particulars
from newscrawl.corpus.index.sketches import Sketch
from newscrawl.ledger.schema import Standing

SKETCHED_AT_ONCE = 50
MOST_FORMER_MATES = 20

_metadata = MetaData()
stories = Table(
    "stories",
    _metadata,
    Column("key", Integer, primary_key=True),
    Column("article_id", Integer),
    *filter_columns(),
    Column("stored_at", Double),
    Column("runs", Integer),
    Column("bins", LargeBinary),
)
# Only articles that have had a duplicate are here.
members = Table("members", _metadata, Column("key", Integer, primary_key=True), Column("group_id", Integer, index=True))
Table("bands", _metadata, Column("band", Integer, primary_key=True), Column("key", Integer))

# In UTC where that is known, because copies appear in different zones.
_APPEARED = func.coalesce(stories.c.date_publish_utc, stories.c.date_publish)
EARLIEST_FIRST = (_APPEARED.nulls_last(), stories.c.stored_at, stories.c.key)

_GROUPS_OF = select(members.c.group_id).where(members.c.key.in_(bindparam("keys", expanding=True))).distinct()
_LAST_GROUP = select(func.max(members.c.group_id))
_JOIN = insert(members).prefix_with("OR IGNORE")
_MATES = select(members.c.key).where(members.c.group_id.in_(_GROUPS_OF.correlate(None))).limit(MOST_FORMER_MATES)


class Grouping:
    """The part of the index that puts each article in a group with its near-duplicates."""

    name = "groups"

    def clear(self, index: Connection) -> None:
        _metadata.drop_all(index)
        _metadata.create_all(index)

    def absorb(self, index: Connection, changes: Sequence[Change], ledger: Connection) -> None:
        # A superseded version needs no work: its successor has the same key, and replaces it.
        current = [change for change in changes if change.standing == Standing.CURRENT]
        if not current:
            return
        fresh = {change.key: sketch for change, sketch in zip(current, _sketched(current), strict=True)}
        rows = [_story(change, fresh[change.key]) for change in current]
        candidates = _take_bands(index, fresh)
        for key, mates in _leave_groups(index, list(fresh)).items():
            candidates[key].update(mates)
        index.execute(insert(stories).prefix_with("OR REPLACE"), rows)
        known = fresh | _stored_sketches(index, set().union(*candidates.values()) - fresh.keys())
        alike = {
            key: found
            for key, others in candidates.items()
            if (found := [other for other in others - {key} if fresh[key].resembles(known[other])])
        }
        particulars = _particulars(index, ledger, set(alike).union(*alike.values()))
        for key, others in alike.items():
            if copies := [
                each for each in others if each in particulars and not particulars[key].differ_from(particulars[each])
            ]:
                _unite(index, [key, *copies])

    def is_worn(self, index: Connection) -> bool:
        return False  # A new version overwrites the old one.


def _sketched(changes: Sequence[Change]) -> Iterator[Sketch]:
    for chunk in chunks(changes, SKETCHED_AT_ONCE):
        records = [orjson.loads(change.record) for change in chunk]
        texts = [
            sketches.SketchInput(each["title"] or "", each["maintext"] or "", each["paywalled"]) for each in records
        ]
        yield from sketches.sketch(texts)


def _story(change: Change, sketch: Sketch) -> dict[str, object]:
    return filter_values(change) | {
        "key": change.key,
        "article_id": change.id,
        "stored_at": change.stored_at,
        "runs": sketch.runs,
        "bins": sketch.bins,
    }


def _take_bands(index: Connection, fresh: dict[int, Sketch]) -> dict[int, set[int]]:
    """Make each article the holder of its bands, and give those that it took them from."""
    bands = sorted({band for sketch in fresh.values() for band in sketch.bands})
    held = "SELECT band, bands.key FROM json_each(?) CROSS JOIN bands ON band = value"
    holders: dict[int, int] = dict(iter(index.exec_driver_sql(held, (orjson.dumps(bands).decode(),))))
    candidates = {}
    for key, sketch in fresh.items():
        candidates[key] = {holders[band] for band in sketch.bands if band in holders}
        holders.update(dict.fromkeys(sketch.bands, key))
    if bands:
        # In order, so that each page of the table is visited once.
        index.exec_driver_sql("REPLACE INTO bands VALUES (?, ?)", [(band, holders[band]) for band in bands])
    return candidates


def _leave_groups(index: Connection, keys: Sequence[int]) -> dict[int, Sequence[int]]:
    """Take rewritten articles out of their groups, and give the mates that they may still resemble."""
    grouped = index.scalars(select(members.c.key).where(members.c.key.in_(keys))).all()
    mates = {key: index.scalars(_MATES, {"keys": [key]}).all() for key in grouped}
    index.execute(delete(members).where(members.c.key.in_(grouped)))
    return mates


def _stored_sketches(index: Connection, keys: Iterable[int]) -> dict[int, Sketch]:
    query = select(*stories.c["key", "runs", "bins"])
    found = (row for chunk in chunks(list(keys)) for row in index.execute(query.where(stories.c.key.in_(chunk))))
    return {key: Sketch(runs, bins) for key, runs, bins in found}


def _particulars(index: Connection, ledger: Connection, keys: set[int]) -> dict[int, Particulars]:
    found: dict[int, Particulars] = {}
    for chunk in chunks(list(keys), SKETCHED_AT_ONCE):
        rows = index.execute(select(*stories.c["article_id", "key"]).where(stories.c.key.in_(chunk)))
        key_of = {row.article_id: row.key for row in rows}
        found |= {key_of[each]: Particulars.of(record) for each, record in records_by_id(ledger, list(key_of)).items()}
    return found


def _unite(index: Connection, keys: Sequence[int]) -> None:
    oldest, *others = sorted(index.scalars(_GROUPS_OF, {"keys": keys})) or [(index.scalar(_LAST_GROUP) or 0) + 1]
    if others:
        index.execute(update(members).where(members.c.group_id.in_(others)).values(group_id=oldest))
    index.execute(_JOIN, [{"key": key, "group_id": oldest} for key in keys])
