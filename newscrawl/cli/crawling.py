"""`crawl` and `demo`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from newscrawl.cli.options import (
    FOLDER,
    config_option,
    configured,
    is_corpus,
    output_option,
    since_option,
    until_option,
)

if TYPE_CHECKING:
    from newscrawl.config.folder import Configuration


@click.command()
@click.argument("urls", nargs=-1, metavar="[URL]...")
@config_option
@output_option
@since_option
@until_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Store at most N new articles per site.")
@click.option("--crawler", metavar="NAME", help="Use this crawler, such as RssCrawler or Download, for every site.")
@click.option("--site", "only", multiple=True, metavar="NAME", help="Crawl only this site of the list. Repeatable.")
@click.option("--once", is_flag=True, help="Run every site once, the daemonized ones too, and exit.")
def crawl(
    urls: tuple[str, ...],
    folder: Path | None,
    output: Path | None,
    since: datetime | None,
    until: datetime | None,
    limit: int | None,
    crawler: str | None,
    only: tuple[str, ...],
    once: bool,
) -> int:
    """Crawl the sites of a config folder, or the given URLs."""
    from newscrawl.config.values import crawler_name

    for url in urls:
        _refuse_path(url, folder or output)
    configuration = configured(folder or output, must_exist=bool(folder) or not urls)
    try:
        given = {"start_date": since, "end_date": until, "limit": limit, "crawler": crawler and crawler_name(crawler)}
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--crawler") from None
    overrides = {key: value for key, value in given.items() if value}
    return _run(replace(configuration, overrides=overrides, output=output, only=only), urls, once)


@click.command()
@click.option("-o", "--output", type=FOLDER, metavar="DIR", help="Where to store it.  [default: a temporary folder]")
def demo(output: Path | None) -> int:
    """Crawl a small invented newspaper, served on this machine."""
    from tempfile import mkdtemp

    from newscrawl.demo import PAPER, newspaper

    configuration = configured(output or Path(mkdtemp(prefix="newscrawl-demo-")), must_exist=False)
    with newspaper() as url:
        status = _run(replace(configuration, overrides={"name": PAPER, "delay": 0}), [url], once=True)
    if sample := next(configuration.save_path.root.rglob("*.json"), None):
        click.echo(f"\nOne of them, {sample.name}:")
        click.echo(sample.read_bytes())
    click.echo("Now a real site: newscrawl crawl https://example.com/ -o corpus --limit 10")
    return status


def _refuse_path(url: str, folder: Path | None) -> None:
    """Without a scheme, the name of a file would pass for a host. A corpus may well be named after its site."""
    if os.path.isfile(url):  # noqa: PTH113 - `Path` raises for a long URL
        raise click.UsageError(f"{url} is a file, not a URL; `newscrawl import {url}` makes a site list of one")
    if not folder and is_corpus(Path(url)):
        raise click.UsageError(f"{url} is a folder, not a URL; if it is both, write https://{url}")


def _run(configuration: "Configuration", urls: Sequence[str], once: bool) -> int:
    from newscrawl.cli.display import progress, show_places, show_summary
    from newscrawl.tally import Board

    if configuration.fleet.broker:
        from newscrawl.fleet.lead import crawl
    else:
        from newscrawl.engine.crawl import crawl

    board = Board()
    try:
        with progress(board):
            crawl(configuration, board, urls, once)
    finally:
        if tallies := board.totals():
            show_summary(tallies)
            show_places(configuration)
    # A daemon that was told to stop must not look crashed, or its service manager would start it again.
    return int(not board.is_daemon and any(tally.error for tally in tallies))


COMMANDS = (crawl, demo)
