"""The publication date: the best supported of the dates on a page."""

import re
from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from newscrawl.extraction.builtin.metadata import date_sources, phrases
from newscrawl.extraction.builtin.metadata.date_sources import DateCandidate, DateSource, Role
from newscrawl.extraction.builtin.metadata.language import declared_tag
from newscrawl.extraction.builtin.metadata.person_names import after_lead_in
from newscrawl.extraction.builtin.metadata.positions import Positions
from newscrawl.extraction.builtin.metadata.story import Story
from newscrawl.extraction.builtin.scorer import Floats
from newscrawl.extraction.builtin.trees import Forest
from newscrawl.extraction.date_text import Moment, usual_order
from newscrawl.extraction.document import Document
from newscrawl.records import DateOrder

_FURTHEST_ZONE = timezone(timedelta(hours=14))
_OFFSETS_IN_USE = frozenset((*range(-10, 0), *range(1, 14), -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 9.5, 10.5))
_CLOCK_SKEW = timedelta(minutes=10)
# Unset dates come out as these.
_PLACEHOLDERS = frozenset((date(1969, 12, 31), date(1970, 1, 1), date(1899, 12, 30), date(1900, 1, 1)))
_MONTH_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-]?(0[1-9]|1[0-2])")
_SOLD_AS_GENERIC = frozenset(("us", "ph", "io", "co", "ai", "tv", "me", "fm", "ly", "cc", "gg", "to", "so"))
_SHOWN_PUBLICATION = (DateSource.TEXT, Role.PUBLISHED)
_LEAST_CHANCE = 0.1
_SHORTEST_PROSE = 240
_UNKNOWN = 9999


class Dating(NamedTuple):
    """A date that could be the article's."""

    moment: Moment
    sighting: DateCandidate

    @property
    def day(self) -> date:
        return self.moment.value.date()

    @property
    def is_exact(self) -> bool:
        # Midnight is usually a day padded out.
        return self.moment.value.tzinfo is not None and self.moment.value.time() != time.min

    @property
    def source(self) -> str:
        return self.sighting.source.name.lower() + ("_modified" if self.sighting.role is Role.MODIFIED else "")


def read_date(positions: Positions, language: str | None, forest: Forest) -> Dating | None:
    declared = list(date_sources.declared_dates(positions.story, language))
    chosen = declared_publication(positions, language, declared)
    look_further = date_sources.date_lines if chosen and chosen.is_exact else date_sources.undeclared_dates
    candidates = datings(positions.story, language, [*declared, *look_further(positions, language)])
    chosen = chosen or next((each for each in candidates if _is_called_first(positions, each.sighting)), None)
    if candidates and not chosen:
        chances = forest.probabilities(dating_rows(positions, candidates))
        support = chances / [2 if _may_date_another_event(positions, each.sighting) else 1 for each in candidates]
        chosen = candidates[int(support.argmax())] if chances.max() >= _LEAST_CHANCE else None
    return _most_exact(positions, _original(positions, chosen, candidates), candidates) if chosen else None


def declared_publication(positions: Positions, language: str | None, declared: list[DateCandidate]) -> Dating | None:
    """The date that metadata gives as that of publication."""
    candidates = datings(positions.story, language, [each for each in declared if each.role is Role.PUBLISHED])
    if not candidates:
        return None
    # Where they differ by more than a zone can explain, the later date is a republication.
    first = min(each.day for each in candidates)
    chosen = min((each for each in candidates if (each.day - first).days <= 1), key=partial(_vagueness, positions))
    return _most_exact(positions, chosen, candidates)


def datings(story: Story, language: str | None, sightings: list[DateCandidate]) -> list[Dating]:
    """Read sightings in the site's order and zone, and drop those that cannot be a time of publication."""
    order = story.document.locale.date_order
    if not order and any(None not in each.mention.readings for each in sightings):
        order = _shown_order(sightings) or _usual_order(story, language)
    read = ((sighting.mention.read(order), sighting) for sighting in sightings)
    return [Dating(settled, each) for moment, each in read if moment and (settled := _settled(story.document, moment))]


def dating_rows(positions: Positions, candidates: list[Dating]) -> Floats:
    by_day: dict[date, list[DateCandidate]] = defaultdict(list)
    for each in candidates:
        by_day[each.day].append(each.sighting)
    days = sorted(by_day)
    day_features = {day: _day_features(positions, day, by_day[day], days) for day in days}
    published = min((each.day for each in candidates if each.sighting.role is Role.PUBLISHED), default=None)
    modified = next((each.day for each in candidates if each.sighting.role is Role.MODIFIED), None)
    sources = [each.sighting.source for each in candidates]
    shown = [each.sighting.block for each in candidates if each.sighting.block is not None]
    rows = []
    for number, each in enumerate(candidates):
        sighting, index = each.sighting, each.sighting.block
        line = (-1, -1, -1, -1) if index is None else _line_features(positions, sighting, index, shown)
        rows.append([
            sighting.source,
            sighting.role,
            each.moment.precision != "day",
            number - sources.index(sighting.source),
            sources.count(sighting.source),
            DateSource.URL in sources,
            (each.day - published).days if published else _UNKNOWN,
            (each.day - modified).days if modified else _UNKNOWN,
            sighting.mention.start,
            len(by_day[each.day]) / len(candidates),
            *day_features[each.day],
            *line,
            *sighting.position,
        ])  # fmt: skip
    return np.array(rows, np.float32)


def _line_features(
    positions: Positions, sighting: DateCandidate, index: int, shown: list[int]
) -> tuple[int, int, int, int]:
    text = "".join(positions.story.layout.blocks.text[index : index + 1])[:300]
    return (
        len(text) - (sighting.mention.end - sighting.mention.start) if sighting.source is DateSource.TEXT else -1,
        after_lead_in(text) is not None,
        bool(phrases.NOT_WRITING.search(text.lower())),
        len({other for other in shown if positions.headline <= other < index}),
    )


def _day_features(positions: Positions, day: date, sightings: list[DateCandidate], days: list[date]) -> list[float]:
    sources = [each.source for each in sightings]
    roles = [each.role for each in sightings]
    shown = [each.block for each in sightings if each.block is not None]
    return [
        *(sources.count(source) for source in DateSource),
        *(roles.count(role) for role in Role),
        len(set(sources)),
        len(days),
        days.index(day),
        (days[-1] - day).days,
        min(map(positions.nearness, shown), default=_UNKNOWN),
        min((abs(index - positions.headline) for index in shown), default=_UNKNOWN),
        _months_after(positions.story.url, day),
        _months_after(positions.story.document.first_meta("og:image") or "", day),
    ]


def _may_date_another_event(positions: Positions, sighting: DateCandidate) -> bool:
    """Whether a date is in the article's prose, or says when its writer joined the site."""
    if sighting.block is None or (sighting.source, sighting.role) != (DateSource.TEXT, Role.UNNAMED):
        return False
    text = positions.story.layout.blocks.text[sighting.block]
    is_prose = sighting.block in positions.body and len(text) > _SHORTEST_PROSE
    return is_prose or bool(phrases.JOINED.search(text[: sighting.mention.start].lower()))


def _is_called_first(positions: Positions, sighting: DateCandidate) -> bool:
    """Whether a note at the head or foot of the article gives this as its first publication."""
    index = sighting.block
    if index is None or index not in positions.usual_lines or (sighting.source, sighting.role) != _SHOWN_PUBLICATION:
        return False
    return bool(
        phrases.FIRST_PUBLISHED.search(positions.story.layout.blocks.text[index][: sighting.mention.start].lower())
    )


def _original(positions: Positions, chosen: Dating, candidates: list[Dating]) -> Dating:
    """The earlier date under the headline, where the chosen one is that of a change or a republication."""
    same_day = [each.sighting for each in candidates if each.day == chosen.day]
    roles = {Role.PUBLISHED} if any(each.role is Role.MODIFIED for each in same_day) else set()
    if not positions.story.is_news and all(each.source not in (DateSource.TEXT, DateSource.URL) for each in same_day):
        roles |= {Role.PUBLISHED, Role.UNNAMED}
    # A standfirst may come before the date line, but the dates in the text itself are of other events.
    lines = [
        positions.headline + step
        for step in range(1, 7)
        if step <= 2 or positions.headline + step not in positions.body
    ]
    for each in candidates:
        index, mention = each.sighting.block, each.sighting.mention
        is_date_line = (
            index is not None
            and index in lines
            and len(text := positions.story.layout.blocks.text[index]) - (mention.end - mention.start) <= 40
            and not phrases.NOT_WRITING.search(text.lower())
        )
        if is_date_line and each.sighting.role in roles and (chosen.day - each.day).days > 1:
            return each
    return chosen


def _most_exact(positions: Positions, chosen: Dating, candidates: list[Dating]) -> Dating:
    """The fullest statement of the chosen date, on the publisher's own clock if the page shows it."""
    same_day = [each for each in candidates if each.day == chosen.day and _may_restate(each, chosen)]
    unchanged = [each for each in same_day if each.sighting.role is not Role.MODIFIED]
    best = min(unchanged or same_day, key=partial(_vagueness, positions))
    value = best.moment.value
    if value.utcoffset() != timedelta(0) or not best.is_exact:
        return best
    zones = (_zone_showing(value, each.moment.value) for each in sorted(candidates, key=partial(_vagueness, positions)))
    zone = next(filter(None, zones), None) or _zone_of_shown_day(positions.story, value, candidates) or UTC
    return Dating(Moment(value.astimezone(zone), best.moment.precision), best.sighting)


def _zone_of_shown_day(story: Story, instant: datetime, candidates: list[Dating]) -> tzinfo | None:
    """Where readers see the day before or after the UTC day: a zone of the page's other times that explains it."""
    shown = {each.day for each in candidates if each.sighting.source is DateSource.TEXT}
    if instant.date() in shown or not any(abs((day - instant.date()).days) == 1 for day in shown):
        return None
    return next((zone for zone in date_sources.zones(story) if instant.astimezone(zone).date() in shown), None)


def _may_restate(other: Dating, chosen: Dating) -> bool:
    """Whether two times could be one. Zones differ by quarters of an hour."""
    value = chosen.moment.value
    return value.time() == time.min or (other.moment.value.minute - value.minute) % 15 == 0


def _zone_showing(instant: datetime, shown: datetime) -> tzinfo | None:
    """The zone other than UTC in which `instant` is `shown`. Many sites declare UTC and show readers their own time."""
    if shown.tzinfo:
        return shown.tzinfo if shown.utcoffset() and abs(shown - instant) < timedelta(minutes=1) else None
    offset = shown.replace(second=0) - instant.replace(second=0, tzinfo=None)
    return timezone(offset) if shown.time() != time.min and offset / timedelta(hours=1) in _OFFSETS_IN_USE else None


def _vagueness(positions: Positions, dating: Dating) -> tuple[int, ...]:
    sighting, value = dating.sighting, dating.moment.value
    distance = 0 if sighting.block is None else positions.nearness(sighting.block)
    is_anothers = distance > 15 and sighting.role is not Role.PUBLISHED
    return is_anothers, value.time() == time.min, value.tzinfo is None, sighting.role, sighting.source, distance


def _settled(document: Document, moment: Moment) -> Moment | None:
    value, now = moment.value, document.page.downloaded.astimezone(UTC)
    if value.date() in _PLACEHOLDERS:
        return None
    zone = ZoneInfo(document.locale.timezone) if document.locale.timezone else None
    if moment.precision != "day" and value.tzinfo is None:
        value = value.replace(tzinfo=zone)
    if value.tzinfo and value > now + _CLOCK_SKEW:
        # Some sites label their clock time as UTC. The time can then be right while the zone is not.
        value = value.replace(tzinfo=None)
    if value.tzinfo is None and value.replace(tzinfo=zone or _FURTHEST_ZONE) > now + _CLOCK_SKEW:
        return None
    return Moment(value, moment.precision)


def _usual_order(story: Story, language: str | None) -> DateOrder | None:
    tag = declared_tag(story) or ""
    if language and not tag.startswith(language):
        tag = language
    country = story.host.rpartition(".")[2]
    # Templates say American English wherever they are used.
    if tag.startswith("en") and len(country) == 2 and country.isalpha() and country not in _SOLD_AS_GENERIC:
        tag = f"en-{country}"
    return usual_order(tag)


def _shown_order(sightings: list[DateCandidate]) -> DateOrder | None:
    """The order that the page's own dates prove: one is valid in one order only, or matches a date in another form."""
    certain = {each.mention.readings[None].value.date() for each in sightings if None in each.mention.readings}
    proven: set[DateOrder] = set()
    for each in sightings:
        readings = {order: moment for order, moment in each.mention.readings.items() if order in ("DMY", "MDY")}
        orders = [order for order, moment in readings.items() if len(readings) == 1 or moment.value.date() in certain]
        if len(orders) == 1 and "YMD" not in each.mention.readings:
            proven.update(orders)
    return proven.pop() if len(proven) == 1 else None


def _months_after(url: str, day: date) -> int:
    match = _MONTH_IN_PATH.search(url)
    return 12 * (day.year - int(match[1])) + day.month - int(match[2]) if match else _UNKNOWN
