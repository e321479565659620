"""One WARC file. Its name ends in `.open` until it is whole and will never change again."""

import os
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from newscrawl.storage.durable import flush, flush_folder

OPEN_SUFFIX = ".open"
_CHUNK = 2**16
_GZIP = zlib.MAX_WBITS | 16
# Records that say nothing without the one that follows them.
_PRELUDES = (b"WARC/1.1\r\nWARC-Type: warcinfo\r\n", b"WARC/1.1\r\nWARC-Type: request\r\n")


def while_open(path: Path) -> Path:
    return path.with_name(path.name + OPEN_SUFFIX)


def present_name(path: Path) -> Path:
    return path if path.exists() or not while_open(path).exists() else while_open(path)


class Volume:
    """The WARC file that is being written. `path` is the name that it gets when it is finished."""

    def __init__(self, path: Path, warcinfo: bytes) -> None:
        self.path, self.size = path, 0
        self._warcinfo = warcinfo
        self._safe_size = 0
        self._opened = time.time()
        self._file = while_open(path).open("xb", buffering=0)

    @property
    def age(self) -> float:
        return time.time() - self._opened

    def append(self, records: bytes) -> None:
        content = memoryview(records if self.size else self._warcinfo + records)
        self._file.seek(self.size)
        while content:
            content = content[self._file.write(content) :]
        self.size = self._file.tell()

    def commit(self) -> None:
        if self.size == self._safe_size:
            return
        os.fsync(self._file.fileno())
        if not self._safe_size:
            flush_folder(self.path)
        self._safe_size = self.size

    def roll_back(self) -> None:
        """Take back what followed the last commit, so that a failed write leaves no torn record."""
        self.size = self._safe_size
        with suppress(OSError):  # `finish` cuts the file again.
            self._file.truncate(self.size)

    def finish(self) -> None:
        self._file.close()
        finish(self.path, self.size)


def finish(path: Path, size: int) -> None:
    """Cut the open file to `size` and give it its name. An empty file would be no WARC file, and is deleted."""
    unfinished = while_open(path)
    if size:
        os.truncate(unfinished, size)
        flush([unfinished])
        unfinished.rename(path)
    else:
        unfinished.unlink()
    flush_folder(path)


def whole_size(path: Path, start: int) -> int:
    """Where the last whole exchange of an open file ends. `start` is where some record begins."""
    size = start
    with while_open(path).open("rb") as file:
        file.seek(start)
        while opening := _skip_member(file):
            if not opening.startswith(_PRELUDES):
                size = file.tell()
    return size


def _skip_member(file: BinaryIO) -> bytes | None:
    """Move past one gzip member and give its first bytes, if it is whole. WARC readers overlook a missing checksum."""
    member, opening = zlib.decompressobj(_GZIP), b""
    while not member.eof:
        if not (packed := file.read(_CHUNK)):
            return None
        try:
            plain = member.decompress(packed)
        except zlib.error:
            return None
        opening = opening or plain[:100]
    file.seek(-len(member.unused_data), os.SEEK_CUR)
    return opening
