"""The scraper and the crawler. Haystack reads their inputs from the signature of `run`, so each spells them out."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from os import PathLike, fspath
from typing import Any

from haystack import Document, component

from newscrawl.discovery.rules import UrlRules
from newscrawl.errors import ConfigError
from newscrawl.integrations.haystack.documents import Batch
from newscrawl.integrations.haystack.options import Options
from newscrawl.library.client import crawled, fetched
from newscrawl.library.options import FilePath
from newscrawl.names import choose


@component
class NewsScraper(Options):
    """Gives a `Document` for each URL, or with `load` for each local HTML file."""

    @component.output_types(documents=list[Document], failures=dict[str, str])
    def run(
        self,
        urls: str | list[str],
        lang: str | None = None,
        metadata: bool | None = None,
        summary: bool | None = None,
        keywords: bool | None = None,
        path: str | None = None,
        load: bool | None = None,
    ) -> dict[str, Any]:
        options = self._for_run(lang=lang, metadata=metadata, summary=summary, keywords=keywords, path=path, load=load)
        batch = Batch(options)
        if options.load:
            for article, file in batch.loaded(_listed(urls)):
                batch.add(article, file)
        else:
            for result in fetched(urls, options._for_library(), wants_pages=bool(options.path)).values():
                batch.add_result(result)
        return batch.outputs()


@component
@dataclass(eq=False, repr=False)
class NewsCrawler(Options):
    """Follows links from each URL, and gives a `Document` for each of the first `n_articles` articles of its site."""

    n_articles: int = 50
    beam: int = 0
    filters: Mapping[str, Sequence[str]] | None = None
    keep_links: bool = False
    crawler: str = "RecursiveCrawler"

    def __post_init__(self) -> None:
        self.filters = _checked(self.filters)

    @component.output_types(documents=list[Document], failures=dict[str, str])
    def run(
        self,
        urls: str | list[str],
        lang: str | None = None,
        metadata: bool | None = None,
        summary: bool | None = None,
        keywords: bool | None = None,
        path: str | None = None,
        load: bool | None = None,
        n_articles: int | None = None,
        beam: int | None = None,
        filters: dict[str, list[str]] | None = None,
        keep_links: bool | None = None,
    ) -> dict[str, Any]:
        options = self._for_run(lang=lang, metadata=metadata, summary=summary, keywords=keywords, path=path, load=load)
        options = options._for_run(n_articles=n_articles, beam=beam, filters=filters, keep_links=keep_links)
        if options.n_articles < 1:
            raise ConfigError(f"n_articles must be at least 1, not {options.n_articles}")
        batch, texts = Batch(options), _checked(options.filters)
        if options.load:
            rules = UrlRules(positive=tuple(texts.get("positive", ())), negative=tuple(texts.get("negative", ())))
            for start in _listed(urls):
                pages = (each for each in batch.loaded([start], options.keep_links) if each[0].is_article)
                wanted = ((article, file) for article, file in pages if not rules.filters_out(article.url or str(file)))
                for article, file in islice(wanted, options.n_articles):
                    batch.add(article, file)
            return batch.outputs()
        keys = options._for_library(
            crawler=self.crawler, limit=options.n_articles, beam=options.beam, keep_links=options.keep_links, **texts
        )
        with closing(crawled(urls, keys, wants_pages=bool(options.path))) as results:
            for result in results:
                batch.add_result(result)
        return batch.outputs()


def _listed(texts: FilePath | Sequence[str]) -> list[str]:
    return [fspath(texts)] if isinstance(texts, str | PathLike) else list(map(fspath, texts))


def _checked(filters: Mapping[str, Sequence[str]] | None) -> dict[str, list[str]]:
    return {choose("filter", name, ("positive", "negative")): _listed(texts) for name, texts in (filters or {}).items()}
