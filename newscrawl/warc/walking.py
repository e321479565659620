"""Reads the records of a WARC file, and resumes at the next whole one after any damage."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from fastwarc.warc import ArchiveIterator, WarcRecord

LONGEST_HEADERS = 2**20
# Each record that claims to be longer than it is has the rest of the file read again.
MOST_PASSES = 20

_CHUNK = 2**16
_HEAD = 1024
_GZIP = b"\x1f\x8b\x08"
_VERSION = re.compile(rb"WARC/1\.[01]\r\n")
_MEMBER = re.compile(_GZIP)
_MEMBER_OR_VERSION = re.compile(_GZIP + b"|" + _VERSION.pattern)
_CUT_SHORT = "it is cut short"


@dataclass(slots=True)
class RawRecord:
    """A record, or else damaged bytes after the record with this `number`, counted from 1."""

    number: int
    offset: int
    record: WarcRecord | None = None
    # Its content, if that was wanted. The record then holds it too, and stays readable while the walk goes on.
    block: bytes | None = None
    damage: str | None = None


def walk(file: BinaryIO, size: int, wants: Callable[[int, WarcRecord], bool]) -> Iterator[RawRecord]:
    """`wants` sees a record's number and WARC headers, and says whether to keep its content."""
    is_gzipped = file.read(len(_GZIP)) == _GZIP
    start: int | None = 0
    number = reread = 0
    while start is not None:
        file.seek(start)
        # A wrong length shows only at the next record, so each is held back until then.
        held: RawRecord | None = None
        is_inside = False
        try:
            for record in ArchiveIterator(file, parse_http=False, max_header_len=LONGEST_HEADERS):
                if held:
                    yield held
                number += 1
                held, is_inside = RawRecord(number, record.stream_pos, record), True
                held.block = _content(record, wants(number, record))
                is_inside = False
            if is_gzipped:
                _check_end(file, held.offset if held else start)
        except OSError as error:
            if error.errno:
                raise  # The disk's fault, and not the file's.
            if held and (is_inside or _has_wrong_length(held)):
                held.damage = str(error) if is_inside else "its length is wrong"
            if held:
                yield held
            if (held and not held.damage) or (not held and start == 0):
                yield RawRecord(number, held.offset if held else 0, damage=str(error))
        else:
            if held:
                yield held
            return
        after = max(start, held.offset if held else 0) + 1
        reread += max(0, file.tell() - after - LONGEST_HEADERS)
        if reread > MOST_PASSES * size:
            raise OSError("too many of its records give a wrong length")
        start = _next_start(file, after, _MEMBER if is_gzipped else _MEMBER_OR_VERSION)


def begins_as_warc(head: bytes) -> bool:
    """Whether these bytes start with a record, plain or gzipped."""
    with suppress(zlib.error):
        head = zlib.decompressobj(wbits=31).decompress(head[:_HEAD], _HEAD)
    return bool(_VERSION.match(head))


def _content(record: WarcRecord, is_wanted: bool) -> bytes | None:
    length = record.content_length
    block = record.reader.read(length) if is_wanted else None
    # FastWARC takes the end of the file for the end of the record.
    if (record.consume() if block is None else len(block)) < length:
        raise OSError(_CUT_SHORT)
    if block is not None:
        record.set_bytes_content(block)
    return block


def _has_wrong_length(found: RawRecord) -> bool:
    """For a record that no other follows. Digests are checked only then, as some writers get them wrong."""
    if found.record is None or found.block is None:
        return False
    if not found.block or _VERSION.search(found.block):
        return True
    with suppress(OSError, ValueError):
        return "WARC-Block-Digest" in found.record.headers and not found.record.verify_block_digest()
    return False


def _check_end(file: BinaryIO, last: int) -> None:
    """FastWARC also passes over a last member that ends before its headers do."""
    file.seek(last)
    try:
        # In a file that was gzipped as a whole, no member starts at `last`.
        with suppress(gzip.BadGzipFile, zlib.error), gzip.GzipFile(fileobj=file) as rest:
            while rest.read(_CHUNK):
                pass
    except EOFError:
        raise OSError("the file is cut short") from None


def _next_start(file: BinaryIO, offset: int, mark: re.Pattern[bytes]) -> int | None:
    while True:
        file.seek(offset)
        if not (chunk := file.read(_CHUNK + _HEAD)):
            return None
        for found in mark.finditer(chunk):
            if found.start() < _CHUNK and begins_as_warc(chunk[found.start() : found.start() + _HEAD]):
                return offset + found.start()
        offset += _CHUNK
