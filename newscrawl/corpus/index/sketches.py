"""Small summaries of texts, from which their overlap can be estimated: one-permutation MinHash over runs of words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newscrawl.text import hash64, single_spaced
from newscrawl.words import fold

RUN = 4
BINS = 256
BANDS = 16
# Shorter texts are often a notice that many pages share.
FEWEST_TELLING_WORDS = 50
FEWEST_BEHIND_PAYWALL = 150
# The runs that two copies have in common, as a share of the shorter and of the longer.
LEAST_OF_SHORTER = 0.6
LEAST_OF_LONGER = 0.4

_EMPTY = np.uint64(2**64 - 1)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], np.uint64)


@dataclass(frozen=True, slots=True)
class SketchInput:
    """The parts of an article that go into its sketch."""

    title: str
    body: str
    paywalled: bool = False


@dataclass(frozen=True, slots=True)
class Sketch:
    """The MinHash summary of one text.

    `bins` has a byte of the least hash in each bin, or 0 for none. Similar texts very likely share a band.
    """

    runs: int
    bins: bytes
    bands: Sequence[int] = ()

    def resembles(self, other: "Sketch") -> bool:
        ours, theirs = np.frombuffer(self.bins, np.uint8), np.frombuffer(other.bins, np.uint8)
        used = np.count_nonzero(ours | theirs)
        if not used:
            return False
        jaccard = 1 - np.count_nonzero(ours != theirs) / used
        shared = (self.runs + other.runs) * jaccard / (1 + jaccard)
        shorter, longer = sorted((self.runs, other.runs))
        return bool(shared >= LEAST_OF_SHORTER * shorter and shared >= LEAST_OF_LONGER * longer)


def sketch(texts: Sequence[SketchInput]) -> list[Sketch]:
    """Works on all the texts as one array, and is fastest with as many as fit the processor's cache."""
    words, owners = _word_hashes([fold(text.body) for text in texts])
    count = max(len(words) - RUN + 1, 0)
    hashes = words[:count].copy()
    for step in range(1, RUN):
        hashes = _mixed(hashes) + words[step : step + count]
    is_whole = owners[:count] == owners[RUN - 1 : RUN - 1 + count]
    hashes, owners = hashes[is_whole], owners[:count][is_whole]
    runs = np.bincount(owners, minlength=len(texts)).tolist()

    salts = list(map(_salt, texts, runs))
    hashes = _mixed(_mixed(hashes + np.array(salts, np.int64).view(np.uint64)[owners]))
    least = np.full((len(texts), BINS), _EMPTY)
    np.minimum.at(least.reshape(-1), owners * BINS + (hashes.view(np.int64) & (BINS - 1)), hashes)

    bins = np.where(least == _EMPTY, 0, np.maximum((least >> 8).astype(np.uint8), 1))
    halves = least.reshape(len(texts), BANDS, 2, -1).min(axis=3)
    bands = (_mixed(halves[:, :, 0]) + halves[:, :, 1]).view(np.int64)
    is_used = halves.min(axis=2) != _EMPTY
    # Stories from one template share every other band, and would hide each other's copies.
    return [
        Sketch(runs[at], bins[at].tobytes(), [*bands[at][is_used[at]].tolist(), _title_key(text)])
        for at, text in enumerate(texts)
    ]


def _salt(text: SketchInput, runs: int) -> int:
    """Where the text may be only a notice, the title goes into every hash: only an equal title can then match."""
    is_telling = runs + RUN - 1 >= (FEWEST_BEHIND_PAYWALL if text.paywalled else FEWEST_TELLING_WORDS)
    return 0 if is_telling else _title_key(text)


def _title_key(text: SketchInput) -> int:
    return hash64(single_spaced(fold(text.title).decode()))


def _word_hashes(folded: Sequence[bytes]) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """A number for each word, made of its first eight bytes and its length, and the text that it is in."""
    joined = b" ".join([b"", *folded, b" " * 8])
    is_letter = np.frombuffer(joined, np.uint8) != ord(" ")
    edges = np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    eight_bytes: NDArray[np.uint64] = np.ndarray(len(joined) - 7, "<u8", joined, strides=(1,))
    words = (eight_bytes[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]) * _ODD + lengths.astype(np.uint64)
    ends = np.searchsorted(starts, np.cumsum([len(each) + 1 for each in folded]))
    return words, np.repeat(np.arange(len(folded)), np.diff(ends, prepend=0))


def _mixed(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed = hashes * _ODD
    mixed ^= mixed >> 32
    return mixed
