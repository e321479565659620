"""Tells a listing's format from its content, since servers often give the wrong type."""

import gzip
import re
import zlib
from collections.abc import Callable
from io import BytesIO

from newscrawl.discovery import feeds, gdelt, page_links, sitemaps
from newscrawl.discovery.decoding import decoded
from newscrawl.discovery.entry_layout import EntryLayout
from newscrawl.discovery.listing import LARGEST_LISTING, Listing, ListingKind
from newscrawl.discovery.markup import parse_html
from newscrawl.drops import Drop, Reason

_HEAD_SIZE = 16_384
# A page names its feeds in its head, and what is no listing at all ends up as a page too.
_PAGE_SIZE = 2 * 2**20
_ROOT_ELEMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w-]{1,40}:)?([A-Za-z][\w-]*)|<!(?i:doctype\s+(html))", re.DOTALL)
_GDELT_LINE = re.compile(r"\d+ \w+ https?://")
# Neither parser expands these; this only gives the refusal its reason. Old feeds do define plain ones, such as nbsp.
_NESTED_ENTITY = re.compile(r"""<!ENTITY\s+(?:%|\S+\s+(?:SYSTEM|PUBLIC|["'][^"'&]*&[^#]))""")
_XML_SITEMAPS = {"urlset": ListingKind.SITEMAP, "sitemapindex": ListingKind.SITEMAP_INDEX}
_LISTING_ROOTS = (*_XML_SITEMAPS, "rss", "rdf", "feed")
_OPENING = re.compile(r"<[?!]")
_PLAIN = EntryLayout()


def parse_listing(body: bytes, url: str, encoding: str | None = None, layout: EntryLayout = _PLAIN) -> Listing:
    """`layout` applies to feeds."""
    if body.startswith(b"PK\x03\x04"):
        return gdelt.parse_export(body, url)
    body, is_cut = _gunzipped(body) if body.startswith(b"\x1f\x8b") else (body, False)
    body = body.lstrip()
    head = decoded(body[:_HEAD_SIZE], encoding).lstrip()
    if head.startswith("{"):
        return feeds.parse_json_feed(decoded(body, encoding), url, layout)
    if head[:8].lower().startswith(("http://", "https://")):
        return sitemaps.parse_text_sitemap(decoded(body, encoding), url, is_cut)
    if _GDELT_LINE.match(head):
        return gdelt.parse_index(decoded(body, encoding), url)
    root = root_name(head)
    if root and not _OPENING.match(head):
        body = _without_junk(body, root)
    if _NESTED_ENTITY.search(head):
        raise Drop(Reason.UNREADABLE, "it defines XML entities that refer to files or to each other")
    if root in _XML_SITEMAPS:
        return sitemaps.parse_xml_sitemap(decoded(body, encoding), url, _XML_SITEMAPS[root])
    if root:
        return feeds.parse_xml_feed(body, url, encoding, layout, root)
    tree = parse_html(decoded(body[:_PAGE_SIZE], encoding))
    return Listing(
        ListingKind.PAGE, children=[*page_links.advertised_feeds(tree, url), *page_links.advertised_api(tree, url)]
    )


def parse_forced(parse: Callable[[bytes, str, str], Listing], forced: str, body: bytes, url: str, _: object) -> Listing:
    """Parse a listing in the encoding that its user gives, whatever it declares itself."""
    return parse(body.decode(forced, errors="replace").encode(), url, "utf-8")


def root_name(head: str) -> str | None:
    """The root of an XML listing. Warnings from the server's scripts may come before it, but no HTML page."""
    for found in _ROOT_ELEMENT.finditer(head):
        name = (found[1] or found[2] or "").lower()
        if name in (*_LISTING_ROOTS, "html"):
            return None if name == "html" else name
    return None


def _without_junk(body: bytes, root: str) -> bytes:
    start = re.search(rb"<\?xml\s|<(?:[\w-]{1,40}:)?%b\b" % root.encode(), body, re.IGNORECASE)
    return body[start.start() :] if start else body


def _gunzipped(body: bytes) -> tuple[bytes, bool]:
    """The content, and whether the file is cut off."""
    unpacked, is_cut = bytearray(), False
    try:
        with gzip.open(BytesIO(body)) as file:
            while len(unpacked) <= LARGEST_LISTING and (piece := file.read1(_HEAD_SIZE)):
                unpacked += piece
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        # A file that is cut short, or has junk after its end, still gives the entries that it has.
        if not unpacked or isinstance(error, zlib.error):
            raise Drop(Reason.UNREADABLE, f"broken gzip file: {error}") from error
        is_cut = isinstance(error, EOFError)
    if len(unpacked) > LARGEST_LISTING:
        raise Drop(Reason.TOO_LARGE, f"unpacks to more than {LARGEST_LISTING:,} bytes")
    return bytes(unpacked), is_cut
