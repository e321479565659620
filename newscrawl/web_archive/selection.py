"""Which of a site's archived addresses may be of the wanted period. An index dates captures, and not stories."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from heapq import nsmallest
from math import isqrt

from newscrawl.discovery.days import DayRange, joined
from newscrawl.discovery.hints import ZONE_MARGIN
from newscrawl.text import hash64
from newscrawl.urls import path_of
from newscrawl.web_archive.stored_links import LinkState

# What is first captured this soon after the period is as likely to be of it as not.
SOON = timedelta(days=3)
SMALLEST_SAMPLE = 4
# While no story of the period has been found, they may all be among the late captures.
CAUTION = 4
MOST_SLOW_SHARE = 0.1
# So many pages of other dates are worth reading for each story that only the archives list.
OTHERS_PER_STORY = 1.25
# Between two stories that are further apart, the archive is not known to have seen the site.
LONGEST_LULL = timedelta(days=7)
_DATED_BEFORE, _DATED_AFTER = -2, -1
_NUMBER = re.compile(r"(?<![%\w])[0-9]{1,18}\b")
_URL_DATE = re.compile(r"/((?:19|20)\d\d)[/-](\d\d?)(?:[/-](\d\d?))?(?=[/-])")


@dataclass(slots=True)
class Selection:
    """A site's addresses by what their first captures and their own dates suggest.

    `likely` ones are all visited. Each group of `doubtful` ones, the nearest first, is visited if there is reason to.
    """

    period: DayRange
    first_captured: Mapping[str, date]
    likely: list[str] = field(default_factory=list)
    doubtful: list[list[str]] = field(default_factory=list)

    def sample(self, group: Collection[str], known: Mapping[str, LinkState]) -> list[str]:
        """The same on every run. Those whose own dates are nearest to the period go first."""
        has_found_some = any(state.is_stored for state in known.values())
        size = max(SMALLEST_SAMPLE, isqrt(len(group)) // 2) * (1 if has_found_some else CAUTION)
        ordered = sorted(group, key=lambda url: (_distance(days_in_url(url), self.period), hash64(path_of(url))))
        return ordered if len(ordered) <= 2 * size else ordered[:size]

    def rules_out(
        self, group: Collection[str], sample: Mapping[str, LinkState], known: Mapping[str, LinkState]
    ) -> bool:
        """Whether a sample shows that its group has no story of the period. `known` were visited before it."""
        dated = {url: state.published for url, state in sample.items() if state.published}
        own = (known[url].published for url in group if url in known)
        if any(state.is_stored for state in sample.values()) or any(day in self.period for day in own if day):
            return False
        if not dated and any(state.is_open for state in sample.values()):
            return True  # For now: the sample is tried again, and then judged anew.
        if all(map(days_in_url, sample)):  # Also if none is left to sample.
            return True
        # If the archive took half the time since the period to find some stories, it may have taken all of it.
        last = self.period.last
        slow = sum(day - last < self.first_captured[url] - day for url, day in dated.items())
        return bool(dated) and slow <= MOST_SLOW_SHARE * len(dated)

    def next_captured(self, known: Mapping[str, LinkState]) -> list[str]:
        """The unvisited addresses that were first captured soonest, as many as the stories that were found justify.

        A few stories take weeks to be captured, and are too rare for a sample to show.
        """
        own = [
            state.published in self.period
            for state in known.values()
            if state.published and not state.is_listed_by_site
        ]
        spare = int(OTHERS_PER_STORY * own.count(True)) - own.count(False)
        left = (url for group in self.doubtful for url in group if url not in known and not days_in_url(url))
        return nsmallest(spare, left, key=lambda url: (self.first_captured[url], url))

    def numbered_within(self, known: Mapping[str, LinkState]) -> list[str]:
        """The unvisited addresses that are numbered among the period's stories, if the site numbers in order."""
        dated = [(_number_in(url), state.published in self.period) for url, state in known.items() if state.published]
        wanted = [number for number, is_wanted in dated if is_wanted and number]
        if len(wanted) < SMALLEST_SAMPLE:
            return []
        # The period's first or last story may be the one that is missing.
        margin = 2 * (max(wanted) - min(wanted)) // len(wanted)
        span = range(min(wanted) - margin, max(wanted) + margin + 1)
        others = [number in span for number, is_wanted in dated if number and not is_wanted]
        if 2 * others.count(True) > len(others):
            return []
        return [url for group in self.doubtful for url in group if url not in known and _number_in(url) in span]

    def reached(self, states: Mapping[str, LinkState]) -> list[DayRange]:
        """The days on and between those of which the index has stories."""
        days = {state.published for state in states.values() if state.published}
        if not any(day in self.period for day in days):
            return []
        # Stories from before the period are not fetched, but their captures show that the archive was there.
        days |= {day for day in self.first_captured.values() if day < self.period.first}
        ordered = sorted(days)
        pairs = zip(ordered, [*ordered[1:], ordered[-1]], strict=True)
        return joined(DayRange(day, then if then - day <= LONGEST_LULL else day) for day, then in pairs)


def select(first_captured: Mapping[str, date], period: DayRange) -> Selection:
    selection = Selection(period, first_captured)
    groups: defaultdict[int, list[str]] = defaultdict(list)
    for url, captured in first_captured.items():
        if period.first - captured > ZONE_MARGIN:
            continue
        named, late = days_in_url(url), captured - period.last
        # Of the month after the period, only the first hours may belong to it in another zone.
        margin = timedelta() if named and len(named) > 1 and late > SOON else ZONE_MARGIN
        if named and _distance(named, period) > margin:
            groups[_DATED_AFTER if named.first > period.last else _DATED_BEFORE].append(url)
        elif named or late <= SOON:
            selection.likely.append(url)
        else:
            # Each group spans twice the time of the one before it.
            groups[late.days.bit_length()].append(url)
    selection.doubtful = [groups[each] for each in sorted(groups)]
    return selection


def days_in_url(url: str) -> DayRange | None:
    """The day or the month that a path names."""
    if found := _URL_DATE.search(path_of(url)):
        year, month = int(found[1]), int(found[2])
        with suppress(ValueError):
            first, last = (int(found[3]),) * 2 if found[3] else (1, monthrange(year, month)[1])
            return DayRange(date(year, month, first), date(year, month, last))
    return None


def _number_in(url: str) -> int:
    """The longest number in the path and query, or 0."""
    return int(max(_NUMBER.findall(path_of(url)), key=len, default=0))


def _distance(days: DayRange | None, period: DayRange) -> timedelta:
    return max(timedelta(), days.first - period.last, period.first - days.last) if days else timedelta()
