"""The site keys of `RssCrawler`, `ListingCrawler` and `WordPressCrawler`."""

import re
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

import orjson
from pydantic import Field, SecretStr, field_validator, model_validator

from newscrawl.config.digest_names import Digest
from newscrawl.config.values import Line, Texts
from newscrawl.discovery.finders import CssFinder, PathFinder
from newscrawl.extraction.selectors import Selector
from newscrawl.names import spelled
from newscrawl.records import Locale
from newscrawl.spiders.structured.described import DescribedListing, Format
from newscrawl.spiders.structured.entry_keys import EntryKeys, Locator, path_to
from newscrawl.spiders.structured.wordpress_api import LARGEST_PAGE

_ATTRIBUTES = re.compile(r"(?:@[\w:-]+\s*)+$")
_DATES = ("after", "before")
PAGING = ("page", "per_page", "offset", "order", "orderby", "modified_after", "modified_before", "_embed", "_fields")
# The filters that take numbers, and the endpoints that list those.
_NUMBERED = {
    name + suffix: endpoint
    for name, endpoint in (("categories", "categories"), ("tags", "tags"), ("author", "users"))
    for suffix in ("", "_exclude")
}


class FeedKeys(EntryKeys):
    """The site keys of `RssCrawler`."""

    method: Annotated[Literal["GET", "POST", "PUT", "PATCH"] | None, Digest.SOURCE] = None
    body: Annotated[SecretStr | None, Digest.SOURCE] = None
    content_type: Annotated[Line | None, Digest.SOURCE] = None

    @field_validator("method", mode="before")
    @classmethod
    def _in_any_case(cls, method: object) -> str:
        return str(method).upper()

    @field_validator("body", mode="before")
    @classmethod
    def _may_be_json(cls, body: object) -> str:
        return body if isinstance(body, str) else orjson.dumps(body).decode()

    @model_validator(mode="after")
    def _can_be_sent(self) -> Self:
        if self.body and self.method == "GET":
            raise ValueError("a body needs another method than GET")
        return self


class ListingKeys(FeedKeys):
    """The site keys of `ListingCrawler`."""

    implied_by: ClassVar[tuple[str, ...]] = ("container",)

    format: Annotated[Format, Digest.SOURCE] = "html"
    container: Annotated[Locator, Digest.SOURCE] = ""
    unpaired_tags: Annotated[Texts, Digest.SOURCE] = ()

    @property
    def stores_content(self) -> bool:
        return self.store_content or "link" not in self.fields

    def parser(self, url: str, locale: Locale) -> DescribedListing:
        container = str(self.container) if self.format == "html" else path_to(self.container)
        return DescribedListing(url, self.format, container, self.layout(url, locale), self.unpaired_tags)

    def finder(self, locator: Locator) -> CssFinder | PathFinder:
        if self.format != "html":
            return super().finder(locator)
        if not isinstance(locator, str):
            raise ValueError("a list of steps needs format: json or xml; in HTML, give a CSS selector")
        selector = _ATTRIBUTES.sub("", locator).strip()
        # Otherwise the `div` of `div a` could be the entry itself, or lie outside it.
        scoped = f":scope {selector}" if selector and "," not in selector else selector
        if scoped:
            Selector.parse(scoped if selector.startswith(">") else selector)
        attributes = tuple(locator.removeprefix(selector).replace("@", " ").split())
        return CssFinder(scoped, attributes, Selector(selector).value_of)

    @field_validator("format", mode="before")
    @classmethod
    def _in_lower_case(cls, name: object) -> str:
        return str(name).lower()

    @model_validator(mode="after")
    def _describes_entries(self) -> Self:
        if not self.fields.keys() & {"link", "title", "content"}:
            raise ValueError('ListingCrawler needs fields with a link, a title or content, such as { link: "h2 a" }')
        if self.format != "json" and not self.container:
            raise ValueError("container is missing; it says where the entries are")
        if self.format == "html":
            self.finder(self.container)
            Selector.parse(str(self.container))
        return self


class WordPressKeys(EntryKeys):
    """The site keys of `WordPressCrawler`."""

    implied_by: ClassVar[tuple[str, ...]] = ("filters", "posts_path")

    filters: Annotated[dict[str, str], Digest.SOURCE] = Field(default={})
    posts_path: Annotated[Line | None, Digest.SOURCE] = None
    per_page: Annotated[int, Field(ge=1, le=LARGEST_PAGE), Digest.SOURCE] = LARGEST_PAGE
    image_size: Annotated[Line, Digest.SOURCE] = "full"

    @field_validator("filters", mode="before")
    @classmethod
    def _as_parameters(cls, filters: object) -> object:
        if not isinstance(filters, Mapping):
            return filters
        given = {spelled(name, _NUMBERED) or name: _parameter(value) for name, value in filters.items()}
        for name, value in given.items():
            if name in _DATES:
                raise ValueError(f"in place of {name}, give the site a start_date or end_date")
            if name in PAGING:
                raise ValueError(f"{name} is set by the crawler; see amount and per_page")
            if name in _NUMBERED and isinstance(value, str) and not re.fullmatch(r"[\d, ]*", value):
                raise ValueError(f"{name} takes numbers, which the site lists at wp-json/wp/v2/{_NUMBERED[name]}")
        return {name: value for name, value in given.items() if value not in (None, "")}

    @field_validator("categories", mode="before")
    @classmethod
    def _are_no_filter(cls, categories: object) -> object:
        if any(type(each) is int for each in (categories if isinstance(categories, list) else [categories])):
            raise ValueError("are names to add to each article; to choose posts, write filters: { categories: [3] }")
        return categories


def _parameter(value: object) -> object:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else value
