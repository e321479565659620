"""Which of the addresses in an index may be stories. An index holds all that was ever requested from a site."""

import re
from collections.abc import Collection
from urllib.parse import unquote

from newscrawl.discovery.url_shapes import (
    UrlShape,
    bare_path,
    is_copy_address,
    original_address,
    shape_of,
    share_path_and_id,
    slug,
)
from newscrawl.extraction.notices import is_site_page
from newscrawl.records import Article
from newscrawl.urls import path_of
from newscrawl.web_archive.captures import page_key

_NO_STORY_PATH = re.compile(
    r"""
      /(?:tags?|categor(?:y|ies|ie|ia)|kategorie|authors?|autor|auteur|schlagwort|etiqueta|search|suche)(?:/[^/]*)?/?$
    | /(?:page|pagina|seite)[/-]?\d{1,4}(?:/|\.html?)?$
    # The list of a year, a month or a day. After a section's name, four digits alone may be a story's number.
    | (?:^/(?:19|20)\d\d|/(?:19|20)\d\d(?:[/-]\d\d?){1,2})(?:/|/index\.html?)?$
    | /(?:embed|trackback|comment-page-\d+|log-?in|sign-?in|register|archives?)(?:/|\.html?)?$
    | /(?:wp-(?:admin|content|includes|login)|cdn-cgi|\.well-known)\b
    | \.(?:js|css|woff2?|ttf)$
    """,
    re.VERBOSE,
)
_NO_STORY_QUERY = re.compile(r"[?&](?:s|search|replytocom|paged|cat|tag|author|attachment_id|start|offset)=")
_SCRIPT = re.compile(r"\.(?:php\d?|aspx?|jsp|cfm|cgi|pl|do)$")
_DIGIT = re.compile(r"\d")
# A name of fewer words, with others below it, is a section's.
_SHORTEST_HEADLINE = 3


def possible_stories(urls: Collection[str]) -> list[str]:
    """All but those that plainly are none, and the copies of those that are there themselves."""
    urls = [url for url in urls if not is_plainly_no_story(url)]
    keys = set(map(page_key, urls))
    parents = {key.partition("?")[0].rpartition("/")[0] for key in keys}
    parents |= {each.rpartition("/")[0] for each in parents}
    originals = {original_address(url) for url in urls if not is_copy_address(url)}
    return [
        url
        for url in urls
        if not (page_key(url) in parents and not names_a_story(url))
        and not (is_copy_address(url) and original_address(url) in originals)
        and not (_has_idle_query(url) and page_key(url.partition("?")[0]) in keys)
    ]


def is_plainly_no_story(url: str) -> bool:
    path, shape = unquote(bare_path(url)).lower(), shape_of(url)
    # A front page's query may be a story's whole address.
    if (shape is UrlShape.SITE and not (path == "/" and _names_by_query(url))) or _NO_STORY_QUERY.search(path_of(url)):
        return True
    found = _NO_STORY_PATH.search(path)
    # Some sites file their stories under /category/.
    is_headline = found is not None and len(slug(f"http://host{found[0]}").split()) > _SHORTEST_HEADLINE + 1
    return (found is not None and not is_headline) or (shape is not UrlShape.ARTICLE and is_site_page(Article(), url))


def names_a_story(url: str) -> bool:
    return len(slug(url).split()) >= _SHORTEST_HEADLINE or bool(_DIGIT.search(path_of(url)))


def _names_by_query(url: str) -> bool:
    query = url.partition("?")[2]
    return bool(query) and not re.search(r"(?:^|&)(?:feed|rest_route|format|page|lang)=", query)


def _has_idle_query(url: str) -> bool:
    """Whether the path names the story by itself."""
    bare, _, query = url.partition("?")
    is_named = bool(slug(bare)) or shape_of(bare) is UrlShape.ARTICLE
    return bool(query) and is_named and not _SCRIPT.search(bare) and share_path_and_id(url, bare)
