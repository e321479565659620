"""What the readers of several fields need to know about a page."""

import html
import re
from collections.abc import Sequence
from functools import cached_property

from turbohtml import Element

from newscrawl.extraction.builtin.blocks import PageLayout
from newscrawl.extraction.document import Document
from newscrawl.extraction.json_ld import Entity, types_of
from newscrawl.extraction.provenance import source_domain
from newscrawl.text import comparable, single_spaced

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_STORY_TYPE = re.compile(r"(?:article|posting|report|review|recipe|howto|episode|newsitem)$")
_LONGEST_VALUE = 5000


class Story:
    """A page, its blocks, and the indices of those that are the article's body."""

    def __init__(self, document: Document, layout: PageLayout, body: Sequence[int]) -> None:
        self.document = document
        self.layout = layout
        self.body = body
        self.body_start, self.body_end = (body[0], body[-1]) if body else (0, len(layout.blocks) - 1)

    @cached_property
    def entities(self) -> list[Entity]:
        """The JSON-LD that describes this page, best first: its article, and then the page as a whole."""
        if not self.document.json_ld:
            return []
        articles, pages = [], []
        for entity in self.document.json_ld:
            types = types_of(entity)
            if any(_STORY_TYPE.search(name) for name in types):
                articles.append(entity)
            elif any(name.endswith("page") for name in types):
                pages.append(entity)
        # Teasers have entities too, which name other addresses.
        paths = (_path(self.url), _path(self.document.first_meta("og:url") or self.url))
        own = [entity for entity in articles if _path_of(entity) in paths]
        unaddressed = [entity for entity in articles if _path_of(entity) is None]
        return (own + unaddressed[:1] or articles[:1]) + pages

    @cached_property
    def is_news(self) -> bool:
        """Whether the page calls itself news. Newsrooms keep their metadata with more care than other sites."""
        return any("news" in name for entity in self.entities for name in types_of(entity))

    def stated(self, key: str) -> list[object]:
        """The values of a JSON-LD property, from the best entity that has it, with `@id` references followed."""
        for entity in self.entities:
            if value := entity.get(key):
                return [self._followed(each) for each in (value if isinstance(value, list) else [value])]
        return []

    def stated_texts(self, key: str) -> list[str]:
        return [text for value in self.stated(key) if (text := declared_text(value))]

    def box_around(self, first: int, last: int) -> Element:
        """The smallest box that holds the blocks from `first` to `last`."""
        blocks, boxes = self.layout.blocks, self.layout.boxes
        box = blocks.box[first] if blocks else 0
        while boxes.end[box] <= last:
            box = boxes.parent[box]
        return boxes.element[box] if box else self.layout.region

    @cached_property
    def page_title(self) -> str | None:
        # Drawings have titles too.
        titles = (each for each in self.document.tree.select("title") if each.namespace.value == "html")
        title = next(titles, None)
        return single_spaced(title.text) or None if title else None

    @cached_property
    def host(self) -> str:
        return source_domain(self.url) or ""

    @cached_property
    def url(self) -> str:
        return self.document.page.url or self.document.first_meta("og:url") or ""

    @cached_property
    def site_names(self) -> set[str]:
        """The folded names that the site goes by."""
        declared = self.document.first_meta("og:site_name", "application-name")
        labels = self.host.split(".")
        names = [declared_text(declared), *self.stated_texts("publisher"), self.host, *labels[:-1]]
        return {key for name in names if len(key := comparable(name)) > 2 and key != "com"}

    def _followed(self, value: object) -> object:
        if isinstance(value, dict) and "name" not in value and isinstance(key := value.get("@id"), str):
            return self._entities_by_id.get(key, value)
        return value

    @cached_property
    def _entities_by_id(self) -> dict[str, Entity]:
        return {key: entity for entity in self.document.json_ld if isinstance(key := entity.get("@id"), str)}


def declared_text(value: object) -> str:
    """A declared value as one line. Publishers leave tags and a second layer of escaping in these."""
    if isinstance(value, dict):
        value = value.get("name") or value.get("@value")
    if isinstance(value, list) and value:
        value = value[0]
    if not isinstance(value, str):
        return ""
    text = value[:_LONGEST_VALUE]
    if "&" in text:
        # Without a semicolon, `R&D&copy` is text and not an entity.
        text = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text.replace("&amp;", "&"))
    if "</" in text or "<br" in text:
        text = _TAG.sub(" ", text)
    return single_spaced(text.replace("\xad", ""))


def _path_of(entity: Entity) -> str | None:
    address = entity.get("url") or entity.get("mainEntityOfPage")
    if isinstance(address, dict):
        address = address.get("@id")
    return _path(address) if isinstance(address, str) else None


def _path(url: str) -> str:
    return url.partition("#")[0].partition("?")[0].rpartition("//")[2].partition("/")[2].rstrip("/")
