"""`import`, which turns other tools' site files into a site list."""

from pathlib import Path

import click

from newscrawl.errors import ConfigError
from newscrawl.units import counted


@click.command("import")
@click.argument("paths", type=click.Path(exists=True, path_type=Path), metavar="PATH...", nargs=-1, required=True)
def import_sites(paths: tuple[Path, ...]) -> None:
    """Print an input_data.hjson made from other tools' site files.

    Each PATH is a NewsGrabber service file, a corpusbuilder crawl config, a Saffron JSON source, an OPML file, a CSV
    table, a list of URLs, or a folder of these. What cannot be carried over is named on standard error.
    """
    from newscrawl.corpus.plain import plain_line
    from newscrawl.importers.site_list import SiteListBuilder

    sites = SiteListBuilder()
    for remark in sites.take_in(*paths):
        # Remarks quote other people's files.
        click.echo(plain_line(remark), err=True)
    if not sites:
        raise ConfigError("found no site to import")
    # As bytes, because a site list is UTF-8 whatever the terminal's locale.
    click.echo(str(sites).encode())
    click.echo(f"Imported {counted(len(sites), 'site')}", err=True)


COMMANDS = (import_sites,)
