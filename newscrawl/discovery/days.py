"""Ranges of whole days, on a publisher's calendar."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from newscrawl.text import counted

ONE_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True, order=True)
class DayRange:
    """The days from `first` to `last`, both included. A range with no start begins at `date.min`."""

    first: date
    last: date

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    def __len__(self) -> int:
        return max(0, (self.last - self.first).days + 1)

    def __reduce__(self) -> tuple[type["DayRange"], tuple[date, date]]:
        # The dashboard pickles very many, and a frozen dataclass's own way is slow.
        return DayRange, (self.first, self.last)

    def __str__(self) -> str:
        if self.first == date.min:
            return f"until {self.last}"
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"


def joined(ranges: Iterable[DayRange]) -> list[DayRange]:
    """The same days as few ranges as possible, the earliest first."""
    result: list[DayRange] = []
    for each in sorted(filter(None, ranges)):
        if result and (each.first - result[-1].last).days <= 1:
            result[-1] = DayRange(result[-1].first, max(result[-1].last, each.last))
        else:
            result.append(each)
    return result


def within(ranges: Iterable[DayRange], bounds: DayRange) -> list[DayRange]:
    return joined(DayRange(max(each.first, bounds.first), min(each.last, bounds.last)) for each in ranges)


def without(days: DayRange, ranges: Iterable[DayRange]) -> list[DayRange]:
    """What is left of `days`, the earliest first."""
    left, first = [], days.first
    for each in within(ranges, days):
        if each.first > first:
            left.append(DayRange(first, each.first - ONE_DAY))
        if each.last == days.last:
            return left
        first = each.last + ONE_DAY
    return joined([*left, DayRange(first, days.last)])


def named(ranges: Sequence[DayRange], most: int = 4) -> str:
    """The first few ranges as text, and the number of days in the others."""
    text, rest = ", ".join(map(str, ranges[:most])), sum(map(len, ranges[most:]))
    return f"{text} and {counted(rest, 'later day')}" if rest else text
