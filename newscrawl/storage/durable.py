"""Writes that a power cut cannot undo, or leave half done."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from newscrawl.errors import StoreError

UNFINISHED = ".part"


def while_unfinished(path: Path) -> Path:
    return path.with_name(path.name + UNFINISHED)


def write_json(path: Path, record: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = while_unfinished(path)
    unfinished.write_bytes(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
    flush([unfinished])
    unfinished.replace(path)
    flush_folder(path)


def flush_folder(path: Path) -> None:
    """Put the name of the file at `path` on the disk."""
    if os.name == "posix":
        flush([path.parent])


def flush(paths: Iterable[str | Path]) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"cannot write to {folder}: {error.strerror}") from error
