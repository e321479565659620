"""Users' regular expressions, with a time limit: one that backtracks for ever must not hang a crawl."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import regex

from newscrawl.drops import Drop, Reason

TIME_LIMIT = 2.0

RegexMatch = regex.Match[str]


@dataclass(frozen=True, slots=True)
class Pattern:
    """Like `re.Pattern`, but each method raises a `Drop` once it has run for too long."""

    text: str
    ignores_case: bool = False
    _compiled: regex.Pattern[str] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_compiled", regex.compile(self.text, regex.IGNORECASE if self.ignores_case else 0))

    def search(self, text: str) -> RegexMatch | None:
        with self._timed():
            return self._compiled.search(text, timeout=TIME_LIMIT)

    def match(self, text: str) -> RegexMatch | None:
        with self._timed():
            return self._compiled.match(text, timeout=TIME_LIMIT)

    def matches(self, text: str) -> list[RegexMatch]:
        with self._timed():
            return list(self._compiled.finditer(text, timeout=TIME_LIMIT))

    def sub(self, replacement: str, text: str) -> str:
        with self._timed():
            return self._compiled.sub(replacement, text, timeout=TIME_LIMIT)

    @contextmanager
    def _timed(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            detail = f"{self.text} ran for over {TIME_LIMIT:g} seconds; simplify it, above all any repeat of a repeat"
            raise Drop(Reason.SLOW_PATTERN, detail) from None
