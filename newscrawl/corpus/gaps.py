"""Finds the days on which a site that normally publishes has nothing.

Each silence is judged by the weeks around it, weekday by weekday. So a paper that rests on Sundays has no gaps, a
wire service has one after a single day, and a weekly only after some weeks.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

DAYS_AROUND = 56
# A silence is a gap when the site's habits give it less than this chance.
CHANCE = 0.001
# A long silence beside fewer days with articles is the way to a stray article, and not a hole in the corpus.
FEWEST_DAYS_BESIDE = 3
# Fewer show no habit. A weekly has this many on one side of a silence.
FEWEST_ARTICLES_BESIDE = DAYS_AROUND // 7
# A day is unusually busy in comparison with this many of the nearest days that have articles.
DAYS_COMPARED = 29

_WEEKDAYS = np.arange(7)
_ALL_DAYS = date.max.toordinal() + 2 * DAYS_AROUND

_Days = NDArray[np.int64]
_Reals = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Gap:
    """Days on which a site has no article against its habits, or that no source has reached.

    `expected` is how many it would normally have published on them, if enough days around them show that.
    """

    first: date
    last: date
    days: int
    expected: int | None
    is_reached: bool = True

    def __str__(self) -> str:
        when = f"{self.first} to {self.last} ({self.days:,} days)" if self.days > 1 else self.first
        if not self.is_reached:
            return f"{when}: not reached by any source"
        return f"{when}: " + ("no article" if self.expected is None else f"about {self.expected:,} articles expected")


def find_gaps(daily: Mapping[date, int], since: date | None, until: date | None) -> list[Gap]:
    """`daily` counts the articles of each day that has any. Its ends count as silences up to `since` and `until`."""
    if sum(daily.values()) < FEWEST_ARTICLES_BESIDE:
        return []
    days, counts = np.array(sorted((day.toordinal(), count) for day, count in daily.items())).T
    first, last = days[0], days[-1]
    # Spans include their start and not their end.
    starts = np.append(since.toordinal() if since else first, days + 1)
    ends = np.append(days, until.toordinal() + 1 if until else last)
    starts, ends = starts[starts < ends], ends[starts < ends]
    if not len(starts):
        return []
    counts = _without_peaks(counts)
    before = (np.clip(starts - DAYS_AROUND, first, last + 1), np.maximum(starts, first))
    after = (np.minimum(ends, last + 1), np.clip(ends + DAYS_AROUND, first, last + 1))

    # Both sides and both powers at once, because for most sites numpy's calls cost more than their work.
    published, squares = _sums(days, np.array([counts, counts**2]), np.array([before, after]))
    seen = _weekdays(*before) + _weekdays(*after)
    usual = published.sum(axis=1, keepdims=True) / seen.sum(axis=1, keepdims=True)
    rate = np.where(seen > 0, published / np.maximum(seen, 1), usual)
    silent = _weekdays(starts, ends)
    expected = (silent * rate).sum(axis=1)
    is_unlikely = _log_chance_of_none(expected, _dispersion(seen, rate, squares)) < np.log(CHANCE)
    days_seen = seen.sum(axis=1)
    has_habit = (days_seen >= FEWEST_DAYS_BESIDE) & (published.sum(axis=1) >= FEWEST_ARTICLES_BESIDE)
    active_before, active_after = (np.diff(np.searchsorted(days, span), axis=0)[0] for span in (before, after))
    is_stray = (starts > first) & (active_before < FEWEST_DAYS_BESIDE)
    is_stray |= (ends <= last) & (active_after < FEWEST_DAYS_BESIDE)
    is_gap = is_unlikely & has_habit & ~(is_stray & (ends - starts > DAYS_AROUND))
    found = zip(*(each[is_gap].tolist() for each in (starts, ends - starts, expected, days_seen)), strict=True)
    # A few days do not tell the pace of a longer time.
    return [
        Gap(date.fromordinal(start), date.fromordinal(start + size - 1), size, round(usual) if size <= known else None)
        for start, size, usual, known in found
    ]


def _without_peaks(counts: _Days) -> _Days:
    """Lowers the count of a rare busy day, which would make a steady site seem to publish in bursts."""
    width = min(DAYS_COMPARED, len(counts))
    starts = np.clip(np.arange(len(counts)) - width // 2, 0, len(counts) - width)
    around = np.sort(counts[starts[:, None] + np.arange(width)])
    middle = around[:, width // 2]
    # What chance gives is no peak, and neither is what comes every week.
    highest = np.maximum(middle + 3 * np.sqrt(middle), around[:, -1 - max(width // 8, width > 1)])
    lowered: _Days = np.minimum(counts, highest.astype(np.int64))
    return lowered


def _dispersion(seen: _Days, rate: _Reals, squares: _Days) -> _Reals:
    """Variance over mean: 1 for a site that publishes at random, less for a steady one, more for one with bursts."""
    scatter = np.divide(squares - seen * rate**2, rate, out=np.zeros_like(rate), where=rate > 0).sum(axis=1)
    freedom = np.where(rate > 0, np.maximum(seen - 1, 0), 0).sum(axis=1)
    # One imagined random day keeps a short record from seeming perfectly steady.
    dispersion: _Reals = (scatter + 1) / (freedom + 1)
    return dispersion


def _log_chance_of_none(expected: _Reals, dispersion: _Reals) -> _Reals:
    """One formula gives it for the binomial, Poisson and negative binomial distributions."""
    excess = dispersion - 1
    return -expected * np.divide(np.log(dispersion), excess, out=np.ones_like(excess), where=excess != 0)


def _weekdays(starts: _Days, ends: _Days) -> _Days:
    """How often each weekday falls in each span."""
    counts: _Days = (ends[:, None] - _WEEKDAYS + 6) // 7 - (starts[:, None] - _WEEKDAYS + 6) // 7
    return counts


def _sums(days: _Days, series: _Days, sides: _Days) -> _Days:
    """Each series of the days' values, summed for each silence and weekday. Each side has its starts and its ends."""
    sort_keys = days % 7 * _ALL_DAYS + days
    order = np.argsort(sort_keys)
    running = np.zeros((len(series), len(days) + 1), np.int64)
    running[:, 1:] = series[:, order].cumsum(axis=1)
    edges = np.searchsorted(sort_keys[order], _WEEKDAYS * _ALL_DAYS + sides[..., None])
    sums: _Days = (running[:, edges[:, 1]] - running[:, edges[:, 0]]).sum(axis=1)
    return sums
