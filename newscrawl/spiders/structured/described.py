"""Listings in HTML, JSON or XML, read as their user describes them."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from newscrawl.discovery.decoding import decoded, is_closed, parse_json, parse_xml
from newscrawl.discovery.entries import ListingEntry
from newscrawl.discovery.entry_layout import EntryLayout
from newscrawl.discovery.finders import EACH, PathFinder, flattened, name_of
from newscrawl.discovery.limits import check_markup
from newscrawl.discovery.listing import Listing, ListingKind
from newscrawl.discovery.markup import parse_html
from newscrawl.discovery.next_page.addresses import following_address
from newscrawl.discovery.next_page.finder import next_pages
from newscrawl.discovery.next_page.in_json import next_in_json
from newscrawl.drops import Drop, Reason
from newscrawl.records import Origin

Format = Literal["html", "json", "xml"]
_JSON = re.compile(r"\s*[\[{]")


@dataclass(frozen=True, slots=True)
class DescribedListing:
    """Parses a listing as the user has described it.

    `container` finds the entries. `url` is the address that the user gave, which no redirect changes.
    """

    url: str
    format: Format
    container: str | PathFinder
    layout: EntryLayout
    unpaired_tags: tuple[str, ...] = ()

    def __call__(self, body: bytes, final_url: str, encoding: str | None) -> Listing:
        text, base, is_cut, next_url = decoded(body, encoding), final_url, False, None
        if isinstance(self.container, str):
            check_markup(text)
            tree = parse_html(text)
            found, base = tree.select(self.container) or None, tree.base_url(final_url)
            next_url = next(next_pages(tree, final_url), None)
        elif self.format == "json":
            found = _members(data := parse_json(text), self.container)
            next_url = next_in_json(data, final_url, following_address(final_url, len(found)) if found else None)
        else:
            root = parse_xml(text, self.unpaired_tags)
            found = _members({name_of(root): root}, self.container)
            if found and (is_cut := not is_closed(text, re.escape(root.tag.rpartition("}")[2]))):
                found.pop()
        # Silence would hide that the site has changed its layout.
        if found is None:
            advice = '; for JSON, add format: "json"' if self.format == "html" and _JSON.match(text) else ""
            raise Drop(Reason.UNREADABLE, f"container matches nothing{advice}")
        entries = self.layout.entries((each, ListingEntry()) for each in found)
        links = self.layout.entry_options.links(entries, Origin.LISTING, self.url, base)
        if entries and not links:
            raise Drop(Reason.UNREADABLE, f"container matches {len(found)} entries, but fields finds no link in them")
        return Listing(ListingKind.LISTING, links, is_cut=is_cut, next_url=next_url)


def _members(data: object, container: PathFinder) -> list[Any] | None:
    """None if the path leads nowhere, which an empty list does not."""
    if container.steps[-1:] == (EACH,):
        return container.find(data) if PathFinder(container.steps[:-1]).find(data) else None
    found = container.find(data)
    return flattened(found) if found else None
