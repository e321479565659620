"""The `newscrawl` command."""

import gc
import os
import signal
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

import click

from newscrawl import news_please
from newscrawl.cli.options import is_corpus
from newscrawl.errors import INTERRUPTED, NewscrawlError
from newscrawl.version import __version__

# The modules of this package that have `COMMANDS`.
_GROUPS = ("control", "corpus", "crawling", "folders", "inspecting", "stores", "warc")
_OWN_FLAGS = ("-h", "--help", "--version")


@click.group(
    commands=[each for name in _GROUPS for each in import_module(f"newscrawl.cli.{name}").COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="newscrawl")
def newscrawl() -> None:
    """Find, extract, filter and store news articles.

    `newscrawl -c DIR` is short for `newscrawl crawl -c DIR`. To see it work, run `newscrawl demo`.
    """


def main() -> None:
    gc.set_threshold(10_000)  # The default has the imports searched for garbage hundreds of times.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            # Under cron, the locale may know only ASCII. Windows would write a file in a code page for one script.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="backslashreplace")
    try:
        status = newscrawl(
            _with_command(news_please.translate_arguments(sys.argv[1:])), "newscrawl", standalone_mode=False
        )
    except click.ClickException as error:
        error.show()
        if isinstance(error, click.UsageError) and (folder := _stray_folder(sys.argv[1:])):
            click.echo(f"To use the folder {folder}, write: -c {folder}", err=True)
        status = error.exit_code
    except NewscrawlError as error:
        for line in str(error).splitlines():
            click.echo(f"newscrawl: {line}", err=True)
        status = error.exit_status
    except (click.Abort, KeyboardInterrupt):
        sys.stdout.flush()
        os._exit(INTERRUPTED)  # A normal exit would wait for any thread that is stuck in a system call.
    gc.freeze()  # Python would search the imports for garbage once more on its way out.
    sys.exit(status)


def _stray_folder(arguments: list[str]) -> str | None:
    """A config folder or corpus that was typed without its option."""
    command = newscrawl.commands.get(_with_command(arguments)[0])
    has_output = command and any("-o" in each.opts for each in command.params)
    options = ("-c", "--config", "-o", "--output") if has_output else ("-c", "--config")
    if any(each.startswith(options) for each in arguments):
        return None
    return next((each for each in arguments if is_corpus(Path(each))), None)


def _with_command(arguments: list[str]) -> list[str]:
    """Supplies the default command, and lets `-c DIR` come before another."""
    if arguments[:1] == ["help"]:
        return [*arguments[1:2], "--help"]
    if arguments[:1] in (["-c"], ["--config"]) and arguments[2:3] and arguments[2] in newscrawl.commands:
        return [arguments[2], *arguments[:2], *arguments[3:]]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in _OWN_FLAGS) or "://" in arguments[0]:
        return ["crawl", *arguments]
    return arguments
