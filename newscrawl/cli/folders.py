"""`init`, `import` and `status`, which look after a config folder."""

import time
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from newscrawl.cli.options import DEFAULT_FOLDER, FOLDER, config_option, configured, json_option, print_json
from newscrawl.errors import ConfigError
from newscrawl.text import counted

if TYPE_CHECKING:
    from newscrawl.config.folder import Configuration


@click.command()
@click.argument("target", type=FOLDER, metavar="[DIR]", required=False)
@config_option
def init(target: Path | None, folder: Path | None) -> None:
    """Write a commented config.cfg and input_data.hjson. Files that exist are kept."""
    from newscrawl.config.starter import write_starter

    target = (target or folder or DEFAULT_FOLDER).expanduser().resolve()
    for path, is_new in write_starter(target):
        click.echo(f"{'Wrote' if is_new else 'Kept '} {path}")
    click.echo(f"Add your sites to the site list, then run: newscrawl -c {target}")


@click.command()
@config_option
@json_option
@click.option("--workers", "only_workers", is_flag=True, help="Show only the workers of a fleet.")
def status(folder: Path | None, as_json: bool, only_workers: bool) -> int:
    """Show each site's health, and a fleet's workers. Exits 1 if a site is failing or overdue."""
    from newscrawl.cli.tables import show_table
    from newscrawl.corpus.status import site_statuses

    configuration = configured(folder)
    if only_workers:
        return _show_workers(configuration, as_json)
    statuses = site_statuses(configuration, time.time())
    if as_json:
        print_json(statuses)
    else:
        rows = [
            (
                each.site,
                f"{each.state} on {each.worker}" if each.worker else each.state,
                _clock(each.last_success),
                _clock(each.next_run),
                each.failures,
                each.last_error or "",
            )
            for each in statuses
        ]
        show_table(("Site", "State", "Last success", "Next run", "Failures", "Last error"), rows)
        if configuration.fleet.broker:
            click.echo()
            _show_workers(configuration, as_json)
    return int(any(each.needs_attention for each in statuses))


def _show_workers(configuration: "Configuration", as_json: bool) -> int:
    """1 unless there are workers, and none is silent."""
    from newscrawl.cli.tables import show_table
    from newscrawl.corpus.fleet_status import worker_statuses
    from newscrawl.ledger.opening import has_ledger, open_ledger

    workers = []
    if has_ledger(configuration):
        with open_ledger(configuration) as ledger:
            workers = ledger.read(worker_statuses)
    if as_json:
        print_json(workers)
    elif workers:
        rows = [(each.worker, each.state, len(each.jobs), each.places, each.home) for each in workers]
        show_table(("Worker", "State", "Jobs", "Places", "Machine and folder"), rows)
    else:
        click.echo("No worker is running.")
    return int(not workers or any(each.state == "silent" for each in workers))


def _clock(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}" if moment else "-"


@click.command("import")
@click.argument("paths", type=click.Path(exists=True, path_type=Path), metavar="PATH...", nargs=-1, required=True)
def import_sites(paths: tuple[Path, ...]) -> None:
    """Print an input_data.hjson made from other tools' site files.

    Each PATH is a NewsGrabber service file, a corpusbuilder crawl config, a Saffron JSON source, an OPML file, a CSV
    table, a list of URLs, or a folder of these. What cannot be carried over is named on standard error.
    """
    from newscrawl.importers.site_list import SiteListBuilder
    from newscrawl.text import plain_line

    sites = SiteListBuilder()
    for remark in sites.take_in(*paths):
        # Remarks quote other people's files.
        click.echo(plain_line(remark), err=True)
    if not sites:
        raise ConfigError("found no site to import")
    # As bytes, because a site list is UTF-8 whatever the terminal's locale.
    click.echo(str(sites).encode())
    click.echo(f"Imported {counted(len(sites), 'site')}", err=True)


COMMANDS = (init, status, import_sites)
