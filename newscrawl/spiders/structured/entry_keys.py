"""The keys that feeds, WordPress sites and described listings share."""

import codecs
import re
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

import pydantic
from pydantic import BeforeValidator, NonNegativeInt, field_validator, model_validator

from newscrawl.config.crawler_keys import CrawlerKeys
from newscrawl.config.digest_names import Digest
from newscrawl.config.model import Model
from newscrawl.config.values import Count, PositiveSeconds, Texts, Verbatim
from newscrawl.discovery.entries import EntryOptions
from newscrawl.discovery.entry_layout import FIELDS, EntryField, EntryLayout, Skip
from newscrawl.discovery.finders import CssFinder, PathFinder, StaticFinder
from newscrawl.extraction.provenance import add_provenance
from newscrawl.extraction.selectors import paragraphs
from newscrawl.names import choose
from newscrawl.records import Article, Locale
from newscrawl.urls import absolute

if TYPE_CHECKING:
    from newscrawl.extraction.document import Document

# A CSS selector or a dotted path; or a path as a list, for keys that hold a dot or a bracket.
Locator = str | tuple[str, ...]
EVERY_URL = "*"
_JSON_ROOT = re.compile(r"^\$(?![^.\[])")


class FieldRule(Model):
    """Where one field of an entry is found, or its constant value."""

    find: Locator | None = None
    static: Verbatim | None = None
    multiple: bool = False

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.find is None) == (self.static is None):
            raise ValueError("give either find or static")
        return self


class SkipRule(Model):
    """Which entries to leave out, by their position or their text."""

    position: NonNegativeInt | None = None
    find: Locator = ""
    text: str | None = None
    contains: str | None = None

    @model_validator(mode="after")
    def _spares_some(self) -> Self:
        if self.position is None and self.text is None and not (self.find or self.contains):
            raise ValueError("a rule needs position, find, text or contains")
        return self


def _as_list(value: object) -> list[object] | tuple[object, ...]:
    return value if isinstance(value, list | tuple) else [value]


def _as_parts(value: object) -> object:
    return [{"find": part} if isinstance(part, str) else part for part in _as_list(value)]


Parts = Annotated[tuple[FieldRule, ...], BeforeValidator(_as_parts), pydantic.Field(min_length=1)]


class EntryKeys(CrawlerKeys):
    """The site keys that say how to read a listing's entries."""

    takes_several_urls: ClassVar[bool] = True

    fields: Annotated[dict[str, Parts], Digest.SOURCE] = pydantic.Field(default={})
    extras: Annotated[dict[str, Parts], Digest.SOURCE] = pydantic.Field(default={})
    skip: Annotated[tuple[SkipRule, ...], BeforeValidator(_as_list), Digest.SOURCE] = ()
    amount: Annotated[Count | None, Digest.SOURCE] = None
    store_content: Annotated[bool, Digest.SOURCE] = False
    content_attachments: Annotated[bool, Digest.SOURCE] = False
    categories: Annotated[dict[str, Texts], Digest.SOURCE] = pydantic.Field(default={})
    categories_in: Annotated[Literal["categories", "extras"], Digest.SOURCE] = "categories"
    encoding: Annotated[str | None, Digest.SOURCE] = None
    timeout: Annotated[PositiveSeconds | None, Digest.SOURCE] = None

    @property
    def stores_content(self) -> bool:
        return self.store_content

    def layout(self, url: str, locale: Locale) -> EntryLayout:
        """How to read the entries at one of the site's URLs."""
        categories = (*self.categories.get(EVERY_URL, ()), *self.categories.get(url, ()))
        return EntryLayout(
            {name: self._field(parts) for name, parts in self.fields.items()},
            {name: self._field(parts) for name, parts in self.extras.items()},
            tuple(Skip(self.finder(rule.find), rule.position, rule.text, rule.contains) for rule in self.skip),
            self.amount,
            EntryOptions(self.stores_content, self.content_attachments, categories, self.categories_in == "extras"),
            partial(_read_date, locale),
        )

    def finder(self, locator: Locator) -> CssFinder | PathFinder:
        return path_to(locator)

    def amend(self, document: "Document", article: Article) -> None:
        """A listing's own content is all article, and its date is surer than any that the text mentions."""
        link, body = document.page.link, document.tree.find("body")
        if link is None or link.content is None or body is None:
            return
        article.maintext, article.is_article = paragraphs(body) or None, True
        if link.published and article.date_source != "selector":
            article.date_publish = article.date_source = article.date_precision = None
            add_provenance(article, document.page, document.locale)

    def _field(self, parts: tuple[FieldRule, ...]) -> EntryField:
        finders = (StaticFinder(part.static or "") if part.find is None else self.finder(part.find) for part in parts)
        return EntryField(tuple(finders), any(part.multiple for part in parts))

    @field_validator("fields")
    @classmethod
    def _name_fields(cls, fields: dict[str, Parts]) -> dict[str, Parts]:
        return {choose("field", name, FIELDS): parts for name, parts in fields.items()}

    @field_validator("extras", mode="before")
    @classmethod
    def _may_be_names(cls, extras: object) -> object:
        return extras if isinstance(extras, Mapping) else {str(name): name for name in _as_list(extras)}

    @field_validator("categories", mode="before")
    @classmethod
    def _by_url(cls, categories: object) -> object:
        if not isinstance(categories, Mapping):
            return {EVERY_URL: categories}
        by_url = {url if url == EVERY_URL else absolute(url): names for url, names in categories.items()}
        if None in by_url:
            raise ValueError('expected a list of names, or { "https://example.com/sport": ["Sport"] }')
        return by_url

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str) -> str:
        try:
            b"?".decode(encoding, errors="replace")
        except (LookupError, UnicodeError):
            raise ValueError(f"unknown encoding {encoding!r}; give one such as utf-8 or windows-1253") from None
        return codecs.lookup(encoding).name

    @model_validator(mode="after")
    def _can_be_followed(self) -> Self:
        self.layout("", Locale())
        return self


def path_to(locator: Locator) -> PathFinder:
    """`$.media[0].url`, as JSONPath and JavaScript write it, is `media.0.url`."""
    return PathFinder(
        tuple(re.findall(r"[^.\[\]]+", _JSON_ROOT.sub("", locator))) if isinstance(locator, str) else locator
    )


def _read_date(locale: Locale, text: str) -> datetime | None:
    from newscrawl.extraction.date_text import parse_date, usual_order

    moment = parse_date(text, locale.date_order or usual_order(locale.language), locale.language)
    return moment.value if moment else None
