"""Article versions.

A version is reserved, with its path, before any store writes it, and confirmed after all have. Whatever is still
pending after a crash can therefore be found and taken back.
"""

import os
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import BigInteger, Connection, bindparam, delete, func, insert, select, union_all, update

from newscrawl.discovery.urls import key, url_key
from newscrawl.ledger.copies import copy_key, is_copy, is_revision
from newscrawl.ledger.schema import Standing, abandoned, articles
from newscrawl.records import Article

MOST_COPIES_COMPARED = 20

_KEYS = bindparam("keys", type_=BigInteger, expanding=True)
_BY_URL = select(*articles.c["url_key", "key", "standing"]).where(articles.c.url_key.in_(_KEYS))
_VERSIONS = select(*articles.c["key", "version", "standing", "content_hash"]).where(articles.c.key.in_(_KEYS))
_COPY_KEYS = select(articles.c.copy_key).where(articles.c.copy_key.in_(_KEYS)).distinct()
_PATH_KEYS = union_all(*(select(each.c.path_key).where(each.c.path_key.in_(_KEYS)) for each in (articles, abandoned)))
_IDS = select(*articles.c["path_key", "id"]).where(articles.c.path_key.in_(_KEYS))
_LAST_SERIAL = select(func.max(articles.c.serial))
_SIDECAR = re.compile(r"(?:\.json|\.part)+$")


@dataclass(frozen=True, slots=True)
class Claim:
    """An article that asks to be stored. `article_key` is what its link was last time."""

    article: Article
    site_id: int
    article_key: int | None
    encoding: str | None
    # Gives the article the nth possible path, and returns that path.
    place: Callable[[int], Path]


@dataclass(slots=True)
class Grant:
    """With an `id`, the article is a new version to write at `path`. Without, it is known, or a copy."""

    key: int | None
    id: int | None = None
    path: Path | None = None
    copy_of: str | None = None


def reserve(
    connection: Connection, claims: Sequence[Claim], working_path: Path, writer: int | None = None
) -> list[Grant]:
    url_keys = [url_key(claim.article.url or "") for claim in claims]
    copy_keys = [copy_key(claim.article) for claim in claims]
    keys = {row.url_key: row.key for row in connection.execute(_BY_URL, {"keys": url_keys})}
    owners = [keys.get(own) or _moved_article(connection, claim) for own, claim in zip(url_keys, claims, strict=True)]
    latest = _latest_versions(connection, [owner for owner in owners if owner])
    relatives = _relatives(connection, copy_keys)
    likely_paths = [claim.place(0) for claim in claims]
    paths = _Paths(connection, likely_paths)

    grants, rows = [], []
    for claim, own_key, family, owner, likely in zip(claims, url_keys, copy_keys, owners, likely_paths, strict=True):
        article, article_key = claim.article, owner or own_key
        version, content_hash, is_pending = latest.get(article_key, (0, None, False))
        article.version = version + 1
        if is_pending or content_hash == article.content_hash:
            grants.append(Grant(article_key))
        elif not version and (original := next((each for each in relatives[family] if is_copy(article, each)), None)):
            grants.append(Grant(None, copy_of=original.url))
        else:
            path = paths.first_free(chain([likely], map(claim.place, count(1))))
            rows.append(_pending_row(claim, article_key, path, working_path) | {"writer": writer})
            latest[article_key] = (article.version, None, True)
            relatives[family].append(article)
            grants.append(Grant(article_key, path=path))
    if rows:
        connection.execute(insert(articles), rows)
        ids = {row.path_key: row.id for row in connection.execute(_IDS, {"keys": [row["path_key"] for row in rows]})}
        for grant in grants:
            grant.id = ids[_path_key(grant.path)] if grant.path else None
    return grants


def confirm(connection: Connection, ids: Sequence[int]) -> None:
    if not ids:
        return
    revised = connection.scalars(select(articles.c.key).where(articles.c.id.in_(ids), articles.c.version > 1)).all()
    changed = update(articles).values(serial=next_serial(connection))
    if revised:
        superseded = (articles.c.key.in_(revised), articles.c.standing == Standing.CURRENT)
        connection.execute(changed.where(*superseded).values(standing=Standing.ARCHIVED))
    connection.execute(changed.where(articles.c.id.in_(ids)).values(standing=Standing.CURRENT))


def next_serial(connection: Connection) -> int:
    return int(connection.scalar(_LAST_SERIAL) or 0) + 1


def withdraw(
    connection: Connection, /, erase: Callable[[Path], None], working_path: Path, **having: int | None
) -> None:
    """Take back pending versions: first their files, and then the rows that know where those are."""
    these = {"standing": Standing.PENDING, **having}
    if paths := connection.scalars(select(articles.c.path).filter_by(**these)).all():
        for path in paths:
            erase(working_path / path)
        connection.execute(delete(articles).filter_by(**these))


def keys_by_url(connection: Connection, url_keys: Sequence[int]) -> dict[int, int]:
    rows = connection.execute(_BY_URL, {"keys": url_keys})
    return {row.url_key: row.key for row in rows if row.standing != Standing.PENDING}


def count_new(connection: Connection, site_id: int, since: float) -> int:
    query = select(func.count()).where(
        articles.c.standing == Standing.CURRENT,
        articles.c.site_id == site_id,
        articles.c.stored_at >= since,
        articles.c.version == 1,
    )
    return connection.execute(query).scalar_one()


class _Paths:
    """Finds each article a path that no other has, in the ledger or on the disk."""

    def __init__(self, connection: Connection, likely: Sequence[Path]) -> None:
        self._connection = connection
        self._looked_up = {_path_key(path) for path in likely}
        self._taken = set(connection.scalars(_PATH_KEYS, {"keys": list(self._looked_up)}))

    def first_free(self, choices: Iterable[Path]) -> Path:
        path = next(filter(self._is_free, choices))
        self._taken.add(_path_key(path))
        return path

    def _is_free(self, path: Path) -> bool:
        path_key = _path_key(path)
        if path_key not in self._looked_up:
            self._taken.update(self._connection.scalars(_PATH_KEYS, {"keys": [path_key]}))
        return not (path_key in self._taken or os.path.lexists(path) or os.path.lexists(f"{path}.json"))


def _path_key(path: Path) -> int:
    # Some file systems ignore case, and one article's HTML file must not be another's JSON file.
    return key(_SIDECAR.sub("", str(path).casefold()))


def _moved_article(connection: Connection, claim: Claim) -> int | None:
    """The link's old article, if the new URL that it redirects to still holds that story."""
    if claim.article_key is None:
        return None
    newest = select(articles.c.record).where(articles.c.key == claim.article_key).order_by(articles.c.version.desc())
    record = connection.scalar(newest.limit(1))
    return (
        claim.article_key if record and is_revision(claim.article, Article.from_record(orjson.loads(record))) else None
    )


def _latest_versions(connection: Connection, keys: list[int]) -> dict[int, tuple[int, str | None, bool]]:
    rows = sorted(connection.execute(_VERSIONS, {"keys": keys}), key=lambda row: row.version) if keys else []
    return {row.key: (row.version, row.content_hash, row.standing == Standing.PENDING) for row in rows}


def _relatives(connection: Connection, copy_keys: list[int]) -> defaultdict[int, list[Article]]:
    """The stored articles that a claim could be a copy of."""
    relatives = defaultdict(list)
    for family in connection.scalars(_COPY_KEYS, {"keys": copy_keys}).all():
        newest = select(articles.c.record).where(articles.c.copy_key == family).order_by(articles.c.id.desc())
        records = connection.scalars(newest.limit(MOST_COPIES_COMPARED))
        relatives[family] = [Article.from_record(orjson.loads(record)) for record in records]
    return relatives


def derived_columns(article: Article) -> dict[str, Any]:
    """The columns that follow from the article alone."""
    record = article.get_serializable_dict()
    return {
        "copy_key": copy_key(article),
        "content_hash": record["content_hash"],
        "date_publish": article.date_publish and article.date_publish.replace(tzinfo=None),
        "date_publish_utc": record["date_publish_utc"],
        "language": article.language,
        "paywalled": article.paywalled,
        "record": orjson.dumps(record).decode(),
    }


def _pending_row(claim: Claim, article_key: int, path: Path, working_path: Path) -> dict[str, Any]:
    return derived_columns(claim.article) | {
        "key": article_key,
        "version": claim.article.version,
        "standing": Standing.PENDING,
        "site_id": claim.site_id,
        "url_key": url_key(claim.article.url or ""),
        "path_key": _path_key(path),
        # Relative where it can be, so that the folder can be moved.
        "path": str(path).removeprefix(f"{working_path}{os.sep}"),
        "encoding": claim.encoding,
        "stored_at": time.time(),
    }
