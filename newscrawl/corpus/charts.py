"""The geometry of the coverage charts. A chart is one unit wide for each period, and 100 high."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from newscrawl.corpus.coverage import UNDATED, Coverage, CoverageCounts, Unit
from newscrawl.corpus.day_kinds import KINDS, SiteDays
from newscrawl.corpus.gaps import Gap
from newscrawl.drops import Reason

SERIES = ("stored", "waiting", "failed", "skipped")
HEIGHT = 100
# With fewer, each bar would be a slab.
FEWEST_SLOTS = 7
MOST_SPACED_BARS = 200

_FAILURES = frozenset(reason.value for reason in Reason if reason.is_failure)


@dataclass(frozen=True, slots=True)
class Chart:
    """One bar chart. `paths` has an SVG path for each series, and `gaps` each gap's left edge, width and class."""

    width: int
    top: int
    labels: list[str]
    paths: dict[str, str]
    gaps: list[tuple[float, float, str]]


def series_of(reason: str) -> str:
    return "failed" if reason in _FAILURES else "skipped"


def split(counts: CoverageCounts) -> dict[str, int]:
    """What was found, by series."""
    parts = dict.fromkeys(SERIES, 0) | {"stored": counts.stored, "waiting": counts.waiting}
    for reason, dropped in counts.dropped.items():
        parts[series_of(reason)] += dropped
    return parts


def span_of(report: Coverage) -> tuple[date, date] | None:
    """The days that all charts of a report show: those of its stored articles and its gaps."""
    days = [day for site in report.sites for gap in site.gaps for day in (gap.first, gap.last)]
    days += filter(None, (report.first, report.last))
    return (min(days), max(days)) if days else None


def day_strip(days: SiteDays) -> dict[str, str]:
    """An SVG path for each kind of day, on a strip that is one unit wide for each day of the period, and 1 high."""
    if not days.period:
        return {}
    start = days.period.first
    return {
        kind: "".join(f"M{(each.first - start).days} 0h{len(each)}v1h-{len(each)}z" for each in ranges)
        for kind in KINDS
        if (ranges := getattr(days, kind))
    }


def timeline(
    by: Unit, span: tuple[date, date], periods: Mapping[str, CoverageCounts], gaps: Sequence[Gap] = ()
) -> Chart:
    axis = _DayAxis() if by == "day" else _MonthAxis()
    first, last = (int(axis.position(day)) for day in span)
    width = max(last - first + 1, FEWEST_SLOTS)
    bars = {axis.slot(period) - first: split(counts) for period, counts in periods.items() if period != UNDATED}
    bars = {slot: parts for slot, parts in bars.items() if 0 <= slot < width}
    top = _round_above(max((sum(parts.values()) for parts in bars.values()), default=0))
    return Chart(
        width,
        top,
        [axis.label(first + slot) for slot in (0, (width - 1) // 2, width - 1)],
        _paths(bars, HEIGHT / top, 0.1 if width <= MOST_SPACED_BARS else 0),
        [
            (axis.position(gap.first) - first, axis.length(gap), "gap" if gap.is_reached else "not_reached")
            for gap in gaps
        ],
    )


def daily(last: date, stored: Sequence[int]) -> Chart:
    """A count for each of the days up to `last`."""
    days = [last - timedelta(ago) for ago in reversed(range(len(stored)))]
    periods = {day.isoformat(): CoverageCounts(stored=each) for day, each in zip(days, stored, strict=True)}
    return timeline("day", (days[0], last), periods)


def _paths(bars: Mapping[int, dict[str, int]], scale: float, margin: float) -> dict[str, str]:
    outlines: dict[str, list[str]] = {series: [] for series in SERIES}
    for slot, parts in bars.items():
        floor = float(HEIGHT)
        for series, value in parts.items():
            if value:
                ceiling = floor - value * scale
                outlines[series].append(
                    f"M{slot + margin:.1f} {floor:.1f}V{ceiling:.1f}h{1 - 2 * margin:g}V{floor:.1f}z"
                )
                floor = ceiling
    return {series: "".join(outline) for series, outline in outlines.items() if outline}


def _round_above(value: int) -> int:
    """An even and round number, so that the line halfway up has a whole label."""
    rounds = (int(step * 10**power) for power in count() for step in (2, 3, 4, 5, 6, 8, 10, 12, 16))
    return next(each for each in rounds if each >= value and each % 2 == 0)


class _DayAxis:
    """A time axis with one unit for each day."""

    def position(self, day: date) -> float:
        return day.toordinal()

    def length(self, gap: Gap) -> float:
        return gap.days

    def slot(self, period: str) -> int:
        return date.fromisoformat(period).toordinal()

    def label(self, slot: int) -> str:
        return date.fromordinal(slot).isoformat()


class _MonthAxis:
    """A time axis with one unit for each month."""

    def position(self, day: date) -> float:
        return day.year * 12 + day.month - 1 + (day.day - 1) / 31

    def length(self, gap: Gap) -> float:
        return self.position(gap.last) + 1 / 31 - self.position(gap.first)

    def slot(self, period: str) -> int:
        return int(self.position(date.fromisoformat(f"{period}-01")))

    def label(self, slot: int) -> str:
        return f"{slot // 12:04}-{slot % 12 + 1:02}"
