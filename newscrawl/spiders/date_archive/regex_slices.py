"""Cuts text out of raw markup with three regexes: for what comes before it, for itself, and for what follows."""

import re
from dataclasses import dataclass

import regex

from newscrawl.discovery.patterns import Pattern, RegexMatch

_LEADING_FLAGS = re.compile(r"(?:\(\?[aimsux]+\))*")
# Enough for what closes a link or a date, and a bound on the work for each match.
_LONGEST_CLOSING = 4096


@dataclass(frozen=True, slots=True)
class RegexSlice:
    """Finds the text that `inner` matches between `before` and `after`.

    The replacements stand in for what `before` and `after` matched, and may name the groups of those.
    """

    before: str
    inner: str
    after: str
    before_repl: str = ""
    after_repl: str = ""

    def check(self) -> None:
        """Raises a `ValueError` for a regex or replacement that cannot be used."""
        check_replacement(self._joined(), self.before_repl)
        if self.after_repl:
            check_replacement(self.after, self.after_repl)

    def first(self, text: str) -> str | None:
        found = Pattern(self._joined()).search(text)
        return self._value(found) if found else None

    def every(self, text: str) -> list[str]:
        return [self._value(found) for found in Pattern(self._joined()).matches(text)]

    def _joined(self) -> str:
        """It matches the inner text alone, and adds no group that would renumber the user's own."""
        parts = (self.before, self.inner, self.after)
        before, inner, after = (_LEADING_FLAGS.sub("", part, count=1) for part in parts)
        flags = "".join(whole.removesuffix(bare) for whole, bare in zip(parts, (before, inner, after), strict=True))
        return rf"{flags}(?:{before})\K(?:{inner})(?={after})"

    def _value(self, found: RegexMatch) -> str:
        rest = found.string[found.end() : found.end() + _LONGEST_CLOSING] if self.after_repl else ""
        closing = Pattern(self.after).match(rest) if self.after_repl else None
        return (
            found.expand(self.before_repl)
            + found[0]
            + (closing.expand(self.after_repl) if closing else self.after_repl)
        )


def check_replacement(pattern: str, replacement: str) -> None:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"is not a regular expression ({str(error).partition(' at position')[0]})") from None
    try:
        # A replacement is read only once something matches.
        regex.sub(f"|{pattern}", replacement, "", count=1)
    except (regex.error, IndexError) as error:
        raise ValueError(f"cannot use the replacement {replacement!r} ({error}); write a backslash twice") from None
