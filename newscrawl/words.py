"""What counts as a word: the same for the index, queries, snippets, duplicates and differences.

Case, accents and width are folded away. In scripts that put no spaces between words, each character is a word,
so that any real word is a phrase and needs no dictionary.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache

# Thai and Lao, Myanmar, Khmer, kana, Han, and Hangul, whose words carry their particles.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9d"
    "\U00020000-\U0003ffff]"
)
# Accents, Hebrew and Arabic vowel points, and what is invisible inside a word. Indic vowel signs are letters.
_OPTIONAL = re.compile(
    "[\xad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\u200d\u2060\ufe00-\ufe0f]"
)
# The trade mark is among them because it would otherwise be normalised into the word before it.
_COMMON_PUNCTUATION = "‘’“”–—…\xa0™"
_STROKED = str.maketrans("øłđı", "oldi")
_ASCII = bytes(code if code > 127 else ord(chr(code).lower() if chr(code).isalnum() else " ") for code in range(256))
_BEYOND_ASCII = re.compile(rb"([\x80-\xff][\x80-\xff ]*)")
_WORD_SHAPE = re.compile(r"u|w+")


class _Translation(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._rule(chr(code)))


def fold(text: str) -> bytes:
    """The words of `text` in UTF-8, with one or more spaces between them."""
    # Bytes translate far faster than characters, and much news text is ASCII but for its punctuation.
    for mark in _COMMON_PUNCTUATION:
        text = text.replace(mark, " ")
    folded = text.encode(errors="replace").translate(_ASCII)
    if folded.isascii():
        return folded
    parts = _BEYOND_ASCII.split(folded)
    parts[1::2] = map(_fold_run, parts[1::2])
    return b"".join(parts)


def words(text: str | None) -> list[bytes]:
    """The folded words of `text`."""
    return fold(text or "").split()


def is_shorter_than(text: str | None, letters: int) -> bool:
    """A character of a script without spaces says about as much as three letters."""
    text = text or ""
    return len(text) < letters and len(text) + 2 * len(_UNSPACED.findall(text)) < letters


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each word of `text` starts and ends."""
    return (found.span() for found in _WORD_SHAPE.finditer(text.translate(_SHAPES)))


@lru_cache(maxsize=512)  # In Latin script, the runs are the same few accented letters.
def _fold_run(run: bytes) -> bytes:
    return unicodedata.normalize("NFKC", run.decode()).translate(_FOLDS).encode()


def _folded(character: str) -> str:
    if _shape(character) == " ":
        return " "
    letters = _OPTIONAL.sub("", unicodedata.normalize("NFKD", character).casefold()).translate(_STROKED)
    spacing = {"u": " {} ", "w": "{}", " ": " "}
    return "".join(spacing[_shape(each)].format(each) for each in unicodedata.normalize("NFC", letters))


def _shape(character: str) -> str:
    """`u` for a word by itself, `w` for part of a word, and a space for anything else."""
    if unicodedata.category(character)[0] not in "LMN" and not _OPTIONAL.match(character):
        return " "
    return "u" if _UNSPACED.match(character) else "w"


_FOLDS, _SHAPES = _Translation(_folded), _Translation(_shape)
