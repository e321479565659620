"""Sorts the days of each site's period: covered, covered but empty, waiting, or not reached by any source."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import Connection, bindparam, exists, func, select

from newscrawl.batching import chunks
from newscrawl.corpus.periods import Period
from newscrawl.discovery.days import DayRange
from newscrawl.ledger import reach as ledger_reach
from newscrawl.ledger.reach import Reach
from newscrawl.ledger.schema import Fate, links, sites
from newscrawl.records import Origin
from newscrawl.text import counted

KINDS = {"covered": "covered", "empty": "covered but empty", "waiting": "waiting", "not_reached": "not reached"}

# The first and last ordinals of some days in a row. Thousands of sites have millions of days.
_Run = tuple[int, int]

_DAY_LENGTH = len("2024-03-31")
_LAST_DAY = date.max.toordinal()
_UNSETTLED = (
    select(
        links.c.site_id,
        links.c.fate,
        links.c.origin,
        func.substr(func.coalesce(links.c.page_date, links.c.published), 1, _DAY_LENGTH).label("published"),
        func.substr(links.c.modified, 1, _DAY_LENGTH).label("modified"),
    )
    .where(links.c.site_id.in_(bindparam("sites", expanding=True)))
    # The sum keeps SQLite from reading every site's unstored links.
    .where((links.c.article_key + 0).is_(None))
    .where(links.c.fate.in_([Fate.QUEUED, Fate.TAKEN, Fate.RETRY]))
    .distinct()
)
_NEVER_ANSWERED = select(sites.c.id).where(
    sites.c.last_error.is_not(None),
    sites.c.last_success.is_(None),
    ~exists().where(links.c.site_id == sites.c.id, (links.c.origin != Origin.PAGE) | (links.c.depth > 0)),
)


@dataclass(frozen=True, slots=True)
class SiteDays:
    """The days of one site's `period`, each in one of four lists. `period` is None if it has no day to judge.

    A day is `waiting` if a source has reached it, but links that may be its articles are queued or have failed for now.
    With no start date, the period begins on the first day that a source has reached.
    """

    period: DayRange | None
    has_start: bool
    covered_from: date | None = None
    covered: list[DayRange] = field(default_factory=list)
    empty: list[DayRange] = field(default_factory=list)
    waiting: list[DayRange] = field(default_factory=list)
    not_reached: list[DayRange] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        return {kind: sum(map(len, getattr(self, kind))) for kind in KINDS}

    def __str__(self) -> str:
        if self.period is None:
            return "no day of its period is over" if self.has_start else "no past day with an article is covered"
        if self.has_start:
            return f"{self.period}: {counted_days(self.counts())}"
        start = f"covered from {self.covered_from} on" if self.covered_from else "no day is covered yet"
        return f"no start date; {start}: {counted_days(self.counts())}"


@dataclass(slots=True)
class _Backlog:
    """The days that a site's unsettled links keep open."""

    # Whatever is stored for them, more is to come.
    unfinished: list[_Run] = field(default_factory=list)
    # If nothing is stored for them, they may yet get an article.
    doubtful: list[_Run] = field(default_factory=list)


def summed_days(of_sites: Iterable[SiteDays]) -> dict[str, int] | None:
    """The number of each kind of day at all these sites, if there are any."""
    counts = [each.counts() for each in of_sites]
    return {kind: sum(each[kind] for each in counts) for kind in KINDS} if counts else None


def counted_days(counts: Mapping[str, int]) -> str:
    """As in `26 days covered, 4 covered but empty, 1 not reached`."""
    others = (f"{counts[kind]:,} {words}" for kind, words in KINDS.items() if kind != "covered" and counts[kind])
    return ", ".join([f"{counted(counts['covered'], 'day')} covered", *others])


def known_reaches(connection: Connection, site_ids: Collection[int]) -> dict[int, Reach]:
    """A site that has always failed before it gave a link has reached nothing, whatever its crawler."""
    failed = {site_id: Reach() for site_id in connection.scalars(_NEVER_ANSWERED) if site_id in site_ids}
    return failed | ledger_reach.recall_by_site(connection, site_ids)


def days_by_site(
    connection: Connection,
    names: Mapping[int, str],
    reaches: Mapping[int, Reach],
    periods: Mapping[str, Period],
    stored: Mapping[str, Collection[date]],
) -> dict[str, SiteDays]:
    """For each site in `reaches`, by its name. `stored` has the days on which it has articles."""
    backlogs, found = _backlogs(connection, list(reaches)), {}
    for site_id, reach in reaches.items():
        name = names[site_id]
        found[name] = _sorted_days(reach.days, periods[name], stored.get(name, ()), backlogs[site_id])
    return found


def _backlogs(connection: Connection, site_ids: Sequence[int]) -> defaultdict[int, _Backlog]:
    backlogs: defaultdict[int, _Backlog] = defaultdict(_Backlog)
    for some in chunks(site_ids):
        for site_id, fate, origin, published, modified in connection.execute(_UNSETTLED, {"sites": some}):
            backlog = backlogs[site_id]
            if published:
                day = date.fromisoformat(published).toordinal()
                backlog.unfinished.append((day, day))
                # A listing may date it in another zone than its page does.
                backlog.doubtful.append((day - 1, day + 1))
                continue
            # It was published on any day up to its last change.
            last = date.fromisoformat(modified).toordinal() if modified else _LAST_DAY
            backlog.doubtful.append((1, last + 1))
            # One dead link, or pages that merely link to each other, must not hold up every day.
            if fate != Fate.RETRY and origin != Origin.PAGE:
                backlog.unfinished.append((1, last))
    return backlogs


def _sorted_days(reach: Sequence[DayRange], period: Period, stored: Collection[date], backlog: _Backlog) -> SiteDays:
    first = period.first or _first_reached(reach, stored)
    last = period.last or (reach[-1].last if reach else None)
    if not (first and last and first <= last):
        return SiteDays(None, has_start=bool(period.first))
    whole = [(first.toordinal(), last.toordinal())]
    not_reached = _minus(whole, [(each.first.toordinal(), each.last.toordinal()) for each in reach])
    reached = _minus(whole, not_reached)
    settled = _minus(reached, _joined(backlog.unfinished))
    blank = _minus(settled, _joined((day, day) for day in map(date.toordinal, stored)))
    covered, empty = _minus(settled, blank), _minus(blank, _joined(backlog.doubtful))
    done = _joined([*covered, *empty])
    return SiteDays(
        DayRange(first, last),
        bool(period.first),
        date.fromordinal(done[0][0]) if done else None,
        *(_ranges(runs) for runs in (covered, empty, _minus(reached, done), not_reached)),
    )


def _first_reached(reach: Sequence[DayRange], stored: Collection[date]) -> date | None:
    """A source that reaches the site's whole past begins with its first article."""
    if reach and reach[0].first == date.min:
        return min(stored, default=None)
    return reach[0].first if reach else None


def _joined(runs: Iterable[_Run]) -> list[_Run]:
    result: list[_Run] = []
    for first, last in sorted(runs):
        if result and first <= result[-1][1] + 1:
            result[-1] = (result[-1][0], max(result[-1][1], last))
        else:
            result.append((first, last))
    return result


def _minus(runs: Iterable[_Run], holes: Sequence[_Run]) -> list[_Run]:
    """Both are in order, and neither overlaps itself."""
    left, place = [], 0
    for first, last in runs:
        start = first
        while place < len(holes) and holes[place][0] <= last:
            hole_first, hole_last = holes[place]
            if hole_first > start:
                left.append((start, hole_first - 1))
            start = max(start, hole_last + 1)
            if hole_last > last:
                break
            place += 1
        if start <= last:
            left.append((start, last))
    return left


def _ranges(runs: Iterable[_Run]) -> list[DayRange]:
    return [DayRange(date.fromordinal(first), date.fromordinal(last)) for first, last in runs]
