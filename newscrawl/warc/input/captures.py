"""Records in the ledger what became of each page from a WARC file.

They are links like any other, visited when they were captured. They are kept apart from the crawl's links, so that no
crawl requests them, and none leaves out a page because its capture was of no use. See `outlets.py`.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Connection, Row, bindparam, func, insert, select

from newscrawl.ledger import articles, queue
from newscrawl.ledger.origins import BITS
from newscrawl.ledger.outlets import name_for_captures
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.ledger.schema import Fate, links, sites
from newscrawl.records import Link, Origin
from newscrawl.text import hash64
from newscrawl.urls import url_key

# A site's id, and the key of a link.
_Place = tuple[int, int]

_KEYS = bindparam("keys", type_=BigInteger, expanding=True)
_SITES = select(sites.c.key, sites.c.id).where(sites.c.key.in_(_KEYS))
_LINKS = select(*links.c["site_id", "key", "id", "article_key"]).where(
    links.c.site_id.in_(bindparam("site_ids", expanding=True)), links.c.key.in_(_KEYS)
)
_NEW_LINK = insert(links).values(fate=Fate.TAKEN, origins=BITS[Origin.WARC], depth=0, position=0)
_LAST_SEEN = (
    select(links.c.article_key, func.max(links.c.visited_at))
    .where(links.c.article_key.in_(_KEYS))
    .group_by(links.c.article_key)
)


@dataclass(frozen=True, slots=True)
class Capture:
    """One page of a WARC file: its site, its link, and when it was captured."""

    site_name: str
    link: Link
    moment: datetime


def admit(connection: Connection, captures: Sequence[Capture]) -> list[QueuedLink]:
    """For captures of different pages. `stored_elsewhere` is set if the page was stored as it was then, or later."""
    site_ids = _site_ids(connection, {capture.site_name for capture in captures})
    by_place = {(site_ids[each.site_name], url_key(each.link.url)): each for each in captures}
    rows = _link_rows(connection, by_place)
    stored = articles.keys_by_url(connection, [link_key for _, link_key in by_place])
    last_seen = dict(connection.execute(_LAST_SEEN, {"keys": list(stored.values())}).tuples().all()) if stored else {}
    queued_links = []
    for place, capture in by_place.items():
        row, captured = rows[place], capture.moment.timestamp()
        seen = last_seen.get(article_key := stored.get(row.key))
        queued_links.append(
            QueuedLink(
                id=row.id,
                site_id=row.site_id,
                link=capture.link,
                article_key=row.article_key,
                stored_elsewhere=article_key if seen is not None and captured <= seen else None,
                attempts=0,
                futile_visits=0,
                visited_at=captured,
                page_date=None,
            )
        )
    return queued_links


def settle(connection: Connection, outcomes: Sequence[Outcome]) -> None:
    """A stored link keeps the time of its newest good capture, which is what later ones are measured against."""
    news = [each for each in outcomes if not (each.queued.article_key and (each.drop or each.queued.stored_elsewhere))]
    if news:
        queue.settle(connection, news)


def _link_rows(connection: Connection, by_place: Mapping[_Place, Capture]) -> dict[_Place, Row[Any]]:
    site_ids, keys = map(set, zip(*by_place, strict=True))
    found = connection.execute(_LINKS, {"site_ids": list(site_ids), "keys": list(keys)})
    rows, now = {(row.site_id, row.key): row for row in found}, time.time()
    unknown = ((place, capture.link) for place, capture in by_place.items() if place not in rows)
    if new := [
        {"site_id": site_id, "key": own, "url": link.url, "origin": link.origin, "found_on": link.found_on}
        for (site_id, own), link in unknown
    ]:
        connection.execute(_NEW_LINK, [row | {"found_at": now} for row in new])
        return _link_rows(connection, by_place)
    return rows


def _site_ids(connection: Connection, site_names: set[str]) -> dict[str, int]:
    keys = {name: hash64(name_for_captures(name)) for name in site_names}
    ids = dict(connection.execute(_SITES, {"keys": list(keys.values())}).tuples().all())
    unknown = {name_for_captures(name): own for name, own in keys.items() if own not in ids}
    if new := [{"key": own, "name": name, "digests": {}} for name, own in unknown.items()]:
        connection.execute(insert(sites), new)
        return _site_ids(connection, site_names)
    return {name: ids[own] for name, own in keys.items()}
