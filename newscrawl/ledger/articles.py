"""Article versions.

A version is reserved, with its path, before any store writes it, and confirmed after all have. Whatever is still
pending after a crash can therefore be found and taken back.
"""

import os
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import BigInteger, Connection, bindparam, delete, func, insert, select, union_all, update

from newscrawl.extraction.identity import CrawledArticle, Relation
from newscrawl.ledger.matching import ArticleLookup, MatchCandidates, StoredMatch
from newscrawl.ledger.schema import Standing, abandoned, articles
from newscrawl.records import Article
from newscrawl.text import hash64
from newscrawl.times import HOUR
from newscrawl.urls import url_key

_KEYS = bindparam("keys", type_=BigInteger, expanding=True)
_BY_URL = select(*articles.c["url_key", "key", "standing"]).where(articles.c.url_key.in_(_KEYS)).order_by(articles.c.id)
_PATH_KEYS = union_all(*(select(each.c.path_key).where(each.c.path_key.in_(_KEYS)) for each in (articles, abandoned)))
_IDS = select(*articles.c["path_key", "id"]).where(articles.c.path_key.in_(_KEYS))
_UPDATE = update(articles).where(articles.c.id == bindparam("version_id"))
_LAST_SERIAL = select(func.max(articles.c.serial))
_SIDECAR = re.compile(r"(?:\.json|\.part)+$")


@dataclass(frozen=True, slots=True)
class VersionRequest:
    """An extracted article for which a version and a path are to be reserved."""

    search: ArticleLookup
    # Gives the article the nth possible path, and returns that path.
    assign_path: Callable[[int], Path]
    encoding: str | None = None
    extraction: int = 0
    # The id of the version that it has been found to be an edit of.
    follows: int | None = None


@dataclass(slots=True)
class Reservation:
    """The answer to a `VersionRequest`.

    With an `id`, it is a new version to write at `path`. With a `match`, the caller must judge that and ask again.
    """

    key: int
    id: int | None = None
    path: Path | None = None
    match: StoredMatch | None = None


def reserve(
    connection: Connection, requests: Sequence[VersionRequest], working_path: Path, writer: int | None = None
) -> list[Reservation]:
    candidates = MatchCandidates(connection, [request.search for request in requests])
    likely_paths = [request.assign_path(0) for request in requests]
    paths = _FreePaths(connection, likely_paths)
    reservations, rows, unchanged = [], [], []
    for request, likely in zip(requests, likely_paths, strict=True):
        found, match = request.search.found, candidates.match(request.search)
        if match and _is_unchanged(found, match):
            reservations.append(Reservation(match.stored.key))
            latest = {"guid": found.guid or match.stored.guid, "extraction": request.extraction}
            if not match.stored.is_pending and list(latest.values()) != [match.stored.guid, match.stored.extraction]:
                unchanged.append(latest | {"version_id": match.stored.id})
                candidates.note_aliases(request.search, match.stored.key)
        elif match and (match.stored.is_pending or match.stored.id != request.follows):
            reservations.append(Reservation(match.stored.key, match=match))
        else:
            article_key = match.stored.key if match else candidates.free_key(found)
            found.article.version = match.stored.article.version + 1 if match else 1
            path = paths.first_free(chain([likely], map(request.assign_path, count(1))))
            rows.append(_pending_row(request, article_key, path, working_path) | {"writer": writer})
            candidates.note_pending(request.search, article_key)
            reservations.append(Reservation(article_key, path=path))
    candidates.save_aliases()
    if unchanged:
        connection.execute(_UPDATE, unchanged)
    if rows:
        connection.execute(insert(articles), rows)
        ids = {row.path_key: row.id for row in connection.execute(_IDS, {"keys": [row["path_key"] for row in rows]})}
        for reservation in reservations:
            reservation.id = ids[_path_key(reservation.path)] if reservation.path else None
    return reservations


def _is_unchanged(found: CrawledArticle, match: StoredMatch) -> bool:
    """Whether nothing is left to judge. A page that two links lead to at once is stored by the first."""
    stored = match.stored
    is_same_text = stored.article.content_hash == found.article.content_hash and not match.has_notice
    return match.relation is Relation.SAME_PAGE and (stored.is_pending or is_same_text)


def confirm(connection: Connection, ids: Sequence[int]) -> None:
    if not ids:
        return
    revised = connection.scalars(select(articles.c.key).where(articles.c.id.in_(ids), articles.c.version > 1)).all()
    changed = update(articles).values(serial=next_serial(connection))
    if revised:
        superseded = (articles.c.key.in_(revised), articles.c.standing == Standing.CURRENT)
        connection.execute(changed.where(*superseded).values(standing=Standing.SUPERSEDED))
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


def latest_of_site(connection: Connection, site_id: int, limit: int) -> list[Article]:
    query = select(articles.c.record).where(articles.c.standing == Standing.CURRENT, articles.c.site_id == site_id)
    records = connection.scalars(query.order_by(articles.c.stored_at.desc()).limit(limit))
    return [Article.from_record(orjson.loads(record)) for record in records]


def count_new(connection: Connection, site_id: int, since: float) -> int:
    query = select(func.count()).where(
        articles.c.standing == Standing.CURRENT,
        articles.c.site_id == site_id,
        # A run with the clock ahead has left later times.
        articles.c.stored_at.between(since, time.time() + HOUR),
        articles.c.version == 1,
    )
    return connection.execute(query).scalar_one()


class _FreePaths:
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
    return hash64(_SIDECAR.sub("", str(path).casefold()))


def derived_columns(article: Article) -> dict[str, Any]:
    """The columns that follow from the article alone."""
    record = article.get_serializable_dict()
    return {
        "url_key": url_key(article.url or ""),
        "content_hash": record["content_hash"],
        "date_publish": article.date_publish and article.date_publish.replace(tzinfo=None),
        "date_publish_utc": record["date_publish_utc"],
        "language": article.language,
        "paywalled": article.paywalled,
        "is_partial": article.is_partial,
        "record": orjson.dumps(record).decode(),
    }


def _pending_row(request: VersionRequest, article_key: int, path: Path, working_path: Path) -> dict[str, Any]:
    found = request.search.found
    return derived_columns(found.article) | {
        "key": article_key,
        "version": found.article.version,
        "standing": Standing.PENDING,
        "site_id": found.site_id,
        "guid": found.guid,
        "extraction": request.extraction,
        "path_key": _path_key(path),
        # Relative where it can be, so that the folder can be moved.
        "path": str(path).removeprefix(f"{working_path}{os.sep}").replace(os.sep, "/"),
        "encoding": request.encoding,
        "stored_at": time.time(),
    }
