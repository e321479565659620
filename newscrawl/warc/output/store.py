"""Appends exchanges to a series of WARC files, and sees to it that each stored article's page is in one."""

import logging
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile

from filelock import FileLock, Timeout

from newscrawl.config.folder import Configuration
from newscrawl.drops import Drop
from newscrawl.errors import StoreError
from newscrawl.records import Page
from newscrawl.storage.durable import while_unfinished
from newscrawl.storage.store import Entry
from newscrawl.urls import normalise
from newscrawl.warc.output import volume, writing
from newscrawl.warc.output.catalogue import Catalogue, Catalogues, PageRecord, RecordPosition, warc_folder, writers
from newscrawl.warc.output.exchange import Exchange
from newscrawl.warc.output.section import WarcSection
from newscrawl.warc.output.shipping import LOCK_FILE as SHIPPING_LOCK_FILE
from newscrawl.warc.output.volume import Volume, while_open

logger = logging.getLogger(__name__)

LOCK_FILE = "warc.lock"
# `finish_abandoned` holds the lock for an instant.
LOCK_PATIENCE = 0.5
# Far more than the pages that can be between their download and the stores.
MOST_RESPONSES_REMEMBERED = 20_000


class InUseError(StoreError):
    """A live process has these WARC files."""


class WarcStore:
    """The store that appends exchanges and pages to WARC files, and catalogues them."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration, self._settings = configuration, configuration.settings.section(WarcSection)
        self._own_path, self._folder = configuration.own_path, warc_folder(configuration)
        self._held = ExitStack()
        self._volume: Volume | None = None
        self._workers_catalogues: Catalogues | None = None
        self.files_finished = 0
        self._responses: OrderedDict[str | None, RecordPosition] = OrderedDict()

    def open(self) -> None:
        with self._reporting(), ExitStack() as held:
            self._folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=self._folder).close()
            # Repair must never cut a file that a live process is writing.
            held.enter_context(FileLock(self._own_path / LOCK_FILE, timeout=LOCK_PATIENCE))
            self._catalogue = held.enter_context(closing(Catalogue(self._configuration)))
            for path in self._catalogue.files():
                if while_open(path).exists():
                    self._repair(path)
            self._held = held.pop_all()

    def record(self, exchanges: Sequence[Exchange]) -> None:
        """Return only once the exchanges would survive a crash."""
        with self._transaction():
            places = [self._append(*writing.request_and_response(each)) for each in exchanges]
        for exchange, place in zip(exchanges, places, strict=True):
            self._responses[normalise(exchange.url)] = place
            if len(self._responses) > MOST_RESPONSES_REMEMBERED:
                self._responses.popitem(last=False)

    def write(self, entries: Sequence[Entry]) -> None:
        """An entry without its page has nothing to archive."""
        with self._transaction():
            captures = [(each.key, each.article, self._capture(each, each.page)) for each in entries if each.page]
        self._catalogue.add_captures([(key, article, capture) for key, article, capture in captures if capture])

    def rotate(self) -> Path | None:
        """Finish the open file, if there is one, and give its path. The next record begins another."""
        path = self._volume.path if self._volume and self._volume.size else None
        with self._reporting():
            self._finish()
        return path

    def finish_if_old(self) -> None:
        if self._volume and self._volume.age >= self._settings.max_age:
            self.rotate()

    def reset(self) -> None:
        """Delete the files that this corpus and its workers wrote, wherever they moved them, and no others."""
        with ExitStack() as held:
            stores = [self, *(held.enter_context(closing(WarcStore(each))) for each in self._workers())]
            # None is touched unless all are free.
            for store in stores:
                if store is not self:
                    store.open()
                with store._reporting():
                    held.enter_context(FileLock(store._own_path / SHIPPING_LOCK_FILE, timeout=LOCK_PATIENCE))
            for store in stores:
                store._delete_files()

    def close(self) -> None:
        with self._reporting(), self._held:
            self._finish()

    def _workers(self) -> list[Configuration]:
        return [] if self._configuration.worker else [each for each in writers(self._configuration) if each.worker]

    def _delete_files(self) -> None:
        with self._reporting():
            self._finish()
            # In this order, so that a second attempt after a crash finds the files that are left.
            self._catalogue.forget_pages()
            for path in self._catalogue.files():
                path.unlink(missing_ok=True)
                if moved := self._catalogue.destination(path.name):
                    while_unfinished(moved).unlink(missing_ok=True)
                    moved.unlink(missing_ok=True)
            self._catalogue.forget_files()
        self._responses.clear()

    def _capture(self, entry: Entry, page: Page) -> PageRecord | None:
        """The record that gives exactly this page: its response, or a new one. None if one is catalogued already."""
        if isinstance(page.body, str):
            page = replace(page, body=page.body.encode(), encoding="utf-8")
        assert isinstance(page.body, bytes)
        if place := self._responses.pop(page.url, None):
            # A middleware may have changed the page, or the URL may have answered again since.
            with suppress(Drop):
                capture = PageRecord.of(page.body, replace(place, file=self._catalogue.locate(place.file.name)))
                if capture.page().encoding == page.encoding:
                    return capture
        if any(each.holds(page.body) for each in self._catalogued(entry)):
            return None
        return PageRecord.of(page.body, self._append(writing.bare_page(page)))

    def _catalogued(self, entry: Entry) -> Iterator[PageRecord]:
        """With the workers' records, or `sync` would write all their pages a second time."""
        if own := self._catalogue.capture(entry.key, entry.article):
            yield own
        if self._workers_catalogues is None:
            self._workers_catalogues = self._held.enter_context(closing(Catalogues(self._workers())))
        yield from self._workers_catalogues.captures(entry.key, entry.article)

    def _append(self, *records: bytes) -> RecordPosition:
        """Records that belong together go into one file. Returns the position of the last."""
        content = b"".join(records)
        self.finish_if_old()
        if self._volume and self._volume.size and self._volume.size + len(content) > self._settings.max_size:
            self._finish()
        self._volume = self._volume or self._begin()
        self._volume.append(content)
        return RecordPosition(self._volume.path, self._volume.size - len(records[-1]))

    def _begin(self) -> Volume:
        # The standard suggests prefix, time, serial and host. A random mark keeps names apart without naming the host.
        serial = self._catalogue.count_files()
        name = f"{self._settings.prefix}-{datetime.now(UTC):%Y%m%d%H%M%S}-{serial:05}-{token_hex(4)}.warc.gz"
        self._catalogue.add_file(self._folder / name)
        self._folder.mkdir(parents=True, exist_ok=True)
        return Volume(self._folder / name, writing.warcinfo(name, self._configuration.settings.scrapy.ROBOTSTXT_OBEY))

    def _finish(self) -> None:
        finished, self._volume = self._volume, None
        if finished:
            finished.finish()
            self.files_finished += 1

    def _repair(self, path: Path) -> None:
        found = while_open(path).stat().st_size
        size = volume.whole_size(path, self._catalogue.last_start(path, before=found))
        self._catalogue.forget_from(path, size)
        volume.finish(path, size)
        logger.info("Finished %s, which an earlier run left open; cut %d bytes from its end", path.name, found - size)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._reporting():
            try:
                yield
                if self._volume:
                    self._volume.commit()
            except BaseException:
                if self._volume:
                    self._volume.roll_back()
                raise

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise InUseError(f"another newscrawl is writing the WARC files of {self._own_path}") from None
        except OSError as error:
            raise StoreError(f"cannot write WARC files to {self._folder}: {error.strerror or error}") from error


def finish_abandoned(configuration: Configuration) -> None:
    """Finish the file that a killed process left open, without waiting for its next run."""
    with closing(Catalogue(configuration)) as catalogue:
        has_open_file = any(while_open(path).exists() for path in catalogue.files())
    if has_open_file:
        with suppress(InUseError), closing(WarcStore(configuration)) as store:
            store.open()
