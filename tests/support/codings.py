"""The ways in which servers compress a body: for each, its `Content-Encoding` and a function that packs."""

import gzip
import zlib
from functools import partial

import brotli

from newscrawl.fetching.codings import zstd

_brotli = partial(brotli.compress, quality=4)


def _in_two(pack):
    return lambda body: pack(body[:99]) + pack(body[99:])


PACKERS = {
    "gzip": ("gzip", gzip.compress),
    "two gzip members": ("x-gzip", _in_two(gzip.compress)),
    "deflate": ("deflate", zlib.compress),
    "raw deflate": ("Deflate", partial(zlib.compress, wbits=-15)),
    "br": ("br", _brotli),
    "zstd": ("zstd", zstd.compress),
    "two zstd frames": ("zstd", _in_two(zstd.compress)),
    "stacked": ("br, gzip", lambda body: gzip.compress(_brotli(body))),
    "gzip twice": ("gzip,gzip", lambda body: gzip.compress(gzip.compress(body))),
}
