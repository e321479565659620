"""How many of a site's articles each source listed, and how many no source did, by capture and recapture."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import chain, combinations
from math import exp, floor, log1p, sqrt

from sqlalchemy import Connection, Date, func, select

from newscrawl.corpus.selection import Selection
from newscrawl.discovery.days import DayRange, joined, named, within
from newscrawl.ledger import outlets
from newscrawl.ledger.origins import BITS, INCOMPLETE
from newscrawl.ledger.reach import Reach
from newscrawl.ledger.schema import articles, links
from newscrawl.records import Origin
from newscrawl.text import counted

NAMES = {
    Origin.FEED: "feed",
    Origin.NEWS_SITEMAP: "news sitemap",
    Origin.SITEMAP: "sitemap",
    Origin.LISTING: "API or listing",
    Origin.SECTION: "sections",
    Origin.ARCHIVE: "dated pages",
    Origin.PAGE: "links",
    Origin.WEB_ARCHIVE: "web archive",
    Origin.GDELT: "GDELT",
    Origin.WARC: "WARC input",
    Origin.WATCHED_PAGE: "watched pages",
    Origin.GIVEN: "given by you",
}
# With fewer articles that both sources list, the estimate is biased.
FEWEST_IN_COMMON = 7
# The normal distribution's 95th percentile.
_Z = 1.645

# The number of articles for each day of publication and set of origins.
Sightings = Counter[tuple[date | None, int]]


@dataclass(frozen=True, slots=True)
class SourceCounts:
    """The stored articles that one source listed, and that it `alone` did. `reach` is None if it is not known."""

    source: Origin
    listed: int
    alone: int
    reach: list[DayRange] | None

    @property
    def name(self) -> str:
        return NAMES[self.source]

    @property
    def reached(self) -> str:
        return "not known" if self.reach is None else named(self.reach) or "no day"


@dataclass(frozen=True, slots=True)
class Missing:
    """An estimate of the articles that no source listed, on the `days` that two `sources` both reach.

    `at_least` is its lower bound at 95% confidence. With no estimate, `why_not` gives the reason.
    """

    estimate: int | None = None
    at_least: int | None = None
    sources: tuple[Origin, ...] = ()
    days: tuple[DayRange, ...] = ()
    why_not: str | None = None

    def __str__(self) -> str:
        if self.estimate is None:
            return f"Missing articles cannot be estimated: {self.why_not}."
        basis = f"By the overlap of {' and '.join(NAMES[each] for each in self.sources)} ({named(self.days)})"
        if not self.estimate:
            return f"{basis}, there is no sign of missing articles."
        return f"{basis}, it still lacks about {counted(self.estimate, 'article')}, and at least {self.at_least:,}."


def sightings_by_site(connection: Connection, selection: Selection, names: Mapping[int, str]) -> dict[str, Sightings]:
    """An article has the origins of all its site's links that lead to it."""
    both = outlets.captures_of_crawled(connection, names)
    twins = [*both, *chain.from_iterable(both.values())]
    # The sum keeps the database from searching all of a site's links for each article.
    is_own = links.c.site_id + 0 == articles.c.site_id
    if twins:
        is_own |= (links.c.site_id + 0).in_(twins) & articles.c.site_id.in_(twins)
    # Not every database can OR the values of a group.
    first, *others = (func.max(links.c.origins.bitwise_and(bit)) for bit in (INCOMPLETE, *BITS.values()))
    origins = select(sum(others, first)).where(links.c.article_key == articles.c.key, is_own).scalar_subquery()
    query = select(articles.c.site_id, func.date(articles.c.date_publish, type_=Date), origins)
    found: defaultdict[str, Sightings] = defaultdict(Counter)
    for site_id, day, bits in connection.execute(query.where(*selection.conditions(connection))):
        if bits:
            found[names[site_id]][day, bits] += 1
    return found


def source_counts(sightings: Sightings, reach: Reach | None) -> list[SourceCounts]:
    by_origins, reached = _by_origins(sightings), reach.sources if reach else {}
    met = 0
    for bits in by_origins:
        met |= bits
    return [
        SourceCounts(origin, _listed(by_origins, BITS[origin]), by_origins[BITS[origin]], reached.get(origin))
        for origin in NAMES
        if met & BITS[origin] or origin in reached
    ]


def missing(sightings: Sightings, reach: Reach | None, period: DayRange | None) -> Missing:
    """From the two sources that have the most articles in common."""
    if not (reach and period):
        return Missing(why_not="no source is known to reach a day of the period")
    pairs = [
        ((Origin(one), Origin(other)), days)
        for one, other in combinations(sorted(reach.sources), 2)
        if (days := _shared(within(reach.sources[one], period), reach.sources[other]))
    ]
    if not pairs:
        return Missing(why_not="no two sources reach the same day")
    samples = [(pair, days, _by_origins(sightings, days)) for pair, days in pairs]
    pair, days, sample = max(samples, key=lambda each: _listed(each[2], BITS[each[0][0]] | BITS[each[0][1]]))
    one, other = (BITS[origin] for origin in pair)
    in_both = _listed(sample, one | other)
    if in_both < FEWEST_IN_COMMON:
        return Missing(why_not=f"no two sources have {FEWEST_IN_COMMON} articles in common on days that both reach")
    only_one, only_other = _listed(sample, one) - in_both, _listed(sample, other) - in_both
    likely, least = _in_neither(only_one, only_other, in_both)
    found_otherwise = sample.total() - only_one - only_other - in_both
    return Missing(max(0, round(likely) - found_otherwise), max(0, floor(least) - found_otherwise), pair, tuple(days))


def _in_neither(only_one: int, only_other: int, in_both: int) -> tuple[float, float]:
    """Chapman's estimate, and a log-normal lower bound from its variance."""
    likely = only_one * only_other / (in_both + 1)
    if not likely:
        return 0, 0
    variance = likely * (only_one + in_both + 1) * (only_other + in_both + 1) / ((in_both + 1) * (in_both + 2))
    return likely, likely / exp(_Z * sqrt(log1p(variance / likely**2)))


def _shared(ranges: list[DayRange], others: list[DayRange]) -> list[DayRange]:
    return joined(part for each in ranges for part in within(others, each))


def _by_origins(sightings: Sightings, days: list[DayRange] | None = None) -> Counter[int]:
    """All articles, or those of some `days` whose origins are all known."""
    counts: Counter[int] = Counter()
    for (day, bits), count in sightings.items():
        if days is None or (day and not bits & INCOMPLETE and any(day in each for each in days)):
            counts[bits] += count
    return counts


def _listed(by_origins: Counter[int], wanted: int) -> int:
    """The articles that have all the `wanted` bits."""
    return sum(count for bits, count in by_origins.items() if bits & wanted == wanted)
