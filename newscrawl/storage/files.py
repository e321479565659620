"""`X.html` holds the page as it was downloaded, and `X.html.json` the article."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path
from tempfile import TemporaryFile

import orjson

from newscrawl.config.folder import Configuration
from newscrawl.drops import Drop, Reason
from newscrawl.records import Page
from newscrawl.storage.durable import UNFINISHED, flush, reporting
from newscrawl.storage.store import Entry

# A file system commits the flushes that wait together as one, which is several times quicker than one by one.
FLUSHES_AT_ONCE = 16


class _FileStore(ABC):
    """The base of the stores that write one file for each version, at its save path plus `suffix`."""

    suffix: str

    def __init__(self, configuration: Configuration) -> None:
        self._root = configuration.save_path.root
        self._flushers = ThreadPoolExecutor(FLUSHES_AT_ONCE, "flush")

    def open(self) -> None:
        with reporting(self._root):
            self._root.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=self._root).close()

    def write(self, entries: Sequence[Entry]) -> None:
        """A file gets its name only when it is whole and on the disk."""
        files = {
            f"{each.path}{self.suffix}": content for each in entries if (content := self._content(each)) is not None
        }
        folders = {entry.path.parent for entry in entries}
        with reporting(self._root):
            # A new folder's own name must reach the disk too.
            folders |= {each.parent for folder in folders for each in _make_folder(folder)}
            for name, content in files.items():
                with open(name + UNFINISHED, "wb") as file:  # noqa: PTH123 - pathlib costs more than the write
                    file.write(content)
            self._flush([name + UNFINISHED for name in files])
            for name in files:
                os.replace(name + UNFINISHED, name)  # noqa: PTH105
            if os.name == "posix":
                self._flush(list(folders))

    def close(self) -> None:
        self._flushers.shutdown()

    def _flush(self, paths: Sequence[str | Path]) -> None:
        shares = (paths[start::FLUSHES_AT_ONCE] for start in range(min(len(paths), FLUSHES_AT_ONCE)))
        list(self._flushers.map(flush, shares))

    @abstractmethod
    def _content(self, entry: Entry) -> bytes | None: ...


class HtmlFiles(_FileStore):
    """Saves each version's page as it was downloaded."""

    suffix = ""

    def _content(self, entry: Entry) -> bytes | None:
        body = entry.page.body if entry.page else None
        return body.encode() if isinstance(body, str) else body


class JsonFiles(_FileStore):
    """Saves each version's article as JSON."""

    suffix = ".json"

    def _content(self, entry: Entry) -> bytes:
        return orjson.dumps(entry.article.get_serializable_dict(), option=orjson.OPT_APPEND_NEWLINE)


@dataclass(frozen=True, slots=True)
class HtmlFile:
    """A saved page, with the charset that its server declared."""

    path: Path
    encoding: str | None

    def page(self) -> Page:
        try:
            return Page(None, self.path.read_bytes(), self.encoding)
        except OSError as error:
            raise Drop(Reason.UNREADABLE, f"{self.path}: {error.strerror}") from None


class HtmlPages:
    """Finds the pages that `HtmlFiles` wrote."""

    def __init__(self, configuration: Configuration) -> None:
        pass

    def find(self, entry: Entry, encoding: str | None) -> HtmlFile | None:
        return HtmlFile(entry.path, encoding) if entry.path.is_file() else None

    def close(self) -> None:
        pass


def _make_folder(folder: Path) -> list[Path]:
    """Returns the folders that were missing."""
    missing = list(takewhile(lambda each: not each.is_dir(), chain([folder], folder.parents)))
    for each in reversed(missing):
        each.mkdir(exist_ok=True)
    return missing


def erase(path: Path) -> None:
    """Delete whatever was written for the article at `path`."""
    with reporting(path.parent):
        for store in (HtmlFiles, JsonFiles):
            for ending in ("", UNFINISHED):
                with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
                    Path(f"{path}{store.suffix}{ending}").unlink()
