"""`crawl`, `demo` and `worker`."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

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


# No host ends like this, and no host is without a dot or a port.
_LIST_NAME = re.compile(r"(?:(?:[^/.:]*|\.\.?)/.*|[^/]*)\.(?:txt|[ct]sv)", re.IGNORECASE)
_ANY_ARCHIVE = "true"
_ARCHIVE_WORDS = re.compile(r"[\w ,-]+")


@click.command()
@click.argument("urls", nargs=-1, metavar="[URL_OR_FILE]...")
@config_option
@output_option
@since_option
@until_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Store at most N new articles per site.")
@click.option("--crawler", metavar="NAME", help="Use this crawler, such as RssCrawler or Download, for every site.")
@click.option(
    "--web-archive",
    "archives",
    multiple=True,
    is_flag=False,
    flag_value=_ANY_ARCHIVE,
    metavar="[ARCHIVE]",
    help="Take what is deleted or unlisted from web archives: wayback and commoncrawl, or the one named, which may be "
    "a pywb collection's address. Repeatable.",
)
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
    archives: tuple[str, ...],
    only: tuple[str, ...],
    once: bool,
) -> int:
    """Crawl the sites of a config folder, or the given URLs.

    A front page, feed or sitemap stands for its site, and an article for itself. A FILE has one URL on each line.
    """
    from newscrawl.config.values import crawler_name

    web_archive, sites = _archives_and_sites(archives)
    urls = tuple(url for each in (*sites, *urls) for url in _urls_of(each, folder or output))
    configuration = configured(folder or output, must_exist=bool(folder) or not urls)
    try:
        given = {"start_date": since, "end_date": until, "limit": limit, "crawler": crawler and crawler_name(crawler)}
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--crawler") from None
    overrides = {key: value for key, value in {**given, "web_archive": web_archive}.items() if value}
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


def _archives_and_sites(typed: Sequence[str]) -> tuple[bool | tuple[str, ...], list[str]]:
    """The value of `--web-archive` is optional, so what follows the flag may be a site or a file, and no archive."""
    from newscrawl.config.web_archives import archive_names

    sites = [each for each in typed if not _names_archive(each)]
    try:
        named = [name for each in typed if each not in (*sites, _ANY_ARCHIVE) for name in archive_names(each)]
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--web-archive") from None
    return tuple(dict.fromkeys(named)) or any(each.lower() != "false" for each in typed), sites


def _names_archive(typed: str) -> bool:
    from newscrawl.config.site_entry import with_scheme
    from newscrawl.discovery.url_shapes import UrlShape, names_a_listing, shape_of

    if os.path.isfile(typed) or _LIST_NAME.fullmatch(typed):  # noqa: PTH113
        return False
    try:
        url = with_scheme(typed)
    except ValueError:
        return True
    # A collection's path is its name, which may look like a language's or hold a number. A front page has none.
    steps = urlsplit(url).path.strip("/")
    is_collection = bool(steps) and (
        shape_of(url) is UrlShape.UNSURE or not ("/" in steps or names_a_listing(f"{url}/"))
    )
    return is_collection or bool(_ARCHIVE_WORDS.fullmatch(typed))


def _urls_of(argument: str, folder: Path | None) -> list[str]:
    """Without a scheme, the name of a file would pass for a host. A corpus may well be named after its site."""
    if os.path.isfile(argument):  # noqa: PTH113 - `Path` raises for a long URL
        return _urls_in(Path(argument))
    if _LIST_NAME.fullmatch(argument):
        raise click.UsageError(f"there is no file {argument}")
    if not folder and is_corpus(Path(argument)):
        raise click.UsageError(f"{argument} is a folder, not a URL; if it is both, write https://{argument}")
    return [argument]


def _urls_in(path: Path) -> list[str]:
    from newscrawl.config.files import blaming
    from newscrawl.importers.detection import import_file
    from newscrawl.text import plain_line

    with blaming(str(path)):
        imported = import_file(path)
        for remark in imported.left_out:
            click.echo(plain_line(f"{path}: {remark}"), err=True)
        if not imported.entries:
            raise ValueError("holds no web address")
        if not (urls := imported.bare_urls):
            raise ValueError(f"holds more than addresses; `newscrawl import {path}` makes a site list of it")
    return list(dict.fromkeys(urls))


def _run(configuration: "Configuration", urls: Sequence[str], once: bool) -> int:
    from newscrawl.cli.display import progress, show_days, show_places, show_summary
    from newscrawl.stats import StatsBoard

    if configuration.fleet.broker:
        from newscrawl.fleet.lead import crawl
    else:
        from newscrawl.control.local_crawl import crawl

    board = StatsBoard()
    try:
        with progress(board):
            crawl(configuration, board, urls, once)
    finally:
        if all_stats := board.totals():
            show_summary(all_stats)
            show_days(configuration, all_stats)
            show_places(configuration)
    # A daemon that was told to stop must not look crashed, or its service manager would start it again.
    return int(not board.is_daemon and any(stats.error for stats in all_stats))


@click.command()
@config_option
@click.option("--name", metavar="NAME", help="What `status` calls it.  [default: the machine's name and a number]")
def worker(folder: Path | None, name: str | None) -> None:
    """Do the work that a fleet's `newscrawl -c DIR` hands out."""
    configuration = configured(folder)

    from newscrawl.fleet.worker import work

    work(configuration, name)


COMMANDS = (crawl, demo, worker)
