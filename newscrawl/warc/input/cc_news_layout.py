"""The layout of CC-NEWS: a list for each month, of files that are named for the time of their first record."""

import gzip
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from newscrawl.discovery.listing import LARGEST_LISTING

FIRST_MONTH = datetime(2016, 8, 1, tzinfo=UTC)

# A path becomes part of a URL and its end a file's name, so nothing else may be in it.
_PATH = re.compile(r"(?:[\w-]+/)*CC-NEWS-(\d{14})[\w-]{0,100}\.warc\.gz", re.ASCII)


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
