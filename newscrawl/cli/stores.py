"""Commands that fill, rewrite and clear stores."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from newscrawl.cli.options import config_option, configured, json_option, print_json, selection_options
from newscrawl.errors import NewscrawlError
from newscrawl.registry import FILE_STORES, STORES

if TYPE_CHECKING:
    from newscrawl.corpus.selection import Selection

stores_argument = click.argument("stores", nargs=-1, metavar="[STORE]...")
_FILE_WORDS = [STORES[name].word for name in FILE_STORES]
_OTHER_WORDS = [spec.word for name, spec in STORES.items() if name not in FILE_STORES]
_RESET_HELP = f"""Delete what newscrawl stored, and nothing else.

STORE is {", ".join(_FILE_WORDS)}, files ({"both" if len(_FILE_WORDS) == 2 else "all of those"}),
{", ".join(_OTHER_WORDS[:-1])} or {_OTHER_WORDS[-1]}. The default is all: the files and every configured store.
"""


@click.command(help=_RESET_HELP)
@stores_argument
@config_option
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
def reset(stores: tuple[str, ...], folder: Path | None, yes: bool) -> None:
    from newscrawl.corpus.reset import Reset

    plan = Reset(configured(folder), stores)
    click.echo(plan.warning(), err=True)
    if not yes:
        click.echo("Type yes to go on: ", err=True, nl=False)
        if sys.stdin.readline().strip().lower() not in ("yes", "y"):
            raise NewscrawlError("nothing was deleted; --yes skips the question")
    for loss in plan.carry_out():
        click.echo(f"Deleted {loss}.")


@click.command()
@stores_argument
@config_option
def sync(stores: tuple[str, ...], folder: Path | None) -> int:
    """Fill stores with what is already crawled, every version included.

    STORE is as for reset. The default is every configured store.
    """
    from newscrawl.corpus import sync as syncing

    refused = 0
    for place, filled in syncing.sync(configured(folder), stores):
        click.echo(f"{place}: {filled}")
        refused += filled.refused
    return int(refused > 0)


@click.command()
@config_option
@selection_options
@json_option
def reextract(folder: Path | None, selection: "Selection", as_json: bool) -> int:
    """Extract the stored articles again from their saved pages, with no network."""
    from newscrawl.corpus.reextract import reextract

    counts = reextract(configured(folder), selection)
    if as_json:
        print_json(counts)
    else:
        click.echo(counts)
    return int(counts.failed > 0)


COMMANDS = (reset, sync, reextract)
