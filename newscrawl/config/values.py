"""The kinds of value that both files hold, read as users write them."""

import re
import warnings
from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from typing import Annotated, Any
from zoneinfo import available_timezones

import regex
from pydantic import AfterValidator, BeforeValidator, ByteSize, Field, StringConstraints, TypeAdapter, ValidationError

from newscrawl.names import choose, choose_or_import, load
from newscrawl.registry import CRAWLERS
from newscrawl.times import DAY, HOUR

SMALLEST_FILE = 1000

_WITH_PORT = re.compile(r"[^:/]*:\d+")
_SECONDS_IN = {
    "seconds": 1,
    "secs": 1,
    "minutes": 60,
    "mins": 60,
    "hours": HOUR,
    "hrs": HOUR,
    "days": DAY,
    "weeks": 7 * DAY,
}
_AMOUNT = re.compile(r"\s*(\d+(?:\.\d+)?|\.\d+)\s*([a-z]*)")
_FIRST_MOMENT = datetime(2000, 1, 1)
_LAST_MOMENT = datetime(2000, 12, 31, 23, 59, 59, 999_999)


def seconds(value: object) -> object:
    """Seconds, from a number or from text such as `15m` or `1 hour 30 min`."""
    if isinstance(value, bool):
        raise ValueError("give a time, such as 900 or 15m")
    if not isinstance(value, str):
        return value
    amounts = _AMOUNT.findall(text := value.strip().lower())
    units = [next((size for name, size in _SECONDS_IN.items() if name.startswith(unit)), 0) for _, unit in amounts]
    has_bare_number = len(amounts) > 1 and not all(unit for _, unit in amounts)
    if _AMOUNT.sub("", text) or not amounts or not all(units) or has_bare_number:
        raise ValueError(f"{value!r} is not a time; give seconds, or text such as 90s, 15m, 2h or 1d")
    return sum(float(amount) * unit for (amount, _), unit in zip(amounts, units, strict=True))


def _moment(value: object, unsaid: datetime) -> datetime | None:
    """A date. What it leaves unsaid comes from `unsaid`, so that an end date takes in its whole day, month or year."""
    from dateutil import parser

    if value is None or isinstance(value, datetime):
        return value
    text = value.isoformat() if isinstance(value, date) else str(value)
    not_a_date = ValueError(f"{text!r} is not a date; write it as 2024-03-31 or 2024-03-31 18:00:00")
    if not re.search(r"(?<![\d:+])\d{4}", text):
        raise not_a_date
    try:
        with warnings.catch_warnings(action="error"):
            readings = {parser.parse(text, default=unsaid, dayfirst=first) for first in {False, not text[:4].isdigit()}}
    except (ValueError, OverflowError, Warning):
        raise not_a_date from None
    if len(readings) > 1:
        raise ValueError(f"{text!r} is ambiguous; write {' or '.join(sorted(f'{each:%Y-%m-%d}' for each in readings))}")
    return readings.pop()


start_moment = partial(_moment, unsaid=_FIRST_MOMENT)
end_moment = partial(_moment, unsaid=_LAST_MOMENT)


def printable(text: str) -> str:
    if text.startswith(tuple("“”„‘’")):
        raise ValueError('starts with a curly quote; write plain ones, " "')
    if any(character < " " for character in text):
        raise ValueError("holds a line break or control character; inside quotes, write each backslash twice")
    return text


def _regex(pattern: str) -> str:
    try:
        regex.compile(printable(pattern))
    except regex.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression ({error}); for any text, write .*") from None
    return pattern


def _extensions(value: object) -> object:
    """One regex for a whole extension, from news-please's `(pdf)|(docx?)` or from a list."""
    words = re.split(r"[\s,]+", value) if isinstance(value, str) else value
    if not isinstance(words, list | tuple):
        return value
    return "|".join(filter(None, (str(word).lstrip("*\\.") for word in words)))


def _listed(split: Callable[[str], list[str]]) -> BeforeValidator:
    """Lets a list be left empty or written as plain text."""

    def as_list(value: object) -> object:
        return [each.strip() for each in split(value) if each.strip()] if isinstance(value, str) else value or []

    return BeforeValidator(as_list)


def crawler_name(name: str) -> str:
    chosen = choose_or_import("crawler", name, CRAWLERS)
    if chosen not in CRAWLERS and not hasattr(load("crawler", chosen), "discover"):
        raise ValueError(f"{name!r} has no discover method; subclass newscrawl.spiders.Crawler")
    return chosen


def _function(dotted_path: str) -> str:
    if not callable(load("function", dotted_path)):
        raise ValueError(f"{dotted_path!r} is not a function")
    return dotted_path


def language_code(code: str) -> str:
    if not (found := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", code.lower())):
        raise ValueError(f"{code!r} is not a language code; give one such as en or de")
    return found[1]


def _timezone(name: str) -> str:
    zones = available_timezones()
    # Etc/GMT+1 and Etc/GMT-1 differ by a sign alone, which `choose` overlooks.
    if exact := next((zone for zone in zones if zone.lower() == name.lower()), None):
        return exact
    places = sorted(zone for zone in zones if not any(map(str.isdigit, zone)))
    try:
        return choose("time zone", name, places)
    except ValueError as error:
        raise ValueError(re.sub("choose from.*", "give one such as Europe/Berlin", str(error))) from None


def _date_order(order: str) -> str:
    orders = {"DMY": "DMY", "MDY": "MDY", "YMD": "YMD", "day-first": "DMY", "month-first": "MDY"}
    return orders[choose("date order", order, orders)]


def _bytes(typed: object) -> int:
    try:
        size = int(TypeAdapter(ByteSize).validate_python(typed))
    except ValidationError:
        size = 0
    if size < SMALLEST_FILE:
        raise ValueError(f"give a size of at least {SMALLEST_FILE} bytes, such as 500MB or 1GB")
    return size


def _host(name: str) -> str:
    # Messages show the host, and a URL may hold a password.
    if "://" in name or "@" in name or _WITH_PORT.fullmatch(name):
        raise ValueError("give only a name or address, such as db.example.com; the port and login have their own keys")
    # PostgreSQL also takes the folder of its socket.
    if not name.startswith("/"):
        try:
            name.encode("idna")
        except UnicodeError:
            raise ValueError("is not a host name; is a dot doubled?") from None
    return name


Seconds = Annotated[float, BeforeValidator(seconds), Field(ge=0, allow_inf_nan=False)]
PositiveSeconds = Annotated[Seconds, Field(gt=0)]
Count = Annotated[int, Field(ge=1)]
HostName = Annotated[str, AfterValidator(_host)]
Port = Annotated[int, Field(ge=1, le=65535)]
Size = Annotated[int, BeforeValidator(_bytes)]
Share = Annotated[float, Field(ge=0, le=1)]
StartDate = Annotated[datetime | None, BeforeValidator(start_moment)]
EndDate = Annotated[datetime | None, BeforeValidator(end_moment)]
Line = Annotated[str, AfterValidator(printable)]
Verbatim = Annotated[str, StringConstraints(strip_whitespace=False)]
Regex = Annotated[Verbatim, AfterValidator(_regex)]
Regexes = Annotated[tuple[Regex, ...], _listed(str.splitlines)]
Extensions = Annotated[Regex, BeforeValidator(_extensions)]
Words = Annotated[tuple[str, ...], _listed(re.compile(r"[\n,]").split)]
Conditions = dict[str, Any]
CrawlerName = Annotated[str, AfterValidator(crawler_name)]
Texts = Annotated[tuple[Line, ...], _listed(str.splitlines)]
Function = Annotated[str, AfterValidator(_function)]
Language = Annotated[str, AfterValidator(language_code)]
Timezone = Annotated[str, AfterValidator(_timezone)]
DateOrderName = Annotated[str, AfterValidator(_date_order)]
