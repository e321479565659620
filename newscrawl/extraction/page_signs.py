"""The built-in heuristics: each measures one sign that a page is, or is not, an article."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from newscrawl.extraction.provenance import source_domain
from newscrawl.extraction.verdict import LISTS_OF_ARTICLES
from newscrawl.records import Article, Origin
from newscrawl.urls import registered_domain

if TYPE_CHECKING:
    from turbohtml import Node

    from newscrawl.extraction.document import Document

_HEADLINE = "h1, h2, h3, h4, h5, h6"
# A link within the page itself does not make a headline a teaser.
_LINK = 'a[href]:not([href^="#"], [href=""])'


@dataclass(frozen=True, slots=True)
class Candidate:
    """The page and the article that a heuristic is to judge."""

    document: Document
    article: Article
    site_url: str
    min_headlines: int

    @property
    def origin(self) -> Origin | None:
        link = self.document.page.link
        return link.origin if link else None


def looks_like_article(page: Candidate) -> bool:
    return page.article.is_article


def crawler_contains_only_article_alikes(page: Candidate) -> bool:
    return page.origin in (*LISTS_OF_ARTICLES, Origin.SITEMAP)


def is_not_from_subdomain(page: Candidate) -> bool:
    return source_domain(page.document.page.url) == source_domain(page.site_url)


def og_type(page: Candidate) -> bool:
    return any(content.lower() == "article" for content in page.document.meta.get("og:type", ()))


def meta_contains_article_keyword(page: Candidate) -> bool:
    tags = page.document.tree.iter_elements("meta")
    return any("article" in (tag.attr(name) or "").lower() for tag in tags for name in tag.attrs)


def linked_headlines(page: Candidate) -> bool | float:
    return _linked_share(page.document.tree, page.min_headlines)


def self_linked_headlines(page: Candidate) -> bool | float:
    site = registered_domain(source_domain(page.site_url) or "")

    def stays_on_site(href: str) -> bool:
        try:
            target = urljoin(page.document.base_url or page.site_url, href.strip())
        except ValueError:
            return False
        return registered_domain(source_domain(target) or "") == site

    return _linked_share(page.document.tree, page.min_headlines, stays_on_site)


def main_content_linked_headlines(page: Candidate) -> bool | float:
    tree = page.document.tree
    main = tree.main_content()
    return _linked_share(tree if main is None else main, page.min_headlines)


def _linked_share(root: Node, min_headlines: int, counts: Callable[[str], bool] = bool) -> bool | float:
    """The share of headlines that hold a link, or True when there are too few to tell.

    A link around a headline is not counted: the usual limits would then reject the articles beside teaser cards.
    """
    headlines = root.select(_HEADLINE)
    if not headlines or len(headlines) < min_headlines:
        return True
    links = (headline.select_one(_LINK) for headline in headlines)
    return sum(counts(link.attr("href") or "") for link in links if link is not None) / len(headlines)


@dataclass(frozen=True, slots=True)
class Sign:
    """A built-in heuristic. One that measures a share has a usual upper limit; the others say yes or no."""

    measure: Callable[[Candidate], bool | float]
    usual_limit: float | None = None


# The cheapest come first, which is the order of asking when there is no condition.
SIGNS = {
    sign.measure.__name__: sign
    for sign in (
        Sign(looks_like_article),
        Sign(crawler_contains_only_article_alikes),
        Sign(is_not_from_subdomain),
        Sign(og_type),
        Sign(meta_contains_article_keyword),
        Sign(linked_headlines, 0.65),
        Sign(self_linked_headlines, 0.56),
        Sign(main_content_linked_headlines, 0.65),
    )
}
