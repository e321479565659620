"""Progress while WARC files are read, and the summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Group, RenderableType
from rich.filesize import decimal
from rich.text import Text

from newscrawl.cli.display import MOST_LIVE_ROWS, show_places, watching
from newscrawl.cli.tables import show_table, table
from newscrawl.config.folder import Configuration
from newscrawl.stats import by_reason, total
from newscrawl.text import counted
from newscrawl.warc.input.files import Stage, WarcFile

_BUSY = (Stage.CHECKING, Stage.DOWNLOADING, Stage.READING)
_DONE = (Stage.DONE, Stage.DONE_BEFORE)


@contextmanager
def following(configuration: Configuration, files: Sequence[WarcFile]) -> Iterator[None]:
    try:
        with watching(lambda: _live_view(files), lambda: _plain_view(files)):
            yield
    finally:
        if any(file.stage is not Stage.WAITING for file in files):
            _show_summary(files)
            show_places(configuration)


def _show_summary(files: Sequence[WarcFile]) -> None:
    rows = []
    for file in files:
        if file.stage not in (Stage.WAITING, Stage.DONE_BEFORE):
            stats = file.stats
            state = f"failed: {stats.error}" if stats.error else "done" if file.stage in _DONE else "unfinished"
            drops = (by_reason(counts) or 0 for counts in (stats.skipped, stats.failed))
            rows.append((file.name, state, stats.new, stats.known, stats.updated, *drops))
    if rows:
        show_table(("File", "State", "New", "Known", "Updated", "Skipped", "Failed"), rows)
        click.echo()
    click.echo(_so_far(files))


def _live_view(files: Sequence[WarcFile]) -> RenderableType:
    rows = [(file.name, _position(file)) for file in _busy(files)]
    line = Text(_so_far(files), style="bold")
    return Group(table(("File", "Progress"), rows), line) if rows else line


def _plain_view(files: Sequence[WarcFile]) -> str:
    return "; ".join([_so_far(files), *(f"{file.name}: {_position(file)}" for file in _busy(files))])


def _busy(files: Sequence[WarcFile]) -> list[WarcFile]:
    """Of many small files, those before the last few only wait for their pages to be stored."""
    return [file for file in files if file.stage in _BUSY][-MOST_LIVE_ROWS:]


def _position(file: WarcFile) -> str:
    size = file.size
    whole = f" of {decimal(size)} ({file.position / size:.0%})" if size else ""
    return f"{file.stage}, {decimal(file.position)}{whole}"


def _so_far(files: Sequence[WarcFile]) -> str:
    stages = Counter(file.stage for file in files)
    done = f"{sum(stages[stage] for stage in _DONE)} of {counted(len(files), 'file')} done"
    before = f" ({count} before this run)" if (count := stages[Stage.DONE_BEFORE]) else ""
    return f"{total([file.stats for file in files])}; {done}{before}"
