"""`worker`."""

from pathlib import Path

import click

from newscrawl.cli.options import config_option, configured


@click.command()
@config_option
@click.option("--name", metavar="NAME", help="What `status` calls it.  [default: the machine's name and a number]")
def worker(folder: Path | None, name: str | None) -> None:
    """Do the work that a fleet's `newscrawl -c DIR` hands out."""
    configuration = configured(folder)

    from newscrawl.fleet.worker import work

    work(configuration, name)


COMMANDS = (worker,)
