"""The one way to keep a record in the `sources` table: what a crawler must know of a site on its next run.

A site's records are forgotten when its address, crawler or crawler's keys change.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, delete, insert, select

from newscrawl.batching import chunks
from newscrawl.ledger.schema import sources
from newscrawl.text import hash64

Record = TypeVar("Record")

_THESE = (sources.c.site_id == bindparam("site"), sources.c.key.in_(bindparam("keys", expanding=True)))
_RECALL = select(sources.c.key, sources.c.record).where(*_THESE)
_OF_SITES = select(sources.c.site_id, sources.c.record).where(
    sources.c.site_id.in_(bindparam("sites", expanding=True)), sources.c.key == bindparam("key")
)
_FORGET = delete(sources).where(*_THESE)


class SiteRecords(Generic[Record]):
    """Records of one dataclass, each under a name. `subject` keeps their names apart from those of other records."""

    def __init__(self, subject: str, kind: type[Record]) -> None:
        self._subject, self._kind = subject, kind

    def recall(self, connection: Connection, site_id: int, name: str) -> Record | None:
        return self.recall_each(connection, site_id, [name]).get(name)

    def recall_each(self, connection: Connection, site_id: int, names: Iterable[str]) -> dict[str, Record]:
        """A name without a record is left out."""
        by_key = self._by_key(names)
        return {
            by_key[row.key]: self._reader.validate_json(row.record)
            for keys in chunks(list(by_key))
            for row in connection.execute(_RECALL, {"site": site_id, "keys": keys})
        }

    def recall_by_site(self, connection: Connection, site_ids: Iterable[int], name: str) -> dict[int, Record]:
        """A site without the record is left out."""
        (key,) = self._by_key([name])
        return {
            row.site_id: self._reader.validate_json(row.record)
            for some in chunks(list(site_ids))
            for row in connection.execute(_OF_SITES, {"sites": some, "key": key})
        }

    def remember(self, connection: Connection, site_id: int, name: str, record: Record) -> None:
        self.remember_each(connection, site_id, [name], record)

    def remember_each(self, connection: Connection, site_id: int, names: Iterable[str], record: Record) -> None:
        self.remember_all(connection, site_id, dict.fromkeys(names, record))

    def remember_all(self, connection: Connection, site_id: int, records: Mapping[str, Record]) -> None:
        texts = {key: orjson.dumps(records[name]).decode() for key, name in self._by_key(records).items()}
        for keys in chunks(list(texts)):
            connection.execute(_FORGET, {"site": site_id, "keys": keys})
            rows = [{"site_id": site_id, "key": each, "record": texts[each]} for each in keys]
            connection.execute(insert(sources), rows)

    def _by_key(self, names: Iterable[str]) -> dict[int, str]:
        return {hash64(f"{self._subject} {name}"): name for name in names}

    @cached_property
    def _reader(self) -> TypeAdapter[Record]:
        return TypeAdapter(self._kind)
