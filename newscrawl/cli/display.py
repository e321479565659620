"""Progress while a crawl runs, and its summary."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text

from newscrawl.cli.tables import show_table, table
from newscrawl.config.folder import Configuration
from newscrawl.corpus.day_kinds import SiteDays, counted_days, summed_days
from newscrawl.corpus.shortfall import days_after
from newscrawl.discovery.days import named
from newscrawl.engine.period import WEB_ARCHIVE_ADVICE
from newscrawl.errors import NewscrawlError
from newscrawl.ledger.opening import backend_of, existing_ledger
from newscrawl.registry import FILE_STORES
from newscrawl.stats import RunStats, StatsBoard, by_reason, total
from newscrawl.text import counted, plain_line

logger = logging.getLogger(__name__)

PLAIN_INTERVAL = 30
MOST_LIVE_ROWS = 12
MOST_SITES_WITH_DAYS = 10


def progress(board: StatsBoard) -> AbstractContextManager[None]:
    def line() -> str | None:
        all_stats = board.totals()
        return _so_far(all_stats) if any(each.is_running and each.waiting for each in all_stats) else None

    return watching(lambda: _live_view(board), line)


@contextmanager
def watching(view: Callable[[], RenderableType], line: Callable[[], str | None]) -> Iterator[None]:
    """Shows `view` live on a terminal. Elsewhere, logs `line` now and then."""
    is_live = sys.stderr.isatty()
    try:
        with Live(console=Console(stderr=True), get_renderable=view, transient=True) if is_live else _logging(line):
            yield
    except KeyboardInterrupt:
        print("Interrupted. The next run continues from here.", file=sys.stderr)
        raise


@contextmanager
def _logging(line: Callable[[], str | None]) -> Iterator[None]:
    ended = threading.Event()

    def report() -> None:
        while not ended.wait(PLAIN_INTERVAL):
            if text := line():
                logger.info("%s", text)

    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def show_summary(all_stats: Sequence[RunStats]) -> None:
    columns = ("Site", "Crawler", "New", "Known", "Updated", "Skipped", "Failed")
    rows = [
        (each.site, each.crawler, each.new, each.known, each.updated, by_reason(each.skipped) or 0, _failures(each))
        for each in all_stats
    ]
    show_table(columns, rows)
    failed = sum(1 for each in all_stats if each.error)
    print(f"\n{total(all_stats)}" + (f"; {failed} of {len(all_stats)} sites failed" if failed else ""))
    if any(each.skipped and not (each.new or each.known) for each in all_stats):
        print("Some site gave no article. `newscrawl why URL` names the rule that skipped a page.")


def show_days(configuration: Configuration, all_stats: Sequence[RunStats]) -> None:
    """Which days the crawl has covered. Of many sites, only a few that fall short are named."""
    try:
        with existing_ledger(configuration) as ledger:
            known = ledger.read(days_after, all_stats)
    except NewscrawlError:
        return  # The crawl has met the same fault, and reported it.
    runs = [each for each in all_stats if each.site in known and (known[each.site].period or not each.error)]
    short = [each for each in runs if known[each.site].not_reached]
    is_long = len(runs) > MOST_SITES_WITH_DAYS
    for each in short[:MOST_SITES_WITH_DAYS] if is_long else runs:
        print("\n  ".join(_day_lines(each.site, known[each.site])))
    if is_long and (counts := summed_days(known.values())):
        print(f"At {counted(len(runs), 'site')}: {counted_days(counts)}. `newscrawl report` has the days of each.")
    if any(not each.uses_web_archive for each in short):
        print(f"Some days were not reached. {WEB_ARCHIVE_ADVICE}")


def _day_lines(name: str, days: SiteDays) -> Iterator[str]:
    yield f"{plain_line(name)}: {days}"
    if days.waiting:
        yield f"Waiting for links that are queued or have failed for now: {named(days.waiting)}"
    if days.not_reached:
        yield f"Not reached by any source: {named(days.not_reached)}"


def show_places(configuration: Configuration) -> None:
    files = str(configuration.save_path.root)
    places = dict.fromkeys(files if name in FILE_STORES else name for name in configuration.stores)
    print(f"Articles: {', '.join(places) or 'in the ledger'}")
    print(f"Ledger:   {backend_of(configuration)}")


def _failures(stats: RunStats) -> object:
    return "; ".join(filter(None, (by_reason(stats.failed), stats.error and f"the site failed: {stats.error}"))) or 0


def _live_view(board: StatsBoard) -> RenderableType:
    all_stats = board.totals()
    running = [each for each in all_stats if each.is_running][:MOST_LIVE_ROWS]
    rows = [
        (each.site, each.crawler, each.new, each.known, each.waiting, each.skipped.total(), each.failed.total())
        for each in running
    ]
    line = Text(_so_far(all_stats), style="bold")
    return (
        Group(table(("Site", "Crawler", "New", "Known", "Queued", "Skipped", "Failed"), rows), line) if rows else line
    )


def _so_far(all_stats: Sequence[RunStats]) -> str:
    new, waiting = sum(each.new for each in all_stats), sum(each.waiting for each in all_stats)
    return f"Stored {new} so far; {waiting} queued; {sum(each.is_running for each in all_stats)} sites in progress"
