"""Picks files of Common Crawl's news archive by date, and brings them to the disk."""

import gzip
import logging
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from newscrawl.config.folder import Configuration
from newscrawl.discovery.listing import LARGEST_LISTING
from newscrawl.errors import NewscrawlError
from newscrawl.names import path_in
from newscrawl.storage.durable import flush, reporting, while_unfinished
from newscrawl.times import in_utc
from newscrawl.warc.input.download import Downloader, MissingError
from newscrawl.warc.input.files import Stage, WarcFile
from newscrawl.warc.input.section import CcNewsSection
from newscrawl.warc.walking import begins_as_warc

logger = logging.getLogger(__name__)

FIRST_MONTH = datetime(2016, 8, 1, tzinfo=UTC)

# A path becomes part of a URL and its end a file's name, so nothing else may be in it.
_PATH = re.compile(r"(?:[\w-]+/)*CC-NEWS-(\d{14})[\w-]{0,100}\.warc\.gz", re.ASCII)


# A month has no list until its first file is published.
LIST_DELAY = timedelta(days=2)

_CHUNK = 2**20
_BAD_GZIP = (gzip.BadGzipFile, EOFError, zlib.error)


def month_lists(since: datetime, until: datetime) -> Iterator[str]:
    """The path of each month's list. Both times are in UTC."""
    first, last = (12 * each.year + each.month - 1 for each in (max(since, FIRST_MONTH), until))
    for number in range(first, last + 1):
        yield f"crawl-data/CC-NEWS/{number // 12}/{number % 12 + 1:02}/warc.paths.gz"


def listed_files(month_list: Path) -> list[tuple[datetime, str]]:
    """When each file was begun, and its path. Raises `ValueError` for anything but such a list."""
    with gzip.open(month_list) as file:
        lines = file.read(LARGEST_LISTING).decode().split()
    if not lines:
        raise ValueError("it is empty")
    files = []
    for line in lines:
        if not (found := _PATH.fullmatch(line)):
            raise ValueError(f"it lists {line[:100]!r}")
        files.append((datetime.strptime(found[1], "%Y%m%d%H%M%S").replace(tzinfo=UTC), line))
    return files


class CcNews:
    """Lists the files of CC-NEWS, downloads and checks them, and deletes them once they are read."""

    def __init__(self, configuration: Configuration, keep: bool) -> None:
        settings = configuration.settings.section(CcNewsSection)
        self.lacks_months = False
        self._base_url, self.keeps = settings.base_url, keep or settings.keep_files
        self._folder = path_in(configuration.working_path, settings.directory)
        self._downloader = Downloader(configuration.settings)

    def files(self, since: datetime, until: datetime | None) -> list[WarcFile]:
        """Those begun in this time, oldest first. A time without a zone is in UTC."""
        now = datetime.now(UTC)
        since, until = in_utc(since), min(in_utc(until or now), now)
        picked: set[tuple[datetime, str]] = set()
        for path in month_lists(since, until):
            try:
                picked.update((begun, file) for begun, file in self._listed(path) if since <= begun <= until)
            except MissingError as error:
                if path in month_lists(since, now - LIST_DELAY):
                    self.lacks_months = True
                    logger.error("A month is left out: %s", error)
        return [self.file_at(path) for _, path in sorted(picked)]

    def file_at(self, path: str) -> WarcFile:
        """`path` is as the archive lists it."""
        return WarcFile(self._folder / path.rpartition("/")[2], path)

    def url_of(self, file: WarcFile) -> str:
        return self._base_url + file.identity

    def fetch(self, file: WarcFile) -> None:
        """Have the file at its path. Whatever an earlier run left there is checked before it is trusted."""
        part = while_unfinished(file.path)
        with reporting(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self._is_sound(file, file.path):
                was_begun = part.exists()
                self._download(file, part)
                # Without a stated size, a lost connection looks like the end of the file.
                if (was_begun or not file.size) and not self._is_sound(file, part):
                    self._download(file, part)
                if not _begins_as_warc(part):
                    part.unlink()
                    raise MissingError(f"{self.url_of(file)} is not a WARC file")
                flush([part])
                part.replace(file.path)
            file.size = file.path.stat().st_size
        file.begin(Stage.WAITING)

    def release(self, file: WarcFile) -> None:
        if not self.keeps:
            with reporting(self._folder):
                file.path.unlink(missing_ok=True)

    def close(self) -> None:
        """Ends a download that is running on another thread."""
        self._downloader.stopped.set()

    def _listed(self, path: str) -> list[tuple[datetime, str]]:
        url = self._base_url + path
        with TemporaryDirectory(prefix="newscrawl-") as folder:
            self._downloader.complete(url, month_list := Path(folder, "list"))
            try:
                return listed_files(month_list)
            except (ValueError, *_BAD_GZIP) as error:
                raise NewscrawlError(f"{url} is not a list of CC-NEWS files: {error}") from None

    def _download(self, file: WarcFile, part: Path) -> None:
        def note(position: int, size: int) -> None:
            file.position, file.size = position, size

        file.begin(Stage.DOWNLOADING)
        logger.info("Downloading %s", self.url_of(file))
        self._downloader.complete(self.url_of(file), part, note)

    def _is_sound(self, file: WarcFile, path: Path) -> bool:
        """Whether `path` is a WARC file whose every checksum holds. If not, it is deleted."""
        if not path.exists():
            return False
        file.begin(Stage.CHECKING)
        file.size = path.stat().st_size
        try:
            if not _begins_as_warc(path):
                raise gzip.BadGzipFile("it is not a WARC file")
            with path.open("rb") as packed, gzip.GzipFile(fileobj=packed) as content:
                while content.read(_CHUNK):
                    if self._downloader.stopped.is_set():
                        raise NewscrawlError(f"the check of {path} was stopped")
                    file.position = packed.tell()
        except _BAD_GZIP as error:
            logger.warning("%s is damaged (%s), so it is downloaded again", path, error)
            path.unlink()
            return False
        return True


def _begins_as_warc(path: Path) -> bool:
    with path.open("rb") as file:
        return begins_as_warc(file.read(_CHUNK))
