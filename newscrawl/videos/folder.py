"""The folder of videos, which is also their queue: a page waits as a small file, so a kill loses none."""

import re
from dataclasses import dataclass
from pathlib import Path

import orjson

from newscrawl.storage.durable import flush, reporting, write_json
from newscrawl.urls import host_of, url_key

PAGE_FILE = "page.json"
# No host's name starts with a dot.
_WAITING = ".waiting"
# What yt-dlp calls a file that is not yet whole.
_PIECE = re.compile(r"\.(?:part|ytdl|temp)\b")


@dataclass(frozen=True, slots=True)
class VideoPage:
    """A page whose videos are waiting to be downloaded."""

    url: str
    site: str
    # The hosts that the site's entry names, which may be at private addresses.
    trusted: list[str]
    delay: float
    failures: int = 0

    @property
    def mark(self) -> str:
        return f"{url_key(self.url) % 2**64:016x}"


class VideoFolder:
    """The folder of downloaded videos, with a small file for each page that is still waiting."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def folder_of(self, page: VideoPage) -> Path:
        return self._root / host_of(page.url).replace(":", "_") / page.mark

    def add(self, page: VideoPage) -> bool:
        """Queue the page, unless it is queued or finished already."""
        with reporting(self._root):
            if self._queue_file(page).exists() or self._is_done(page):
                return False
        self.keep_waiting(page)
        return True

    def waiting(self) -> list[VideoPage]:
        with reporting(self._root):
            pages = [VideoPage(**orjson.loads(each.read_bytes())) for each in (self._root / _WAITING).glob("*.json")]
        return sorted(pages, key=lambda page: page.failures)

    def keep_waiting(self, page: VideoPage) -> None:
        with reporting(self._root):
            write_json(self._queue_file(page), page)

    def finish(self, page: VideoPage, error: str | None) -> list[str]:
        """Record the whole files that the page gave in all its tries, and delete the pieces of any others."""
        folder, files = self.folder_of(page), []
        with reporting(folder):
            for path in sorted(folder.iterdir()):
                if _PIECE.search(path.name):
                    path.unlink()
                elif path.name != PAGE_FILE:
                    files.append(path.name)
            flush(folder / name for name in files)
            write_json(folder / PAGE_FILE, {"url": page.url, "site": page.site, "files": files, "error": error})
            self._queue_file(page).unlink(missing_ok=True)
        return files

    def _is_done(self, page: VideoPage) -> bool:
        return (self.folder_of(page) / PAGE_FILE).exists()

    def _queue_file(self, page: VideoPage) -> Path:
        return self._root / _WAITING / f"{page.mark}.json"
