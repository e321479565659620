"""How far each WARC file has been read. It is kept among the sources, as one that belongs to no site."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection

from newscrawl.discovery.window import DateWindow
from newscrawl.ledger.site_records import SiteRecords

_NO_SITE = 0


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How far one WARC file has been read, and which dates were left out."""

    # Every record up to this one has its fate.
    records: int = 0
    is_done: bool = False
    # The dates nearest to the window, on each side, that it turned away.
    too_early: datetime | None = None
    too_late: datetime | None = None

    def missing(self, published: datetime, window: DateWindow) -> "Bookmark":
        """This bookmark, with `published` noted if `window` rejects it."""
        if DateWindow(start=window.start).rejection(published):
            is_nearer = not DateWindow(start=self.too_early).rejection(published)
            return replace(self, too_early=published) if is_nearer else self
        if window.rejection(published) and not DateWindow(end=self.too_late).rejection(published):
            return replace(self, too_late=published)
        return self

    def holds_for(self, window: DateWindow) -> bool:
        """Whether `window` wants none of the articles that were turned away. If so, no file is read twice for it."""
        is_earlier = self.too_early and not DateWindow(start=window.start).rejection(self.too_early)
        is_later = self.too_late and not DateWindow(end=window.end).rejection(self.too_late)
        return not (is_earlier or is_later)


_BOOKMARKS = SiteRecords("warc", Bookmark)


def recall(connection: Connection, file: str, window: DateWindow) -> Bookmark:
    bookmark = _BOOKMARKS.recall(connection, _NO_SITE, file)
    return bookmark if bookmark and bookmark.holds_for(window) else Bookmark()


def remember(connection: Connection, file: str, bookmark: Bookmark) -> None:
    _BOOKMARKS.remember(connection, _NO_SITE, file, bookmark)
