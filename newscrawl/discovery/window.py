"""The publication dates that a crawl wants, and the links that they rule out unseen."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from newscrawl.discovery.days import DayRange
from newscrawl.drops import Drop, Reason
from newscrawl.records import Link

# A listing may give its dates in another zone than the page, or as a bare day.
ZONE_MARGIN = timedelta(days=2)
# A URL may give only the month, and is often made some days before or after publication.
URL_MARGIN = timedelta(days=45)
# A worded segment must follow the date: dated archive pages lead on to other dates.
_URL_DATE = re.compile(r"/((?:19|20)\d\d)[/-](0[1-9]|1[0-2])(?:[/-]\d\d)?/(?:[^/?]*/)*[^/?]*[a-z][-_][a-z]")


@dataclass(frozen=True, slots=True)
class DateWindow:
    """The publication dates that a crawl wants.

    Both ends are inclusive, and either may be open. An end without a zone is on the publisher's clock.
    """

    start: datetime | None = None
    end: datetime | None = None
    strict: bool = False

    @property
    def is_empty(self) -> bool:
        return bool(self.start and self.rejection(self.start))

    def days(self, today: date) -> DayRange:
        """The wanted days that have begun."""
        return DayRange(
            self.start.date() if self.start else date.min, min(self.end.date(), today) if self.end else today
        )

    def rejection(self, published: datetime | None) -> Drop | None:
        """Why an article with this date is not wanted, if it is not."""
        if published is None:
            return Drop(Reason.UNDATED, "no publication date, and strict_mode is on") if self.strict else None
        return self._outside("published", published, timedelta())

    def rules_out(self, link: Link) -> Drop | None:
        """Why the link need not be downloaded, if its own dates show that."""
        if self.start is None and self.end is None:
            return None
        if link.published:
            return self._outside("listed as published", link.published, ZONE_MARGIN)
        # A page last changed before the window was also published before it.
        # The reverse does not hold: old articles get edited.
        if link.modified and self.starts_after(link.modified):
            return self._outside("last changed", link.modified, ZONE_MARGIN)
        month = month_in_url(link.url)
        return self._outside("its URL is dated about", month, URL_MARGIN) if month else None

    def starts_after(self, listed: datetime) -> bool:
        return self.start is not None and _between(listed, self.start) > ZONE_MARGIN

    def _outside(self, claim: str, moment: datetime, margin: timedelta) -> Drop | None:
        if self.start and _between(moment, self.start) > margin:
            return Drop(Reason.DATE, f"{claim} {moment}, before {self.start}")
        if self.end and _between(self.end, moment) > margin:
            return Drop(Reason.DATE, f"{claim} {moment}, after {self.end.replace(microsecond=0)}")
        return None


def month_in_url(url: str) -> datetime | None:
    """The middle of the month that an article's URL names."""
    found = _URL_DATE.search(url)
    return datetime(int(found[1]), int(found[2]), 15) if found else None


def _between(earlier: datetime, later: datetime) -> timedelta:
    if earlier.tzinfo and later.tzinfo:
        return later - earlier
    return later.replace(tzinfo=None) - earlier.replace(tzinfo=None)
