"""Rows of page numbers, which read the same in every language."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

import turbohtml

_NUMBER = re.compile(r"\W{0,3}(?:[^\W\d]{1,8}\s*)?(\d{1,5})\W{0,3}")
_NUMBERS = re.compile(r"(?<![\d.,:/-])\d{1,5}(?![\d.,:/-]\d|\d)")
_CURRENT = re.compile(r"current|active|selected|\b(?:on|cur|now|this)\b", re.IGNORECASE)
_CALENDAR = re.compile(r"calend|kalend|datepicker", re.IGNORECASE)
# From a link to its row there may be a cell, a span and an item.
_DEEPEST_ROW = 4
_LONGEST_ROW = 400


def after_current(links: Mapping[turbohtml.Element, object | None]) -> Iterator[tuple[turbohtml.Element, int]]:
    """Each link whose number follows its row's current one, with that number. A link to None leads to this page."""
    rows: dict[turbohtml.Element, list[tuple[int, turbohtml.Element]]] = {}
    numbers: dict[turbohtml.Element, list[int]] = {}
    for link in links:
        if (found := _NUMBER.fullmatch(link.text.strip())) and (row := _row_of(link, numbers)) is not None:
            rows.setdefault(row, []).append((int(found[1]), link))
    for row, members in rows.items():
        if _is_calendar(row):
            continue
        others = {number for number, link in members if links[link] and not _is_marked(link, row)}
        current = set(numbers[row]) - others
        yield from ((link, number) for number, link in members if number in others and number - 1 in current)


def _row_of(link: turbohtml.Element, numbers: dict[turbohtml.Element, list[int]]) -> turbohtml.Element | None:
    """The nearest element around a link that shows other numbers, and little else. Fills `numbers` as it goes."""
    for around in islice(link.ancestors, _DEEPEST_ROW):
        if not isinstance(around, turbohtml.Element):
            break
        if around not in numbers:
            text = " ".join(islice(around.stripped_strings, _LONGEST_ROW))
            numbers[around] = list(map(int, _NUMBERS.findall(text))) if len(text) < _LONGEST_ROW else []
        if len(numbers[around]) > 1:
            return around
    return None


def _is_marked(link: turbohtml.Element, row: turbohtml.Element) -> bool:
    parts = (each for each in (link, link.parent) if isinstance(each, turbohtml.Element) and each != row)
    return any(each.attr("aria-current") or _CURRENT.search(each.attr("class") or "") for each in parts)


def _is_calendar(row: turbohtml.Element) -> bool:
    around = (each for each in (row, *islice(row.ancestors, _DEEPEST_ROW)) if isinstance(each, turbohtml.Element))
    return any(_CALENDAR.search(f"{each.attr('class')} {each.attr('id')}") for each in around)
