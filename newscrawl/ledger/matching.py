"""Finds the stored article that a page is the same as. The rule is in `extraction/identity.py`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, Self

import orjson
from sqlalchemy import BigInteger, Connection, Row, bindparam, delete, func, insert, select

from newscrawl.batching import chunks
from newscrawl.extraction import identity
from newscrawl.extraction.identity import CrawledArticle, Relation
from newscrawl.ledger import seen_notices
from newscrawl.ledger.schema import Standing, aliases, articles
from newscrawl.records import Article, Link
from newscrawl.text import hash64
from newscrawl.urls import url_key

_KEYS = bindparam("keys", type_=BigInteger, expanding=True)
_HOLDERS = select(aliases).where(aliases.c.alias.in_(_KEYS))
_AT_ADDRESSES = select(*articles.c["url_key", "key"]).where(articles.c.url_key.in_(_KEYS)).order_by(articles.c.id)
_NEWEST_IDS = select(func.max(articles.c.id)).where(articles.c.key.in_(_KEYS)).group_by(articles.c.key)
_BY_ID = select(articles).where(articles.c.id.in_(_KEYS))
_FORGET = delete(aliases).where(aliases.c.alias.in_(_KEYS))
_SUREST_FIRST = list(Relation)


@dataclass(frozen=True, slots=True)
class StoredVersion:
    """An article's newest row in the ledger."""

    key: int
    article: Article
    site_id: int
    guid: str | None
    is_pending: bool = True
    # The rest is known only once the row is written.
    id: int = 0
    path: str = ""
    encoding: str | None = None
    extraction: int = 0
    stored_at: float = float("inf")

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        article, is_pending = Article.from_record(orjson.loads(row.record)), row.standing == Standing.PENDING
        written = row.id, row.path, row.encoding, row.extraction, row.stored_at
        return cls(row.key, article, row.site_id, row.guid, is_pending, *written)

    @property
    def found(self) -> CrawledArticle:
        return CrawledArticle(self.article, self.site_id, Link(self.article.url or "", guid=self.guid))


@dataclass(frozen=True, slots=True)
class StoredMatch:
    """A stored article that a page is the same as, and how the two are related."""

    stored: StoredVersion
    relation: Relation
    # Its address last showed something else.
    has_notice: bool


@dataclass(frozen=True, slots=True)
class ArticleLookup:
    """A page to find among the stored articles, with the keys that may lead to it."""

    found: CrawledArticle
    addresses: list[int]
    aliases: list[int]
    # The article that the page's link gave last time.
    linked: int | None = None
    # Only an article that was stored before this time can have moved since.
    moved_before: float = 0
    # Articles that have turned out to be other stories.
    dismissed: frozenset[int] = frozenset()

    @classmethod
    def of(cls, found: CrawledArticle, linked: int | None = None, moved_before: float = 0) -> Self:
        return cls(found, identity.addresses(found), identity.aliases(found), linked, moved_before)


class MatchCandidates:
    """The stored articles that a batch of pages may be, and those that the batch itself adds."""

    def __init__(self, connection: Connection, searches: Sequence[ArticleLookup]) -> None:
        self._connection = connection
        addresses = [each for search in searches for each in search.addresses]
        names = [*addresses, *(each for search in searches for each in search.aliases)]
        self._holders = {row.alias: row.article_key for row in _rows(connection, _HOLDERS, names)}
        self._at = {row.url_key: row.key for row in _rows(connection, _AT_ADDRESSES, addresses)}
        linked = (search.linked for search in searches if search.linked)
        # A new article's key is that of its address, which one that has moved away may still have.
        self._newest = newest_versions(connection, {*self._holders.values(), *self._at.values(), *linked, *addresses})
        self._with_notice = seen_notices.open_for(connection, list(self._newest))
        self._new_aliases: dict[int, int] = {}

    def match(self, search: ArticleLookup) -> StoredMatch | None:
        at_addresses = map(self._at.get, search.addresses)
        keys = dict.fromkeys([*at_addresses, search.linked, *map(self._holders.get, search.addresses + search.aliases)])
        matches = []
        for each in keys:
            if each in self._newest and each not in search.dismissed:
                stored = self._newest[each]
                relation = identity.relation(search.found, stored.found, each == search.linked)
                if relation and (relation is not Relation.PERHAPS_MOVED or stored.stored_at < search.moved_before):
                    matches.append(StoredMatch(stored, relation, each in self._with_notice))
        return min(matches, key=lambda match: _SUREST_FIRST.index(match.relation), default=None)

    def free_key(self, found: CrawledArticle) -> int:
        """The key for a new article."""
        if (usual := url_key(found.url)) not in self._newest:
            return usual
        others = (hash64(f"{found.url} {found.article.content_hash} {number}") for number in count())
        return next(each for each in others if not newest_version(self._connection, each))

    def note_pending(self, search: ArticleLookup, article_key: int) -> None:
        found = search.found
        self._newest[article_key] = StoredVersion(article_key, found.article, found.site_id, found.guid)
        self._at[search.addresses[0]] = article_key
        self.note_aliases(search, article_key)

    def note_aliases(self, search: ArticleLookup, article_key: int) -> None:
        changed = {alias: article_key for alias in search.aliases if self._holders.get(alias) != article_key}
        self._holders |= changed
        self._new_aliases |= changed

    def save_aliases(self) -> None:
        save_aliases(self._connection, self._new_aliases)


def newest_versions(connection: Connection, keys: Iterable[int]) -> dict[int, StoredVersion]:
    ids = [each for (each,) in _rows(connection, _NEWEST_IDS, keys)]
    return {row.key: StoredVersion.of(row) for row in _rows(connection, _BY_ID, ids)}


def newest_version(connection: Connection, article_key: int) -> StoredVersion | None:
    return newest_versions(connection, [article_key]).get(article_key)


def has_had_text(connection: Connection, article_key: int, content_hash: str) -> bool:
    """Whether any version of the article has this title and text."""
    query = select(articles.c.id).where(articles.c.key == article_key, articles.c.content_hash == content_hash)
    return connection.scalar(query.limit(1)) is not None


def save_aliases(connection: Connection, holders: Mapping[int, int]) -> None:
    for chunk in chunks(sorted(holders)):
        connection.execute(_FORGET, {"keys": chunk})
        connection.execute(insert(aliases), [{"alias": alias, "article_key": holders[alias]} for alias in chunk])


def _rows(connection: Connection, query: Any, keys: Iterable[int]) -> Iterable[Row[Any]]:
    return chain.from_iterable(connection.execute(query, {"keys": chunk}).all() for chunk in chunks(list(set(keys))))
