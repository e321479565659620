"""The days on which each site is judged: those of the filters, or else of the folder, or else of its crawls."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import Connection

from newscrawl.corpus.selection import Selection
from newscrawl.discovery.days import ONE_DAY
from newscrawl.discovery.window import DateWindow
from newscrawl.ledger.terms import CrawlTerms, terms_by_name

# By then a day of UTC's calendar is over in every zone.
_SURELY_OVER = timedelta(days=2)


@dataclass(frozen=True, slots=True)
class Period:
    """Days that are over. With no end date it `is_open`, and lasts until the day before the site's last run."""

    first: date | None = None
    last: date | None = None
    is_open: bool = True


def periods_by_site(
    connection: Connection, names: Iterable[str], selection: Selection, listed: Mapping[str, DateWindow], today: date
) -> dict[str, Period]:
    """`listed` has the dates that the config folder gives its sites."""
    terms = terms_by_name(connection)
    return {name: _period(selection, listed.get(name), terms.get(name), today) for name in names}


def _period(selection: Selection, window: DateWindow | None, terms: CrawlTerms | None, today: date) -> Period:
    first, last = (terms.first_day, terms.last_day) if terms else (None, None)
    if window and (window.start or window.end):
        first, last = window.start.date() if window.start else first, window.end.date() if window.end else last
    if selection.since:
        first = selection.since.date()
        last = date.max if last and last < first else last
    if selection.until:
        last = selection.until.date()
    if first and last and first > last:
        first = None
    before_run = terms.run_day - ONE_DAY if terms else None
    if last is None:
        return Period(first, before_run)
    return Period(first, min(last, max(today - _SURELY_OVER, before_run or date.min)), is_open=False)
