"""Where a link was found, and what became of it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection, Row, select

from newscrawl.corpus.citations import Citation, article_key_at, links_to, moment, understood
from newscrawl.ledger import outlets
from newscrawl.ledger.schema import Fate, Standing, articles, links
from newscrawl.ledger.terms import terms_by_name
from newscrawl.records import Origin
from newscrawl.storage.store import present_path
from newscrawl.urls import is_within


@dataclass(frozen=True, slots=True)
class LinkHistory:
    """The link as one site's crawl met it. The `listed` values are what its source said about it."""

    site: str
    origin: Origin
    found_on: str | None
    found_at: datetime | None
    listed_title: str | None
    listed_published: str | None
    listed_modified: str | None
    fate: Fate
    reason: str | None
    detail: str | None
    visited_at: datetime | None
    attempts: int
    retry_at: datetime | None


@dataclass(frozen=True, slots=True)
class StoredArticle(Citation):
    """The article that a URL gave, and when and where it was stored."""

    stored_at: datetime | None
    path: str | None


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A site on the same host, whose crawl might have found the link."""

    site: str
    crawler: str | None
    last_run: datetime | None
    last_error: str | None


@dataclass(frozen=True, slots=True)
class Explanation:
    """What became of one URL. `fate` is None if no crawl has met it, and only then are there `neighbours`."""

    url: str
    fate: Fate | None
    article: StoredArticle | None
    sightings: list[LinkHistory]
    neighbours: list[Neighbour]


def explain(
    connection: Connection, typed: str, working_path: Path, listed_hosts: Callable[[], Mapping[str, Collection[str]]]
) -> Explanation:
    """`listed_hosts` gives those of each site in the site list. A long list is slow to read, and seldom needed."""
    url, names = understood(typed), outlets.names_by_id(connection)
    found = select(links).order_by(links.c.found_at)
    rows = connection.execute(found.where(*links_to(url))).all()
    if rows and "://" not in typed:
        url = rows[-1].url
    key = article_key_at(connection, url)
    current = select(articles).where(articles.c.key == key, articles.c.standing == Standing.CURRENT)
    if version := connection.execute(current).first():
        # The crawl may have come by a link that redirects here.
        leads_here = (links.c.site_id == version.site_id, links.c.article_key == key)
        rows = rows or connection.execute(found.where(*leads_here)).all()
        sightings = [_sighting(row, names[row.site_id]) for row in rows]
        return Explanation(url, Fate.STORED, _stored(version, working_path), sightings, [])
    if rows:
        return Explanation(url, Fate(rows[-1].fate), None, [_sighting(row, names[row.site_id]) for row in rows], [])
    listed, crawled = listed_hosts(), {name: [terms.host] for name, terms in terms_by_name(connection).items()}
    neighbours = [
        Neighbour(name, health.crawler, moment(health.last_run), health.last_error)
        for name, health in sorted(outlets.health_by_outlet(connection).items())
        if any(is_within(url, host) for host in (_host_in(name), *crawled.get(name, ()), *listed.get(name, ())))
    ]
    return Explanation(url, None, None, [], neighbours)


def _host_in(name: str) -> str:
    return name.partition("/")[0].partition(" ")[0]


def _stored(version: Row[Any], working_path: Path) -> StoredArticle:
    record = orjson.loads(version.record)
    return StoredArticle.of(
        record, moment(version.stored_at), present_path(record["localpath"], working_path / version.path)
    )


def _sighting(link: Row[Any], site: str) -> LinkHistory:
    return LinkHistory(
        site=site,
        origin=Origin(link.origin),
        found_on=link.found_on,
        found_at=moment(link.found_at),
        listed_title=link.title,
        listed_published=link.published,
        listed_modified=link.modified,
        fate=Fate(link.fate),
        reason=link.reason,
        detail=link.detail,
        visited_at=moment(link.visited_at),
        attempts=link.attempts,
        retry_at=moment(link.retry_at),
    )
