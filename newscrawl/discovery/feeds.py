"""RSS, RDF, Atom and JSON Feed."""

import re
from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import Any

from w3lib.url import add_or_replace_parameter

from newscrawl.discovery.decoding import decoded, is_closed, parse_json, parse_json_start, parse_xml
from newscrawl.discovery.entries import ListingEntry
from newscrawl.discovery.entry_layout import EntryLayout
from newscrawl.discovery.finders import PathFinder, as_markup
from newscrawl.discovery.limits import MOST_ENTRIES, at_most, check_markup
from newscrawl.discovery.listing import Listing, ListingKind, listed_time, listed_title
from newscrawl.discovery.markup import parse_fragment
from newscrawl.discovery.next_page.addresses import following_address
from newscrawl.drops import Drop, Reason
from newscrawl.records import Origin
from newscrawl.urls import normalise

_WORDPRESS_FEED = re.compile(r"/feed/(?:\?|$)|[?&](?:feed|paged)=")
_ENTRY_START = re.compile(r"<(?:[\w-]{1,40}:)?(?:item|entry)\b", re.IGNORECASE)
_ENTRY_END = re.compile(r"</(?:[\w-]{1,40}:)?(?:item|entry)\s*>", re.IGNORECASE)


def parse_xml_feed(body: bytes, url: str, encoding: str | None, layout: EntryLayout, root_name: str) -> Listing:
    import feedparser  # Only worker processes parse feeds, and the main one starts sooner without it.

    text = decoded(body, encoding)
    check_markup(text)
    at_most(MOST_ENTRIES, _ENTRY_START.finditer(text), "entries")
    end = max((each.end() for each in _ENTRY_END.finditer(text)), default=0)
    if is_cut := not is_closed(text, "rss|channel" if root_name == "rss" else root_name, end):
        if not end:
            return Listing(ListingKind.FEED, is_cut=True)
        # The entry that was cut may hold half an address or half a text.
        body, encoding = text[:end].encode(), "utf-8"
    headers = {
        "content-location": url,
        "content-type": "application/xml" + (f"; charset={encoding}" if encoding else ""),
    }
    # Given bare bytes, feedparser would first try them as the name of a file.
    feed = feedparser.parse(BytesIO(body), response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    is_atom = feed.get("version", "").startswith("atom")
    entries = [_xml_entry(dict(item), is_atom, layout) for item in feed.entries]
    written: Sequence[object] = entries
    if layout.reads_entries:
        # feedparser renames and merges elements, while users name them as the feed does.
        root = parse_xml(decoded(body, encoding))
        written = root.findall("{*}entry" if is_atom else "{*}channel/{*}item") or root.findall("{*}item")
        if len(written) != len(entries):
            raise Drop(Reason.UNREADABLE, "its XML is too broken for fields, extras or skip")
    links = layout.links(zip(written, entries, strict=True), Origin.FEED, url)
    return Listing(ListingKind.FEED, links, is_cut=is_cut, next_url=_next_url(feed.feed, url) if links else None)


def _next_url(feed: dict[str, Any], url: str) -> str | None:
    """RFC 5005's link to older entries. WordPress pages its feeds without one."""
    declared = (each.get("href") for each in feed.get("links", ()) if each.get("rel") in ("next", "prev-archive"))
    if written := next(filter(None, declared), None):
        return normalise(written, url)
    if "wordpress" in str(feed.get("generator")).lower() or _WORDPRESS_FEED.search(url):
        return following_address(url, 0) or add_or_replace_parameter(url, "paged", "2")
    return None


def parse_json_feed(text: str, url: str, layout: EntryLayout) -> Listing:
    try:
        feed, is_cut = parse_json(text), False
    except Drop as drop:
        if drop.reason is not Reason.UNREADABLE or not (feed := parse_json_start(text)):
            raise
        # The version may have been in the part that is missing, and so may some of the last item.
        feed, is_cut = {"version": "jsonfeed.org", "items": []} | feed, True
    if "jsonfeed.org" not in str(feed.get("version")) or not isinstance(feed.get("items"), list):
        raise Drop(Reason.UNREADABLE, "JSON, but not a JSON Feed")
    items = feed["items"][: -1 if is_cut else None]
    found = ((item, _json_entry(item, layout)) for item in items if isinstance(item, dict))
    next_url = normalise(written, url) if isinstance(written := feed.get("next_url"), str) else None
    return Listing(ListingKind.FEED, layout.links(found, Origin.FEED, url), is_cut=is_cut, next_url=next_url)


def _xml_entry(item: dict[str, Any], is_atom: bool, layout: EntryLayout) -> ListingEntry:
    updated = listed_time(item.get("updated"))
    entry = ListingEntry(
        id=item.get("id"),
        link=item.get("feedburner_origlink") or item.get("link"),
        title=_plain_title(item),
        # RDF's only date, dc:date, is filed under "updated".
        published=listed_time(item.get("published")) or (None if is_atom else updated),
        modified=updated,
    )
    text = next((each for each in [*item.get("content", ()), item.get("summary_detail")] if each and each.value), None)
    if text:
        entry.content = as_markup(text.value if "html" in text.type else escape(text.value))
    if layout.entry_options.stores_content:
        entry.published = entry.published or updated
        images = [*item.get("media_thumbnail", ()), *filter(_is_image, item.get("media_content", ()))]
        entry.image_url = next((each["url"] for each in images if each.get("url")), None)
        entry.authors = PathFinder(("authors", "name")).texts(item)
        entry.categories = PathFinder(("tags", "term")).texts(item)
        entry.attachments = [each.get("href", "") for each in item.get("links", ()) if each.get("rel") == "enclosure"]
    return entry


def _json_entry(item: dict[str, Any], layout: EntryLayout) -> ListingEntry:
    def first(*names: str) -> str | None:
        return next((item[name] for name in names if item.get(name) and isinstance(item[name], str)), None)

    entry = ListingEntry(
        id=first("id"),
        # The format asks readers to take a number as text.
        guid=str(item["id"]) if type(item.get("id")) is int else None,
        link=first("url", "external_url"),
        title=listed_title(item.get("title")),
        content=first("content_html") or as_markup(escape(first("content_text", "summary") or "")),
        published=listed_time(item.get("date_published")),
        modified=listed_time(item.get("date_modified")),
    )
    if layout.entry_options.stores_content:
        entry.description, entry.image_url = first("summary"), first("image", "banner_image")
        entry.authors = PathFinder(("authors", "name")).texts(item) or PathFinder(("author", "name")).texts(item)
        entry.categories = PathFinder(("tags",)).texts(item)
        entry.attachments = PathFinder(("attachments", "url")).addresses(item)
    return entry


def _is_image(media: dict[str, str]) -> bool:
    return (media.get("medium") or media.get("type") or "image").startswith("image")


def _plain_title(item: dict[str, Any]) -> str | None:
    title = item.get("title")
    if title and "html" in item.get("title_detail", {}).get("type", ""):
        title = parse_fragment(title).text
    return listed_title(title)
