"""The days that each source of a site has reached: all that it lists for them has been queued."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection

from newscrawl.discovery.days import DayRange, joined
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.records import Origin


@dataclass(frozen=True, slots=True)
class Reach:
    """By the value of each source's `Origin`. It holds only days that were over, and within a crawl's dates."""

    sources: dict[str, list[DayRange]] = field(default_factory=dict)

    @property
    def days(self) -> list[DayRange]:
        return joined(each for ranges in self.sources.values() for each in ranges)


_REACH = SiteRecords("reach", Reach)


def recall(connection: Connection, site_id: int) -> Reach | None:
    """None if nothing is known: the site's crawler does not tell, or 0.1.0 was the last to crawl it."""
    return _REACH.recall(connection, site_id, "")


def recall_by_site(connection: Connection, site_ids: Iterable[int]) -> dict[int, Reach]:
    return _REACH.recall_by_site(connection, site_ids, "")


def extend(connection: Connection, site_id: int, origin: Origin, ranges: Iterable[DayRange]) -> Reach:
    """A source that reaches none of the wanted days is recorded too."""
    old = recall(connection, site_id) or Reach()
    new = Reach(old.sources | {origin.value: joined([*old.sources.get(origin.value, ()), *ranges])})
    if new != old:
        _REACH.remember(connection, site_id, "", new)
    return new
