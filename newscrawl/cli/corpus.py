"""Commands that read the corpus. They work while a crawl runs, and never change the ledger."""

import re
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from newscrawl.cli.options import config_option, configured, json_option, print_json, selection_options
from newscrawl.errors import ConfigError

if TYPE_CHECKING:
    from newscrawl.config.folder import Configuration
    from newscrawl.config.site import Site
    from newscrawl.corpus.coverage import Unit
    from newscrawl.corpus.index.file import Index
    from newscrawl.corpus.selection import Selection

QUIET_SECONDS = 1
PLAIN_INTERVAL = 10

_FILE = click.Path(path_type=Path, dir_okay=False, readable=False)
_LIMIT = click.IntRange(1, 10**6)
_DASHED_WORD = re.compile(r"(?!-[ch-]$|-c[/~.]|--[a-z])-")


class IndexingProgress:
    """Shows how far indexing has come, once it has taken a while. In a terminal it keeps to one line."""

    def __init__(self) -> None:
        self._due = time.monotonic() + QUIET_SECONDS
        self._shown = ""

    def __call__(self, done: int, total: int) -> None:
        line = f"Indexing new articles: {done:,} of {total:,}" if done < total else ""
        if time.monotonic() < self._due or line == self._shown:
            return
        if sys.stderr.isatty():
            click.echo(f"\r{line.ljust(len(self._shown))}\r{line}", err=True, nl=False)
        elif line:
            click.echo(line, err=True)
            self._due = time.monotonic() + PLAIN_INTERVAL
        self._shown = line


class _TakesDashedWords(click.Command):
    """A command whose arguments may start with a dash, as `-word` does in a query."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {each}" if _DASHED_WORD.match(each) else each for each in args])


@click.command()
@click.argument("file", type=_FILE)
@config_option
@selection_options
@click.option("--unique", is_flag=True, help="Keep only the earliest of each group of near-duplicates.")
@json_option
def export(file: Path, folder: Path | None, selection: "Selection", unique: bool, as_json: bool) -> None:
    """Write the articles to one file, with a manifest beside it.

    FILE ends in .jsonl, .csv, .xml or .txt, each also with .gz, or in .parquet.
    """
    from newscrawl.cli.findings import show_export
    from newscrawl.corpus.export import export

    with _opened(folder) as index:
        manifest = export(index, file, selection, unique)
    if manifest.cells_shortened:
        click.echo(f"Cells cut to the length that Excel allows: {manifest.cells_shortened}; .jsonl keeps all", err=True)
    if as_json:
        print_json(manifest)
    else:
        show_export(file, manifest)


@click.command(cls=_TakesDashedWords)
@click.argument("query", nargs=-1, required=True)
@config_option
@selection_options
@click.option("--limit", type=_LIMIT, default=10, metavar="N", show_default=True, help="Show this many.")
@json_option
def search(query: tuple[str, ...], folder: Path | None, selection: "Selection", limit: int, as_json: bool) -> None:
    """Find the articles that have all the words, the best first.

    \b
    newscrawl search '"sea wall" ferry OR bridge repair* -budget'
    """
    from newscrawl.cli.findings import show_results
    from newscrawl.corpus.search import search

    with _opened(folder) as index:
        results = search(index, " ".join(query), selection, limit)
    (print_json if as_json else show_results)(results)


@click.command()
@click.argument("url")
@config_option
@json_option
def why(url: str, folder: Path | None, as_json: bool) -> None:
    """Say where a link was found, and what became of it."""
    from newscrawl.cli.findings import show_explanation
    from newscrawl.corpus.why import explain
    from newscrawl.ledger.opening import existing_ledger

    configuration = configured(folder)

    def listed_hosts() -> dict[str, Collection[str]]:
        return {site.name: site.hosts for site in _listed_sites(configuration)}

    with existing_ledger(configuration) as ledger:
        explanation = ledger.read(explain, url, ledger.folder, listed_hosts)
    (print_json if as_json else show_explanation)(explanation)


@click.command()
@click.argument("url")
@config_option
@json_option
def history(url: str, folder: Path | None, as_json: bool) -> None:
    """List an article's versions, with the words that changed."""
    from newscrawl.cli.findings import show_versions
    from newscrawl.corpus.citations import stored_key
    from newscrawl.corpus.history import versions_of

    with _opened(folder) as index, index.ledger.transaction(writes=False) as connection:
        versions = versions_of(connection, stored_key(connection, url))
    (print_json if as_json else show_versions)(versions)


@click.command()
@config_option
@selection_options
@click.option("--by", type=click.Choice(["day", "month"]), help="[default: day, or month beyond three months]")
@click.option("--html", "page", type=_FILE, metavar="FILE", help="Write it as one page with charts.")
@json_option
def report(folder: Path | None, selection: "Selection", by: "Unit | None", page: Path | None, as_json: bool) -> None:
    """Say how complete the corpus is: found, stored, dropped, gaps, and days not reached."""
    from newscrawl.corpus.coverage import coverage
    from newscrawl.ledger.opening import existing_ledger

    now, configuration = datetime.now(UTC), configured(folder)
    with existing_ledger(configuration) as ledger:
        listed = {site.name: site.window for site in _listed_sites(configuration)}
        covered = ledger.read(coverage, selection, now.date(), by, listed)
    if page:
        from newscrawl.corpus.atomic import whole_file
        from newscrawl.corpus.html import report_page

        with whole_file(page) as file:
            file.write(report_page(covered, ledger.folder.name, now).encode(errors="replace"))
        click.echo(f"Wrote {click.format_filename(page)}", err=as_json)
    if as_json:
        print_json(covered)
    elif not page:
        from newscrawl.cli.report_display import show_coverage

        show_coverage(covered)


@click.command()
@click.argument("url", required=False)
@config_option
@selection_options
@click.option("--limit", type=_LIMIT, default=20, metavar="N", show_default=True, help="Show this many groups.")
@json_option
def duplicates(url: str | None, folder: Path | None, selection: "Selection", limit: int, as_json: bool) -> None:
    """List the largest groups of near-duplicates, or the group of one article."""
    from newscrawl.cli.findings import show_groups
    from newscrawl.corpus.duplicates import largest_groups

    with _opened(folder) as index:
        groups = largest_groups(index, selection, limit, url)
    (print_json if as_json else show_groups)(groups)


def _listed_sites(configuration: "Configuration") -> list["Site"]:
    """A mistake in the site list does not keep anyone from reading the corpus."""
    try:
        return configuration.read_sites(required=False) if configuration.site_list.exists() else []
    except ConfigError as error:
        click.echo(f"newscrawl: going by the ledger alone, as the site list cannot be read: {error}", err=True)
        return []


@contextmanager
def _opened(folder: Path | None) -> Iterator["Index"]:
    """The ledger with its index, which is not touched until a tool needs it."""
    from newscrawl.corpus.index.file import Index
    from newscrawl.ledger.opening import existing_ledger

    with existing_ledger(configured(folder)) as ledger:
        yield Index(ledger, IndexingProgress())


@click.command()
@config_option
@click.option("--port", type=click.IntRange(0, 65535), default=8484, show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs a token.")
def serve(folder: Path | None, port: int, host: str) -> None:
    """Show the corpus as a read-only web page, with /metrics for Prometheus."""
    from newscrawl.web.server import dashboard_at

    configuration = configured(folder)
    with dashboard_at(configuration, host, port) as server:
        click.echo(f"Serving {click.format_filename(configuration.working_path)}; Ctrl-C stops it.", err=True)
        click.echo(server.url)
        server.run()


COMMANDS = (export, search, why, history, report, duplicates, serve)
