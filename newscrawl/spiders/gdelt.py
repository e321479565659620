"""Takes article links from GDELT's event exports."""

import logging
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from newscrawl.discovery.gdelt import STEP, GdeltExport
from newscrawl.discovery.listing import ListingKind
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.reply import REFUSALS
from newscrawl.ledger.listings import recall
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.listing_reader import ListingSpec
from newscrawl.spiders.problems import ListingProblem

logger = logging.getLogger(__name__)

FURTHEST_BACK = timedelta(days=7)
# An export may appear after the listing has named it, and some never do.
LONGEST_WAIT = timedelta(days=1)
# After this many exports in a row have failed, the rest wait for the next run.
MOST_FAILURES = 5
# When this many of the newest exports are all missing, that is no hole but an outage.
LONGEST_HOLE = 8
_READER = ListingSpec(is_remembered=False)


@dataclass(frozen=True, slots=True)
class GdeltPosition:
    """How far a series of exports has been read. Its times come from their names, not from this machine's clock."""

    newest: datetime
    unread: list[datetime] = field(default_factory=list)
    # Those of the unread that were asked for, and were missing or broken.
    missed: list[datetime] = field(default_factory=list)

    def advanced(self, newest: datetime) -> "GdeltPosition":
        """With the exports up to `newest`, newest first."""
        oldest = newest - FURTHEST_BACK
        fresh = (newest - STEP * number for number in range(FURTHEST_BACK // STEP))
        unread = {each for each in self.unread if oldest < each <= newest}
        unread |= {each for each in fresh if each > self.newest}
        # A listing may go back in time: a stale copy, or the first after one with a wrong date.
        unread |= {newest} if newest < self.newest else set()
        return GdeltPosition(newest, sorted(unread, reverse=True), [each for each in self.missed if each in unread])

    def without(self, moment: datetime) -> "GdeltPosition":
        unread, missed = ([each for each in moments if each != moment] for moments in (self.unread, self.missed))
        return GdeltPosition(self.newest, unread, missed)


# By the address of an export, less its time.
_POSITIONS = SiteRecords("GDELT", GdeltPosition)


class GdeltCrawler(Crawler):
    """Reads every export since the last run. The listing names the newest, and the other names follow from it."""

    async def discover(self) -> None:
        last = await self.sources.context.ledger.call(recall, self.sources.site_id, self.site.url)
        start = await self.sources.listing(self.site.url, (ListingKind.GDELT_INDEX, ListingKind.GDELT_EXPORT))
        has_exports = bool(start and start.kind is ListingKind.GDELT_EXPORT)
        named_before = {
            each.series: each.time for link in (last.children if last else ()) if (each := GdeltExport.at(link.url))
        }
        for link in start.children if start else ():
            if export := GdeltExport.at(link.url):
                has_exports = True
                await self._catch_up(export, named_before.get(export.series))
            elif await self.sources.listing(link.url, (ListingKind.GDELT_EXPORT,)):
                has_exports = True
        if not has_exports:
            raise Unsupported("no GDELT export found")

    async def _catch_up(self, newest: GdeltExport, named_before: datetime | None) -> None:
        ledger, site_id = self.sources.context.ledger, self.sources.site_id
        known = await ledger.call(_POSITIONS.recall, site_id, newest.series)
        position = known or GdeltPosition((named_before or newest.time) - STEP)
        if min([position.newest + STEP, *position.unread]) <= newest.time - FURTHEST_BACK:
            logger.warning("%s: exports more than %d days old are left unread", self.site.name, FURTHEST_BACK.days)
        if (position := position.advanced(newest.time)) != known:
            await ledger.call(_POSITIONS.remember, site_id, newest.series, position)
        failures = 0
        for moment in position.unread:
            problem = await self._problem_with(replace(newest, time=moment).url)
            if problem and problem.loses_articles:
                if (failures := failures + 1) >= MOST_FAILURES:
                    break
                continue
            failures = 0
            if problem is None or (moment in position.missed and newest.time - moment >= LONGEST_WAIT):
                position = position.without(moment)
            elif moment not in position.missed:
                position = replace(position, missed=[*position.missed, moment])
            await ledger.call(_POSITIONS.remember, site_id, newest.series, position)
        if all(newest.time - STEP * number in position.missed for number in range(LONGEST_HOLE)):
            drop = Drop(Reason.UNREADABLE, f"none of the last {LONGEST_HOLE} exports could be read", temporary=True)
            self.sources.problems.append(ListingProblem(newest.url, drop, was_read_before=True))

    async def _problem_with(self, url: str) -> ListingProblem | None:
        problems, earlier = self.sources.problems, len(self.sources.problems)
        if await self.sources.listing(url, (ListingKind.GDELT_EXPORT,), spec=_READER):
            return None
        problem = problems[-1] if len(problems) > earlier else None
        if problem and problem.drop.status in REFUSALS:
            # A refusal is no hole: the export is there, and its articles are missing.
            problem = problems[-1] = replace(problem, lost=ListingKind.GDELT_EXPORT)
        return problem
