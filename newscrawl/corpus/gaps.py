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

_WEEKDAYS = np.arange(7)
_ALL_DAYS = date.max.toordinal() + 2 * DAYS_AROUND

_Days = NDArray[np.int64]
_Reals = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Gap:
    """Days on which a site has no article. `expected` is how many it would normally have published on them."""

    first: date
    last: date
    days: int
    expected: int

    def __str__(self) -> str:
        when = f"{self.first} to {self.last} ({self.days:,} days)" if self.days > 1 else self.first
        return f"{when}: about {self.expected:,} articles expected"


def find_gaps(daily: Mapping[date, int], since: date | None, until: date | None) -> list[Gap]:
    """`daily` counts the articles of each day that has any. Its ends count as silences up to `since` and `until`."""
    if not daily:
        return []
    days, counts = np.array(sorted((day.toordinal(), count) for day, count in daily.items())).T
    first, last = days[0], days[-1]
    # Spans include their start and not their end.
    starts = np.append(since.toordinal() if since else first, days + 1)
    ends = np.append(days, until.toordinal() + 1 if until else last)
    starts, ends = starts[starts < ends], ends[starts < ends]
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
    has_habit = seen.sum(axis=1) >= FEWEST_DAYS_BESIDE
    active_before, active_after = (np.diff(np.searchsorted(days, span), axis=0)[0] for span in (before, after))
    is_stray = (starts > first) & (active_before < FEWEST_DAYS_BESIDE)
    is_stray |= (ends <= last) & (active_after < FEWEST_DAYS_BESIDE)
    is_gap = is_unlikely & has_habit & ~(is_stray & (ends - starts > DAYS_AROUND))
    return [
        Gap(date.fromordinal(start), date.fromordinal(end - 1), end - start, round(missing))
        for start, end, missing in zip(*(each[is_gap].tolist() for each in (starts, ends, expected)), strict=True)
    ]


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
