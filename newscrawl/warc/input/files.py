"""A WARC file that is to be read, and how far it has come."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from newscrawl.errors import ConfigError
from newscrawl.stats import RunStats
from newscrawl.text import printable

logger = logging.getLogger(__name__)

_WARC_NAME = re.compile(r".+\.warc(?:\.gz)?", re.IGNORECASE)


class Stage(StrEnum):
    """How far the work on one WARC file has come."""

    WAITING = "waiting"
    CHECKING = "checking"
    DOWNLOADING = "downloading"
    READING = "reading"
    DONE = "done"
    DONE_BEFORE = "done before"
    FAILED = "failed"


@dataclass(slots=True)
class WarcFile:
    """One WARC file to read, with its progress and counts."""

    path: Path
    # The same for as long as its content is.
    identity: str
    stage: Stage = Stage.WAITING
    # In bytes, of the present stage.
    position: int = 0
    size: int = 0
    stats: RunStats = field(default_factory=lambda: RunStats("", ""))

    @property
    def name(self) -> str:
        return printable(self.path.name, "?")

    def begin(self, stage: Stage) -> None:
        self.stage, self.position = stage, 0

    def fail(self, error: str) -> None:
        self.stage, self.stats.error = Stage.FAILED, error
        logger.error("%s failed: %s", self.name, error)


def files_at(paths: Sequence[Path]) -> list[WarcFile]:
    """Each once, in the order given. Those in a folder come in the order of their paths."""
    files: dict[str, WarcFile] = {}
    for given in paths:
        below = (each for each in given.rglob("*") if _WARC_NAME.fullmatch(each.name) and each.is_file())
        found = [given] if given.is_file() else sorted(below)
        if not found:
            raise ConfigError(f"{given} is neither a regular file nor a folder with WARC files")
        for path in found:
            status = path.stat()
            identity = f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"
            files.setdefault(identity, WarcFile(path, identity, size=status.st_size))
    return list(files.values())
