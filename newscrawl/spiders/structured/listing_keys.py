"""The keys of `ListingCrawler`."""

import re
from typing import ClassVar, Self

from pydantic import field_validator, model_validator

from newscrawl.config.values import Texts
from newscrawl.discovery.finders import Css, Path
from newscrawl.extraction.selectors import Selector
from newscrawl.records import Locale
from newscrawl.spiders.structured.described import DescribedListing, Format
from newscrawl.spiders.structured.entry_keys import Place, path_to
from newscrawl.spiders.structured.feed_keys import FeedKeys

_ATTRIBUTES = re.compile(r"(?:@[\w:-]+\s*)+$")


class ListingKeys(FeedKeys):
    implied_by: ClassVar[tuple[str, ...]] = ("container",)

    format: Format = "html"
    container: Place = ""
    unpaired_tags: Texts = ()

    @property
    def stores_content(self) -> bool:
        return self.store_content or "link" not in self.fields

    def parser(self, url: str, locale: Locale) -> DescribedListing:
        container = str(self.container) if self.format == "html" else path_to(self.container)
        return DescribedListing(url, self.format, container, self.layout(url, locale), self.unpaired_tags)

    def finder(self, place: Place) -> Css | Path:
        if self.format != "html":
            return super().finder(place)
        if not isinstance(place, str):
            raise ValueError("a list of steps needs format: json or xml; in HTML, give a CSS selector")
        selector = _ATTRIBUTES.sub("", place).strip()
        # Otherwise the `div` of `div a` could be the entry itself, or lie outside it.
        scoped = f":scope {selector}" if selector and "," not in selector else selector
        if scoped:
            Selector.parse(scoped if selector.startswith(">") else selector)
        attributes = tuple(place.removeprefix(selector).replace("@", " ").split())
        return Css(scoped, attributes, Selector(selector).value_of)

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
