"""Which WARC files a corpus wrote, and which record holds the page of each article version.

It is apart from the ledger because it must outlive a version that is taken back, and a reset of the other stores. Each
worker of a fleet has its own.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import astuple, dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Self

from newscrawl.config.folder import WORKERS_FOLDER, Configuration
from newscrawl.drops import Drop, Reason
from newscrawl.errors import StoreError
from newscrawl.names import path_in
from newscrawl.records import Article, Page
from newscrawl.storage.store import Entry
from newscrawl.text import hash64
from newscrawl.warc.output.section import WarcSection
from newscrawl.warc.output.volume import present_name
from newscrawl.warc.pages import page_at

CATALOGUE_FILE = "warc.sqlite"
_SETUP = """
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS pages (
    key INTEGER, version INTEGER, download INTEGER, file TEXT, start INTEGER, size INTEGER, digest BLOB,
    PRIMARY KEY (key, version)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS moves (name TEXT PRIMARY KEY, folder TEXT);
CREATE TABLE IF NOT EXISTS uploads (name TEXT PRIMARY KEY, item TEXT, md5 TEXT, sent_at REAL, is_confirmed INTEGER);
CREATE TABLE IF NOT EXISTS refusals (name TEXT, item TEXT, cause TEXT, PRIMARY KEY (name, item));
"""


@dataclass(frozen=True, slots=True)
class RecordPosition:
    """The file that holds a record, and the offset at which it starts."""

    file: Path
    start: int


@dataclass(frozen=True, slots=True)
class PageRecord:
    """A record, with the size and digest of the page that it must give."""

    place: RecordPosition
    size: int
    digest: bytes

    @classmethod
    def of(cls, body: bytes, place: RecordPosition) -> Self:
        return cls(place, len(body), sha256(body).digest())

    def holds(self, body: bytes) -> bool:
        return self == self.of(body, self.place)

    def page(self) -> Page:
        page = page_at(present_name(self.place.file), self.place.start, self.size)
        if not (isinstance(page.body, bytes) and self.holds(page.body)):
            raise Drop(Reason.UNREADABLE, f"{self.place.file} has another page at byte {self.place.start:,}")
        return page


@dataclass(frozen=True, slots=True)
class Upload:
    """One file's upload to the Internet Archive. It is confirmed once the item lists the file with this checksum."""

    item: str
    md5: str
    sent_at: float = 0.0
    is_confirmed: bool = False


def warc_folder(configuration: Configuration) -> Path:
    return path_in(configuration.working_path, configuration.settings.section(WarcSection).directory)


def writers(configuration: Configuration) -> list[Configuration]:
    """The configuration of each process that has a catalogue in or below the working folder."""
    names = sorted(path.parent.name for path in configuration.working_path.glob(f"{WORKERS_FOLDER}/*/{CATALOGUE_FILE}"))
    everyone = (replace(configuration, worker=name) for name in (None, *names))
    return [each for each in everyone if (each.own_path / CATALOGUE_FILE).exists()]


class Catalogue:
    """The SQLite index of one process's WARC files. It knows them by name alone, so that their folder can move."""

    def __init__(self, configuration: Configuration) -> None:
        self._folder, self._path = warc_folder(configuration), configuration.own_path / CATALOGUE_FILE
        self._working_path = configuration.working_path
        # A worker's is read from other machines, and a write-ahead log needs memory that all its users share.
        journal = "TRUNCATE" if configuration.worker else "WAL"
        with self._reporting():
            self._database = sqlite3.connect(self._path)
            self._database.executescript(f"PRAGMA journal_mode = {journal};{_SETUP}")

    def close(self) -> None:
        self._database.close()

    def files(self) -> list[Path]:
        return [self._folder / name for (name,) in self._run("SELECT name FROM files ORDER BY rowid")]

    def locate(self, name: str) -> Path:
        """Where a file is now, if it is anywhere."""
        home = self._folder / name
        return home if home.exists() else self.destination(name) or home

    def destination(self, name: str) -> Path | None:
        for (folder,) in self._run("SELECT folder FROM moves WHERE name = ?", name):
            return path_in(self._working_path, folder) / name
        return None

    def set_destination(self, name: str, folder: str) -> Path:
        """`folder` is kept as it was configured, so that a relative one moves along with the corpus."""
        self._run("INSERT OR REPLACE INTO moves VALUES (?, ?)", name, folder)
        return path_in(self._working_path, folder) / name

    def upload(self, name: str) -> Upload | None:
        for row in self._run("SELECT item, md5, sent_at, is_confirmed FROM uploads WHERE name = ?", name):
            return Upload(*row)
        return None

    def set_upload(self, name: str, upload: Upload) -> None:
        self._run("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?, ?, ?)", name, *astuple(upload))

    def refusal(self, name: str, item: str) -> str | None:
        """Why the Internet Archive would not have this file in this item, when it was last sent."""
        rows = self._run("SELECT cause FROM refusals WHERE name = ? AND item = ?", name, item)
        return rows[0][0] if rows else None

    def set_refusal(self, name: str, item: str, cause: str | None) -> None:
        self._run("INSERT OR REPLACE INTO refusals VALUES (?, ?, ?)", name, item, cause)

    def count_files(self) -> int:
        return int(self._run("SELECT count(*) FROM files")[0][0])

    def add_file(self, path: Path) -> None:
        self._run("INSERT INTO files VALUES (?)", path.name)

    def capture(self, key: int, article: Article) -> PageRecord | None:
        query = "SELECT file, start, size, digest FROM pages WHERE key = ? AND version = ? AND download = ?"
        for file, start, size, digest in self._run(query, *_identity(key, article)):
            return PageRecord(RecordPosition(self.locate(file), start), size, digest)
        return None

    def add_captures(self, captures: list[tuple[int, Article, PageRecord]]) -> None:
        rows = [
            (*_identity(key, article), each.place.file.name, each.place.start, each.size, each.digest)
            for key, article, each in captures
        ]
        with self._reporting(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def last_start(self, file: Path, before: int) -> int:
        query = "SELECT max(start) FROM pages WHERE file = ? AND start < ?"
        return int(self._run(query, file.name, before)[0][0] or 0)

    def forget_from(self, file: Path, start: int) -> None:
        self._run("DELETE FROM pages WHERE file = ? AND start >= ?", file.name, start)

    def forget_pages(self) -> None:
        self._run("DELETE FROM pages")

    def forget_files(self) -> None:
        for table in ("files", "moves", "uploads", "refusals"):
            self._run(f"DELETE FROM {table}")

    def _run(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self._reporting(), self._database:
            return self._database.execute(statement, values).fetchall()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"cannot use the WARC catalogue {self._path}: {error}") from error


class Catalogues:
    """Several processes' catalogues, for reading."""

    def __init__(self, configurations: Iterable[Configuration]) -> None:
        with ExitStack() as opened:
            self._catalogues = [opened.enter_context(closing(Catalogue(each))) for each in configurations]
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    def captures(self, key: int, article: Article) -> Iterator[PageRecord]:
        return filter(None, (each.capture(key, article) for each in self._catalogues))


class WarcPages(Catalogues):
    """Finds the pages in the WARC files of a corpus and its workers."""

    def __init__(self, configuration: Configuration) -> None:
        super().__init__(writers(configuration))

    def find(self, entry: Entry, encoding: str | None) -> PageRecord | None:
        captures = self.captures(entry.key, entry.article)
        return next((each for each in captures if present_name(each.place.file).exists()), None)


def _identity(key: int, article: Article) -> tuple[int, int, int]:
    """A number is used again after a version is taken back, so the download must be the same one too."""
    downloaded = article.date_download and int(article.date_download.timestamp())
    return key, article.version, hash64(f"{article.url} {downloaded}")
