"""Options and start-up steps that several commands share."""

import os
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from newscrawl.errors import ConfigError

if TYPE_CHECKING:
    from newscrawl.config.folder import Configuration


DEFAULT_FOLDER = Path("~/newscrawl")
FOLDER = click.Path(path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_LANGUAGE_TAG = re.compile(r"([a-z]{2})(?:[-_]\w+)*")


def config_option(command: Callable[..., Any]) -> Callable[..., Any]:
    """`-c`, and `--profile`, which `configured` finds in the command's context."""
    folder_help = f"The config folder.  [default: {DEFAULT_FOLDER}]"
    with_profile = click.option(
        "--profile",
        envvar="NEWSCRAWL_PROFILE",
        metavar="NAME",
        expose_value=False,
        callback=lambda context, _, name: context.meta.update(profile=name),
        help="Apply the [Section:NAME] sections of config.cfg.  [env: NEWSCRAWL_PROFILE]",
    )(command)
    return click.option("-c", "--config", "folder", type=FOLDER, metavar="DIR", help=folder_help)(with_profile)


def date_option(name: str, help_text: str, is_end: bool = False) -> Callable[[Any], Any]:
    def parse(_context: click.Context, _option: click.Parameter, text: str | None) -> object:
        from newscrawl.config.values import end_moment, start_moment

        try:
            return (end_moment if is_end else start_moment)(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return click.option(name, metavar="DATE", callback=parse, help=help_text)


output_option = click.option(
    "-o", "--output", type=FOLDER, metavar="DIR", help="The folder for the articles and the ledger."
)
since_option = date_option("--since", "Keep articles published on or after this date.")
until_option = date_option("--until", "Keep articles published up to and including this date.", is_end=True)


def is_corpus(folder: Path) -> bool:
    from newscrawl.config.folder import SITE_LIST_FILE
    from newscrawl.ledger.backends import LEDGER_FILE
    from newscrawl.news_please import SITE_LIST

    signs = (folder / name for name in (SITE_LIST_FILE, SITE_LIST, LEDGER_FILE))
    return any(map(os.path.exists, signs))  # `Path.exists` raises for a long URL.


def configured(folder: Path | None, must_exist: bool = True) -> "Configuration":
    """Read a folder's settings, and start logging as they say."""
    from newscrawl.cli.logs import start_logging
    from newscrawl.config.folder import load

    configuration = load(folder or DEFAULT_FOLDER, click.get_current_context().meta.get("profile"))
    if not folder and is_corpus(Path()) and configuration.folder != Path.cwd():
        click.echo(f"newscrawl: using {configuration.folder}; for the folder that you are in, add: -c .", err=True)
    if must_exist and not configuration.folder.exists():
        raise ConfigError(f"{configuration.folder} does not exist; `newscrawl init {configuration.folder}` sets it up")
    start_logging(configuration)
    return configuration


def print_json(value: object) -> None:
    import orjson

    # JSON leaves these control characters as they are, and some terminals obey them.
    controls = re.compile(rb"\x7f|\xc2[\x80-\x9f]")
    click.echo(controls.sub(lambda found: b"\\u%04x" % found[0][-1], orjson.dumps(value, option=orjson.OPT_INDENT_2)))


def selection_options(command: Callable[..., Any]) -> Any:
    """Adds the four filters, which reach the command as one argument, `selection`."""

    @click.option("--site", "sites", multiple=True, metavar="NAME", help="Only this site. May be repeated.")
    @date_option("--since", "Only articles published on or after this date.")
    @date_option("--until", "Only articles published up to and including this date.", is_end=True)
    @click.option(
        "--language", "languages", multiple=True, metavar="CODE", callback=_codes, help="Only these, as in en or en,de."
    )
    @wraps(command)
    def with_selection(**arguments: Any) -> Any:
        from newscrawl.corpus.selection import Selection

        filters = {name: arguments.pop(name) for name in ("sites", "since", "until", "languages")}
        return command(selection=Selection(**filters), **arguments)

    return with_selection


def _codes(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    codes = []
    for typed in (each for value in values for each in value.split(",")):
        if not (tag := _LANGUAGE_TAG.fullmatch(typed.strip().lower())):
            raise click.BadParameter(f"{typed!r} is not a two-letter language code, such as en or de")
        codes.append(tag[1])
    return tuple(codes)
