"""Reads a request's query parameters. An invalid one gets a message that names it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Self, TypeVar

from flask import request
from werkzeug.exceptions import BadRequest

from newscrawl.corpus.selection import Selection

Each = TypeVar("Each")

LONGEST_VALUE = 10_000
# Each word of a query costs a pass over its articles.
LONGEST_QUERY = 300


@dataclass(frozen=True, slots=True)
class Paging:
    """The page of a long list that a request asks for."""

    number: int
    size: int
    total: int = 0

    @classmethod
    def asked(cls, size: int) -> Self:
        return cls(number("page") or 1, size)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(-(-self.total // self.size), 1)

    def among(self, total: int) -> "Paging":
        """Past the end, the last page: a list can shrink between two clicks."""
        return Paging(min(self.number, Paging(1, self.size, total).last), self.size, total)

    def cut(self, everything: Sequence[Each]) -> Sequence[Each]:
        return everything[self.offset : self.offset + self.size]


def text(name: str, longest: int = LONGEST_VALUE) -> str:
    value = request.args.get(name, "").strip()
    if len(value) > longest:
        raise BadRequest(f"“{name}” may have at most {longest:,} characters.")
    return value


def number(name: str) -> int | None:
    value = _shaped(name, r"[1-9][0-9]{0,8}", "a whole number from 1 to 999999999")
    return int(value) if value else None


def choice(name: str, choices: Collection[str]) -> str:
    return _shaped(name, "|".join(map(re.escape, choices)), f"one of: {', '.join(choices)}")


def selection() -> Selection:
    site = text("site")
    language = _shaped("language", "[a-zA-Z]{2,3}", "a code such as en or de").lower()
    since, until = _day("since", time.min), _day("until", time.max)
    if since and until and since > until:
        raise BadRequest(f"The first day, {since.date()}, is after the last, {until.date()}.")
    return Selection((site,) if site else (), since, until, (language,) if language else ())


def _day(name: str, at: time) -> datetime | None:
    value = text(name)
    try:
        return datetime.combine(date.fromisoformat(value), at) if value else None
    except ValueError:
        raise BadRequest(f"“{name}” must be a day, such as 2024-03-31.") from None


def _shaped(name: str, pattern: str, wanted: str) -> str:
    value = text(name)
    if value and not re.fullmatch(pattern, value):
        raise BadRequest(f"“{name}” must be {wanted}.")
    return value
