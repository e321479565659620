"""Turns a page into a Haystack `Document`."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from haystack import Document

from newscrawl.discovery.page_links import linked_urls
from newscrawl.extraction.document import Document as ParsedPage
from newscrawl.integrations.haystack import saved
from newscrawl.integrations.haystack.options import Options
from newscrawl.library.extracting import article_of
from newscrawl.library.messages import FetchResult
from newscrawl.records import Article, Locale

logger = logging.getLogger(__name__)

# Haystack makes a document's id from its meta too, so nothing here may differ between two downloads of one article.
_METADATA = (
    *("title", "authors", "date_publish", "date_publish_utc", "description", "image_url", "language"),
    *("source_domain", "canonical_url", "section", "tags", "paywalled"),
)


class Batch:
    """One run's documents, and why each other source gave none."""

    def __init__(self, options: Options) -> None:
        self.documents: list[Document] = []
        self.failures: dict[str, str] = {}
        self._options = options

    def add_result(self, result: FetchResult) -> None:
        article, folder = result.outcome, self._options.path
        if not isinstance(article, Article):
            self._fail(article.url, f"{article.reason}: {article.detail}")
        else:
            self.add(article, saved.save(result.page, Path(folder).expanduser()) if folder and result.page else None)

    def loaded(self, paths: Sequence[str], keeps_links: bool = False) -> Iterator[tuple[Article, Path]]:
        options = self._options
        for file in (file for path in paths for file in saved.files_at(Path(path).expanduser())):
            try:
                page = saved.load(file)
            except (OSError, ValueError) as error:
                self._fail(str(file), getattr(error, "strerror", None) or str(error))
            else:
                article = article_of(page, options.lang, keywords=options.keywords, summary=options.summary)
                if keeps_links:
                    article.links = linked_urls(ParsedPage(page, Locale()).tree, page.url or "")
                yield article, file

    def add(self, article: Article, file: Path | None) -> None:
        if not article.maintext:
            self._fail(article.url or str(file), "the page has no text")
            return
        record = article.get_serializable_dict()
        names = ("url", *(_METADATA if self._options.metadata else ()), "summary", "keywords", "links")
        meta: dict[str, Any] = {name: record[name] for name in names} | {"file_path": file and str(file)}
        for name in ("date_publish", "date_publish_utc"):
            if meta.get(name):  # Haystack's filters compare ISO 8601 dates.
                meta[name] = meta[name].replace(" ", "T")
        # Several document stores refuse nulls.
        meta = {name: value for name, value in meta.items() if value not in (None, [])}
        self.documents.append(Document(content=article.maintext, meta=meta))

    def outputs(self) -> dict[str, Any]:
        return {"documents": self.documents, "failures": self.failures}

    def _fail(self, source: str, reason: str) -> None:
        logger.warning("%s: %s", source, reason)
        self.failures[source] = reason
