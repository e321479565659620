"""The bot's commands: NewsGrabber's, and those of `ctl` where they do not clash."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from newscrawl.control.controls import Controls
from newscrawl.errors import NewscrawlError
from newscrawl.version import __version__

_REMOVE = ("remove", "rem", "r")
_HELP = (
    "For anyone: !help, !version, !info SITE.",
    "For operators: !stop (pause), !start (resume), !grab SITE (poll now), !imgrab [remove] SITE (poll at the "
    "shortest interval), !writefiles (finish the open WARC file), !move, !upload, !shutdown (finish what is under way, "
    "and exit), !EMERGENCY_STOP (exit at once).",
)


@dataclass(frozen=True, slots=True)
class ChatCommand:
    """One command from the channel, with its argument and whether an operator gave it."""

    controls: Controls
    # What follows the command's name.
    rest: str
    is_from_operator: bool

    @property
    def site(self) -> str:
        if not self.rest:
            raise NewscrawlError("name a site after the command")
        return self.rest

    @property
    def whole_crawl(self) -> Controls:
        """`!stop SITE` must not stop every site."""
        if self.rest:
            raise NewscrawlError("this acts on the whole crawl; say it with nothing after it")
        return self.controls


@dataclass(frozen=True, slots=True)
class Word:
    """What one of the bot's commands does, and whether it needs an operator."""

    act: Callable[[ChatCommand], Sequence[str]]
    is_for_anyone: bool = False


def _info(request: ChatCommand) -> list[str]:
    infos = request.controls.info(request.site)
    if not request.is_from_operator:
        # An error may quote a URL with a key in it, or name a database's host.
        infos = [replace(each, status=replace(each.status, last_error=None)) for each in infos]
    return [line for each in infos for line in each.lines()]


def _rush(request: ChatCommand) -> Sequence[str]:
    words = request.site.split()
    for marker, site in ((words[0], words[1:]), (words[-1], words[:-1])):
        if marker in _REMOVE:
            return request.controls.rush(replace(request, rest=" ".join(site)).site, is_on=False).lines
    return request.controls.rush(request.site).lines


_NAMES = {
    ("help",): Word(lambda _: _HELP, is_for_anyone=True),
    ("version",): Word(lambda _: [f"newscrawl {__version__}"], is_for_anyone=True),
    ("info", "information"): Word(_info, is_for_anyone=True),
    # NewsGrabber's !start undoes its !stop, so that one is a pause.
    ("stop", "pause"): Word(lambda request: request.whole_crawl.pause().lines),
    ("start", "resume"): Word(lambda request: request.whole_crawl.resume().lines),
    ("shutdown",): Word(lambda request: request.whole_crawl.stop().lines),
    ("emergency_stop", "abort"): Word(lambda request: request.whole_crawl.abort().lines),
    ("grab",): Word(lambda request: request.controls.grab(request.site).lines),
    ("imgrab", "immediate-grab", "immediate_grab", "rush"): Word(_rush),
    ("writefiles", "rotate"): Word(lambda request: request.whole_crawl.rotate().lines),
    ("move",): Word(lambda request: request.whole_crawl.move().lines),
    ("upload",): Word(lambda request: request.whole_crawl.upload().lines),
}
WORDS = {f"!{name}": word for names, word in _NAMES.items() for name in names}
