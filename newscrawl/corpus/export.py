"""Writes the chosen articles to one file, and beside it a manifest by which the file can be cited and checked."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from gzip import GzipFile
from hashlib import file_digest
from io import BufferedReader
from pathlib import Path
from typing import Any, BinaryIO, cast

import orjson
from sqlalchemy import Connection, Row, select

from newscrawl.corpus.atomic import whole_file
from newscrawl.corpus.export_formats import TEXT_WRITERS, Writer, parquet_writer
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.selection import Selection
from newscrawl.errors import ConfigError
from newscrawl.ledger.schema import articles
from newscrawl.storage.field_types import DEFAULTS
from newscrawl.storage.store import present_path
from newscrawl.version import __version__

MANIFEST = ".manifest.json"
BATCH = 200
# Twice as fast as the usual level 6, for a file about a tenth larger.
GZIP_LEVEL = 3

_Copies = Callable[[Sequence[int]], set[int]]


@dataclass(slots=True)
class Manifest:
    """What an export holds, and the checksum of its file."""

    newscrawl: str
    created: datetime
    file: str
    format: str
    filters: Selection
    unique: bool
    articles: int = 0
    duplicates_left_out: int = 0
    cells_shortened: int = 0
    first_published: datetime | None = None
    last_published: datetime | None = None
    undated: int = 0
    sites: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    bytes: int = 0
    sha256: str = ""


def export(index: Index, path: Path, selection: Selection, unique: bool = False) -> Manifest:
    """Articles are in order of publication, with the undated last. Only `unique` touches the index."""
    name, write = _format_of(path)
    now = datetime.now(UTC).replace(microsecond=0)
    manifest = Manifest(__version__, now, path.name.encode(errors="replace").decode(), name, selection, unique)
    manifest_path = path.with_name(path.name + MANIFEST)
    with whole_file(path) as file:
        with _reading(index, selection, unique) as (connection, copies_among), ExitStack() as compression:
            target = file
            if name.endswith(".gz"):
                # With no name and no time in it, the same articles always give the same bytes.
                target = cast(BinaryIO, compression.enter_context(GzipFile("", "wb", GZIP_LEVEL, file, mtime=0)))
            batches = _batches(connection, selection, copies_among, manifest)
            folder = str(index.ledger.folder)
            manifest.cells_shortened = write(target, ([_record(row, folder) for row in rows] for rows in batches))
        manifest.sites = Counter(dict(manifest.sites.most_common()))
        manifest.languages = Counter(dict(manifest.languages.most_common()))
        manifest.bytes = file.tell()
        file.seek(0)
        manifest.sha256 = file_digest(cast(BufferedReader, file), "sha256").hexdigest()
        # The two files cannot change at once, and no manifest is better than one of another file.
        manifest_path.unlink(missing_ok=True)
    with whole_file(manifest_path) as file:
        file.write(orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    return manifest


def _format_of(path: Path) -> tuple[str, Writer]:
    name = path.name.lower()
    if name.endswith(".parquet"):
        return "parquet", parquet_writer()
    for extension, writer in TEXT_WRITERS.items():
        for ending in (extension, f"{extension}.gz"):
            if name.endswith(f".{ending}"):
                return ending, writer
    text_formats = ", ".join(f".{each}" for each in TEXT_WRITERS)
    raise ConfigError(f"cannot tell the format of {path}; end it in {text_formats} (each also with .gz) or .parquet")


@contextmanager
def _reading(index: Index, selection: Selection, unique: bool) -> Iterator[tuple[Connection, _Copies]]:
    with index.ledger.transaction(writes=False) as connection:
        selection.site_names(connection)  # A misspelt site should not have to wait for the index.
        if not unique:
            yield connection, lambda _ids: set()
            return
    # These load numpy, which a plain export can do without.
    from newscrawl.corpus.duplicates import later_copies
    from newscrawl.corpus.index.groups import Grouping

    with index.caught_up(Grouping()) as snapshot:
        yield snapshot.ledger, later_copies(snapshot, selection)


def _batches(
    connection: Connection, selection: Selection, copies_among: _Copies, manifest: Manifest
) -> Iterator[list[Row[Any]]]:
    names, published = selection.site_names(connection), articles.c.date_publish
    chosen = select(*articles.c["id", "site_id", "language", "date_publish", "path", "record"])
    chosen = chosen.where(*selection.conditions(connection)).order_by(published, articles.c.key)
    # Databases disagree on where nulls sort.
    for query in (chosen.where(published.is_not(None)), chosen.where(published.is_(None))):
        for rows in connection.execute(query.execution_options(yield_per=BATCH)).partitions():
            copies = copies_among([row.id for row in rows])
            kept = [row for row in rows if row.id not in copies]
            manifest.duplicates_left_out += len(copies)
            _count(kept, names, manifest)
            yield kept


def _record(row: Row[Any], working_path: str) -> str:
    """The stored JSON, with any field that is newer than it, and the present path of its file."""
    stored = orjson.loads(row.record)
    localpath = present_path(stored["localpath"], os.path.join(working_path, row.path))  # noqa: PTH118 - far quicker
    if localpath == stored["localpath"] and stored.keys() >= DEFAULTS.keys():
        return str(row.record)
    return orjson.dumps(DEFAULTS | stored | {"localpath": localpath}).decode()


def _count(rows: Sequence[Row[Any]], names: dict[int, str], manifest: Manifest) -> None:
    manifest.articles += len(rows)
    manifest.sites.update(names[row.site_id] for row in rows)
    manifest.languages.update(row.language or "unknown" for row in rows)
    if rows and rows[0].date_publish:
        manifest.first_published = manifest.first_published or rows[0].date_publish
        manifest.last_published = rows[-1].date_publish
    else:
        manifest.undated += len(rows)
