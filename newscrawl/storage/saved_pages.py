"""Finds the page that an article version came from: in its HTML file, or in the WARC files."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from newscrawl.config.folder import Configuration
from newscrawl.drops import Drop, Reason
from newscrawl.records import Page
from newscrawl.storage.store import Entry
from newscrawl.storage.warc.catalogue import Capture, Catalogues, writers
from newscrawl.storage.warc.volume import present_name


@dataclass(frozen=True, slots=True)
class SavedPage:
    """Small enough to send to a worker, which then does the reading."""

    source: Path | Capture
    url: str | None
    encoding: str | None
    downloaded: datetime

    def read(self) -> Page:
        """The page as the crawl had it, or a `Drop`."""
        if isinstance(self.source, Capture):
            return replace(self.source.page(), url=self.url, downloaded=self.downloaded)
        try:
            return Page(self.url, self.source.read_bytes(), self.encoding, self.downloaded)
        except OSError as error:
            raise Drop(Reason.UNREADABLE, f"{self.source}: {error.strerror}") from None


class SavedPages:
    def __init__(self, configuration: Configuration) -> None:
        self._catalogues = Catalogues(writers(configuration))

    def close(self) -> None:
        self._catalogues.close()

    def find(self, entry: Entry, encoding: str | None) -> SavedPage | None:
        """`encoding` is the ledger's note of the charset that the server declared."""
        article = entry.article
        source = entry.path if entry.path.is_file() else self._capture(entry)
        if source is None or article.date_download is None:
            return None
        return SavedPage(source, article.url, encoding, article.date_download)

    def _capture(self, entry: Entry) -> Capture | None:
        captures = self._catalogues.captures(entry.key, entry.article)
        return next((each for each in captures if present_name(each.place.file).exists()), None)
