"""Versions in a store of documents, where the highest version of an article is current and the others are archived."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from newscrawl.storage.store import Entry

# Only newscrawl's documents have this field.
KEY_FIELD = "article_key"

DatabaseDocument = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Changes:
    """The documents to write as current versions, and those to write to the archive."""

    current: list[DatabaseDocument]
    archived: list[DatabaseDocument]


def changes(held: Iterable[DatabaseDocument], entries: Sequence[Entry]) -> Changes:
    """What to write for `entries`, given the current documents that the store holds for their articles."""
    latest = {document[KEY_FIELD]: document for document in held}
    current: dict[str, DatabaseDocument] = {}
    archived: dict[tuple[str, int], DatabaseDocument] = {}
    for entry in entries:
        # As text, since JavaScript would round the number.
        key, version = str(entry.key), entry.article.version
        document: DatabaseDocument = entry.article.get_serializable_dict() | {KEY_FIELD: key}
        rival = latest.get(key, document)
        if version < rival["version"]:
            archived[key, version] = document
            continue
        if version > rival["version"]:
            archived[key, rival["version"]] = rival
        latest[key] = current[key] = document
    return Changes(list(current.values()), list(archived.values()))
