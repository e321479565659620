"""A site's own CSS selectors, which override single fields of the extracted article."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self
from zoneinfo import ZoneInfo

import turbohtml

from newscrawl.extraction.provenance import is_future
from newscrawl.records import Article
from newscrawl.text import single_spaced
from newscrawl.urls import absolute

if TYPE_CHECKING:
    from newscrawl.extraction.document import Document

FIELDS = ("title", "description", "maintext", "authors", "date_publish", "image_url", "section", "tags", "categories")
_LISTS = ("authors", "tags", "categories")
_ATTRIBUTE = re.compile(r"(.*?)\s*@([\w:-]+)", re.DOTALL)
# Where these elements keep their value.
_VALUE_ATTRIBUTES = {"meta": "content", "time": "datetime", "img": "src"}


@dataclass(frozen=True, slots=True)
class Selector:
    """A CSS selector, and after `@` the attribute to read in place of the text."""

    css: str
    attribute: str | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        selector = cls(*found.groups()) if (found := _ATTRIBUTE.fullmatch(text.strip())) else cls(text)
        try:
            turbohtml.parse("").select(selector.css)
        except ValueError as error:
            raise ValueError(f"{text!r} is not a CSS selector ({error})") from None
        return selector

    def values(self, within: turbohtml.Node) -> list[str]:
        """The value of each match that has one. A match inside another is part of that one's text."""
        elements = within.select(self.css)
        matched = set() if self.attribute else set(elements)
        values = (self.value_of(each) for each in elements if matched.isdisjoint(each.ancestors))
        return [value for value in values if value]

    def value_of(self, element: turbohtml.Element) -> str:
        if self.attribute:
            return (element.attr(self.attribute) or "").strip()
        usual = _VALUE_ATTRIBUTES.get(element.tag)
        return ((usual and element.attr(usual)) or "").strip() or paragraphs(element)


def paragraphs(element: turbohtml.Element) -> str:
    """The visible text, with one paragraph a line."""
    from newscrawl.extraction.builtin.blocks import read_layout

    layout = read_layout(turbohtml.parse(f"<body>{element.inner_html}", positions=False))
    return "\n".join(layout.blocks.text)


def override(article: Article, document: "Document", selectors: tuple[tuple[str, Selector], ...]) -> None:
    """A selector that finds nothing leaves the extracted value."""
    for name, selector in selectors:
        if not (values := selector.values(document.tree)):
            continue
        lines = [single_spaced(value) for value in values]
        if name == "maintext":
            article.maintext, article.is_article = "\n".join(values), True
        elif name == "date_publish":
            override_date(article, document, lines[0])
        elif name == "image_url":
            article.image_url = absolute(lines[0], document.base_url) or article.image_url
        else:
            setattr(article, name, list(dict.fromkeys(lines)) if name in _LISTS else lines[0])


def override_date(article: Article, document: "Document", text: str, source: str = "selector") -> None:
    from newscrawl.extraction.date_text import parse_date, usual_order

    locale = document.locale
    language = locale.language or article.language
    moment = parse_date(text, locale.date_order or usual_order(language), language)
    if moment is None or is_future(moment.value, document.page.downloaded):
        return
    lacks_zone = moment.precision != "day" and moment.value.tzinfo is None
    zoned = moment.value.replace(tzinfo=ZoneInfo(locale.timezone)) if lacks_zone and locale.timezone else moment.value
    article.date_publish, article.date_precision, article.date_source = zoned, moment.precision, source
