"""`serve`."""

from pathlib import Path

import click

from newscrawl.cli.options import config_option, configured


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


COMMANDS = (serve,)
