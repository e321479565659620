"""Article versions in Redis, under news-please's keys and in its format: JSON compressed with xz."""

import logging
import lzma
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice, repeat
from typing import Any

import orjson
from pydantic import ConfigDict, SecretStr

from newscrawl.config.folder import Configuration
from newscrawl.config.secrets import reveal
from newscrawl.config.values import HostName, Port
from newscrawl.errors import ConfigError
from newscrawl.names import load
from newscrawl.storage.documents import KEY_FIELD, DatabaseDocument, changes
from newscrawl.storage.field_types import DEFAULTS
from newscrawl.storage.server import ANSWER_TIMEOUT, CONNECT_TIMEOUT, ServerSection, StoreServer
from newscrawl.storage.store import Entry

logger = logging.getLogger(__name__)

KEYS_PER_REQUEST = 500
XZ_THREADS = 4

_CURRENT, _ARCHIVE = "CurrentVersions", "ArchiveVersions"
# From an article's key to the name of its current version, which changes with its URL.
_POINTERS = "ArticleKeys"
# Where another program's value waits while newscrawl needs its name.
_SET_ASIDE = "SetAside"
# The client takes Python objects for these, so the user gives their dotted paths.
_OBJECTS = ("retry", "retry_on_error", "redis_connect_func", "credential_provider", "ssl_ocsp_context")


class RedisSection(ServerSection):
    """The address, login and key names of a Redis server, and options for its client."""

    model_config = ConfigDict(extra="allow")
    passed_on = (
        "client_name",
        "protocol",
        "unix_socket_path",
        "socket_timeout",
        "socket_connect_timeout",
        "socket_keepalive",
        "socket_keepalive_options",
        "encoding",
        "encoding_errors",
        "retry",
        "retry_on_timeout",
        "retry_on_error",
        "max_connections",
        "single_connection_client",
        "health_check_interval",
        "redis_connect_func",
        "credential_provider",
        "ssl",
        "ssl_keyfile",
        "ssl_certfile",
        "ssl_cert_reqs",
        "ssl_ca_certs",
        "ssl_ca_path",
        "ssl_ca_data",
        "ssl_check_hostname",
        "ssl_validate_ocsp",
        "ssl_validate_ocsp_stapled",
        "ssl_ocsp_context",
        "ssl_ocsp_expected_cert",
        "ssl_min_version",
        "ssl_ciphers",
    )

    host: HostName = "localhost"
    port: Port = 6379
    db: int = 0
    username: str | None = None
    password: SecretStr | None = None
    ssl_password: SecretStr | None = None
    key_prefix: str = ""
    enable_archive: bool = True
    ttl: int = -1
    dangerously_flush_db: bool = False

    def __str__(self) -> str:
        address = getattr(self, "unix_socket_path", f"{self.host}:{self.port}")
        return f"Redis at {address}, database {self.db}"

    def deleted_by_reset(self) -> str:
        if self.dangerously_flush_db:
            return f"every key in {self}, as dangerously_flush_db is set"
        return super().deleted_by_reset()


class RedisStore:
    """Keeps each version under a key of its own in Redis."""

    def __init__(self, configuration: Configuration) -> None:
        # Not at the top: the module is imported to check `[Redis]`, even where the client is not installed.
        from redis import Redis, RedisError
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        self._client_error = RedisError
        self._section = section = configuration.settings.section(RedisSection)
        secrets: dict[str, Any] = {
            key: reveal(getattr(section, key), f"[Redis] {key}") for key in ("password", "ssl_password")
        }
        self._server = StoreServer(section)
        # xz is most of the work. It frees Python's lock, which a lone thread would wait to regain for each article.
        self._xz = ThreadPoolExecutor(XZ_THREADS, "xz")
        self._ttl = section.ttl if section.ttl > 0 else None
        options: dict[str, Any] = {"socket_connect_timeout": CONNECT_TIMEOUT, "socket_timeout": ANSWER_TIMEOUT}
        # Enough to replace a stale connection. Waiting for a server that is down is left to the crawl's retries.
        options["retry"] = Retry(NoBackoff(), retries=1)
        with self._starting():
            for key, value in (section.model_extra or {}).items():
                options[key] = _imported(key, value) if key in _OBJECTS else value
            self._redis: Any = Redis(
                section.host, section.port, section.db, username=section.username, **options | secrets
            )

    def open(self) -> None:
        with self._starting():
            # Changes nothing, and fails for a replica or a user that may only read.
            self._redis.set(self._name(_POINTERS, "probe"), "", xx=True)
        with self._reporting():
            self._add_new_fields()

    def write(self, entries: Sequence[Entry]) -> None:
        with self._reporting():
            held = self._held(entries)
            planned = changes(held.values(), entries)
            archived = planned.archived if self._section.enable_archive else []
            documents = [*archived, *planned.current]
            usual = [self._name(_ARCHIVE, each["url"], each["version"]) for each in archived]
            usual += [self._name(_CURRENT, each["url"]) for each in planned.current]
            names = self._kept_apart(usual, documents, held)
            new = {each[KEY_FIELD]: name for each, name in zip(planned.current, names[len(archived) :], strict=True)}
            packed = chain(
                self._xz.map(_packed, archived, repeat(True)), self._xz.map(_packed, planned.current, repeat(False))
            )
            values = dict(zip(names, packed, strict=True))
            foreign = self._foreign([name for name in values if name not in held])
            values |= {self._name(_POINTERS, key): name for key, name in new.items()}
            with self._redis.pipeline(transaction=True) as transaction:
                for name in foreign:
                    transaction.rename(name, self._name(_SET_ASIDE, "") + name)
                for name, document in held.items():
                    if document[KEY_FIELD] in new and name not in values:
                        transaction.delete(name)
                for name, value in values.items():
                    transaction.set(name, value, ex=self._ttl)
                transaction.execute()

    def reset(self) -> None:
        with self._reporting():
            if self._section.dangerously_flush_db:
                self._redis.flushdb()
                return
            for family in (_ARCHIVE, _CURRENT, _POINTERS):
                for names in self._scan(family):
                    if ours := set(names).difference(() if family == _POINTERS else self._foreign(names)):
                        self._redis.unlink(*ours)
            for names in self._scan(_SET_ASIDE):
                for name in set(names):
                    self._redis.renamenx(name, name.removeprefix(self._name(_SET_ASIDE, "")))

    def close(self) -> None:
        self._xz.shutdown()
        self._redis.close()

    def _add_new_fields(self) -> None:
        """Give the values of an earlier release the article's defaults."""
        # All values have the same fields, except while this is under way. So one value and a note tell if it is due.
        note = self._name(_POINTERS, "adding fields")
        if not self._redis.exists(note):
            current = (name for pointers in self._scan(_POINTERS) for name in self._read(pointers) if name)
            sample = next(filter(None, (_unpacked(self._read([name])[0]) for name in current)), None)
            if sample is None or sample.keys() >= DEFAULTS.keys():
                return
            self._redis.set(note, "")
        logger.info("Adding the article's new fields to the values in %s", self._server)
        for names in chain(self._scan(_ARCHIVE), self._scan(_CURRENT)):
            with self._redis.pipeline(transaction=False) as pipeline:
                for name, value in zip(names, self._xz.map(_completed, self._read(names)), strict=True):
                    if value:
                        pipeline.set(name, value, xx=True, keepttl=True)
                pipeline.execute()
        self._redis.delete(note)

    def _kept_apart(
        self, usual: list[bytes], documents: list[DatabaseDocument], held: dict[bytes, DatabaseDocument]
    ) -> list[bytes]:
        """A publisher may use one URL for several articles. The first keeps the usual name; others add their key."""
        others = [name for name in usual if name not in held]
        found = held | {name: _unpacked(value) for name, value in zip(others, self._read(others), strict=True)}
        owners = {name: each[KEY_FIELD] for name, each in found.items() if each}
        return [
            name if owners.setdefault(name, key) == key else name + f"::{key}".encode()
            for name, key in zip(usual, (each[KEY_FIELD] for each in documents), strict=True)
        ]

    def _name(self, family: str, *parts: object) -> bytes:
        return "::".join([self._section.key_prefix + family, *map(str, parts)]).encode()

    def _held(self, entries: Sequence[Entry]) -> dict[bytes, DatabaseDocument]:
        """The current versions of these articles, by name."""
        keys = {str(entry.key) for entry in entries}
        names = [name for name in self._read([self._name(_POINTERS, key) for key in keys]) if name]
        documents = zip(names, self._xz.map(_unpacked, self._read(names)), strict=True)
        return {name: each for name, each in documents if each and each[KEY_FIELD] in keys}

    def _foreign(self, names: list[bytes]) -> list[bytes]:
        """Those names that hold something newscrawl did not write. `MGET` has no value for a list or a hash."""
        values = dict(zip(names, self._read(names), strict=True))
        unread = [name for name, value in values.items() if value is None]
        others = [name for name in unread if self._redis.exists(name)] if unread and self._redis.exists(*unread) else []
        return others + [name for name, value in values.items() if value is not None and not _unpacked(value)]

    def _read(self, names: list[bytes]) -> list[bytes | None]:
        return self._redis.mget(names) if names else []

    def _scan(self, family: str) -> Iterator[list[bytes]]:
        pattern = re.sub(rb"[][*?\\]", rb"\\\g<0>", self._name(family, "")) + b"*"
        names = self._redis.scan_iter(pattern, count=KEYS_PER_REQUEST)
        return iter(lambda: list(islice(names, KEYS_PER_REQUEST)), [])

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except self._client_error as error:
            # A server that does not know a login command quotes it, password and all.
            raise self._server.unusable(str(error).partition(", with args beginning with")[0]) from None

    @contextmanager
    def _starting(self) -> Iterator[None]:
        """The client checks its options only as it uses them."""
        try:
            with self._reporting():
                yield
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise ConfigError(f"[Redis] the client cannot use one of these keys: {error}") from None


def _imported(key: str, value: object) -> object:
    return [_imported(key, each) for each in value] if isinstance(value, list | tuple) else load(key, str(value))


def _packed(document: DatabaseDocument, is_archived: bool) -> bytes:
    version = document["version"]
    links = {"__version": version, "__ancestor": version - 1, "__descendant": version + 1 if is_archived else 0}
    return _compressed(document | links)


def _completed(value: bytes | None) -> bytes | None:
    """None unless newscrawl wrote it, and it lacks a field."""
    document = _unpacked(value)
    return _compressed(DEFAULTS | document) if document and DEFAULTS.keys() - document.keys() else None


def _compressed(document: DatabaseDocument) -> bytes:
    # The default level takes several times as long, to save a few bytes in a hundred.
    return lzma.compress(orjson.dumps(document), preset=0)


def _unpacked(value: bytes | None) -> DatabaseDocument | None:
    """None unless newscrawl wrote it."""
    try:
        document = orjson.loads(lzma.decompress(value or b""))
    except (lzma.LZMAError, orjson.JSONDecodeError):
        return None
    return document if isinstance(document, dict) and KEY_FIELD in document else None
