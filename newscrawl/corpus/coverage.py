"""How complete a corpus is: what was found, stored and dropped, for each site and period."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import chain
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Date, case, exists, func, select

from newscrawl.corpus.day_kinds import SiteDays, days_by_site, known_reaches, summed_days
from newscrawl.corpus.gaps import Gap, find_gaps
from newscrawl.corpus.periods import Period, periods_by_site
from newscrawl.corpus.selection import Selection
from newscrawl.corpus.sources import Missing, SourceCounts, missing, sightings_by_site, source_counts
from newscrawl.discovery.days import DayRange, without
from newscrawl.discovery.window import DateWindow
from newscrawl.ledger import outlets
from newscrawl.ledger.schema import Fate, articles, links

Unit = Literal["day", "month"]

LONGEST_BY_DAY = timedelta(days=92)
UNDATED = "undated"

_PERIOD_LENGTH = {"day": len("2024-03-31"), "month": len("2024-03")}
_CLOCK_LENGTH = len("2024-03-31T18:00:00")


@dataclass(slots=True)
class CoverageCounts:
    """Counts of links. All `found` are `stored`, `waiting` or `dropped`; `undated` and `paywalled` are stored too."""

    found: int = 0
    stored: int = 0
    waiting: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    undated: int = 0
    paywalled: int = 0

    def add(self, other: "CoverageCounts") -> None:
        self.found += other.found
        self.stored += other.stored
        self.waiting += other.waiting
        self.undated += other.undated
        self.paywalled += other.paywalled
        for reason, count in other.dropped.items():
            self.dropped[reason] = self.dropped.get(reason, 0) + count

    def reasons(self) -> list[tuple[str, int]]:
        """The most common first."""
        return sorted(self.dropped.items(), key=lambda each: (-each[1], each[0]))

    def dropped_by_reason(self) -> str:
        return ", ".join(f"{count:,} {reason}" for reason, count in self.reasons()) or "0"


@dataclass(frozen=True, slots=True)
class SiteCoverage:
    """One site's counts, in total, by period and by source. `days` is None if nothing is known of its reach.

    Days that were not reached are among its `gaps`.
    """

    site: str
    total: CoverageCounts
    periods: dict[str, CoverageCounts]
    gaps: list[Gap]
    days: SiteDays | None = None
    sources: list[SourceCounts] = field(default_factory=list)
    missing: Missing | None = None


@dataclass(frozen=True, slots=True)
class Coverage:
    """The coverage report. Periods are in order, with `undated` last and the empty ones left out.

    `first` and `last` are the days of the stored articles. `unplaced` counts the dropped and waiting links that are
    left out because their date or language, which a filter asks for, is not known. `days` has the number of each kind
    of day, summed over the sites whose reach is known.
    """

    filters: Selection
    by: Unit
    first: date | None
    last: date | None
    total: CoverageCounts
    unplaced: int
    periods: dict[str, CoverageCounts]
    sites: list[SiteCoverage]
    days: dict[str, int] | None = None


def coverage(
    connection: Connection,
    selection: Selection,
    today: date,
    by: Unit | None = None,
    listed: Mapping[str, DateWindow] | None = None,
) -> Coverage:
    """`listed` has the dates that the config folder gives its sites."""
    names = selection.site_names(connection)
    first, last = _span(connection, selection)
    by = by or ("month" if first and last and last - first > LONGEST_BY_DAY else "day")
    length = _PERIOD_LENGTH[by]
    periods: dict[str, defaultdict[str, CoverageCounts]] = {
        name: defaultdict(CoverageCounts) for name in names.values()
    }
    daily: dict[str, Counter[date]] = {name: Counter() for name in periods}

    for site_id, day, count, paywalled in _stored(connection, selection):
        counts = periods[names[site_id]][day.isoformat()[:length] if day else UNDATED]
        counts.found += count
        counts.stored += count
        counts.paywalled += paywalled
        if day is None:
            counts.undated += count
        elif day <= today:
            daily[names[site_id]][day] += count

    unplaced = 0
    for site_id, period, reason, count in _not_stored(connection, selection, names, length):
        if selection.languages or (period is None and (selection.since or selection.until)):
            unplaced += count
            continue
        counts = periods[names[site_id]][period or UNDATED]
        counts.found += count
        if reason:
            counts.dropped[reason] = counts.dropped.get(reason, 0) + count
        else:
            counts.waiting += count

    asked = periods_by_site(connection, periods, selection, listed or {}, today)
    reaches = known_reaches(connection, names)
    all_days = days_by_site(connection, names, reaches, asked, daily)
    reach_of = {names[site_id]: each for site_id, each in reaches.items()}
    sightings = sightings_by_site(connection, selection, names)
    # The newest day of any site may not be over, or not yet crawled.
    others_last = min(last, today) - timedelta(days=1) if last else None
    sites = []
    for name, own in sorted(periods.items()):
        reached, days, seen = reach_of.get(name), all_days.get(name), sightings[name]
        gaps = _gaps(daily[name], asked[name], days.not_reached if days else [], others_last)
        sources = source_counts(seen, reached), missing(seen, reached, days.period if days else None)
        sites.append(SiteCoverage(name, _sum(own.values()), _merged([own]), gaps, days, *sources))
    total, merged = _sum(site.total for site in sites), _merged(site.periods for site in sites)
    return Coverage(selection, by, first, last, total, unplaced, merged, sites, summed_days(all_days.values()))


def share(part: int, whole: int) -> str:
    """A percentage that is 0 or 100 only when that is exact."""
    if part in (0, whole):
        return "100%" if part else "0%"
    return f"{min(max(part / whole, 0.001), 0.999):.1%}"


def _span(connection: Connection, selection: Selection) -> tuple[date | None, date | None]:
    # Asked one at a time, each is a single step in an index.
    conditions = selection.conditions(connection)
    first, last = (
        connection.scalar(select(end(articles.c.date_publish)).where(*conditions)) for end in (func.min, func.max)
    )
    return first and first.date(), last and last.date()


def _stored(connection: Connection, selection: Selection) -> Iterator[tuple[int, date | None, int, int]]:
    day = func.date(articles.c.date_publish, type_=Date)
    query = select(articles.c.site_id, day, func.count(), func.count(case((articles.c.paywalled, 1))))
    # By site first, SQLite would choose an index that lacks the dates, and read every article.
    yield from connection.execute(query.where(*selection.conditions(connection)).group_by(day, articles.c.site_id))


def _not_stored(
    connection: Connection, selection: Selection, names: dict[int, str], length: int
) -> Iterator[tuple[int, str | None, str | None, int]]:
    """A link is dated by its page, or else by its listing. One that is still waiting has no reason."""
    dated = func.coalesce(links.c.page_date, links.c.published, links.c.modified)
    unstored = select(links.c.site_id, func.substr(dated, 1, length).label("period"), links.c.reason).where(
        links.c.fate != Fate.STORED, links.c.article_key.is_(None)
    )
    if selection.sites:
        unstored = unstored.where(links.c.site_id.in_(list(names)))
    clock = func.substr(dated, 1, _CLOCK_LENGTH)
    if selection.since:
        unstored = unstored.where(dated.is_(None) | (clock >= selection.since.isoformat()[:_CLOCK_LENGTH]))
    if selection.until:
        unstored = unstored.where(dated.is_(None) | (clock <= selection.until.isoformat()[:_CLOCK_LENGTH]))
    for condition in _each_link_once(connection, names):
        rows = unstored.where(condition).subquery()
        yield from connection.execute(select(rows, func.count()).group_by(*rows.c))


def _each_link_once(connection: Connection, names: dict[int, str]) -> Iterator[ColumnElement[bool]]:
    """Conditions that part the links. One that both a crawl and WARC input met counts as stored if either stored it."""
    both, twin = outlets.captures_of_crawled(connection, names), links.alias("twin")
    yield links.c.site_id.not_in([*both, *chain.from_iterable(both.values())])
    for crawled, captured in both.items():
        same = exists().where(twin.c.key == links.c.key)
        yield links.c.site_id.in_(captured) & ~same.where(twin.c.site_id == crawled)
        yield (links.c.site_id == crawled) & ~same.where(twin.c.site_id.in_(captured), twin.c.article_key.is_not(None))


def _gaps(
    daily: Mapping[date, int], period: Period, not_reached: list[DayRange], others_last: date | None
) -> list[Gap]:
    """A site's habits are judged only between the days that were not reached, which say nothing about them."""
    gaps = [Gap(each.first, each.last, len(each), None, is_reached=False) for each in not_reached]
    until = period.last
    if period.is_open:
        # With no dates at all, a site's silence counts only for as long as other sites go on.
        until = max(filter(None, (others_last, period.first and period.last)), default=None)
    days = sorted(daily)
    bounds = DayRange(period.first or date.min, period.last if period.last and not period.is_open else date.max)
    for part in without(bounds, not_reached):
        own = {day: daily[day] for day in days[bisect_left(days, part.first) : bisect_right(days, part.last)]}
        gaps += find_gaps(own, None if part.first == date.min else part.first, until and min(until, part.last))
    return sorted(gaps, key=lambda gap: gap.first)


def _sum(parts: Iterable[CoverageCounts]) -> CoverageCounts:
    total = CoverageCounts()
    for part in parts:
        total.add(part)
    return total


def _merged(tables: Iterable[dict[str, CoverageCounts]]) -> dict[str, CoverageCounts]:
    merged: defaultdict[str, CoverageCounts] = defaultdict(CoverageCounts)
    for table in tables:
        for period, counts in table.items():
            merged[period].add(counts)
    return dict(sorted(merged.items()))
