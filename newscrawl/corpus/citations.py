"""Finds articles in the ledger, and names them briefly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

import orjson
from sqlalchemy import ColumnElement, Connection, select

from newscrawl.batching import chunks
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.ledger.schema import Standing, articles, links, sites
from newscrawl.urls import normalise, url_key

ArticleRecord = Mapping[str, Any]

RECORDS_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class Citation:
    """The few fields by which a result names an article."""

    url: str
    title: str | None
    site: str | None
    date_publish: str | None
    language: str | None
    version: int

    @classmethod
    def of(cls, record: ArticleRecord, *more: Any) -> Self:
        """`more` are the fields that a subclass adds."""
        return cls(*(record[name] for name in Citation.__match_args__), *more)


def records_by_id(connection: Connection, ids: Sequence[int]) -> dict[int, ArticleRecord]:
    """In the order of `ids`, without any that the ledger has lost since the index took them in."""
    query = select(articles.c.id, articles.c.record)
    rows = (row for chunk in chunks(ids) for row in connection.execute(query.where(articles.c.id.in_(chunk))))
    found = {row.id: row.record for row in rows}
    return {each: orjson.loads(found[each]) for each in ids if each in found}


def citations(connection: Connection, ids: Sequence[int]) -> list[Citation]:
    # A few at a time, as a citation is a small part of its record.
    records = (each for chunk in chunks(ids, RECORDS_AT_ONCE) for each in records_by_id(connection, chunk).values())
    return list(map(Citation.of, records))


def moment(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(int(seconds), UTC) if seconds else None


def understood(typed: str) -> str:
    """A URL as the crawl spells it. The scheme may be left out."""
    if url := normalise(typed if "://" in typed else f"https://{typed}"):
        return url
    raise ConfigError(f"{typed!r} is not a web address")


def links_to(url: str) -> list[ColumnElement[bool]]:
    # Naming the sites lets the database use its index, which starts with the site.
    return [links.c.site_id.in_(select(sites.c.id).correlate(None)), links.c.key == url_key(url)]


def article_key_at(connection: Connection, url: str) -> int | None:
    """The article that is or was at `url`, or that `url` redirects to."""
    own = select(articles.c.key).where(articles.c.url_key == url_key(url), articles.c.standing != Standing.PENDING)
    linked = select(links.c.article_key).where(*links_to(url), links.c.article_key.is_not(None))
    found: int | None = connection.scalar(own.limit(1)) or connection.scalar(linked.limit(1))
    return found


def stored_key(connection: Connection, typed: str) -> int:
    """Like `article_key_at`, for a URL that the user expects to be stored."""
    url = understood(typed)
    if (key := article_key_at(connection, url)) is None:
        raise NewscrawlError(f"no article is stored for {url}; `newscrawl why` with this URL says why")
    return key
