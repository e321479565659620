"""What an address says about the page at it: a front page, a listing, a story, or a copy of another page."""

import re
from enum import Enum, auto
from urllib.parse import unquote, urlsplit

from newscrawl.urls import host_of, identity, path_of

_FRONT_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:home|index|default)(?:\.\w+)?)?/?", re.IGNORECASE)
_COPY_HOST = re.compile(r"^(?:m|amp|mobile?|print)\.(?=.*\.)")
_COPY_WORD = "(?:amp|amphtml|print|printable|printer-friendly|mobile)"
_COPY_STEP = re.compile(rf"/(?:m|{_COPY_WORD})(?=/|$)|[._-]{_COPY_WORD}(?=\.\w+$)|\.amp$", re.IGNORECASE)
_COPY_PARAMETER = re.compile(rf"(?:^|&)(?:{_COPY_WORD}(?:=[^&]*)?|\w+={_COPY_WORD})(?=&|$)", re.IGNORECASE)
_ENDING = re.compile(r"(?:/index)?(?:\.(?:s?html?|php|aspx?)|/)$")
_STORY_NUMBER = re.compile(r"\d{4,}")
_ID = re.compile(r"[?&](?:p|\w*id)=\d+", re.IGNORECASE)
_DATE = re.compile(r"(?:19|20)\d\d(?:\d\d){0,2}")
_MONTH_AND_DAY = re.compile(r"/(?:19|20)\d\d/\d{4}/")
_LETTERS = re.compile(r"[^\W\d_]{3,}")


def is_same_page(url: str, other: str) -> bool:
    return identity(url).removesuffix("/") == identity(other).removesuffix("/")


def is_front_path(path: str) -> bool:
    return bool(_FRONT_PATH.fullmatch(path))


def is_front_page(url: str) -> bool:
    """False with any query, which may name a story."""
    return is_front_path(path_of(url))


def is_copy_address(url: str) -> bool:
    """Whether it is spelled as an AMP, print or mobile page."""
    path, _, query = path_of(url).partition("?")
    return bool(_COPY_HOST.match(host_of(url)) or _COPY_STEP.search(path) or _COPY_PARAMETER.search(query))


def bare_path(url: str) -> str:
    return path_of(url).partition("?")[0]


def directory_of(url: str) -> str:
    """The address without its query and the last step of its path."""
    return host_of(url) + bare_path(url).rstrip("/").rpartition("/")[0]


def outlet(url: str) -> str:
    """The host, which a site's mobile and AMP hosts share."""
    return _COPY_HOST.sub("", host_of(url))


def original_path(url: str) -> str:
    """What the paths of a page and of its copies have in common."""
    return _ENDING.sub("", _COPY_STEP.sub("", bare_path(url)))


def original_address(url: str) -> str:
    """What a page and its copies have in common, and no other page has."""
    return f"{outlet(url)}{original_path(url)}?{_original_query(url)}"


def slug(url: str) -> str:
    """The words in the step of the path that has the most, if it has several."""
    return _slug_in(_ENDING.sub("", bare_path(url)))


def _slug_in(path: str) -> str:
    found = max((_LETTERS.findall(step) for step in unquote(path).split("/")), key=len)
    return " ".join(found) if len(found) > 1 else ""


def are_related(url: str, other: str) -> bool:
    """Whether two addresses could be spellings of one story's: they share its name, or its number."""
    ours, theirs = original_path(url), original_path(other)
    if ours == theirs:
        # Without a story's name in the path, it is the query that tells stories apart.
        is_named = bool(slug(url) or _story_number(ours) or _ID.search(url)) and share_path_and_id(url, other)
        return is_named or _original_query(url) == _original_query(other)
    name, number = ours.rpartition("/")[2], _story_number(ours)
    return (bool(_slug_in(name)) and theirs.endswith(f"/{name}")) or (number == _story_number(theirs) != "")


def share_path_and_id(url: str, other: str) -> bool:
    """Whether two addresses of one outlet differ only in parameters that are not known to number a story."""
    return original_path(url) == original_path(other) and _ID.findall(url) == _ID.findall(other)


def extends(url: str, other: str) -> bool:
    """Whether `url` is `other` with a query or one more step, as a print page's address is in any language."""
    ours, theirs = original_path(url), original_path(other)
    if ours == theirs:
        return "?" in url and "?" not in other
    return theirs != "" and (ours.endswith(theirs) or ours.startswith(f"{theirs}/"))


def _original_query(url: str) -> str:
    return _COPY_PARAMETER.sub("", identity(url).partition("?")[2]).strip("&")


def _story_number(path: str) -> str:
    """The last long number. Those before it tend to be a date's or a section's."""
    numbers = [number for number in _STORY_NUMBER.findall(_MONTH_AND_DAY.sub("/", path)) if not _DATE.fullmatch(number)]
    return numbers[-1] if numbers else ""


class UrlShape(Enum):
    """What kind of page an address seems to lead to, judged without a request."""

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
