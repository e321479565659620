"""Learns how a site writes the addresses of its pages for a month or a day, from its links to some of them."""

import re
from calendar import monthrange
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import turbohtml

from newscrawl.discovery.days import DayRange
from newscrawl.text import single_spaced
from newscrawl.urls import host_of, normalise, path_of, root_of
from newscrawl.words import is_shorter_than

# Pelican and Django write these, whatever the site's language.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR, _MARK = r"(?P<year>(?:19|20)\d\d)", r"(?:[/_.,-]|&\w+=)"
_END = r"(?=(?:/index)?(?:\.\w{3,5}|/)?(?:[?&][^\d]*)?$)"
_FORMS = [
    re.compile(rf"(?<!\d){form}{_END}", re.IGNORECASE)
    for form in (
        rf"(?P<day>\d\d?){_MARK}(?P<month>\d\d?){_MARK}{_YEAR}",
        rf"{_YEAR}{_MARK}(?P<month>\d\d?|{'|'.join(_MONTHS)})(?:{_MARK}(?P<day>\d\d?))?",
        rf"{_YEAR}[/_-]?(?P<month>\d\d)(?P<day>\d\d)?",
        rf"(?P<month>\d\d?){_MARK}{_YEAR}",
    )
]
_FIELD = re.compile(r"<(year|month|day|mon|Mon)>")
_LONGEST_LABEL = 32


@dataclass(frozen=True, slots=True)
class DatedAddress:
    """The form of such addresses. `text` has `<year>`, then `<month>`, `<mon>` or `<Mon>`, and perhaps `<day>`."""

    text: str
    is_padded: bool
    # The first days of the pages that were linked to.
    linked: list[date]

    @property
    def is_daily(self) -> bool:
        return "<day>" in self.text

    def is_for_other_section(self, other: "DatedAddress") -> bool:
        """Whether the two differ in one step before the date, as `/news/2024/03/` and `/sport/2024/03/` do."""
        ours, theirs = self.text.split("/"), other.text.split("/")
        changed = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
        return len(ours) == len(theirs) and len(changed) == 1 and "<" not in "".join(changed[0])

    def url(self, day: date) -> str:
        width, name = 2 if self.is_padded else 1, _MONTHS[day.month - 1]
        fields = {"year": day.year, "month": f"{day.month:0{width}}", "day": f"{day.day:0{width}}"}
        return _FIELD.sub(lambda found: str((fields | {"mon": name, "Mon": name.title()})[found[1]]), self.text)

    def days_of_page(self, day: date) -> DayRange:
        if self.is_daily:
            return DayRange(day, day)
        return DayRange(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))


def dated_addresses(tree: turbohtml.Document, url: str) -> list[DatedAddress]:
    """The shortest first, since the longer ones tend to be for one section."""
    base, days, unpadded = tree.base_url(url), defaultdict[str, set[date]](set), set[str]()
    for element in tree.select("a[href], option[value]"):
        target = normalise(element.attr("href") or element.attr("value") or "", base)
        is_label = is_shorter_than(single_spaced(element.text), _LONGEST_LABEL)
        if target and is_label and host_of(target) == host_of(url) and (found := _dated(target)):
            text, day, is_short = found
            days[text].add(day)
            unpadded.update([text] * is_short)
    return [DatedAddress(text, text not in unpadded, sorted(days[text])) for text in sorted(days, key=len)]


def date_in(url: str) -> date | None:
    """The day, or the first of the month, that an address ends with."""
    return found[1] if (found := _dated(url)) else None


def _dated(url: str) -> tuple[str, date, bool] | None:
    """The form of an address, its date, and whether any number in it has one digit."""
    path = path_of(url)
    for found in filter(None, (form.search(path) for form in _FORMS)):
        parts = {name: text for name, text in found.groupdict().items() if text}
        month, text = parts["month"], path
        for name in sorted(parts, key=found.start, reverse=True):
            field = name if parts[name].isdecimal() else "mon" if month.islower() else "Mon"
            text = f"{text[: found.start(name)]}<{field}>{text[found.end(name) :]}"
        with suppress(ValueError):
            number = int(month) if month.isdecimal() else _MONTHS.index(month.lower()) + 1
            day = date(int(parts["year"]), number, int(parts.get("day", 1)))
            return root_of(url) + _with_repeats(text, parts)[1:], day, any(len(each) == 1 for each in parts.values())
    return None


def _with_repeats(text: str, parts: dict[str, str]) -> str:
    """A date may be there twice, as in `/2024/03/20240305.html` and `?from=2024-03-05&to=2024-03-05`."""
    year, month, day = parts["year"], parts["month"], parts.get("day")
    if day:
        text = text.replace(f"{year}-{month}-{day}", "<year>-<month>-<day>")
    return text.replace(f"/{year}/{month}/", "/<year>/<month>/").replace(f"/{year}/", "/<year>/")
