"""Keeps a tagged corpus file equal to the ledger: each current article once, however often a run is killed.

A bookmark beside the file says how much of it is whole. New articles are appended, and only a change to one that is
already there has the file written anew.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

import orjson
from filelock import FileLock

from newscrawl.errors import StoreError
from newscrawl.ledger.database import Ledger
from newscrawl.spiders.date_archive.keys import TAGGED
from newscrawl.spiders.date_archive.snapshot import ArticleSnapshot, extras_after, snapshot_of
from newscrawl.storage.durable import flush, reporting, write_json


@dataclass(frozen=True, slots=True)
class _FileState:
    """What the tagged file holds, as kept in the bookmark file beside it."""

    # The bytes that the file held before we first wrote to it. They are never touched.
    inherited: int = 0
    size: int = 0
    sites: list[str] = field(default_factory=list)
    stock: ArticleSnapshot = field(default_factory=ArticleSnapshot)
    # Whether anything beyond `size` is ours, from a write that was cut short.
    is_writing: bool = False


class TaggedFile:
    """A corpus file in corpusbuilder's tagged format."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._bookmark = path.with_name(f".{path.name}.bookmark")

    def update(self, ledger: Ledger, site_name: str) -> None:
        """Bring the file up to date with the ledger. Several sites may share one file."""
        with reporting(self._path):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self._bookmark}.lock"), ledger.transaction(writes=False) as connection:
                mark = self._read_bookmark()
                sites = sorted({*mark.sites, site_name})
                if snapshot_of(connection, sites, mark.stock.serial) != mark.stock:
                    mark = _FileState(mark.inherited, mark.inherited, is_writing=True)
                stock = snapshot_of(connection, sites)
                if stock == mark.stock and not mark.is_writing:
                    return
                write_json(self._bookmark, replace(mark, sites=sites, is_writing=True))
                with self._path.open("ab") as file:
                    file.truncate(mark.size)
                    added = extras_after(connection, sites, mark.stock.serial)
                    file.writelines(extras.get(TAGGED, "").encode() for extras in added)
                flush([self._path])
                write_json(self._bookmark, _FileState(mark.inherited, self._path.stat().st_size, sites, stock))

    def _read_bookmark(self) -> _FileState:
        size = self._path.stat().st_size if self._path.exists() else 0
        if not self._bookmark.exists():
            return _FileState(size, size)
        try:
            record = orjson.loads(self._bookmark.read_bytes())
            mark = _FileState(**record | {"stock": ArticleSnapshot(**record["stock"])})
        except (ValueError, TypeError, KeyError):
            mark = _FileState()
        if not size:
            return _FileState(sites=mark.sites)
        if size < mark.size or (size > mark.size and not mark.is_writing):
            raise StoreError(f"{self._path} was changed by another program; move it away, and it is written anew")
        return mark
