"""The publication dates that a crawl wants, and the links that they rule out unseen."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from newscrawl.discovery.days import DayRange
from newscrawl.discovery.hints import ZONE_MARGIN, Hint, HintKind, between, trusted_hints
from newscrawl.drops import Drop, Reason
from newscrawl.records import Link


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

    def rules_out(self, link: Link, wrong_hints: Collection[str] = ()) -> Drop | None:
        """Why the link need not be downloaded, if its hints show that. `wrong_hints` are families to pass over."""
        hint = self.ruling_hint(link, wrong_hints)
        return self._outside(hint.kind, hint.moment, hint.margin) if hint else None

    def ruling_hint(self, link: Link, wrong_hints: Collection[str]) -> Hint | None:
        for hint in trusted_hints(link, wrong_hints) if self.start or self.end else ():
            # A page last changed before the window was also published before it.
            # The reverse does not hold: old articles get edited.
            if hint.kind is not HintKind.MODIFIED or self.starts_after(hint.moment):
                return hint if self._outside(hint.kind, hint.moment, hint.margin) else None
        return None

    def starts_after(self, listed: datetime) -> bool:
        return self.start is not None and between(listed, self.start) > ZONE_MARGIN

    def _outside(self, claim: str, moment: datetime, margin: timedelta) -> Drop | None:
        if self.start and between(moment, self.start) > margin:
            return Drop(Reason.DATE, f"{claim} {moment}, before {self.start}")
        if self.end and between(self.end, moment) > margin:
            return Drop(Reason.DATE, f"{claim} {moment}, after {self.end.replace(microsecond=0)}")
        return None
