"""What reading a corpus has to write goes to the user's cache when the corpus is read-only."""

import logging
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from newscrawl.errors import StoreError
from newscrawl.ledger import migrations, sqlite_file
from newscrawl.ledger.backends import LEDGER_FILE, Sqlite
from newscrawl.ledger.database import Ledger

logger = logging.getLogger(__name__)


def cache_folder(working_path: Path) -> Path:
    """This corpus's own folder in the user's cache, or among the temporary files for a user who has no home."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "newscrawl"  # noqa: PTH111
    user = os.getuid() if os.name == "posix" else 0
    for root in (cache, Path(tempfile.gettempdir(), f"newscrawl-cache-{user}")):
        with suppress(OSError):
            if root.is_absolute():
                root.mkdir(0o700, parents=True, exist_ok=True)
            # Anyone can put a folder or a link among the temporary files.
            if (root == cache or root.lstat().st_uid == user) and os.access(root, os.W_OK):
                (folder := root / _digest(working_path)).mkdir(exist_ok=True)
                return folder
    raise StoreError(f"{working_path} is read-only, and so is {cache}; set XDG_CACHE_HOME to a folder for its index")


def with_current_schema(original: Sqlite) -> Sqlite:
    """A read-only ledger, or a migrated copy if it is from an earlier release. The copy is kept for the next time."""
    with original.reporting(), original.transaction(writes=False) as connection:
        if migrations.is_current(connection):
            return original
    cache = cache_folder(original.file.parent)
    state = [sqlite_file.stamp_of(each) for each in sqlite_file.parts_of(original.file)[:2]]
    folder = cache / f"ledger-{_digest((state, len(migrations.STEPS)))}"
    try:
        with FileLock(cache / "copying.lock"):
            if not folder.exists():
                _copy_and_migrate(original.file, folder)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"cannot copy the read-only ledger {original} to {cache}: {error}") from error
    return Sqlite(folder, read_only=True, name=str(original))


def _copy_and_migrate(file: Path, folder: Path) -> None:
    for outdated in folder.parent.glob("ledger-*"):
        shutil.rmtree(outdated)
    logger.info("%s is read-only and from another release; reading a copy in %s", file, folder)
    (unfinished := folder.with_suffix(".part")).mkdir()
    with (
        closing(sqlite_file.connect_read_only(file)) as source,
        closing(sqlite3.connect(unfinished / LEDGER_FILE)) as target,
    ):
        source.backup(target)
    with Ledger(unfinished):
        pass
    unfinished.rename(folder)


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:16]
