"""The addresses of an archive's pages, from a template with `#year`, `#month`, `#day` and `#pagenum`."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

from newscrawl.urls import DATE_PLACEHOLDER, absolute, identity, root_of

_DIGITS = {"#year": r"\d{4}", "#month": r"\d\d?", "#day": r"\d\d?", "#pagenum": r"\d{0,3}"}
_DAY = timedelta(days=1)
_LATEST_ZONE = timezone(timedelta(hours=-12))
# Caches show a day's last articles a little late.
_SETTLING = timedelta(hours=1)
# Any text that no URL holds, and that normalising leaves alone.
_STAND_IN = "0newscrawl0"
_PAGE_WORD = "(?:page|paged|pagenum|p|pg|pn|seite|pagina|oldal|strona|sayfa)"
_PAGE_SUFFIX = rf"(?:/?[?&]{_PAGE_WORD}=|[/,_-]{_PAGE_WORD}[/_-]?)(?P<number>\d{{1,6}})/?"


@dataclass(frozen=True, slots=True)
class Period:
    """The days that one sequence of pages covers. The one period of an undated archive never ends."""

    first: date = date.min
    last: date = date.max

    @property
    def day(self) -> datetime | None:
        return datetime.combine(self.first, time.min) if self.first == self.last else None

    def was_over_at(self, seconds: float, zone: str | None) -> bool:
        """Whether the period had ended by then. Without a zone, it must have ended everywhere."""
        moment = datetime.fromtimestamp(seconds, UTC) - _SETTLING
        return moment.astimezone(ZoneInfo(zone) if zone else _LATEST_ZONE).date() > self.last


@dataclass(frozen=True, slots=True)
class ArchiveTemplate:
    """An archive's address with placeholders, which gives the URL of each period and page."""

    text: str
    # What a relative template is relative to.
    base: str = ""

    @property
    def is_dated(self) -> bool:
        return any(each in self.text for each in ("#year", "#month", "#day"))

    @property
    def is_daily(self) -> bool:
        return "#day" in self.text

    @property
    def is_numbered(self) -> bool:
        return "#pagenum" in self.text

    @property
    def begins_at_front_page(self) -> bool:
        """Whether it is the likes of `/page/#pagenum`, whose first page a site redirects to `/`."""
        url = self.url(Period(), 1)
        return not self.is_dated and page_number(url, root_of(url)) == 1

    def url(self, period: Period, number: int | None = None) -> str:
        """Empty if the template makes no web address."""
        day = period.first
        values = {"#year": f"{day.year:04}", "#month": f"{day.month:02}", "#day": f"{day.day:02}"}
        values["#pagenum"] = "" if number is None else str(number)
        return absolute(DATE_PLACEHOLDER.sub(lambda found: values[found[0]], self.text), self.base) or ""

    def period_of(self, day: date) -> Period:
        if self.is_daily:
            return Period(day, day)
        if "#month" in self.text:
            return Period(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))
        return Period(date(day.year, 1, 1), date(day.year, 12, 31))

    def neighbours(self, period: Period) -> tuple[Period, Period]:
        """The periods before and after."""
        return self.period_of(period.first - _DAY), self.period_of(period.last + _DAY)

    def periods(self, first: date, last: date) -> Iterator[Period]:
        """In order of time."""
        while first <= last:
            yield (period := self.period_of(first))
            first = period.last + _DAY

    def shape(self, period: Period | None = None) -> re.Pattern[str]:
        """Matches the `identity` of each of the archive's own pages, or of those of one period."""
        marked = absolute(DATE_PLACEHOLDER.sub(lambda found: f"{_STAND_IN}{found[0][1:]}", self.text), self.base) or ""
        pattern = re.escape(identity(marked).removesuffix("/"))
        fixed = {f"#{unit}": f"0?{getattr(period.first, unit)}" for unit in ("year", "month", "day")} if period else {}
        for name, digits in (_DIGITS | fixed).items():
            pattern = pattern.replace(f"{_STAND_IN}{name[1:]}", digits)
        return re.compile(f"{pattern}/?(?:{_PAGE_SUFFIX})?")

    def is_of_another_period(self, url: str, period: Period) -> bool:
        return bool(self.shape().fullmatch(identity(url)) and not self.shape(period).fullmatch(identity(url)))


def page_number(url: str, first_page: str) -> int | None:
    """The number of a page whose address is that of the first with the likes of `?page=2` or `/page/2` added."""
    found = re.fullmatch(re.escape(first_page.removesuffix("/")) + _PAGE_SUFFIX, url)
    return int(found["number"]) if found else None


def names_day(url: str, day: date) -> bool:
    numbers = {int(each) for each in re.findall(r"\d{1,8}", url.split("/", 3)[3])}
    return int(day.isoformat().replace("-", "")) in numbers or numbers >= {day.year, day.month, day.day}
