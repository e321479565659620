"""Parquet, with a type for each column. Imported only when it is asked for, because pyarrow is optional."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, BinaryIO

import orjson
import pyarrow as pa
from pyarrow import parquet

from newscrawl.corpus.export_formats import Batches
from newscrawl.storage.field_types import FIELD_TYPES

ROW_GROUP_CHARACTERS = 16_000_000

_TYPES: dict[type, Any] = {
    list: pa.list_(pa.string()),
    bool: pa.bool_(),
    int: pa.int32(),
    datetime: pa.timestamp("ms", "UTC"),
}
# Every time is in UTC but the publisher's own.
_SCHEMA = pa.schema(
    (name, pa.timestamp("ms") if name == "date_publish" else _TYPES.get(kind, pa.string()))
    for name, kind in FIELD_TYPES.items()
)


def write_parquet(file: BinaryIO, batches: Batches) -> int:
    with parquet.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
        for row_group in _row_groups(batches):
            writer.write_table(pa.Table.from_batches(row_group))
    return 0


def _row_groups(batches: Batches) -> Iterator[list[Any]]:
    group, size = [], 0
    for batch in filter(None, batches):
        records = [orjson.loads(record) for record in batch]
        columns = [_column(field, [record.get(field.name) for record in records]) for field in _SCHEMA]
        group.append(pa.record_batch(columns, schema=_SCHEMA))
        if (size := size + sum(map(len, batch))) >= ROW_GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _column(field: Any, values: list[Any]) -> Any:
    if pa.types.is_timestamp(field.type):
        values = [each and datetime.fromisoformat(each) for each in values]
    elif FIELD_TYPES[field.name] is dict:
        # Its keys are the user's own, and a column has one type.
        values = [orjson.dumps(each).decode() if each else None for each in values]
    return pa.array(values, field.type)
