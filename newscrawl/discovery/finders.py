"""The three ways to get a value for one entry of a listing: a constant, a CSS selector, and a path in JSON or XML."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

import turbohtml
from lxml import etree

from newscrawl.discovery.markup import parse_fragment
from newscrawl.text import single_spaced

# Stands for every member of a list or an object.
EACH = "*"
DEEPEST_EXTRA = 20
_TABLE_PARTS = ("tbody", "tr", "td", "th")
_TAG = re.compile(r"</?[a-z][\w:-]*(?:\s[^<>]*)?/?>", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class StaticFinder:
    """Gives the same text for every entry."""

    text: str

    def texts(self, _entry: object) -> list[str]:
        return [self.text]

    addresses = texts

    def markup(self, _entry: object) -> str:
        return as_markup(self.text)


@dataclass(frozen=True, slots=True)
class CssFinder:
    """Finds values by a CSS selector, or without one in the entry itself.

    The first of `attributes` that has a value is read instead of the text.
    """

    selector: str
    attributes: tuple[str, ...]
    text_of: Callable[[turbohtml.Element], str]

    def find(self, entry: turbohtml.Element) -> list[turbohtml.Element]:
        return entry.select(self.selector) if self.selector else [entry]

    def is_in(self, entry: turbohtml.Element) -> bool:
        elements = self.find(entry)
        return (
            any(name in each.attrs for each in elements for name in self.attributes)
            if self.attributes
            else bool(elements)
        )

    def texts(self, entry: turbohtml.Element) -> list[str]:
        if self.attributes:
            return self.addresses(entry)
        return [text for each in self._outermost(entry) if (text := single_spaced(self.text_of(each)))]

    def addresses(self, entry: turbohtml.Element) -> list[str]:
        values = (self._address_of(each) for each in self.find(entry))
        return [value for value in values if value]

    def markup(self, entry: turbohtml.Element) -> str:
        if self.attributes:
            return "".join(f"<p>{escape(text)}</p>" for text in self.texts(entry))
        # Outside a table, the cells of a row would run together.
        return "".join(
            f"<table>{each.html}</table>" if each.tag in _TABLE_PARTS else f"<div>{each.html}</div>"
            for each in self._outermost(entry)
        )

    def _outermost(self, entry: turbohtml.Element) -> list[turbohtml.Element]:
        matched = set(elements := self.find(entry))
        return [each for each in elements if matched.isdisjoint(each.ancestors)]

    def _address_of(self, element: turbohtml.Element) -> str:
        values = ((element.attr(name) or "").strip() for name in self.attributes or ("href", "src"))
        is_spelled_out = not self.attributes and element.tag != "a"
        return next(filter(None, values), "") or (self.text_of(element) if is_spelled_out else "")


@dataclass(frozen=True, slots=True)
class PathFinder:
    """Finds values by keys and indexes. A key applies to each item of a list; in XML it names a child or attribute."""

    steps: tuple[str, ...]

    def find(self, entry: object) -> list[Any]:
        nodes = [entry]
        for step in self.steps:
            if step == EACH:
                nodes = [member for node in nodes for member in _members(node)]
                continue
            nodes = flattened(nodes)
            named = [child for node in nodes for child in _children(node, step)]
            nodes = named or (nodes[int(step) :][:1] if step.isdecimal() else [])
        return [node for node in nodes if node is not None]

    def is_in(self, entry: object) -> bool:
        return any(isinstance(node, etree._Element) or node for node in self.find(entry))

    def texts(self, entry: object) -> list[str]:
        return [text for each in self.addresses(entry) if (text := as_line(each))]

    def addresses(self, entry: object) -> list[str]:
        return [text for node in flattened(self.find(entry)) if (text := _text(node).strip())]

    def markup(self, entry: object) -> str:
        return "".join(f"<div>{as_markup(text)}</div>" for text in self.addresses(entry))

    def value(self, entry: object) -> Any:
        """What is there, as a JSON value."""
        values = [_as_json(node, DEEPEST_EXTRA) for node in self.find(entry)]
        return values[0] if len(values) == 1 else values


Finder = StaticFinder | CssFinder | PathFinder


def as_line(text: str) -> str:
    """One line of plain text, from text that may be HTML."""
    plain = parse_fragment(text).text if _TAG.search(text) else unescape(text)
    return single_spaced(plain.replace("\0", ""))


def as_markup(text: str) -> str:
    """HTML, from text that may be plain."""
    return text if _TAG.search(text) else escape(unescape(text)).replace("\n", "<br>")


def flattened(nodes: Iterable[Any]) -> list[Any]:
    return [each for node in nodes for each in (node if isinstance(node, list) else [node])]


def name_of(element: etree._Element) -> str:
    """As the file writes it."""
    local = str(element.tag).rpartition("}")[2]
    return f"{element.prefix}:{local}" if element.prefix else local


def _members(node: object) -> Iterable[Any]:
    if isinstance(node, etree._Element):
        return node.iterchildren("*")
    return node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()


def _children(node: object, name: str) -> list[Any]:
    if isinstance(node, etree._Element):
        elements = [child for child in _members(node) if name_of(child) == name]
        return elements or [value for key, value in _attributes(node) if key == name.rpartition(":")[2]]
    return [node[name]] if isinstance(node, dict) and name in node else []


def _attributes(element: etree._Element) -> Iterator[tuple[str, str]]:
    return ((str(key).rpartition("}")[2], str(value)) for key, value in element.items())


def _text(node: object) -> str:
    if isinstance(node, etree._Element):
        return (node.text or "") + "".join(etree.tostring(child, encoding="unicode") for child in node)
    if isinstance(node, dict):
        # WordPress gives its texts as {"rendered": ...}.
        return _text(node.get("rendered"))
    if isinstance(node, bool):
        return str(node).lower()
    return str(node) if isinstance(node, str | int | float) else ""


def _as_json(node: object, depth: int) -> Any:
    if depth == 0:
        return None
    if isinstance(node, etree._Element):
        return _text(node).strip() or dict(_attributes(node))
    if isinstance(node, list):
        return [_as_json(each, depth - 1) for each in node]
    if isinstance(node, dict):
        members = {key: _as_json(each, depth - 1) for key, each in node.items()}
        return members.get("rendered", members)
    return node
