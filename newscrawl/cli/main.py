"""The `newscrawl` command."""

import os
import signal
import sys
from io import TextIOWrapper

import click

from newscrawl import news_please
from newscrawl.cli import (
    archives,
    control,
    crawling,
    fleet,
    folders,
    importing,
    inspecting,
    pages,
    reading,
    serving,
    stores,
)
from newscrawl.errors import INTERRUPTED, NewscrawlError
from newscrawl.version import __version__

_OWN_FLAGS = ("-h", "--help", "--version")


@click.group(
    commands=[
        each
        for group in (
            archives,
            control,
            crawling,
            fleet,
            folders,
            importing,
            inspecting,
            pages,
            reading,
            serving,
            stores,
        )
        for each in group.COMMANDS
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="newscrawl")
def newscrawl() -> None:
    """Find, extract, filter and store news articles.

    `newscrawl -c DIR` is short for `newscrawl crawl -c DIR`. To see it work, run `newscrawl demo`.
    """


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Under cron, the locale may know only ASCII.
    try:
        status = newscrawl(
            _with_command(news_please.translate_arguments(sys.argv[1:])), "newscrawl", standalone_mode=False
        )
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except NewscrawlError as error:
        for line in str(error).splitlines():
            click.echo(f"newscrawl: {line}", err=True)
        status = error.exit_status
    except (click.Abort, KeyboardInterrupt):
        sys.stdout.flush()
        os._exit(INTERRUPTED)  # A normal exit would wait for any thread that is stuck in a system call.
    sys.exit(status)


def _with_command(arguments: list[str]) -> list[str]:
    """Supplies the default command, and lets `-c DIR` come before another."""
    if arguments[:1] in (["-c"], ["--config"]) and arguments[2:3] and arguments[2] in newscrawl.commands:
        return [arguments[2], *arguments[:2], *arguments[3:]]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in _OWN_FLAGS) or "://" in arguments[0]:
        return ["crawl", *arguments]
    return arguments
