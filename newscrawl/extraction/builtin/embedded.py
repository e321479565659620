"""Article text that a page carries as data, for a script to display."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress

import orjson

from newscrawl.discovery.markup import parse_html
from newscrawl.extraction.builtin.blocks import PageLayout, read_layout
from newscrawl.extraction.document import Document

_MARKUP = re.compile(r"</p>|<br\b", re.IGNORECASE)
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_FEWEST_PARAGRAPHS = 3
_SHORTEST_BODY = 300
_LONGEST_DESCRIPTION = 200
_WORD = re.compile(r"[\u3040-\u9fff]{2}|\w+")


def stated_body(document: Document) -> str:
    """The longest `articleBody` in the page's JSON-LD, as it stands there."""
    bodies = (entity.get("articleBody") for entity in document.json_ld)
    return max((body for body in bodies if isinstance(body, str)), key=len, default="")


def scripted_body(document: Document) -> str:
    """The longest string of HTML paragraphs in the page's scripts that has half the words of its description.

    Scripts also hold consent forms and other stories, which the description rules out.
    """
    description = document.first_meta("og:description", "description") or ""
    words = [word for word in _WORD.findall(description[:_LONGEST_DESCRIPTION]) if len(word) > 3 or not word.isascii()]
    scripts = document.tree.select("script") if words else ()
    bodies = (text for script in scripts for text in _strings(script.text) if _is_paragraphs(text))
    return max((body for body in bodies if sum(word in body for word in words) >= len(words) / 2), key=len, default="")


def layout_of(body: str) -> PageLayout:
    """The blocks of a body that may be plain text, HTML, or HTML escaped once more."""
    if "&lt;/p&gt;" in body:
        body = html.unescape(body)
    if not _MARKUP.search(body):
        if "</" not in body:
            body = body.replace("<", "&lt;")
        body = "<br>".join(body.splitlines())
    return read_layout(parse_html(body))


def _strings(script: str) -> Iterator[str]:
    for literal in _STRING.findall(script) if "/p>" in script or "p\\u003" in script else ():
        if len(literal) > _SHORTEST_BODY:
            with suppress(orjson.JSONDecodeError):
                yield orjson.loads(literal)


def _is_paragraphs(text: str) -> bool:
    return text.lstrip().startswith("<") and text.count("</p>") >= _FEWEST_PARAGRAPHS
