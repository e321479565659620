"""Article versions in two indices of Elasticsearch or OpenSearch."""

import logging
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import orjson

from newscrawl.config.folder import Configuration
from newscrawl.errors import ConfigError, StoreError
from newscrawl.storage.documents import KEY_FIELD, DatabaseDocument, changes
from newscrawl.storage.elasticsearch_client import UNEXPECTED, BusyError, Client, ElasticsearchSection, explained
from newscrawl.storage.field_types import DEFAULTS, FIELD_TYPES
from newscrawl.storage.server import ANSWER_TIMEOUT
from newscrawl.storage.store import Entry

logger = logging.getLogger(__name__)

BULK_BYTES = 5 * 2**20
# Seconds between attempts while the server is too busy.
PAUSES = (0.5, 1, 2, 4, 8)
# By default a server waits a minute for a shard, and could so apply a write long after we gave up on it.
BULK = f"_bulk?timeout={ANSWER_TIMEOUT // 3}s"
# Earlier ones need mapping types.
OLDEST_VERSION = 7
VERSION_TIMEOUT = 2

_OURS = {"query": {"exists": {"field": KEY_FIELD}}}
_ADD_FIELDS = "for (def name : params.added.keySet()) { ctx._source.putIfAbsent(name, params.added[name]) }"
# A pattern or a list would aim `reset` at other indices.
_INDEX_NAME = re.compile(r'[^-_+.\\/*?"<>|,#:\s][^\\/*?"<>|,#:\s]*')
# Lucene refuses a term over 32,766 bytes, and a character takes up to four.
_KEYWORD = {"type": "keyword", "ignore_above": 8191}
_BY_TYPE: dict[type, dict[str, Any]] = {
    str: {"type": "text", "fields": {"keyword": _KEYWORD}},
    list: {"type": "text", "fields": {"keyword": _KEYWORD}},
    int: {"type": "long"},
    bool: {"type": "boolean"},
    datetime: {"type": "date", "format": "yyyy-MM-dd HH:mm:ss"},
    # Kept but not indexed: its keys are the user's, and their types may differ between sites.
    dict: {"type": "object", "enabled": False},
}
_PROPERTIES = {
    **{name: _BY_TYPE[kind] for name, kind in FIELD_TYPES.items()},
    **dict.fromkeys(("filename", "language", "date_source", "date_precision", "content_hash", "ancestor"), _KEYWORD),
    "maintext": {"type": "text"},
}


class ElasticsearchStore:
    """Keeps current versions in one index, and earlier ones in another."""

    def __init__(self, configuration: Configuration) -> None:
        section = configuration.settings.section(ElasticsearchSection)
        self._indices = section.index_current, section.index_archive
        if len(set(filter(_INDEX_NAME.fullmatch, self._indices))) < len(self._indices):
            raise ConfigError("[Elasticsearch] index_current and index_archive must each name one index of its own")
        self._current, self._archive = (quote(each) for each in self._indices)
        self._mapping = _completed(section.mapping or {})
        self._client = Client(configuration)

    def open(self) -> None:
        try:
            for index in (self._current, self._archive):
                self._prepare(index)
                # Changes nothing, and fails for a user or an index that may only read.
                self._bulk(index, [b'{"delete":{"_id":"newscrawl-probe"}}\n'])
        except (LookupError, TypeError, AttributeError):
            # Another kind of server, which also speaks JSON.
            raise self._outdated() or self._client.server.unusable(UNEXPECTED) from None
        except StoreError as error:
            raise self._outdated() or error from None

    def write(self, entries: Sequence[Entry]) -> None:
        for pause in PAUSES:
            with suppress(BusyError):
                return self._write(entries)
            time.sleep(pause)
        return self._write(entries)

    def reset(self) -> None:
        for index in (self._archive, self._current):
            self._client.call("POST", f"/{index}/_refresh")
            answer = self._client.call("POST", f"/{index}/_delete_by_query?refresh=true", _OURS, timeout=None)
            if answer["failures"] or answer["timed_out"]:
                raise self._client.server.unusable(f"only some articles were deleted: {answer['failures'][:1]}")

    def close(self) -> None:
        self._client.close()

    def _outdated(self) -> StoreError | None:
        """Asked only after a failure, since it takes a privilege that nothing else needs."""
        with suppress(StoreError, LookupError, TypeError, AttributeError, ValueError):
            version = self._client.call("GET", "/", timeout=VERSION_TIMEOUT)["version"]
            if version.get("distribution") != "opensearch" and int(version["number"].split(".")[0]) < OLDEST_VERSION:
                needed = f"Elasticsearch {OLDEST_VERSION} or later, or OpenSearch"
                return self._client.server.unusable(f"it is version {version['number']}; this needs {needed}")
        return None

    def _prepare(self, index: str) -> None:
        found = self._client.call("GET", f"/{index}/_mapping", tolerated=["index_not_found_exception"])
        if not found:
            created = {"mappings": self._mapping}
            self._client.call("PUT", f"/{index}", created, tolerated=["resource_already_exists_exception"])
            return
        # The answer is by index, since the name may be an alias.
        mapped = {name for each in found.values() for name in each["mappings"].get("properties", ())}
        if missing := {name: field for name, field in self._mapping["properties"].items() if name not in mapped}:
            self._client.call("PUT", f"/{index}/_mapping", {"properties": missing})
            if KEY_FIELD in mapped and (added := {name: DEFAULTS[name] for name in missing if name in DEFAULTS}):
                self._add_fields(index, added)

    def _add_fields(self, index: str, added: DatabaseDocument) -> None:
        """Give the documents of an earlier release the article's defaults."""
        logger.info("Adding %s to the documents in %s", ", ".join(added), index)
        script = {"script": {"source": _ADD_FIELDS, "params": {"added": added}}}
        try:
            self._client.call("POST", f"/{index}/_refresh")
            # A document that is written meanwhile has the fields.
            self._client.call("POST", f"/{index}/_update_by_query?conflicts=proceed", _OURS | script, timeout=None)
        except StoreError as error:
            # A server may forbid scripts, and can store articles all the same.
            logger.warning("%s; `newscrawl sync elasticsearch` adds the new fields to older documents", error)

    def _write(self, entries: Sequence[Entry]) -> None:
        planned = changes(self._held(entries), entries)
        # There are no transactions. In this order, a version is never overwritten before its copy is safe.
        self._bulk(self._archive, (_action(_archive_id(each, each["version"]), each) for each in planned.archived))
        self._bulk(self._current, (_action(each[KEY_FIELD], each) for each in planned.current))

    def _held(self, entries: Sequence[Entry]) -> Iterator[DatabaseDocument]:
        """Unlike a search, this sees what was written a moment ago."""
        ids = list({str(entry.key) for entry in entries})
        for found in self._client.call("POST", f"/{self._current}/_mget", {"ids": ids})["docs"] if ids else ():
            # A shard that is down must not pass for an empty one.
            if "error" in found:
                raise self._client.server.unusable(explained(found["error"]))
            if found["found"]:
                yield found["_source"]

    def _bulk(self, index: str, actions: Iterable[bytes]) -> None:
        for body in _bodies(actions):
            for item in self._client.call("POST", f"/{index}/{BULK}", body)["items"]:
                (result,) = item.values()
                if result["status"] == HTTPStatus.BAD_REQUEST:
                    raise self._client.server.refusal(explained(result["error"]))
                if "error" in result:
                    raise self._client.failure(result["status"], result["error"])


def _completed(mapping: dict[str, Any]) -> dict[str, Any]:
    """The user's mapping, whole or only its fields, with ours for the fields that it leaves out."""
    whole = mapping if "properties" in mapping else mapping.get("mappings", {"properties": mapping})
    if not (isinstance(whole, dict) and isinstance(whole.get("properties"), dict)):
        raise ConfigError('[Elasticsearch] mapping: expected {"properties": {"FIELD": {"type": ...}, ...}}')
    return whole | {"properties": _PROPERTIES | whole["properties"] | {KEY_FIELD: _KEYWORD}}


def _archive_id(document: DatabaseDocument, version: int) -> str:
    return f"{document[KEY_FIELD]}_{version}"


def _action(document_id: str, document: DatabaseDocument) -> bytes:
    previous = document["version"] - 1
    source = document | {"ancestor": _archive_id(document, previous) if previous else None}
    return b"%b\n%b\n" % (orjson.dumps({"index": {"_id": document_id}}), orjson.dumps(source))


def _bodies(actions: Iterable[bytes]) -> Iterator[bytes]:
    body = bytearray()
    for action in actions:
        if body and len(body) + len(action) > BULK_BYTES:
            yield bytes(body)
            body.clear()
        body += action
    if body:
        yield bytes(body)
