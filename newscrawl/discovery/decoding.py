"""From the body of a listing to text, JSON or XML."""

import re
from collections.abc import Sequence
from contextlib import suppress
from html import unescape
from typing import Any

import orjson
from lxml import etree
from pydantic_core import from_json
from w3lib.encoding import html_to_unicode

from newscrawl.discovery.limits import check_json, check_markup
from newscrawl.drops import Drop, Reason

# Recovering from an error, libxml2 drops bare ampersands, and from then on `&amp;` too, which changes URLs.
_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?:amp;|(?!(?:lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);))", re.DOTALL
)
# Only with its semicolon, or else the parameter in `?a=1&copy=2` would become a sign.
_ENTITY = re.compile(r"&#?\w{1,8};")
_DECLARATION = re.compile(r"\s*(?:<\?xml\s[^>]*>)?")


def decoded(body: bytes, encoding: str | None) -> str:
    return html_to_unicode(f"charset={encoding}", body)[1]


def unescaped_url(written: str) -> str:
    """An address that was cut out of raw markup. In a feed's escaped HTML, an ampersand is escaped twice."""
    return _ENTITY.sub(lambda entity: unescape(entity[0]), written.replace("&amp;", "&"))


def parse_json(text: str) -> Any:
    check_json(text)
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise Drop(Reason.UNREADABLE, f"broken JSON: {error}") from error


def parse_json_start(text: str) -> Any:
    """As much as there is of a document that ends too soon. None if it is whole, or broken in another way."""
    with suppress(ValueError):
        try:
            from_json(text)
        except ValueError as error:
            return from_json(text, allow_partial=True) if str(error).startswith("EOF") else None
    return None


def is_closed(text: str, root: str, start: int = 0) -> bool:
    """Whether the root element ends after `start`. `root` is a pattern for its name. Anything may follow it."""
    name = rf"(?:[\w-]{{1,40}}:)?(?:{root})"
    return re.compile(rf"</{name}\s*>|<{name}(?:\s[^<>]*)?/>", re.IGNORECASE).search(text, start) is not None


def repaired(text: str) -> str:
    """Without its declaration. Bare ampersands and references to entities become plain text, so none is expanded."""
    return _AMPERSAND.sub(lambda found: found[1] or "&#38;", _DECLARATION.sub("", text, count=1))


def parse_xml(text: str, unpaired_tags: Sequence[str] = ()) -> etree._Element:
    """The root element. `unpaired_tags` are those that the text never closes."""
    check_markup(text)
    for tag in unpaired_tags:
        text = re.sub(rf"<({re.escape(tag)}(?:\s[^<>]*)?)(?<!/)>", r"<\1/>", text)
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        root = etree.fromstring(repaired(text).encode(), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise Drop(Reason.UNREADABLE, "it is not XML")
    return root
