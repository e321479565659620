"""Small operations on text: spacing, control characters, comparing, hashing and plurals."""

import re
from hashlib import blake2b

NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
# Controls other than tab and line feed, and the code points that XML forbids.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
# Line breaks, and the marks that make the rest of a line run backwards.
_LAYOUT = re.compile("[\t\n\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def single_spaced(text: str) -> str:
    """`text` with one space for each run of whitespace, and none at its ends."""
    text = text.replace("\n", " ").strip()
    # Every kind of space but the plain one is unprintable. Most texts have none, and splitting them is slow.
    return text if "  " not in text and text.isprintable() else " ".join(text.split())


def plain_text(text: str) -> str:
    """`text` with a space for each control character, so that it cannot steer a terminal and no position moves."""
    return _CONTROLS.sub(" ", text)


def plain_line(text: str) -> str:
    """Like `plain_text`, on one line."""
    return _LAYOUT.sub(" ", plain_text(text))


def printable(text: str, replacement: str = " ") -> str:
    """Stricter than `plain_line`, for logs: also replaces invisible characters and those that cannot be encoded."""
    return "".join(each if each.isprintable() else replacement for each in text)


def comparable(text: str) -> str:
    """Only the letters and digits, in one case, for comparing texts."""
    return NOT_ALPHANUMERIC.sub("", text).casefold()


def hash64(text: str) -> int:
    """A signed 64-bit hash, which any database indexes compactly. Its values are stored, so they must not change."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def counted(count: int, noun: str) -> str:
    """The count with its noun, as in `1 page` and `1,200 pages`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
