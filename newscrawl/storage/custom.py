"""A user's own store, which `ITEM_PIPELINES` names by its dotted path."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from newscrawl.config.folder import Configuration
from newscrawl.errors import NewscrawlError, StoreError
from newscrawl.names import load
from newscrawl.storage.store import Entry


class CustomStore:
    """Calls the user's class, and reports any error of it as a `StoreError` that names it."""

    def __init__(self, dotted_path: str, configuration: Configuration) -> None:
        self._name, self._is_open = dotted_path, False
        with self._reporting():
            self._store = load("store", dotted_path)(configuration)

    def open(self) -> None:
        with self._reporting():
            self._store.open()
        self._is_open = True

    def write(self, entries: Sequence[Entry]) -> None:
        with self._reporting():
            self._store.write(entries)

    def reset(self) -> None:
        with self._reporting():
            self._store.reset()

    def close(self) -> None:
        # After a failed `open` it would most likely fail too, and hide the cause.
        if self._is_open:
            with self._reporting():
                self._store.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except NewscrawlError:
            raise
        except Exception as error:
            raise StoreError(f"cannot use {self._name}: {type(error).__name__}: {error}") from error
