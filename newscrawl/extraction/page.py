"""What worker processes do: turn a page into its article, and a listing into its links."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

import orjson

from newscrawl.discovery.page_links import linked_urls
from newscrawl.drops import Drop, Reason
from newscrawl.extraction.document import Document
from newscrawl.extraction.heuristics import Heuristics
from newscrawl.extraction.master import DEFAULT_EXTRACTORS, extract
from newscrawl.extraction.provenance import source_domain
from newscrawl.extraction.selectors import Selector, override
from newscrawl.extraction.stand_ins import Suspicion, examine
from newscrawl.extraction.verdict import is_teaser
from newscrawl.names import load
from newscrawl.records import Article, Locale, Origin, Page

if TYPE_CHECKING:
    from newscrawl.config.crawler_keys import CrawlerKeys

Parsed = TypeVar("Parsed")


@dataclass(frozen=True, slots=True, kw_only=True)
class ExtractionOptions:
    """How a site's pages are read. It travels to a worker with every page, and holds no secret.

    A field that is named like a site key gets that key's value.
    """

    site: str | None = None
    site_url: str = ""
    extractors: tuple[str, ...] = DEFAULT_EXTRACTORS
    # None judges no page.
    heuristics: Heuristics | None = None
    locale: Locale = field(default_factory=Locale)
    preprocessor: str | None = None
    selectors: tuple[tuple[str, Selector], ...] = ()
    keys: "CrawlerKeys | None" = None
    table_name: str | None = None
    wikidata: str | None = None
    keywords: bool = False
    summary: bool = False
    # Whether the page's links are stored with the article, and whether the crawl follows them.
    keep_links: bool = False
    wants_links: bool = False


@dataclass(frozen=True, slots=True)
class Extracted:
    """All that a crawl needs from one page."""

    article: Article
    # The heuristics that failed, if the page is not an article.
    rejection: str | None
    links: list[str]
    suspicion: Suspicion | None = None


def extract_page(page: Page, options: ExtractionOptions) -> Extracted:
    """The one way from a page to its article, with one parse."""
    if options.preprocessor and isinstance(page.body, bytes):
        page = replace(page, body=_preprocessed(options.preprocessor, page.body, page.url or ""))
    document, link = Document(page, options.locale), page.link
    article = extract(document, options.extractors)
    _apply_site(article, document, options)
    article.is_partial |= is_teaser(article)
    links = linked_urls(document.tree, page.url or "") if options.wants_links or options.keep_links else []
    if options.keep_links:
        article.links = links
    if options.keywords or options.summary:
        from newscrawl.extraction.summary import add_summary_and_keywords

        add_summary_and_keywords(article, options.keywords, options.summary)
    heuristics = options.heuristics if link is None or link.is_judged else None
    rejection = heuristics.rejection(document, article, options.site_url) if heuristics else None
    if link is None:
        return Extracted(article, rejection, links)
    # An article that cannot be serialised must fail here, alone, and not later with its whole batch.
    orjson.dumps(article.get_serializable_dict())
    suspicion = examine(document, article, link, bool(rejection))
    if suspicion and suspicion.is_plain and not suspicion.may_be_article:
        article.is_article = False
    return Extracted(article, rejection, links, suspicion)


def _apply_site(article: Article, document: Document, options: ExtractionOptions) -> None:
    """What the listing and the site's entry say outranks what was extracted."""
    link = document.page.link
    labels = {"site": options.site, "table_name": options.table_name, "wikidata": options.wikidata}
    for name, value in {**((link and link.facts) or {}), **labels}.items():
        setattr(article, name, value or getattr(article, name))
    if link and options.site_url and link.origin not in (Origin.GIVEN, Origin.GDELT):
        article.source_domain = source_domain(options.site_url)
    override(article, document, options.selectors)
    if options.keys:
        options.keys.amend(document, article)


def load_extractor() -> None:
    extract(Document(Page(None, "<h1>A headline</h1><p>Some text."), Locale()))


def read_listing(
    parse: Callable[[bytes, str, str | None], Parsed],
    body: bytes,
    url: str,
    encoding: str | None,
    preprocessor: str | None,
) -> Parsed:
    return parse(_preprocessed(preprocessor, body, url) if preprocessor else body, url, encoding)


def _preprocessed(preprocessor: str, body: bytes, url: str) -> bytes:
    result = load("preprocessor", preprocessor)(body, url)
    if not isinstance(result, bytes):
        raise Drop(Reason.WORKER, f"{preprocessor} must return bytes, not {type(result).__name__}", temporary=True)
    return result
