"""Reads article versions to extract them again, and rewrites them in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import orjson
from sqlalchemy import ColumnElement, Connection, and_, bindparam, case, select, update

from newscrawl.extraction.identity import aliases
from newscrawl.ledger.articles import derived_columns, next_serial
from newscrawl.ledger.matching import StoredVersion, save_aliases
from newscrawl.ledger.queue import link_of
from newscrawl.ledger.schema import Standing, articles, links
from newscrawl.records import Article, Link
from newscrawl.urls import url_key

_VERSIONS = select(*articles.c["id", "key", "site_id", "path", "encoding", "record"]).order_by(articles.c.id)
# Where several links led to an article, the last of this order is used: one with facts, or else the first found.
_LINKS = select(links).order_by(links.c.details.is_not(None), links.c.id.desc())


@dataclass(frozen=True, slots=True)
class VersionWithLink:
    """A stored version of an article, and the link that led to it."""

    id: int
    key: int
    path: str
    encoding: str | None
    article: Article
    link: Link | None


def next_articles(
    connection: Connection, conditions: Sequence[ColumnElement[bool]], after: int, count: int
) -> Mapping[int, int]:
    """The keys of the next articles whose current version meets `conditions`, by that version's id."""
    # Inside a CASE, the conditions cannot lure the database to an index that needs a sort each time.
    query = select(articles.c.id, articles.c.key).where(
        articles.c.id > after, case((and_(*conditions), 1), else_=0) == 1
    )
    return {row.id: row.key for row in connection.execute(query.order_by(articles.c.id).limit(count))}


def versions(connection: Connection, keys: Sequence[int]) -> list[VersionWithLink]:
    leads = connection.execute(_LINKS.where(links.c.article_key.in_(keys)))
    link_to = {(row.site_id, row.article_key): link_of(row) for row in leads}
    rows = connection.execute(_VERSIONS.where(articles.c.key.in_(keys), articles.c.standing != Standing.PENDING))
    return [
        VersionWithLink(
            row.id,
            row.key,
            row.path,
            row.encoding,
            Article.from_record(orjson.loads(row.record)),
            link_to.get((row.site_id, row.key)),
        )
        for row in rows
    ]


def amend(connection: Connection, stored: StoredVersion, former_url: str) -> None:
    """Rewrite a version that has moved, is gone or back again, or was read by a better extractor."""
    own = {"guid": stored.guid, "extraction": stored.extraction, "encoding": stored.encoding}
    changed = derived_columns(stored.article) | own | {"serial": next_serial(connection)}
    connection.execute(update(articles).where(articles.c.id == stored.id).values(changed))
    save_aliases(connection, dict.fromkeys([url_key(former_url), *aliases(stored.found)], stored.key))


def rewrite(connection: Connection, revised: Sequence[VersionWithLink]) -> None:
    serial = next_serial(connection)
    rows = [{"version_id": each.id, "serial": serial} | derived_columns(each.article) for each in revised]
    connection.execute(update(articles).where(articles.c.id == bindparam("version_id")), rows)
