"""Whether a page is an article: the extractor's opinion, weighed with the link that led to the page."""

import re
from urllib.parse import unquote, urlsplit

from newscrawl.discovery.url_shapes import is_same_page
from newscrawl.extraction.document import Document
from newscrawl.extraction.notices import is_site_page, notice_by_words
from newscrawl.extraction.overlap import share_of_words
from newscrawl.records import Article, Link, Origin, Page
from newscrawl.text import comparable
from newscrawl.urls import normalise
from newscrawl.words import is_shorter_than

# A plain sitemap is left out: it also lists front and section pages.
LISTS_OF_ARTICLES = (Origin.FEED, Origin.NEWS_SITEMAP, Origin.GDELT, Origin.LISTING)

_LEAST_LISTED_PROBABILITY = 0.1
# About one sentence. Bytes measure that more evenly across scripts than words or characters do.
_LEAST_TEXT_BYTES = 80
# Anything shorter could be the name of a section.
_LEAST_HEADLINE_BYTES = 16
_LONGEST_TEASER = 1200
_LONGEST_EXCERPT = 600
_LONGEST_ENDING = 50
_MENU_LINKS = (
    ":is(footer, [role=contentinfo], [id*=foot i], [class*=footer i], #bottom, #nav, #menu, header nav, body > nav) "
    "a[href]"
)
_NO_MENU = "article, main, [class*=crumb i], [aria-label*=crumb i], [class*=recent i], [class*=latest i]"
_LONGEST_MENU_LABEL = 32
# An ellipsis, and at most a line such as "Read more".
_BROKEN_OFF = re.compile(r"(?:…|\.\.\.)([\])])?(?:\s[^\n.!?]{0,40})?\Z")


def is_article(page: Page, article: Article, probability: float | None) -> bool:
    """`probability` is the built-in extractor's, and None if that found no text to judge."""
    url, link = page.url or "", page.link
    if link is None or link.origin not in LISTS_OF_ARTICLES:
        return article.is_article and not notice_by_words(article) and not is_site_page(article, url)
    has_text = article.is_article or len((article.maintext or "").encode(errors="replace")) >= _LEAST_TEXT_BYTES
    if not has_text or notice_by_words(article):
        return False
    if _has_listed_headline(article, link):
        return True
    if is_site_page(article, url):
        return False
    if article.is_article:
        return True
    # Links to withdrawn articles are redirected to a section or the front page, and the list does not vouch for those.
    is_listed_page = _address(url) == _address(link.url) != ("", "")
    return is_listed_page and (probability is None or probability >= _LEAST_LISTED_PROBABILITY)


def is_menu_page(document: Document, article: Article) -> bool:
    """Whether a page that a sitemap or a link led to is undated, and stands under its headline in the site's own menu.

    That tells an "About us" or a privacy page in any language.
    """
    page, link = document.page, document.page.link
    if article.date_publish or not (page.url and link and link.is_judged) or link.origin in LISTS_OF_ARTICLES:
        return False
    # A footer without such a name still has its copyright sign.
    last_list = [each for each in document.tree.select("ul, p")[-1:] if "©" in each.text]
    for anchor in [*document.tree.select(_MENU_LINKS), *(link for each in last_list for link in each.select("a"))]:
        label, written = anchor.text.strip(), anchor.attr("href") or ""
        if label and is_shorter_than(label, _LONGEST_MENU_LABEL) and share_of_words(label, article.title) > 0.5:
            target = "#" not in written and normalise(written, document.base_url)
            if target and is_same_page(target, page.url) and anchor.closest(_NO_MENU) is None:
                return True
    return False


def is_teaser(article: Article) -> bool:
    """Whether the text is only a story's opening: behind a paywall and short, or broken off."""
    text = article.maintext or ""
    if broken_off := _BROKEN_OFF.search(text[-_LONGEST_ENDING:]):
        # Writers also end on an ellipsis, but not on one in brackets.
        return article.paywalled or is_shorter_than(text, _LONGEST_TEASER if broken_off[1] else _LONGEST_EXCERPT)
    return article.paywalled and is_shorter_than(text, _LONGEST_TEASER)


def _has_listed_headline(article: Article, link: Link) -> bool:
    listed, shown = (comparable(title or "") for title in (link.title, article.title))
    return listed == shown and len(listed.encode()) >= _LEAST_HEADLINE_BYTES


def _address(url: str) -> tuple[str, str]:
    """What names a page within its site. The query does so only where there is no path."""
    parts = urlsplit(url)
    path = unquote(parts.path).rstrip("/")
    return path, "" if path else parts.query
