"""A user's description of a listing's entries: which to skip, and where their fields are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any

from newscrawl.discovery.entries import EntryOptions, ListingEntry
from newscrawl.discovery.finders import CssFinder, Finder, PathFinder, StaticFinder
from newscrawl.discovery.limits import MOST_ENTRIES, at_most
from newscrawl.discovery.listing import listed_time
from newscrawl.records import Link, Origin

LISTS = ("authors", "categories", "tags", "attachments")
ADDRESSES = ("link", "image_url", "attachments")
DATES = ("published", "modified")
FIELDS = ("id", "link", "title", "description", "content", *DATES, "image_url", *LISTS)


@dataclass(frozen=True, slots=True)
class EntryField:
    """Where one field of an entry is. Its parts are joined into one text, or with `is_list` into one list."""

    parts: tuple[Finder, ...]
    is_list: bool = False


@dataclass(frozen=True, slots=True)
class Skip:
    """A rule for leaving out entries. It applies when all of its conditions hold."""

    finder: CssFinder | PathFinder
    position: int | None = None
    text: str | None = None
    contains: str | None = None

    def applies(self, entry: Any, position: int) -> bool:
        if self.position not in (None, position):
            return False
        if self.text is None and self.contains is None:
            return self.finder.is_in(entry)
        texts = self.finder.texts(entry) or [""]
        return any(self.text in (None, text) and (self.contains or "") in text for text in texts)


@dataclass(frozen=True, slots=True)
class EntryLayout:
    """Turns a listing's entries into links, with the user's fields, extras and skip rules."""

    fields: Mapping[str, EntryField] = field(default_factory=dict)
    extras: Mapping[str, EntryField] = field(default_factory=dict)
    skip: tuple[Skip, ...] = ()
    amount: int | None = None
    entry_options: EntryOptions = field(default_factory=EntryOptions)
    read_date: Callable[[str], datetime | None] = listed_time

    @property
    def reads_entries(self) -> bool:
        """Whether it looks into the entries as they are written."""
        return bool(self.fields or self.extras or self.skip)

    def entries(self, found: Iterable[tuple[Any, ListingEntry]]) -> list[ListingEntry]:
        """Each entry comes as it is written, and as its format reads it. The user's fields outrank that reading."""
        wanted = (
            self._filled(entry, written)
            for position, (written, entry) in enumerate(found)
            if not any(rule.applies(written, position) for rule in self.skip)
        )
        return at_most(MOST_ENTRIES, islice(wanted, self.amount), "entries")

    def links(self, found: Iterable[tuple[Any, ListingEntry]], origin: Origin, url: str) -> list[Link]:
        return self.entry_options.links(self.entries(found), origin, url, base=url)

    def _filled(self, entry: ListingEntry, written: Any) -> ListingEntry:
        for name, described in self.fields.items():
            if value := self._value(name, described.parts, written):
                setattr(entry, name, value)
        extras = {name: _extra(described, written) for name, described in self.extras.items()}
        entry.extras = {name: value for name, value in extras.items() if value not in ("", [], {})}
        return entry

    def _value(self, name: str, parts: Sequence[Finder], written: Any) -> object:
        if name == "content":
            return "".join(part.markup(written) for part in parts)
        if name in LISTS:
            return _listed(parts, written, are_addresses=name in ADDRESSES)
        if name in ADDRESSES:
            return _address(parts, written)
        text = _joined(parts, written)
        return text and self.read_date(text) if name in DATES else text


def _listed(parts: Sequence[Finder], written: Any, are_addresses: bool = False) -> list[str]:
    return [text for part in parts for text in (part.addresses if are_addresses else part.texts)(written)]


def _address(parts: Sequence[Finder], written: Any) -> str:
    pieces = [next(iter(part.addresses(written)), "") for part in parts]
    found = [piece for part, piece in zip(parts, pieces, strict=True) if not isinstance(part, StaticFinder)]
    if found and not any(found):
        return ""
    # A constant prefix is there for the relative links.
    whole = [piece for piece in found[:1] if piece.startswith(("http://", "https://"))]
    is_prefixed = isinstance(parts[0], StaticFinder) and len(parts) == 2 and "?" not in pieces[0]
    return whole[0] if whole and is_prefixed else "".join(pieces)


def _joined(parts: Sequence[Finder], written: Any) -> str:
    """A selector's text may be spread over several elements. Of attributes and of a path's values, the first counts."""
    pieces = (
        part.texts(written)[: None if isinstance(part, CssFinder) and not part.attributes else 1] for part in parts
    )
    return "".join(map(" ".join, pieces)).strip()


def _extra(described: EntryField, written: Any) -> Any:
    match described:
        case EntryField(parts, is_list=True):
            return _listed(parts, written)
        case EntryField([PathFinder() as path]):
            return path.value(written)
        case _:
            return _joined(described.parts, written)
