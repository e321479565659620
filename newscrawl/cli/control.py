"""`ctl` and `irc`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from newscrawl.cli.options import config_option, configured, print_json

if TYPE_CHECKING:
    from newscrawl.ledger.commands import Answer

_ABOUT_A_SITE = ("grab", "rush", "info")
_ACTIONS = ("pause", "resume", "stop", "abort", *_ABOUT_A_SITE, "rotate", "move", "upload")


@click.command()
@click.argument("action", type=click.Choice(_ACTIONS, case_sensitive=False), metavar="ACTION")
@click.argument("site", required=False)
@config_option
@click.option("--anyway", is_flag=True, help="With pause: also when no crawl is running, for those that start later.")
@click.option("--remove", is_flag=True, help="With rush: go back to the site's own interval.")
@click.option("--json", "as_json", is_flag=True, help="With info: print JSON.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=60,
    metavar="SECONDS",
    show_default=True,
    help="How long a process may take to accept the command, or to end.",
)
def ctl(
    action: str, site: str | None, folder: Path | None, anyway: bool, remove: bool, as_json: bool, timeout: float
) -> int:
    """Control a running crawl or fleet, and say what came of it.

    \b
    pause      Start no more requests, also after a restart
    resume     Go on after a pause
    stop       Finish the links under way, and exit
    abort      Exit at once, as with Ctrl-C
    grab SITE  Poll a site now
    rush SITE  Poll a site at the shortest interval, until --remove
    info SITE  Show how a site is doing
    rotate     Finish the open WARC file
    move       Move finished WARC files to [Warc] move_to
    upload     Upload them to the Internet Archive
    """
    if bool(site) != (action in _ABOUT_A_SITE):
        missing = "name a SITE; `newscrawl status` shows them all"
        raise click.UsageError(f"{action} acts on the whole crawl, and takes no site" if site else missing)
    for flag, is_given, owner in (("anyway", anyway, "pause"), ("remove", remove, "rush"), ("json", as_json, "info")):
        if is_given and action != owner:
            raise click.UsageError(f"--{flag} goes only with {owner}")

    from newscrawl.control.controls import Controls
    from newscrawl.ledger.commands import Answer

    controls = Controls(configured(folder), _user(), timeout)
    if not site:
        return _report(controls.pause(anyway) if action == "pause" else getattr(controls, action)())
    if action != "info":
        return _report(controls.grab(site) if action == "grab" else controls.rush(site, is_on=not remove))
    if as_json:
        print_json(controls.info(site))
        return 0
    return _report(Answer([line for each in controls.info(site) for line in each.lines()]))


@click.command()
@config_option
def irc(folder: Path | None) -> None:
    """Take the commands of ctl in the IRC channel that [Irc] names."""
    from newscrawl.integrations.irc.bot import run

    run(configured(folder))


def _report(answer: "Answer") -> int:
    from newscrawl.text import plain_line

    for line in answer.lines:
        click.echo(plain_line(line), err=not answer.went_well)
    return int(not answer.went_well)


def _user() -> str:
    import getpass
    import socket

    try:
        return f"{getpass.getuser()}@{socket.gethostname()}"
    except (KeyError, OSError):  # A container's user may have no name.
        return socket.gethostname()


COMMANDS = (ctl, irc)
