"""Deletes what newscrawl stored, and nothing else.

The ledger forgets the crawl only when no store is left that holds it. Otherwise a new crawl would start again from
version 1, and write over the history in the stores that remain. An emptied store is refilled from the ledger instead.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from sqlalchemy import Connection, delete, select, update

from newscrawl.config.folder import Configuration
from newscrawl.corpus import index
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.ledger import loss, members, schema, sqlite_file
from newscrawl.ledger.backends import LEDGER_FILE
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import alone_in, exclusive, has_ledger, open_ledger
from newscrawl.names import load
from newscrawl.registry import FILE_STORES, PAGE_STORES, STORES, imported
from newscrawl.storage.durable import UNFINISHED, reporting
from newscrawl.storage.lookup import deleted_by_reset, named_stores, open_store
from newscrawl.storage.refill import request_refill
from newscrawl.storage.store import Resettable

_SUFFIXES = {name: imported(STORES[name].store).suffix for name in FILE_STORES}


class Reset:
    """One `reset` command: says what it would delete from the named stores, and deletes it."""

    def __init__(self, configuration: Configuration, words: Sequence[str]) -> None:
        self._configuration = configuration
        self._working_path, self._root = configuration.working_path, configuration.save_path.root
        self._names = named_stores(words, [*FILE_STORES, *configuration.stores])
        self._suffixes = [suffix for name, suffix in _SUFFIXES.items() if name in self._names]
        self._others = [name for name in self._names if name not in FILE_STORES]
        for name in self._others:
            if name not in STORES and not hasattr(load("store", name), "reset"):
                raise ConfigError(f"{name} has no reset method; add one, or name the stores to reset")
        # With no store configured the ledger is the corpus, and clearing a copy elsewhere must not take it along.
        is_all = set(configuration.stores or FILE_STORES) <= set(self._names)
        try:
            is_crawled, self._is_lost = has_ledger(configuration), False
        except loss.LostLedgerError:
            # Nothing could refill a store, so only starting again makes sense.
            if not (is_all and set(FILE_STORES) <= set(self._names)):
                raise
            is_crawled, self._is_lost = False, True
        self._forgets = is_all and not (is_crawled and self._leaves_files())

    def warning(self) -> str:
        """What would go, and what would come of it."""
        lines = ["This deletes:", *(f"  {each}" for each in self._losses("the articles'"))]
        if self._is_lost:
            lines.append("The ledger is lost, so only pages in the working folder that have their JSON file are found.")
        if self._forgets:
            return "\n".join([*lines, "The next crawl starts from nothing."])
        lines.append("The ledger keeps the articles, so the next crawl or `newscrawl sync` refills this from it.")
        if set(self._names) & set(PAGE_STORES):
            lines.append("No page is downloaded again: one that is left in no HTML or WARC file is gone for good.")
        return "\n".join(lines)

    def carry_out(self) -> list[str]:
        """What was deleted. Every store is opened first, so that nothing is unless all can be reached."""
        if self._is_lost:
            return list(self._losses(f"{self._clear_without_ledger()} articles'"))
        with exclusive(self._configuration) as ledger, ExitStack() as opened:
            if workers := [each.name for each in ledger.read(members.workers)]:
                raise NewscrawlError(f"stop the workers first, as they hold the stores open: {', '.join(workers)}")
            stores = [opened.enter_context(open_store(name, self._configuration)) for name in self._others]
            # Also when the ledger is to forget: an interruption must not leave a store silently incomplete.
            with ledger.transaction() as connection:
                request_refill(connection, self._names)
            for store in stores:
                assert isinstance(store, Resettable)
                store.reset()
            if self._forgets:
                self._disown(ledger)
            count = ledger.read(lambda connection: self._erase_files(self._paths(connection)))
            if self._forgets:
                with ledger.transaction() as connection:
                    connection.execute(delete(schema.articles))
                    connection.execute(delete(schema.refills))
        return list(self._losses(f"{count} articles'"))

    def _clear_without_ledger(self) -> int:
        configuration = self._configuration
        with alone_in(self._working_path), ExitStack() as opened:
            for store in [opened.enter_context(open_store(name, configuration)) for name in self._others]:
                assert isinstance(store, Resettable)
                store.reset()
            # A folder elsewhere may hold another corpus's files too.
            files = loss.article_files(configuration) if self._root.is_relative_to(self._working_path) else ()
            count = self._erase_files(each.with_suffix("") for each in files)
            with reporting(self._working_path):
                index.discard(self._working_path)
                for path in (*sqlite_file.parts_of(self._working_path / LEDGER_FILE), loss.MARK_FILE):
                    (self._working_path / path).unlink(missing_ok=True)
        return count

    def _losses(self, whose: str) -> Iterator[str]:
        if kinds := [STORES[name].word.upper() for name in self._names if name in FILE_STORES]:
            yield f"{whose} {' and '.join(kinds)} files in {self._root}"
        for name in self._others:
            yield deleted_by_reset(name, self._configuration)
        if self._forgets:
            yield "the ledger's record of the crawl, and the search index"

    def _disown(self, ledger: Ledger) -> None:
        index.discard(self._working_path)
        with ledger.transaction() as connection:
            # After an interruption, the next run clears up what is pending, and takes no article for stored.
            connection.execute(update(schema.articles).values(standing=schema.Standing.PENDING))
            for table in (schema.links, schema.aliases, schema.notices, schema.sources, schema.sites):
                connection.execute(delete(table))

    def _leaves_files(self) -> bool:
        """Files outlive the pipeline that wrote them, and only the ledger knows them from the user's own."""
        spared = set(_SUFFIXES.values()) - set(self._suffixes)
        if not spared:
            return False
        with open_ledger(self._configuration) as ledger, ledger.transaction(writes=False) as connection:
            return any(Path(f"{path}{suffix}").exists() for path in self._paths(connection) for suffix in spared)

    def _erase_files(self, paths: Iterable[Path]) -> int:
        """The number of article versions that had one."""
        count = 0
        for path in paths if self._suffixes else ():
            files = (Path(f"{path}{suffix}{ending}") for suffix in self._suffixes for ending in ("", UNFINISHED))
            with reporting(path.parent):
                found = [each for each in files if each.is_file()]
                for each in found:
                    each.unlink()
            self._remove_if_empty(path.parent)
            count += bool(found)
        return count

    def _paths(self, connection: Connection) -> Iterator[Path]:
        return (self._working_path / path for path in connection.scalars(select(schema.articles.c.path)))

    def _remove_if_empty(self, folder: Path) -> None:
        with suppress(OSError):
            while self._root in folder.parents:
                folder.rmdir()
                folder = folder.parent
