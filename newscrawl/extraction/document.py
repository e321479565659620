"""One parse of a page, shared by every extractor and heuristic."""

from functools import cached_property

from newscrawl.discovery.markup import parse_html
from newscrawl.extraction.json_ld import Entity, read_entities, types_of
from newscrawl.records import Locale, Page


class Document:
    """A parsed page. Readers share `tree`, `meta` and `json_ld`, so none of them may change these."""

    def __init__(self, page: Page, locale: Locale) -> None:
        self.page = page
        self.locale = locale
        self.tree = parse_html(page.body, page.encoding)

    @cached_property
    def base_url(self) -> str:
        return self.tree.base_url(self.page.url or "")

    @cached_property
    def meta(self) -> dict[str, list[str]]:
        """The non-empty contents of `<meta>` tags, by lower-case `property`, `name`, `itemprop` or `http-equiv`."""
        contents: dict[str, list[str]] = {}
        for tag in self.tree.select("meta"):
            if content := (tag.attr("content") or "").strip():
                names = f"{tag.attr('property', '')} {tag.attr('name', '')} {tag.attr('itemprop', '')}"
                for name in dict.fromkeys(f"{names} {tag.attr('http-equiv', '')}".lower().split()):
                    contents.setdefault(name, []).append(content)
        return contents

    def first_meta(self, *names: str) -> str | None:
        """The content of the first of these lower-case names that the page has."""
        for name in names:
            if contents := self.meta.get(name):
                return contents[0]
        return None

    @cached_property
    def json_ld_types(self) -> str:
        """The types of the page's JSON-LD objects, in lower case and with spaces between."""
        return " ".join([name for entity in self.json_ld for name in types_of(entity)])

    @cached_property
    def json_ld(self) -> list[Entity]:
        """The page's JSON-LD objects, in page order. Their values can have any shape."""
        return read_entities(script.text for script in self.tree.select('script[type*="ld+json" i]'))
