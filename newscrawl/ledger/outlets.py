"""Sites as users know them.

Links from WARC files are kept under a second row of `sites`, which no crawl reads. Whatever shows sites takes the two
rows for one outlet.
"""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from newscrawl.discovery.urls import key
from newscrawl.ledger.schema import sites
from newscrawl.ledger.sites import Health, health_by_name

_FOR_CAPTURES = " (WARC)"
# A row for captures never runs, which tells it from a site that the user happened to name so.
_ROWS = select(sites.c.id, sites.c.name, (sites.c.last_run.is_(None) & sites.c.unfinished_since.is_(None)))


def name_for_captures(outlet: str) -> str:
    return outlet + _FOR_CAPTURES


def names_by_id(connection: Connection) -> dict[int, str]:
    """The outlet of each row of `sites`."""
    return {site_id: _outlet(name, never_ran) for site_id, name, never_ran in connection.execute(_ROWS)}


def ids_of(connection: Connection, outlet: str) -> list[int]:
    rows = connection.execute(_ROWS.where(sites.c.key.in_([key(outlet), key(name_for_captures(outlet))])))
    return [site_id for site_id, name, never_ran in rows if _outlet(name, never_ran) == outlet]


def pairs(connection: Connection, names: Mapping[int, str]) -> list[tuple[int, int]]:
    """The ids for crawls and for captures of each outlet in `names` that has both."""
    ids = {name: site_id for site_id, name, _ in connection.execute(_ROWS) if site_id in names}
    return [(ids[names[own]], own) for name, own in ids.items() if name != names[own] and names[own] in ids]


def health_by_outlet(connection: Connection) -> dict[str, Health]:
    """An outlet that only WARC input knows has never run."""
    health = health_by_name(connection)
    return {name: health.get(name, Health()) for name in names_by_id(connection).values()}


def _outlet(name: str, never_ran: bool) -> str:
    return name.removesuffix(_FOR_CAPTURES) if never_ran else name
