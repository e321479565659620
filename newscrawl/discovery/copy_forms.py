"""How a site derives the address of an AMP or print page from its original's."""

import re
from dataclasses import dataclass
from typing import Literal, Self

from newscrawl.discovery.url_shapes import is_copy_address

_LONGEST_CHANGE = 24
_ENDING = re.compile(r"/?|\.?[a-z]{3,5}")
# A number may be that of a further page, and two letters a language: neither is a copy.
_WORD = re.compile(r"[^\W\d_]{3}|(?<![a-z])m(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class CopyForm:
    """A copy's address has `copy` at one end, where its original's has `original`."""

    end: Literal["start", "finish"]
    original: str
    copy: str

    @classmethod
    def between(cls, url: str, other: str) -> Self | None:
        """For two addresses that gave the same text. None if no small change makes the one from the other."""
        original, copy = sorted((url, other), key=lambda each: (is_copy_address(each), len(each)))
        start, finish = _shared_start(original, copy), _shared_start(original[::-1], copy[::-1])
        if _ENDING.fullmatch(original[start:]) and len(copy) - start <= _LONGEST_CHANGE:
            form = cls("finish", original[start:], copy[start:])
        elif len(copy) - finish - start <= _LONGEST_CHANGE:
            form = cls("start", original[: len(original) - finish], copy[: len(copy) - finish])
        else:
            return None
        added = form.copy[start:] if form.end == "start" else form.copy.removesuffix(form.original)
        return form if _WORD.search(added) and "page" not in added else None

    def original_of(self, url: str) -> str | None:
        if self.end == "start":
            return self.original + url.removeprefix(self.copy) if url.startswith(self.copy) else None
        return url.removesuffix(self.copy) + self.original if url.endswith(self.copy) else None

    def copy_of(self, url: str) -> str | None:
        return CopyForm(self.end, self.copy, self.original).original_of(url)


def _shared_start(text: str, other: str) -> int:
    unlike = (at for at, pair in enumerate(zip(text, other, strict=False)) if pair[0] != pair[1])
    return next(unlike, min(len(text), len(other)))
