"""The part of a corpus that a tool works on."""

import operator
from bisect import bisect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, case, func

from newscrawl.discovery.window import DateWindow
from newscrawl.errors import ConfigError
from newscrawl.ledger import outlets
from newscrawl.ledger.schema import Standing, articles
from newscrawl.names import choose
from newscrawl.urls import absolute, identity

# Looking for a near miss among thousands of names takes a second, so only its neighbours in the alphabet are tried.
MOST_NAMES_COMPARED = 400
_WIDEST_ZONE_GAP = timedelta(days=2)


@dataclass(frozen=True, slots=True)
class Selection:
    """Chooses articles by site, language and date.

    Both dates are inclusive, are compared as the crawl compares them, and leave out undated articles.
    """

    sites: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None
    languages: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.since and self.until and DateWindow(start=self.since).rejection(self.until):
            raise ConfigError(f"--since {self.since:%Y-%m-%d} is after --until {self.until:%Y-%m-%d}")

    def __str__(self) -> str:
        parts = (
            ", ".join(self.sites),
            self.since and f"from {self.since.isoformat(' ', 'seconds')}".removesuffix(" 00:00:00"),
            self.until and f"until {self.until.isoformat(' ', 'seconds')}".removesuffix(" 23:59:59"),
            self.languages and f"in {', '.join(self.languages)}",
        )
        return "; ".join(part for part in parts if part)

    def site_names(self, connection: Connection) -> dict[int, str]:
        """The chosen sites by id, or all of them. A site with pages from WARC input has a second id."""
        names = outlets.names_by_id(connection)
        if not self.sites:
            return names
        return {site_id: names[site_id] for typed in self.sites for site_id in sites_called(typed, names)}

    def conditions(self, connection: Connection) -> list[ColumnElement[bool]]:
        """Picks from `articles` the current version of each chosen article."""
        return [articles.c.standing == Standing.CURRENT, *self.filters(connection, articles)]

    def filters(self, connection: Connection, table: Table) -> list[ColumnElement[bool]]:
        """The filters alone, for `articles` or a table of the index."""
        filters: list[ColumnElement[bool]] = []
        if self.sites:
            filters.append(table.c.site_id.in_(list(self.site_names(connection))))
        if self.since:
            filters.append(_published(table, operator.ge, self.since))
        if self.until:
            filters.append(_published(table, operator.le, self.until))
        if self.languages:
            filters.append(table.c.language.in_(self.languages))
        return filters


def _published(table: Table, compare: Callable[[Any, Any], ColumnElement[bool]], end: datetime) -> ColumnElement[bool]:
    """Compares moments where both zones are known, and otherwise clock times."""
    clock = end.replace(tzinfo=None)
    by_clock = compare(table.c.date_publish, clock)
    if end.tzinfo is None or end.year in (MINYEAR, MAXYEAR):
        return by_clock
    utc = end.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "seconds")
    by_moment = compare(table.c.date_publish_utc, utc)
    # Further off the two agree, and no record need be read.
    is_near = table.c.date_publish.between(clock - _WIDEST_ZONE_GAP, clock + _WIDEST_ZONE_GAP)
    return case((is_near, func.coalesce(by_moment, by_clock)), else_=by_clock)


def sites_called(typed: str, names: Mapping[int, str]) -> list[int]:
    """A name means that site. Failing that, an address means the sites that are named after it or a part of it."""
    if exact := [site_id for site_id, name in names.items() if name == typed]:
        return exact
    url = absolute(typed if "://" in typed else f"https://{typed}")
    prefixes = tuple(identity(url).removesuffix("/") + mark for mark in "/ ") if url else ()
    if below := [site_id for site_id, name in names.items() if f"{name}/".startswith(prefixes)]:
        return below
    if not names:
        raise ConfigError(f"unknown site {typed!r}; no site has been crawled yet")
    known = sorted(set(names.values()))
    start = max(bisect(known, typed.lower()) - MOST_NAMES_COMPARED // 2, 0) if len(known) > MOST_NAMES_COMPARED else 0
    try:
        chosen = choose("site", typed, known[start : start + MOST_NAMES_COMPARED])
    except ValueError as error:
        raise ConfigError(str(error)) from None
    return [site_id for site_id, name in names.items() if name == chosen]
