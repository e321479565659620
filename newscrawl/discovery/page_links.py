"""The links of an HTML page, and the feeds and the API that it advertises."""

import re
from urllib.parse import urlsplit

import turbohtml

from newscrawl.discovery.listing import listed_title
from newscrawl.discovery.markup import parse_html
from newscrawl.records import Link, Origin
from newscrawl.urls import absolute, normalise

_FEED_TYPE = re.compile(r"\s*application/(?:(?:rss|atom|rdf)\+xml|feed\+json)", re.IGNORECASE)
_API_IN_HEADER = re.compile(r'<([^<>]*)>\s*;\s*rel="?https://api\.w\.org/')
_WORDPRESS_COM = "https://public-api.wordpress.com/wp/v2/sites/{host}/posts"
_HTML = re.compile(rb"<(?:!doctype\s+html|html|body|h1)\b", re.IGNORECASE)
_START = 16_384
_LONGEST_HEADING = 80
_COMMENTS = re.compile(r"/comments/(?:feed|default)|[?&]feed=comments")


def linked_urls(tree: turbohtml.Document, url: str) -> list[str]:
    base = tree.base_url(url)
    targets = dict.fromkeys(anchor.attr("href") for anchor in tree.select("a[href]:not([rel~=nofollow i])"))
    return list(dict.fromkeys(found for target in targets if target and (found := normalise(target, base))))


def title_in(body: bytes, encoding: str | None) -> str | None:
    """The words by which a user would know a page, from its start alone. None if it is not HTML."""
    if not _HTML.search(start := body[:_START]):
        return None
    tree = parse_html(start, encoding)
    elements = (tree.select_one(tag) for tag in ("title", "h1", "body"))
    texts = (listed_title(element.text) for element in elements if element is not None)
    return next((text[:_LONGEST_HEADING] for text in texts if text), None)


def advertised_feeds(tree: turbohtml.Document, url: str) -> list[Link]:
    base = tree.base_url(url)
    feeds = dict.fromkeys(
        absolute(element.attr("href") or "", base)
        for element in tree.select("link[href][type]")
        if _FEED_TYPE.match(element.attr("type") or "")
    )
    return [Link(feed, Origin.FEED, url) for feed in feeds if feed and not _COMMENTS.search(feed)]


def advertised_api(tree: turbohtml.Document, url: str) -> list[Link]:
    """The root of the WordPress REST API, if the page names one."""
    element = tree.select_one('link[rel="https://api.w.org/"][href]')
    root = absolute(element.attr("href") or "", tree.base_url(url)) if element is not None else None
    is_hosted = tree.select_one('meta[name="generator"][content^="WordPress.com"]') is not None
    # Most sites on WordPress.com have no API of their own.
    hosted = _WORDPRESS_COM.format(host=urlsplit(url).hostname) if is_hosted else None
    return [Link(each, Origin.LISTING, url) for each in (root, hosted) if each]


def api_in_header(link_header: str, url: str) -> list[Link]:
    """WordPress also names it in a `Link` header, which stays when a theme tidies the page's head."""
    found = _API_IN_HEADER.search(link_header)
    root = absolute(found[1], url) if found else None
    return [Link(root, Origin.LISTING, url)] if root else []
