"""What every store is given, and what it must do."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from newscrawl.errors import StoreError
from newscrawl.records import Article, Page


@dataclass(frozen=True, slots=True)
class Entry:
    """One version of an article, with the path reserved for its files."""

    # Shared by all versions of the article, even when its URL changes.
    key: int
    article: Article
    path: Path
    # The page that it came from, unless only the ledger's record is at hand.
    page: Page | None = None


def present_path(localpath: str | None, path: Path | str) -> str | None:
    """A record's `localpath` for a file that is now at `path`. A relative one stays true when the corpus is moved."""
    return str(path) if localpath and os.path.isabs(localpath) else localpath  # noqa: PTH117 - exports ask for each row


class Store(Protocol):
    """A place that articles are written to. It is made from the `Configuration`.

    Calls come from one thread, not the event loop's. A failure is a `StoreError`.
    """

    def open(self) -> None:
        """Fail now if the store cannot be used."""

    def write(self, entries: Sequence[Entry]) -> None:
        """Return only once the entries would survive a crash. Writing a version again replaces it."""

    def close(self) -> None: ...


@runtime_checkable
class Resettable(Protocol):
    """A store that can tell by itself what newscrawl wrote there. For files, only the ledger can."""

    def reset(self) -> None:
        """Delete all that newscrawl wrote, and nothing else. The store is open, and stays usable."""


class PageSource(Protocol):
    """One saved page. It is pickled on its way to a worker."""

    def page(self) -> Page:
        """Read it, or raise a `Drop`."""


class PageFinder(Protocol):
    """Finds the pages that a store has kept. Made from the `Configuration`, and writes nothing."""

    def find(self, entry: Entry, encoding: str | None) -> PageSource | None: ...

    def close(self) -> None: ...


class EntryRefusedError(StoreError):
    """The store works, but will not take one of the entries."""


def write_each(store: Store, entries: Sequence[Entry]) -> list[StoreError | None]:
    """Each entry's refusal, or None. A refused batch is halved, so that one article cannot keep the others out."""
    try:
        store.write(list(map(_located, entries)))
    except EntryRefusedError as refusal:
        if len(entries) == 1:
            return [refusal]
        half = len(entries) // 2
        return write_each(store, entries[:half]) + write_each(store, entries[half:])
    return [None] * len(entries)


def _located(entry: Entry) -> Entry:
    """A version from the ledger names the place where the corpus was when it was stored."""
    localpath = present_path(entry.article.localpath, entry.path)
    if localpath == entry.article.localpath:
        return entry
    return replace(entry, article=replace(entry.article, localpath=localpath))
