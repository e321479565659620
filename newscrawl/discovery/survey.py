"""Sums up the dates of a site's links: the days that each source lists, and the hints that need checking."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import median, median_low

from newscrawl.discovery.days import DayRange
from newscrawl.discovery.hints import Hint, HintKind, family_of, hints_of, trusted_hints
from newscrawl.discovery.window import DateWindow
from newscrawl.records import Link, Origin

# A silence is unusual if it lasts this long, and this many times as long as most do.
SHORTEST_SILENCE = timedelta(days=7)
_SILENCE_FACTOR = 10
# A site may rest for a season, and a source then still covers those days.
_LONGEST_REST = timedelta(days=45)
# So few links, far from the others, are pinned stories or pages such as "About us".
_MOST_STRAYS, _LARGEST_STRAY_SHARE = 5, 0.25
# Hints are right if they were for so many pages that were fetched anyway.
_CONFIRMING_PAGES = 3
# So many times the usual number of links on one date may be a stamp that is stuck.
_CROWD_FACTOR = 10
SAMPLES = 3


@dataclass(frozen=True, slots=True)
class DatedLink:
    """A link in the ledger. `published` is its page's own date, and `is_ruled_out` says that a hint spared it."""

    link: Link
    origins: frozenset[Origin]
    published: datetime | None
    is_ruled_out: bool


Sample = tuple[Link, Hint]


@dataclass(slots=True)
class HintFamily:
    """What is known of one family of hints, and a few links for each day by which it has ruled any out."""

    right: int = 0
    wrong: int = 0
    counts: Counter[date] = field(default_factory=Counter)
    ruled_out: defaultdict[date, list[Sample]] = field(default_factory=lambda: defaultdict(list))
    # Those that another hint would have let in.
    disputed: list[Sample] = field(default_factory=list)

    def samples(self) -> list[Sample]:
        """The links that are likeliest to show the hints wrong. There are none if the pages so far leave no doubt."""
        days = sorted(self.ruled_out)
        if not days:
            return []
        fullest = max(days, key=self.counts.__getitem__)
        others = [count for day, count in self.counts.items() if day != fullest] or [1]
        chosen = [fullest] if self.counts[fullest] >= _CROWD_FACTOR * median(others) else []
        if self.wrong or self.right < _CONFIRMING_PAGES:
            chosen += [days[-1], days[0], days[len(days) // 2]]
        elif self.ruled_out[fullest][0][1].kind is HintKind.URL:
            # An address may name the month of an old event.
            months = pairwise(sorted(self.counts))
            chosen += [day for day, later in months if day in self.ruled_out and later - day > 2 * _LONGEST_REST]
        return [*self.disputed, *(self.ruled_out[day][0] for day in dict.fromkeys(chosen))][:SAMPLES]

    def nearest(self, hint: Hint) -> list[Sample]:
        days = sorted(self.ruled_out, key=lambda day: abs(day - hint.moment.date()))
        return [each for day in days[: 2 * SAMPLES] for each in self.ruled_out[day]]


class Survey:
    """Takes in a site's links, in any order, with memory that grows with its days and not with its links."""

    def __init__(self, window: DateWindow, wrong_hints: Collection[str]) -> None:
        self._window, self._wrong_hints = window, wrong_hints
        self.days: defaultdict[Origin, Counter[date]] = defaultdict(Counter)
        self.families: defaultdict[str, HintFamily] = defaultdict(HintFamily)

    def add(self, dated: Iterable[DatedLink]) -> None:
        for each in dated:
            if day := self.day_of(each):
                for origin in each.origins:
                    self.days[origin][day] += 1
            if each.published and (self._window.start or self._window.end):
                self._compare(each.link, each.published)
            elif each.is_ruled_out and (hint := self._window.ruling_hint(each.link, self._wrong_hints)):
                self._keep(each.link, hint)

    def day_of(self, dated: DatedLink) -> date | None:
        if dated.published:
            return dated.published.date()
        # When a page was last changed says little of when it appeared, unless that ruled it out.
        hints = trusted_hints(dated.link, self._wrong_hints)
        return next(
            (each.moment.date() for each in hints if dated.is_ruled_out or each.kind is HintKind.PUBLISHED), None
        )

    def _compare(self, link: Link, published: datetime) -> None:
        for hint in hints_of(link):
            family = self.families[family_of(link, hint.kind)]
            family.counts[hint.moment.date()] += 1
            family.wrong += not hint.allows(published)
            # Hints that are all wrong let in only pages that are not wanted.
            family.right += hint.allows(published) and not self._window.rejection(published)

    def _keep(self, link: Link, hint: Hint) -> None:
        family, day = self.families[family_of(link, hint.kind)], hint.moment.date()
        family.counts[day] += 1
        # A later change is no dispute of the time of publication.
        rivals = (each for each in hints_of(link) if each != hint and HintKind.URL in (each.kind, hint.kind))
        if len(family.disputed) < SAMPLES and any(not self._window.rejection(each.moment) for each in rivals):
            family.disputed.append((link, hint))
        if len(family.ruled_out[day]) < SAMPLES:
            family.ruled_out[day].append((link, hint))


def usual_silence(days: Counter[date]) -> timedelta:
    """The longest time without a link that is no sign of a missing part."""
    gaps = [(later - day).days for day, later in pairwise(sorted(days))]
    return max(SHORTEST_SILENCE, timedelta(days=_SILENCE_FACTOR * median_low(gaps) if len(gaps) > 1 else 0))


def listed_days(days: Counter[date]) -> list[DayRange]:
    """The ranges in which a source lists stories throughout, given its links for each day."""
    silence, runs = usual_silence(days), list[list[date]]()
    for day in sorted(days):
        if runs and day - runs[-1][-1] <= silence:
            runs[-1].append(day)
        else:
            runs.append([day])
    sizes = [sum(days[day] for day in run) for run in runs]
    least = min(_MOST_STRAYS + 1, _LARGEST_STRAY_SHARE * max(sizes, default=0))
    ranges: list[DayRange] = []
    for run in (run for run, size in zip(runs, sizes, strict=True) if size >= least):
        first = ranges.pop().first if ranges and run[0] - ranges[-1].last <= _LONGEST_REST else run[0]
        ranges.append(DayRange(first, run[-1]))
    return ranges
