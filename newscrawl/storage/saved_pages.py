"""Finds the page that an article version came from, in whichever store has kept it."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from datetime import datetime

from newscrawl.config.folder import Configuration
from newscrawl.records import Page
from newscrawl.registry import STORES, imported
from newscrawl.storage.store import Entry, PageFinder, PageSource


@dataclass(frozen=True, slots=True)
class SavedPage:
    """Where a page is. It is small enough to send to a worker, which then does the reading."""

    source: PageSource
    url: str | None
    downloaded: datetime

    def read(self) -> Page:
        """The page as the crawl had it, or a `Drop`."""
        return replace(self.source.page(), url=self.url, downloaded=self.downloaded)


class SavedPages:
    """Looks in every store that keeps pages, configured or not. Each is opened only once it is needed."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._finders: dict[str, PageFinder] = {}
        self._opened = ExitStack()

    def close(self) -> None:
        self._opened.close()

    def find(self, entry: Entry, encoding: str | None) -> SavedPage | None:
        """`encoding` is the ledger's note of the charset that the server declared."""
        sources = (self._finder(spec.pages).find(entry, encoding) for spec in STORES.values() if spec.pages)
        source, article = next(filter(None, sources), None), entry.article
        return SavedPage(source, article.url, article.date_download) if source and article.date_download else None

    def _finder(self, path: str) -> PageFinder:
        if path not in self._finders:
            self._finders[path] = self._opened.enter_context(closing(imported(path)(self._configuration)))
        return self._finders[path]
