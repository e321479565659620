"""Reads dates from text. A date needs its year, month and day: no part is ever filled in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from newscrawl.extraction.time_text import Clock, time_after, time_before
from newscrawl.records import DateOrder, DatePrecision
from newscrawl.text import single_spaced


class Moment(NamedTuple):
    """A date as exact as its source. With `day` precision, `value` is a naive midnight."""

    value: datetime
    precision: DatePrecision


class Mention(NamedTuple):
    """A date in a text. `readings` has one for each order in which it is valid, under None if order plays no part."""

    start: int
    end: int
    readings: dict[DateOrder | None, Moment]

    def read(self, order: DateOrder | None) -> Moment | None:
        """The reading in that order, or else the only one that there is."""
        if order in self.readings:
            return self.readings[order]
        moments = set(self.readings.values())
        return moments.pop() if len(moments) == 1 else None


_DATE = re.compile(
    r"""
    (?=\d)(?<!\d)(?:
        (?P<year_first>(\d{4})\ ?[-/.年년]\ ?(\d\d?)\ ?[-/.月월]\ ?(\d\d?)(?!\d)(?:\ ?[日일])?)
      | (?P<numeric>(?<!\d[./])(\d\d?)\ ?(?P<mark>[-/.])\ ?(\d\d?)\ ?(?P=mark)\ ?(\d{4}|(?<!\ )\d\d(?![./-]\d))(?!\d))
      | (?P<numbered_month>(\d\d?),?\ (?i:tháng|thg)\ (\d\d?)(?:,|\ năm)?\ (\d{4}))
      | (?P<ctime>(\d\d?),?\ (\d\d:\d\d:\d\d(?:\ [A-Z]{3,4}|\ [+-]\d{4})?)\ (\d{4}))
      | (?P<day_first>(?<!\d:)(\d\d?)([^\d:]{1,24})(\d{4}|(?<=['’])\d\d)(?!\d))
      | (?P<named_year_first>(\d{4})([.,/\ -][^\d:]{3,18})(\d\d?)(?![\d:])(?![^\d:]{1,12}\d{4}))
    )
    """,
    re.VERBOSE,
)
_ISO_8601 = re.compile(r"(?:19|20)\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-](?:0\d|1[0-4]):?\d\d)?", re.ASCII)
_STAMP = re.compile(r"(?P<unix>1\d{9})(?:\d{3}|\.\d+)?|(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?(Z|[+-][\d:]+)?)?")
_WORD = re.compile(r"[^\s\d,،/|'’()\[\]:·•–—-]+")
# Ordinal endings, and the words that join the parts of a date.
_FILLERS = frozenset(["st", "nd", "rd", "th", "er", "e", "º", "°", "of", "de", "del", "d", "m", "ב"])
_BUDDHIST_ERA = 543


def parse_date(text: str, order: DateOrder | None = None, language: str | None = None) -> Moment | None:
    """The first date in a text, or a timestamp that is the whole text. `03/05/2024` is None without an `order`."""
    mention = first_mention(text, language)
    return mention.read(order) if mention else None


def first_mention(text: str, language: str | None = None) -> Mention | None:
    if _ISO_8601.fullmatch(text):
        with suppress(ValueError):
            value = datetime.fromisoformat(text).replace(microsecond=0)
            return Mention(0, text.index("T"), {None: Moment(value, "second")})
    text = single_spaced(text)
    if stamp := _STAMP.fullmatch(text):
        if stamp["unix"]:
            return Mention(0, len(text), {None: Moment(datetime.fromtimestamp(int(stamp["unix"]), UTC), "second")})
        _, year, month, day, *clock, zone = stamp.groups("")
        text = f"{year}-{month}-{day} {':'.join(filter(None, clock))}{zone}"
    return next(find_dates(text, language), None)


def find_dates(text: str, language: str | None = None) -> Iterator[Mention]:
    """Every date in a text whose spaces are single. `language` settles names such as `listopad`, which differ."""
    position = 0
    while match := _DATE.search(text, position):
        start, days = _days(match, language)
        valid = {order: day for order, parts in days.items() if (day := _midnight(*parts, language))}
        if not valid:
            position = match.start() + 1
            continue
        position = match.end()
        if match["ctime"]:
            clock = time_after(match[0], match[0].index(" "))
        else:
            clock = time_after(text, position) or time_before(text, start)
        yield Mention(start, position, {order: _moment(day, clock) for order, day in valid.items()})


def usual_order(language_tag: str | None) -> DateOrder | None:
    """The order of numeric dates where a language, such as `en-GB`, is written."""
    if not language_tag:
        return None
    language, _, region = language_tag.lower().replace("_", "-").partition("-")
    if language in ("zh", "ja", "ko", "hu", "lt", "mn"):
        return "YMD"
    return "MDY" if language in ("en", "tl", "fil") and region in ("", "us", "ph") else "DMY"


def _days(match: re.Match[str], language: str | None) -> tuple[int, dict[DateOrder | None, tuple[str, int, str]]]:
    """Where the date starts, and its year, month and day in each order that it could have."""
    _, *parts = filter(None, match.groups())
    start = match.start()
    match match.lastgroup, parts:
        case "year_first", [year, month, day]:
            return start, {None: (year, int(month), day)}
        case "numbered_month", [day, month, year]:
            return start, {None: (year, int(month), day)}
        case "numeric", [first, _, second, last]:
            days: dict[DateOrder | None, tuple[str, int, str]] = {"DMY": (last, int(second), first)}
            days["MDY"] = (last, int(first), second)
            if len(last) == len(first) == 2:
                days["YMD"] = (first, int(second), last)
            return start, days
        case "named_year_first", [year, between, day]:
            return start, {None: (year, _month(_words(between), language), day)}
        case form, [day, between, year]:
            if form == "day_first" and (words := _words(between)):
                return start, {None: (year, _month(words, language), day)}
            before = match.string[max(0, start - 20) : start].rstrip(" -/")
            if names := _WORD.findall(before):
                start = match.string.rindex(names[-1], 0, start)
                if before.endswith(names[-1]):
                    return start, {None: (year, _month(_words(names[-1]), language), day)}
    return start, {}


def _words(text: str) -> list[str]:
    # Turkish İ folds to an i with a second dot.
    words = _WORD.findall(text.casefold().replace("\u0307", "").replace("พ.ศ.", "").replace(".", ""))
    return [word for word in words if word not in _FILLERS]


def _month(words: list[str], language: str | None) -> int:
    """The month that some words name, or 0. Hebrew joins `in` to the name."""
    months = _months().get(" ".join(words).removeprefix("ב"))
    if not months:
        return 0
    meant = months.get(language or "en") or months.get("en")
    return meant or (next(iter(months.values())) if len(set(months.values())) == 1 else 0)


@cache
def _months() -> dict[str, dict[str, int]]:
    """For each month name, its number in each language that has it."""
    months: dict[str, dict[str, int]] = {}
    for line in files(__package__).joinpath("months.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            language, *names = line.split(";")
            for number, spellings in enumerate(names, 1):
                for name in spellings.split(","):
                    months.setdefault(name, {})[language] = number
    return months


def _midnight(year_digits: str, month: int, day: str, language: str | None) -> datetime | None:
    year = int(year_digits)
    if language == "fa" and 1300 <= year < 1500:
        return _from_solar_hijri(year, month - 12 if month > 12 else month, int(day))
    if len(year_digits) == 2:
        year += 1900 if year >= 69 else 2000  # As POSIX reads `%y`.
    elif 2500 <= year < 2700:
        year -= _BUDDHIST_ERA
    try:
        return datetime(year, month, int(day)) if 1800 <= year < 2200 else None
    except ValueError:
        return None


def _from_solar_hijri(year: int, month: int, day: int) -> datetime | None:
    """Iran's calendar has six months of 31 days, then months of 30, and 8 leap years in 33."""

    def new_year(number: int) -> datetime:
        return datetime(2021, 3, 21) + timedelta(365 * (number - 1400) + (8 * number + 21) // 33 - 340)

    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        return None
    value = new_year(year) + timedelta(30 * (month - 1) + min(month - 1, 6) + day - 1)
    return value if value < new_year(year + 1) else None


def _moment(day: datetime, clock: Clock | None) -> Moment:
    return Moment(datetime.combine(day, clock[0]), clock[1]) if clock else Moment(day, "day")
