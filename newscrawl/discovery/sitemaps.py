"""XML sitemaps, their indexes, Google News sitemaps and plain lists of URLs."""

import re
from collections.abc import Iterator

from lxml import etree

from newscrawl.discovery.decoding import is_closed, repaired
from newscrawl.discovery.limits import LONGEST_LINE, MOST_LINKS, at_most
from newscrawl.discovery.listing import Listing, ListingKind, listed_time, listed_title
from newscrawl.drops import Drop, Reason
from newscrawl.records import Link, Origin
from newscrawl.urls import absolute, normalise

_ENTRY = r"<!--.*?(?:-->|\Z)|<((?:[\w-]{{1,40}}:)?{})[\s>].*?(</\1\s*>|\Z)"
_LINE = re.compile(r"(?<![^\r\n])[ \t]*+(https?://[^\r\n]*+)", re.IGNORECASE)
# The protocol's 1,000 images for one page fit in.
LONGEST_ENTRY = 2**20


def parse_xml_sitemap(text: str, url: str, kind: ListingKind) -> Listing:
    is_index = kind is ListingKind.SITEMAP_INDEX
    # Some servers send several sitemaps end to end, so only an end after the last entry counts.
    last_entry = max(0, text.rfind("loc>"))
    listing = Listing(kind, is_cut=not is_closed(text, "sitemapindex" if is_index else "urlset", last_entry))
    found, tag, clean = (listing.children, "sitemap", absolute) if is_index else (listing.links, "url", normalise)
    for entry in _entries(text, tag):
        fields = _children(entry)
        if (location := _text(fields, "loc")) and (target := clean(location, url)):
            news = _children(fields["news"]) if "news" in fields else {}
            title, published = listed_title(_text(news, "title")), listed_time(_text(news, "publication_date"))
            origin = Origin.NEWS_SITEMAP if news else Origin.SITEMAP
            found.append(Link(target, origin, url, title, published, listed_time(_text(fields, "lastmod"))))
    return listing


def parse_text_sitemap(text: str, url: str, is_cut: bool) -> Listing:
    """Plain text has no mark at its end, so only its packing can tell that it `is_cut`."""
    found = _LINE.finditer(text, 0, text.rfind("\n") + 1 if is_cut else len(text))
    lines = at_most(MOST_LINKS, (each[1] for each in found if each.end() - each.start() <= LONGEST_LINE), "links")
    targets = map(normalise, lines)
    return Listing(
        ListingKind.SITEMAP, [Link(target, Origin.SITEMAP, url) for target in targets if target], is_cut=is_cut
    )


def _entries(text: str, tag: str) -> Iterator[etree._Element]:
    """Each entry is parsed on its own, so that a fault in one costs no other. A truncated last one is left out."""
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, remove_comments=True)
    spans = (found.span() for found in re.finditer(_ENTRY.format(tag), text, re.DOTALL) if found[2])
    for start, end in at_most(MOST_LINKS, spans, "entries"):
        if end - start > LONGEST_ENTRY:
            raise Drop(Reason.TOO_LARGE, f"one of its entries has more than {LONGEST_ENTRY:,} characters")
        if (entry := etree.fromstring(repaired(text[start:end].replace("\0", "")), parser)) is not None:
            yield entry


def _children(element: etree._Element) -> dict[str, etree._Element]:
    """By local name. An extension's element, such as `image:loc`, never replaces the protocol's own."""
    # Parsed without its root, an entry does not know its prefixes, so they stay in the tags.
    children: dict[str, etree._Element] = {}
    for child in element.iterchildren("*"):
        name = child.tag.rpartition("}")[2].rpartition(":")[2]
        if name not in children or element.tag.startswith(child.tag.removesuffix(name)):
            children[name] = child
    return children


def _text(fields: dict[str, etree._Element], name: str) -> str | None:
    return fields[name].text if name in fields else None
