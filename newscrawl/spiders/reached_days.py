"""Which of a site's wanted days are reached, as one run sees it."""

from collections.abc import Iterable
from datetime import date

from newscrawl.config.site import Site
from newscrawl.discovery.days import ONE_DAY, DayRange, joined, within, without
from newscrawl.ledger import reach
from newscrawl.ledger.database import Ledger
from newscrawl.records import Origin
from newscrawl.times import today_in


class ReachedDays:
    """Keeps the ledger's record of each source's days, and works out those that are still missing."""

    def __init__(self, site: Site, site_id: int, ledger: Ledger) -> None:
        self._site_id, self._ledger = site_id, ledger
        self.today = today_in(site.locale.timezone)
        self.period = site.window.days(self.today)
        # Unlike the ledger's, these may include today.
        self.reached: list[DayRange] = []
        # The days for which earlier runs have tried every way.
        self.tried: list[DayRange] = []
        # The sources that have the site's latest stories.
        self.current: set[Origin] = set()
        # Where a sitemap or a paged list begins that seems to go back to the site's start.
        self.whole_from: date | None = None

    @property
    def missing(self) -> list[DayRange]:
        """The days of the period that are neither reached nor given up."""
        return without(self.period, [*self.reached, *self.tried])

    async def note(self, origin: Origin, ranges: Iterable[DayRange]) -> None:
        """Record that all which a source lists for these days is in the queue."""
        wanted = within(ranges, self.period)
        past = within(wanted, DayRange(date.min, self.today - ONE_DAY))
        known = await self._ledger.call(reach.extend, self._site_id, origin, past)
        self._add([*wanted, *known.days])

    async def recall(self) -> None:
        if known := await self._ledger.call(reach.recall, self._site_id):
            self._add(known.days)

    def _add(self, ranges: list[DayRange]) -> None:
        self.reached = joined([*self.reached, *within(ranges, self.period)])
