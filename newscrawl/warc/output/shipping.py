"""Moves finished WARC files to another folder, and uploads them. Every step can be cut short, and done again."""

import errno
import hashlib
import logging
import shutil
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from newscrawl.config.folder import Configuration
from newscrawl.errors import ConfigError, StoreError
from newscrawl.extras import require_extra
from newscrawl.ledger.commands import Verb
from newscrawl.storage.durable import flush, flush_folder, while_unfinished
from newscrawl.text import counted
from newscrawl.times import DAY
from newscrawl.warc.output.catalogue import Catalogue, Upload
from newscrawl.warc.output.section import WarcSection

if TYPE_CHECKING:
    from newscrawl.warc.output.internet_archive import InternetArchive

logger = logging.getLogger(__name__)

LOCK_FILE = "warc-shipping.lock"
# A file that the Archive accepted, and still does not list by then, is taken for lost.
RESEND_AFTER = DAY
LOCK_PATIENCE = 0.2
_CHUNK = 2**20
_AFTER_REFUSALS = (
    "They are kept. Change [Warc] upload_item; or write to info@archive.org, and then run `newscrawl ctl upload`."
)


@dataclass(slots=True)
class UploadTally:
    """The counts of WARC files that one upload sent, confirmed and deleted."""

    sent: int = 0
    confirmed: int = 0
    unconfirmed: int = 0
    deleted: int = 0

    def __str__(self) -> str:
        counts = {"sent": self.sent, "confirmed": self.confirmed, "awaiting confirmation": self.unconfirmed}
        if not any(counts.values()) and not self.deleted:
            return "No finished WARC file is waiting to be uploaded."
        counts |= {"deleted": self.deleted} if self.deleted else {}
        return f"WARC files: {', '.join(f'{count} {word}' for word, count in counts.items())}."


class _ShippingStoppedError(StoreError):
    """Shipping was told to stop."""


class _RefusalsError(StoreError):
    """Names the files that the Archive refuses for good, once all others have been sent."""


class Shipper:
    """Moves and uploads finished WARC files.

    Its methods block. They may run in any thread or process, also beside a crawl, and take turns.
    """

    def __init__(self, configuration: Configuration) -> None:
        self._configuration, self._settings = configuration, configuration.settings.section(WarcSection)
        self._archive = _internet_archive(configuration) if self._settings.upload_item else None
        self._stopped = threading.Event()

    @property
    def has_orders(self) -> bool:
        return bool(self._settings.move_to or self._archive)

    def ship(self) -> bool:
        """Do what the settings ask for. False after a failure, which is logged and leaves the files for later."""
        went_well = True
        for is_wanted, step in ((self._settings.move_to, self.move), (self._archive, self.upload)):
            try:
                if is_wanted:
                    step()
            except _ShippingStoppedError:
                break
            except _RefusalsError as error:
                logger.error("%s", error)
                went_well = False
            except (ConfigError, StoreError) as error:
                logger.error("%s; the files are kept, and it is tried again later", error)
                went_well = False
        return went_well

    def stop(self) -> None:
        """From another thread: give up the work under way."""
        self._stopped.set()

    def carry_out(self, verb: Verb) -> str:
        """Move or upload, and say what came of it."""
        if verb is Verb.UPLOAD:
            return str(self.upload(insists=True))
        if moved := self.move():
            return f"Moved {counted(len(moved), 'WARC file')} to {moved[0].parent}."
        return "No finished WARC file is waiting to be moved."

    def move(self) -> list[Path]:
        """Move every finished file to `move_to`, and give their new paths."""
        if not (folder := self._settings.move_to):
            raise ConfigError("[Warc] move_to is not set")
        moved = []
        with self._catalogue(f"move WARC files to {folder}") as catalogue:
            for path in filter(Path.exists, catalogue.files()):
                self._check_not_stopped()
                # Noted first, so that the file can be found whenever a kill comes.
                target = catalogue.set_destination(path.name, folder)
                if not (target.exists() and target.samefile(path)):
                    _move(path, target)
                    logger.info("Moved %s to %s", path.name, target.parent)
                    moved.append(target)
        return moved

    def upload(self, insists: bool = False) -> UploadTally:
        """Send each finished file that the Archive lacks, and look for the confirmation of those sent.

        A file that the Archive has refused for good is sent again only if the caller `insists`.
        """
        if not (archive := self._archive):
            raise ConfigError("[Warc] upload_item is not set")
        stats = UploadTally()
        refusals: dict[Path, str] = {}
        with self._catalogue("upload WARC files") as catalogue:
            located = (catalogue.locate(each.name) for each in catalogue.files())
            known = {path: self._upload_of(path, catalogue) for path in located if path.exists()}
            item_sizes: Counter[str] = Counter()
            for path, upload in known.items():
                item_sizes[upload.item] += path.stat().st_size
            # First, since a run that was killed may have sent a file without noting it.
            uploads = self._unconfirmed(archive, catalogue, known, stats, refusals)
            for path, upload in uploads.items():
                if time.time() - upload.sent_at < RESEND_AFTER:
                    continue
                refusal = None if insists else catalogue.refusal(path.name, upload.item)
                if refusal := refusal or self._send(archive, catalogue, path, upload, item_sizes[upload.item]):
                    refusals[path] = refusal
                else:
                    stats.sent += 1
            uploads = {path: catalogue.upload(path.name) or uploads[path] for path in uploads if path not in refusals}
            if stats.sent:
                uploads = self._unconfirmed(archive, catalogue, uploads, stats, refusals)
            stats.unconfirmed = len(uploads)
        if refusals:
            lines = [f"cannot upload {path.name} to {known[path].item}: {cause}" for path, cause in refusals.items()]
            others = [str(stats)] if stats != UploadTally() else []
            raise _RefusalsError("\n".join([*lines, _AFTER_REFUSALS, *others]))
        return stats

    def _send(
        self, archive: "InternetArchive", catalogue: Catalogue, path: Path, upload: Upload, item_size: int
    ) -> str | None:
        """Gives the cause if the Archive refuses the file for good."""
        content = partial(self._chunks, path)
        refusal = archive.put(upload.item, path.name, path.stat().st_size, upload.md5, content, item_size)
        catalogue.set_refusal(path.name, upload.item, refusal)
        catalogue.set_upload(path.name, replace(upload, sent_at=0.0 if refusal else time.time()))
        if not refusal:
            logger.info("Sent %s to the Internet Archive's item %s", path.name, upload.item)
        return refusal

    def _upload_of(self, path: Path, catalogue: Catalogue) -> Upload:
        # The prefix may hold dashes, so the day is counted from the end of PREFIX-TIME-SERIAL-MARK.
        item = f"{self._settings.upload_item}-{path.name.split('-')[-3][:8]}"
        if upload := catalogue.upload(path.name):
            # The name may have been edited because the Archive refused it.
            return upload if upload.sent_at or upload.is_confirmed else replace(upload, item=item)
        md5 = hashlib.md5(usedforsecurity=False)
        for chunk in self._chunks(path):
            md5.update(chunk)
        catalogue.set_upload(path.name, upload := Upload(item, md5.hexdigest()))
        return upload

    def _unconfirmed(
        self,
        archive: "InternetArchive",
        catalogue: Catalogue,
        uploads: dict[Path, Upload],
        stats: UploadTally,
        refusals: dict[Path, str],
    ) -> dict[Path, Upload]:
        """Confirm the files that the Archive lists with the right checksum, and give those that it may yet list."""
        checksums, unconfirmed = cache(archive.checksums), {}
        for path, upload in uploads.items():
            if not upload.is_confirmed:
                if (in_item := checksums(upload.item)) is None:
                    refusals[path] = archive.DARK
                    # As if it had never been sent, so that it follows a change of `upload_item`.
                    catalogue.set_upload(path.name, replace(upload, sent_at=0.0))
                    continue
                if (listed := in_item.get(path.name)) != upload.md5:
                    if listed:
                        logger.warning("The Internet Archive lists %s with another checksum; it is kept", path.name)
                    unconfirmed[path] = upload
                    continue
                catalogue.set_upload(path.name, replace(upload, is_confirmed=True))
                logger.info("The Internet Archive has confirmed %s", path.name)
                stats.confirmed += 1
            if self._settings.delete_uploaded:
                path.unlink()
                stats.deleted += 1
        return unconfirmed

    def _chunks(self, path: Path) -> Iterator[bytes]:
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                self._check_not_stopped()
                yield chunk

    def _check_not_stopped(self) -> None:
        if self._stopped.is_set():
            raise _ShippingStoppedError("the process is ending; its next run goes on with the files")

    @contextmanager
    def _catalogue(self, task: str) -> Iterator[Catalogue]:
        try:
            with ExitStack() as held:
                # Whoever asks while another is at work wants the files shipped, and not an error.
                lock = FileLock(self._configuration.own_path / LOCK_FILE, timeout=LOCK_PATIENCE)
                while not lock.is_locked:
                    self._check_not_stopped()
                    with suppress(Timeout):
                        held.enter_context(lock)
                yield held.enter_context(closing(Catalogue(self._configuration)))
        except OSError as error:
            raise StoreError(f"cannot {task}: {error.strerror or error}") from error


def _internet_archive(configuration: Configuration) -> "InternetArchive":
    require_extra("httpx", "upload", "[Warc] upload_item needs httpx")
    from newscrawl.warc.output.internet_archive import InternetArchive

    return InternetArchive(configuration.settings.section(WarcSection))


def _move(path: Path, target: Path) -> None:
    """The file appears under its name only when it is whole, and is on the disk before the old one goes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy = while_unfinished(target)
        try:
            shutil.copyfile(path, copy)
            flush([copy])
            copy.replace(target)
        finally:
            copy.unlink(missing_ok=True)
    flush_folder(target)
    path.unlink(missing_ok=True)
