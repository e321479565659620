"""What `check` says of a period: the days that the listings claim, and the ways to the rest. No story is fetched."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from newscrawl.discovery.days import ONE_DAY, DayRange, joined
from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.hints import hints_of
from newscrawl.discovery.listing import ListingKind
from newscrawl.discovery.survey import SHORTEST_SILENCE, listed_days
from newscrawl.records import Link, Origin
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.spiders.paging import read_page
from newscrawl.spiders.reach_back.list_pages import ListingParser, ListPage
from newscrawl.spiders.reach_back.ways import Explorer
from newscrawl.spiders.structured.wordpress_crawler import advertised_roots
from newscrawl.text import counted

# With more of its links than this on one day, a sitemap's dates say only when it was made.
_LARGEST_SHARE_OF_A_DAY, _FEWEST_TO_JUDGE = 0.9, 20


class ClaimedDays:
    """Counts links by their source and their surest hint."""

    def __init__(self) -> None:
        self._days: defaultdict[Origin, Counter[date]] = defaultdict(Counter)

    def add(self, links: Iterable[Link]) -> None:
        for link in links:
            days = self._days[link.origin]
            if hint := next(hints_of(link), None):
                days[hint.moment.date()] += 1

    def by_source(self, today: date) -> dict[Origin, list[DayRange]]:
        """Empty for a source whose links have no usable dates."""
        found = {}
        for origin, days in self._days.items():
            is_stamp = days.total() >= _FEWEST_TO_JUDGE and max(days.values()) > _LARGEST_SHARE_OF_A_DAY * days.total()
            ranges = [] if is_stamp and origin is Origin.SITEMAP else listed_days(days)
            if ranges and today - ranges[-1].last <= SHORTEST_SILENCE:
                ranges = joined([*ranges, DayRange(ranges[-1].last + ONE_DAY, today)])
            found[origin] = ranges
        return found


async def first_way(sources: ListingReader, front: ListPage) -> str | None:
    """The cheapest way into the site's past that it seems to offer, short of recursion."""
    if roots := advertised_roots(sources.read.get(sources.site.url)):
        return f"the WordPress API at {roots[0]}, if it is open"
    feed = next((each for each in sources.read.values() if each.kind is ListingKind.FEED and each.next_url), None)
    if feed and feed.next_url:
        second = await read_page(sources, feed.next_url, ListingParser(parse_listing))
        if second and not {link.url for link in feed.links}.issuperset(second.urls):
            return f"the further pages of {feed.url}"
    explorer = Explorer(sources, front)
    if dated := await explorer.dated():
        return f"dated pages such as {dated[0].url(dated[0].linked[-1])}"
    if lists := (await explorer.lists()).long:
        others = f" and {counted(len(lists) - 1, 'other list')}" if len(lists) > 1 else ""
        return f"the pages of {lists[0]}{others}"
    return None
