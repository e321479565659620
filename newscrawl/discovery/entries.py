"""What an API, a feed or a described listing says about one article, and the link that it becomes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256
from html import escape
from typing import Any

from newscrawl.discovery.listing import listed_title
from newscrawl.discovery.markup import parse_fragment
from newscrawl.records import Link, Origin
from newscrawl.text import single_spaced
from newscrawl.urls import absolute, identity, normalise

URL_CATEGORIES = "url_categories"
LONGEST_GUID = 255


@dataclass(slots=True, kw_only=True)
class ListingEntry:
    """One item of a listing. `content` is HTML, and addresses may be relative to the listing."""

    id: str | None = None
    # Its lasting name, where that is not `id`. Empty if it has none.
    guid: str | None = None
    link: str | None = None
    title: str | None = None
    description: str | None = None
    content: str | None = None
    is_locked: bool = False
    published: datetime | None = None
    modified: datetime | None = None
    image_url: str | None = None
    authors: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class EntryOptions:
    """What a site takes from the entries of one listing."""

    stores_content: bool = False
    content_attachments: bool = False
    categories: tuple[str, ...] = ()
    categories_are_extras: bool = False

    def links(self, entries: Sequence[ListingEntry], origin: Origin, url: str, base: str) -> list[Link]:
        """`url` is the listing's address, and `base` what its relative links refer to."""
        targets = [normalise(entry.link, base) if entry.link else None for entry in entries]
        if self.stores_content:
            targets = _own_addresses(entries, targets, url)
        return [
            self._link(entry, Link(target, origin, url, guid=guid), base)
            for entry, target, guid in zip(entries, targets, _guids(entries, targets), strict=True)
            if target
        ]

    def _link(self, entry: ListingEntry, link: Link, base: str) -> Link:
        title = listed_title(entry.title)
        attachments = [absolute(each, base) for each in entry.attachments]
        if self.content_attachments and entry.content:
            attachments += _targets_in(entry.content, base)
        set_apart = self.categories if self.categories_are_extras else ()
        facts = {
            # Listings shorten headlines, so a page that is downloaded keeps its own.
            "title": self.stores_content and title,
            "description": entry.description,
            "paywalled": entry.is_locked,
            "image_url": entry.image_url and absolute(entry.image_url, base),
            "authors": _distinct(entry.authors),
            "categories": _distinct([*entry.categories, *(() if set_apart else self.categories)]),
            "tags": _distinct(entry.tags),
            "attachments": _distinct(attachments),
            "extras": entry.extras | ({URL_CATEGORIES: list(set_apart)} if set_apart else {}),
        }
        page = f"<!doctype html><title>{escape(title or '')}</title><body>{entry.content or ''}"
        return replace(
            link,
            title=title,
            published=entry.published,
            modified=entry.modified,
            facts={name: value for name, value in facts.items() if value} or None,
            content=page if self.stores_content else None,
        )


def merged(links: Iterable[Link]) -> list[Link]:
    """Each article once, as it is first listed, and with the categories of every listing that has it."""
    first: dict[str, Link] = {}
    for link in links:
        kept = first.setdefault(identity(link.url), link)
        if kept is link or not link.facts:
            continue
        facts = dict(kept.facts or {})
        if categories := link.facts.get("categories"):
            facts["categories"] = _distinct([*facts.get("categories", ()), *categories])
        if categories := link.facts.get("extras", {}).get(URL_CATEGORIES):
            extras = facts.get("extras", {})
            facts["extras"] = extras | {URL_CATEGORIES: _distinct([*extras.get(URL_CATEGORIES, ()), *categories])}
        first[identity(link.url)] = replace(kept, facts=facts or None)
    return list(first.values())


def _guids(entries: Sequence[ListingEntry], targets: Sequence[str | None]) -> list[str | None]:
    """An id that the listing gives to several addresses names none of them."""
    guids = [_bounded((entry.id if entry.guid is None else entry.guid) or "") for entry in entries]
    addresses: defaultdict[str | None, set[str]] = defaultdict(set)
    for guid, target in zip(guids, targets, strict=True):
        if guid and target:
            addresses[guid].add(identity(target))
    return [guid if len(addresses[guid]) == 1 else None for guid in guids]


def _bounded(guid: str) -> str:
    """Cutting a long id would make it equal to others that begin alike, so its digest stands for it."""
    guid = guid.strip()
    is_plain = len(guid) <= LONGEST_GUID and guid.isprintable()
    return guid if is_plain else sha256(guid.encode(errors="replace")).hexdigest()


def _own_addresses(entries: Sequence[ListingEntry], targets: Sequence[str | None], url: str) -> list[str | None]:
    """Articles are told apart by address, so an entry that has none to itself is given one."""
    home = normalise(url) or url
    titles: defaultdict[str | None, set[str | None]] = defaultdict(set)
    contents: defaultdict[str, set[str | None]] = defaultdict(set)
    for entry, target in zip(entries, targets, strict=True):
        titles[target].add(entry.title)
        contents[_mark(entry)].add(entry.content)

    def address(entry: ListingEntry, target: str | None) -> str | None:
        if target and identity(target) != identity(home) and len(titles[target]) == 1:
            return target
        if not (entry.title or entry.content):
            return None
        mark, page = _mark(entry), target or home
        if len(contents[mark]) > 1:
            mark += _words(entry)
        return f"{page}{'&' if '?' in page else '?'}entry={sha256(mark.encode()).hexdigest()[:16]}"

    return [address(entry, target) for entry, target in zip(entries, targets, strict=True)]


def _mark(entry: ListingEntry) -> str:
    """A text that identifies an entry as it moves down its listing and, where possible, when it is edited."""
    if mark := entry.id or (entry.link or "").partition("#")[2]:
        return mark
    return f"{entry.title}\n{entry.published.date() if entry.title and entry.published else _words(entry)}"


def _words(entry: ListingEntry) -> str:
    return single_spaced(parse_fragment(entry.content or "").text)


def _targets_in(content: str, base: str) -> list[str | None]:
    elements = parse_fragment(content).select("a[href], img[src], link[href]")
    targets = (each.attr("src" if each.tag == "img" else "href") or "" for each in elements)
    return [absolute(target, base) for target in targets if target and not target.startswith("#")]


def _distinct(texts: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
