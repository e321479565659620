"""What workers do: all that a crawl needs from one page, from one parse; and the parsing of listings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import orjson

from newscrawl.discovery.listing import Listing
from newscrawl.discovery.page_links import linked_urls
from newscrawl.drops import Drop, Reason
from newscrawl.extraction.document import Document
from newscrawl.extraction.heuristics import Heuristics
from newscrawl.extraction.master import extract
from newscrawl.extraction.selectors import Selector, override
from newscrawl.extraction.stand_ins import Suspicion, examine
from newscrawl.extraction.verdict import is_teaser
from newscrawl.names import load
from newscrawl.records import Article, Locale, Page

if TYPE_CHECKING:
    from newscrawl.config.crawler_keys import CrawlerKeys
    from newscrawl.config.site import Site


@dataclass(frozen=True, slots=True)
class ExtractionOptions:
    """The part of a site that a worker needs. It travels with every page, and holds no secret."""

    site_url: str
    extractors: tuple[str, ...]
    heuristics: Heuristics
    locale: Locale
    wants_links: bool = False
    keeps_links: bool = False
    preprocessor: str | None = None
    selectors: tuple[tuple[str, Selector], ...] = ()
    keys: "CrawlerKeys | None" = None
    labels: Mapping[str, Any] = field(default_factory=dict)
    wants_keywords: bool = False
    wants_summary: bool = False

    @classmethod
    def of(cls, site: "Site", extractors: tuple[str, ...], wants_links: bool = False) -> Self:
        return cls(
            site.url,
            extractors,
            site.heuristics,
            site.locale,
            wants_links,
            site.keeps_links,
            site.preprocessor,
            site.selectors,
            site.keys,
            {"site": site.name, "table_name": site.table_name, "wikidata": site.wikidata},
            site.wants_keywords,
            site.wants_summary,
        )


@dataclass(frozen=True, slots=True)
class Extracted:
    article: Article
    # The heuristics that failed, if the page is not an article.
    rejection: str | None
    links: list[str]
    suspicion: Suspicion | None = None


def extract_page(page: Page, options: ExtractionOptions) -> Extracted:
    link = page.link
    if options.preprocessor and isinstance(page.body, bytes):
        page = replace(page, body=_preprocessed(options.preprocessor, page.body, page.url or ""))
    document = Document(page, options.locale)
    article = extract(document, options.extractors)
    for name, value in {**((link and link.facts) or {}), **options.labels}.items():
        setattr(article, name, value or getattr(article, name))
    override(article, document, options.selectors)
    if options.keys:
        options.keys.amend(document, article)
    article.is_partial |= is_teaser(article)
    links = linked_urls(document.tree, page.url or "") if options.wants_links or options.keeps_links else []
    if options.keeps_links:
        article.links = links
    if options.wants_keywords or options.wants_summary:
        from newscrawl.extraction.summary import add_summary_and_keywords

        add_summary_and_keywords(article, options.wants_keywords, options.wants_summary)
    # An article that cannot be serialised must fail here, alone, and not later with its whole batch.
    orjson.dumps(article.get_serializable_dict())
    is_judged = link is None or link.is_judged
    rejection = options.heuristics.rejection(document, article, options.site_url) if is_judged else None
    suspicion = examine(document, article, bool(rejection))
    if suspicion and suspicion.is_plain and not suspicion.may_be_article:
        article.is_article = False
    return Extracted(article, rejection, links, suspicion)


def load_extractor() -> None:
    extract(Document(Page(None, "<h1>A headline</h1><p>Some text."), Locale()))


def read_listing(
    parse: Callable[[bytes, str, str | None], Listing],
    body: bytes,
    url: str,
    encoding: str | None,
    preprocessor: str | None,
) -> Listing:
    return parse(_preprocessed(preprocessor, body, url) if preprocessor else body, url, encoding)


def _preprocessed(preprocessor: str, body: bytes, url: str) -> bytes:
    result = load("preprocessor", preprocessor)(body, url)
    if not isinstance(result, bytes):
        raise Drop(Reason.WORKER, f"{preprocessor} must return bytes, not {type(result).__name__}", temporary=True)
    return result
