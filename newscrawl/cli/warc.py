"""`warc` and `cc-news`."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from newscrawl.cli.options import (
    config_option,
    configured,
    date_option,
    output_option,
    since_option,
    until_option,
)
from newscrawl.errors import ConfigError
from newscrawl.text import counted

if TYPE_CHECKING:
    from newscrawl.config.folder import Configuration
    from newscrawl.warc.input.cc_news import CcNews
    from newscrawl.warc.input.files import WarcFile
    from newscrawl.warc.input.record_filter import RecordFilter


def _hosts(_context: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> list[str]:
    from newscrawl.urls import absolute, host_of, path_of

    hosts = []
    for text in typed:
        url = absolute(text if "://" in text else f"http://{text}")
        if url is None or path_of(url) != "/":
            raise click.BadParameter(f"{text!r} is not a host; give one such as example.com, which covers subdomains")
        hosts.append(host_of(url))
    return hosts


def _shared_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = (
        config_option,
        output_option,
        since_option,
        until_option,
        click.option(
            "--host",
            "hosts",
            multiple=True,
            metavar="HOST",
            callback=_hosts,
            help="Read only pages of this host and its subdomains. Repeatable.",
        ),
        click.option("--listed", is_flag=True, help="Like --host, for every host of the site list."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE...", type=click.Path(exists=True, path_type=Path))
@_shared_options
def warc(paths: tuple[Path, ...], **shared: Any) -> int:
    """Store the articles in WARC files. A folder stands for the WARC files below it."""
    from newscrawl.warc.input.files import files_at

    files = files_at(paths)
    _read(*_chosen(**shared), files)
    return int(any(file.stats.error for file in files))


@click.command("cc-news")
@_shared_options
@date_option("--files-since", "Pick files begun on or after this date.  [default: --since]")
@date_option("--files-until", "Pick files begun up to and including this date.  [default: --until]", is_end=True)
@click.option("--keep", is_flag=True, help="Keep each file once it is read.")
@click.option("--dry-run", is_flag=True, help="Print the addresses of the picked files, and download none.")
def cc_news(
    files_since: datetime | None, files_until: datetime | None, keep: bool, dry_run: bool, **shared: Any
) -> int:
    """Store the articles in Common Crawl's news archive.

    Files are picked by when they were crawled, and their articles kept by when they were published.
    --since and --until set both ranges, unless --files-since or --files-until is given.
    """
    from newscrawl.discovery.window import DateWindow
    from newscrawl.warc.input.cc_news import CcNews

    configuration, record_filter = _chosen(**shared)
    dates = configuration.settings.date_filter
    since = files_since or record_filter.window.start or dates.start_date
    until = files_until or record_filter.window.end or dates.end_date
    if since is None:
        raise ConfigError("give --since: without it, every file since 2016 would be downloaded")
    if DateWindow(since, until).is_empty:
        raise ConfigError(f"no file can be from {since:%Y-%m-%d} or later and from {until:%Y-%m-%d} or earlier")
    dataset = CcNews(configuration, keep)
    files = dataset.files(since, until)
    if dry_run or not files:
        for file in files:
            click.echo(dataset.url_of(file))
        click.echo(f"Picked {counted(len(files), 'file')}; nothing was downloaded.", err=True)
        return int(dataset.lacks_months)
    _read(configuration, record_filter, files, dataset)
    return int(dataset.lacks_months or any(file.stats.error for file in files))


def _read(
    configuration: "Configuration",
    record_filter: "RecordFilter",
    files: list["WarcFile"],
    dataset: "CcNews | None" = None,
) -> None:
    from newscrawl.cli.warc_display import following

    if configuration.fleet.broker:
        from newscrawl.fleet.lead import read_files
    else:
        from newscrawl.control.local_warc import read_files

    with following(configuration, files):
        read_files(configuration, record_filter, files, dataset)


def _chosen(
    folder: Path | None,
    output: Path | None,
    since: datetime | None,
    until: datetime | None,
    hosts: list[str],
    listed: bool,
) -> tuple["Configuration", "RecordFilter"]:
    from newscrawl.discovery.window import DateWindow
    from newscrawl.warc.input.record_filter import RecordFilter

    configuration = replace(configured(folder or output, must_exist=bool(folder)), output=output)
    return configuration, RecordFilter(configuration, hosts, listed, DateWindow(since, until))


COMMANDS = (warc, cc_news)
