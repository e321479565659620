"""Undoes HTTP's content codings, for live answers and WARC records alike, and tells whether the body was all there."""

import re
import sys
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import brotli  # type: ignore[import-untyped]
from isal import isal_zlib

from newscrawl.drops import Drop, Reason

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPTED = "gzip, deflate, br, zstd"
CUT_SHORT = "the answer was cut short"
# Each may unpack to the greatest size.
MOST_CODINGS = 4

_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!--|[!?]?[a-z]{3,9}[\s>])", re.IGNORECASE)
# How a further member or frame begins, also if the body ends right there. Zstandard has frames that are only skipped.
_GZIP_START = re.compile(rb"\x1f(?:\x8b|\Z)")
_ZSTD_START = re.compile(rb"\x28(?:\xb5|\Z)|[\x50-\x5f](?:\x2a|\Z)")
# A decompressor copies the input that it leaves over, which must not be all the rest for each of many members.
_PIECE = 4096


@dataclass(frozen=True, slots=True)
class Unpacked:
    """As much of a body as could be unpacked. `is_cut` says that its stream ended early."""

    body: bytes
    is_cut: bool = False


def unpack(body: bytes, codings: str, max_size: int) -> Unpacked:
    """`codings` is as in `Content-Encoding`. A body that is damaged, or unpacks beyond `max_size`, is a `Drop`."""
    # An unknown coding is taken for a server's mistake, such as a charset in the wrong header.
    known = [name for name in map(str.strip, codings.lower().split(",")) if name in _DECODERS]
    if len(known) > MOST_CODINGS:
        raise Drop(Reason.UNREADABLE, f"it is compressed {len(known)} times over")
    is_cut = False
    for layer, name in enumerate(reversed(known)):
        # Some proxies and crawlers undo a coding and keep the header that names it, or name it twice.
        if not body or _MARKUP.match(body) or (layer and "gzip" in name and not _GZIP_START.match(body)):
            continue
        try:
            inner = _DECODERS[name](body, max_size + 1)
        except (zlib.error, isal_zlib.error, brotli.error, zstd.ZstdError):  # type: ignore[misc]
            raise Drop(Reason.UNREADABLE, f"its {name} compression is damaged") from None
        body, is_cut = inner.body, is_cut or inner.is_cut
        if len(body) > max_size:
            break
    if len(body) > max_size:
        raise too_large(max_size)
    return Unpacked(body, is_cut)


def too_large(max_size: int) -> Drop:
    return Drop(Reason.TOO_LARGE, f"more than {max_size:,} bytes")


def _members(decompressor: Callable[[], Any], start: re.Pattern[bytes], packed: bytes, room: int) -> Unpacked:
    """Streams that follow one another. Anything else after the first is junk, which browsers ignore too."""
    parts, position, step, member = [], 0, len(packed), decompressor()
    while room > 0 and position < len(packed):
        piece = packed[position : position + step]
        parts.append(part := member.decompress(piece, room))
        position, room, step = position + len(piece), room - len(part), _PIECE
        if member.eof:
            position -= len(member.unused_data)
            if not start.match(packed, position):
                return Unpacked(b"".join(parts))
            member = decompressor()
    return Unpacked(b"".join(parts), is_cut=True)


def _inflate(packed: bytes, room: int) -> Unpacked:
    """Some servers leave out zlib's header."""
    has_header = packed[0] & 0x0F == zlib.DEFLATED and int.from_bytes(packed[:2]) % 31 == 0
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    return Unpacked(stream.decompress(packed, room), not stream.eof)


def _unbrotli(packed: bytes, room: int) -> Unpacked:
    stream, parts = brotli.Decompressor(), []
    # It may give more than the limit, and may hold output back until it is asked again.
    while room > 0 and not stream.is_finished() and (part := stream.process(packed, output_buffer_limit=2**18)):
        parts.append(part)
        packed, room = b"", room - len(part)
    return Unpacked(b"".join(parts), not stream.is_finished())


_gunzip = partial(_members, partial(isal_zlib.decompressobj, wbits=31), _GZIP_START)
_DECODERS: Mapping[str, Callable[[bytes, int], Unpacked]] = {
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": partial(_members, zstd.ZstdDecompressor, _ZSTD_START),
}
