"""Looks at a SQLite file without writing to it or beside it.

Only SQLite opens the file: closing any other descriptor would release the locks of the whole process.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SMALLEST_PAGE = 512


def error_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_writable(file: Path) -> bool:
    """Also in its folder, where the write-ahead log goes. What does not exist yet counts as writable."""
    return all(os.access(each, os.W_OK) or not os.path.lexists(each) for each in (file.parent, *parts_of(file)))


def parts_of(file: Path) -> tuple[Path, Path, Path]:
    """The file, its write-ahead log, and the memory that the log's users share."""
    return file, Path(f"{file}-wal"), Path(f"{file}-shm")


def size_of(file: Path) -> int:
    return stamp_of(file)[0]


def stamp_of(file: Path) -> tuple[int, int]:
    """A value that changes whenever the file is written."""
    try:
        status = file.stat()
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def is_shared(file: Path) -> bool:
    """Whether a reader can take part in the locking of a writer, if there is one."""
    return all(map(os.path.exists, parts_of(file)))


def connect_read_only(file: Path) -> sqlite3.Connection:
    """Sees what a left-over log holds. Unless `is_shared`, it is not protected from a writer that starts later."""
    if is_shared(file):
        return _connect(file, "mode=ro")
    if not size_of(parts_of(file)[1]):
        return _connect(file, "immutable=1")
    # In exclusive mode the log's index is kept in this process, and not in a file that cannot be made.
    connection = _connect(file, f"mode=ro&vfs={'unix' if os.name == 'posix' else 'win32'}-none")
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def is_damaged(file: Path) -> bool:
    """Whether it is cut short, or no database. A writer at work can make this slow, but not wrong."""
    if size_of(file) % _SMALLEST_PAGE == 0 and _passes(_connect(file, "immutable=1"), "PRAGMA schema_version"):
        return False
    # A log may hold the pages that the file lacks, as after a kill in the middle of a checkpoint.
    return not (size_of(parts_of(file)[1]) and _passes(connect_read_only(file), "PRAGMA quick_check(1)"))


def _passes(connection: sqlite3.Connection, check: str) -> bool:
    with closing(connection):
        try:
            (answer,) = connection.execute(check).fetchone()
        except sqlite3.DatabaseError as error:
            return error_code(error) not in DAMAGED
    return answer == "ok" or isinstance(answer, int)


def _connect(file: Path, options: str) -> sqlite3.Connection:
    uri = f"{file.absolute().as_uri()}?{options}"
    return sqlite3.connect(uri, uri=True, timeout=10, isolation_level=None, check_same_thread=False)
