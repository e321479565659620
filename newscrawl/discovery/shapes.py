"""What an address that a user gives looks like: a whole site, or one article."""

import re
from enum import Enum, auto
from urllib.parse import unquote, urlsplit

from newscrawl.discovery.url_shapes import is_front_path


class UrlShape(Enum):
    """What can be told without a request."""

    # A front page, a feed, a sitemap or an API.
    SITE = auto()
    ARTICLE = auto()
    UNSURE = auto()


_LISTING = re.compile(
    r"\.(?:xml|rss|atom|rdf|json|txt|gz|zip)$|/(?:feeds?|rss\d?|atom|sitemaps?)(?:\.\w+)?/?$|/wp-json\b|/wp/v2/"
)
_LISTING_QUERY = re.compile(r"(?:^|&)(?:feed=|rest_route=|(?:format|type|output|outputtype|alt)=(?:rss|atom|feed|xml))")
_OTHER_THAN_ARTICLES = re.compile(
    r"(?:^|[/.])(?:feeds?|rss\d?|atom|api|sitemaps?|categor(?:y|ies)|tags?|topics?|sections?|authors?|archives?|page)[/.]"
    r"|[/_-](?:rss|feed|sitemap)/?$"
)
_POST_NUMBER = re.compile(r"(?:^|&)(?:p|(?:article|story|news)_?id)=\d")
_ARTICLE_PATH = re.compile(
    r"""
      /(?:19|20)\d\d/(?:\d\d?|[a-z]{3})/(?:\d\d?/)?[^/]*[^\W\d]  # a date, and a name after it
    | (?:[^\W_]+[-_]){4}[^\W_]                                   # a headline of five words or more
    | \d{6}                                                      # a long number
    | /(?:articles?|story|stories)/[^/]*\d
    """,
    re.VERBOSE,
)
# Longer than any path that the patterns need to see, and short enough to search at once.
_LONGEST = 500


def shape_of(url: str) -> UrlShape:
    parts = urlsplit(url.lower())
    path, query = unquote(parts.path)[-_LONGEST:], parts.query
    if _LISTING.search(path) or _LISTING_QUERY.search(query):
        return UrlShape.SITE
    if _POST_NUMBER.search(query):
        return UrlShape.ARTICLE
    if is_front_path(path) and not re.search(r"id=\d", query):
        return UrlShape.SITE
    is_article = _ARTICLE_PATH.search(path) and not names_a_listing(url)
    return UrlShape.ARTICLE if is_article else UrlShape.UNSURE


def names_a_listing(url: str) -> bool:
    """Whether it has a word by which sites set their feeds and sections apart."""
    return bool(_OTHER_THAN_ARTICLES.search(url.lower().partition("://")[2].partition("?")[0]))
