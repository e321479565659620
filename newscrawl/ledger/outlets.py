"""Sites as users know them.

Links from WARC files are kept under a second row of `sites`, which no crawl reads. Whatever shows sites takes the two
rows for one outlet.
"""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection, select

from newscrawl.ledger.schema import sites
from newscrawl.ledger.sites import Health, health_by_name

_FOR_CAPTURES = " (WARC)"
# A row for captures never runs, which tells it from a site that the user happened to name so.
_ROWS = select(sites.c.id, sites.c.name, (sites.c.last_run.is_(None) & sites.c.unfinished_since.is_(None)))


def name_for_captures(outlet: str) -> str:
    return outlet + _FOR_CAPTURES


def names_by_id(connection: Connection) -> dict[int, str]:
    """The outlet of each row of `sites`."""
    crawled, captured = _rows(connection)
    on_host = defaultdict(list)
    for name in crawled.values():
        on_host[name.partition("/")[0]].append(name)
    # With no site list, captures are named after their host, and a crawl after its address, such as that of a feed.
    only_site = {host: names[0] for host, names in on_host.items() if len(names) == 1}
    return crawled | {site_id: only_site.get(name, name) for site_id, name in captured.items()}


def ids_of(connection: Connection, outlet: str) -> list[int]:
    return [site_id for site_id, name in names_by_id(connection).items() if name == outlet]


def captures_of_crawled(connection: Connection, names: Mapping[int, str]) -> dict[int, list[int]]:
    """For each crawled site in `names` that WARC input knows too, the ids of its captures."""
    crawled, captured = _rows(connection)
    ids, found = {name: site_id for site_id, name in crawled.items()}, defaultdict(list)
    for site_id in captured.keys() & names.keys():
        if names[site_id] in ids:
            found[ids[names[site_id]]].append(site_id)
    return found


def health_by_outlet(connection: Connection) -> dict[str, Health]:
    """An outlet that only WARC input knows has never run."""
    health = health_by_name(connection)
    return {name: health.get(name, Health()) for name in names_by_id(connection).values()}


def _rows(connection: Connection) -> tuple[dict[int, str], dict[int, str]]:
    """The names of crawled sites and of captured ones, by id."""
    crawled, captured = {}, {}
    for site_id, name, never_ran in connection.execute(_ROWS):
        if never_ran and name.endswith(_FOR_CAPTURES):
            captured[site_id] = name.removesuffix(_FOR_CAPTURES)
        else:
            crawled[site_id] = name
    return crawled, captured
