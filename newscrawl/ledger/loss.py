"""Notices that a ledger was lost while its articles remain. A new one would store them all a second time."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import orjson

from newscrawl.config.folder import Configuration
from newscrawl.errors import StoreError
from newscrawl.ledger.backends import LEDGER_FILE
from newscrawl.registry import FILE_STORES, STORES, imported

# Written once a ledger is whole. It is the only sign of articles in stores that cannot be searched from here.
MARK_FILE = "ledger.made"
# Where newscrawl has left no trace, news-please may have left millions of files.
FILES_TRIED_IN_A_FOLDER = 20

_MARK = "This folder's corpus has a ledger. If that is lost, this file keeps newscrawl from storing everything again.\n"
_JSON = ".json"
_OWN_FIELDS = {"content_hash", "localpath", "version"}


class LostLedgerError(StoreError):
    """The ledger is missing, empty or damaged."""

    def __init__(self, ledger: object, state: str, evidence: str | None = None) -> None:
        super().__init__(
            f"cannot use the ledger {ledger}: it is {state}{f', but {evidence}' if evidence else ''}. "
            "Nothing was changed. Restore it from a backup, or crawl into a new folder; "
            "`newscrawl reset` deletes the stored articles and starts again"
        )


def leave_mark(working_path: Path) -> None:
    if not (mark := working_path / MARK_FILE).exists():
        try:
            mark.write_text(_MARK)
        except OSError as error:
            raise StoreError(f"cannot write to {working_path}: {error.strerror}") from error


def sign_of_articles(configuration: Configuration, has_tables: bool) -> str | None:
    """What shows that articles were stored, for a ledger that knows none. After a reset, it still has its tables."""
    working_path, stores = configuration.working_path, configuration.stores
    was_here = not has_tables and any(working_path.glob("ledger.*"))
    was_whole = not has_tables and (working_path / MARK_FILE).exists()
    # A folder elsewhere may be shared with another corpus.
    if was_whole or configuration.save_path.root.is_relative_to(working_path):
        for file in article_files(configuration, None if was_here else FILES_TRIED_IN_A_FOLDER):
            return f"articles are stored, such as {file}"
    if was_whole and (others := [name for name in stores if name not in FILE_STORES]):
        return f"articles were stored by {others[0]}"
    endings = {imported(STORES[name].store).suffix: name for name in stores} if was_whole else {}
    # JSON files would have been recognised above. Any other file can only be told by its ending.
    for ending, name in endings.items() if _JSON not in endings else ():
        suffix = ending or Path(configuration.save_path.template).suffix
        for files in _folders(configuration, suffix if suffix[1:].isalnum() else ""):
            return f"{'pages' if STORES[name].pages else 'articles'} are stored, such as {files[0]}"
    return None


def article_files(configuration: Configuration, most_in_a_folder: int | None = None) -> Iterator[Path]:
    """The JSON files below the save path that newscrawl wrote."""
    for files in _folders(configuration, _JSON):
        yield from filter(_is_article, islice(files, most_in_a_folder))


def _folders(configuration: Configuration, suffix: str) -> Iterator[list[Path]]:
    """The files with that ending, folder by folder, and none of another corpus."""
    for folder, below, names in os.walk(configuration.save_path.root):
        if Path(folder) != configuration.working_path and {LEDGER_FILE, MARK_FILE}.intersection(names):
            below.clear()
        elif files := [Path(folder, name) for name in names if name.endswith(suffix)]:
            yield files


def _is_article(file: Path) -> bool:
    try:
        record = orjson.loads(file.read_bytes())
    except (OSError, orjson.JSONDecodeError):
        return False
    # A copy that the user made has another name.
    return isinstance(record, dict) and record.keys() >= _OWN_FIELDS and record.get("filename") == file.stem
