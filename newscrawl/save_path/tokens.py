"""The `%tokens` of a save path: how they are written and what they stand for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from newscrawl.names import choose
from newscrawl.save_path.file_names import digest, hash_shortened, without_forbidden
from newscrawl.urls import registered_domain, without_www

DEFAULT_TIME_FORMAT = "%Y-%m-%d_%H-%M-%S"

# Unlike `urlsplit`, this takes any text, so that no page goes unsaved for the shape of its URL.
_URL = re.compile(r"(?:[^:/?#]+://)?(?:[^/?#]*@)?(?P<host>[^/?#]*)/?(?P<path>[^?#]*)\??(?P<query>[^#]*)")
_PORT = re.compile(r":\d*\Z")
_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z][A-Za-z0-9]{0,7}\Z")


class PathSubject:
    """What tokens are filled from. URL parts stay percent-encoded, and times are in UTC."""

    def __init__(self, url: str, downloaded: datetime, started: datetime) -> None:
        parts = _URL.match(url)
        assert parts, "every part of the pattern is optional"
        host, path, query = parts.groups()
        folders, _, last = path.rpartition("/")
        stem = _EXTENSION.sub("", last) or "index"
        self.full_domain = without_www(host.lower())
        self.url_directory_string = folders.replace("/", "_")
        self.url_file_name = f"{stem}?{query}" if query else stem
        self.downloaded = downloaded.astimezone(UTC)
        self.started = started.astimezone(UTC)

    @property
    def domain(self) -> str:
        return registered_domain(self._host)

    @property
    def subdomains(self) -> str:
        return self._host.removesuffix(self.domain)

    @property
    def timestamp_download(self) -> str:
        return str(int(self.downloaded.timestamp()))

    @property
    def timestamp_execution(self) -> str:
        return str(int(self.started.timestamp()))

    @property
    def _host(self) -> str:
        return _PORT.sub("", self.full_domain).rstrip(".")


def _start(text: str, length: int) -> str:
    return text[:length]


def _start_of_hash(text: str, length: int) -> str:
    return digest(text)[:length]


@dataclass(frozen=True, slots=True)
class TextToken:
    """A part of the download, shortened to `length`. An elastic token also gives way to a long path."""

    part: str
    shorten: Callable[[str, int], str] = _start
    elastic: bool = False
    length: int = 1024

    def text(self, download: PathSubject, room: int | None = None) -> str:
        length = self.length if room is None else min(self.length, room)
        return without_forbidden(self.shorten(getattr(download, self.part), length))


@dataclass(frozen=True, slots=True)
class TimeToken:
    """A moment of the download. Slashes in its format make folders."""

    moment: str
    time_format: str = DEFAULT_TIME_FORMAT

    def text(self, download: PathSubject) -> str:
        moment: datetime = getattr(download, self.moment)
        return moment.strftime(self.time_format)


Token = TextToken | TimeToken

_URL_PARTS = ("domain", "full_domain", "subdomains", "url_directory_string", "url_file_name")
TOKENS: dict[str, Token] = {
    "time_download": TimeToken("downloaded"),
    "time_downloaded": TimeToken("downloaded"),
    "time_execution": TimeToken("started"),
    **{part: TextToken(part) for part in ("timestamp_download", "timestamp_execution", *_URL_PARTS)},
    **{f"md5_{part}": TextToken(part, _start_of_hash) for part in _URL_PARTS},
    **{f"appendmd5_{part}": TextToken(part, hash_shortened) for part in _URL_PARTS},
    "max_url_file_name": TextToken("url_file_name", elastic=True),
    "appendmd5_max_url_file_name": TextToken("url_file_name", hash_shortened, elastic=True),
}

# `%domain_news` is a token and some text, while `%domains` and `%domain_name(9)` are mistakes.
_PIECE = re.compile(
    rf"""
      %(?P<name>{"|".join(TOKENS)}) (?: \((?P<argument>[^)]*)\) | (?![a-z(] | \w+\() )
    | %(?P<unknown>[a-z]\w*)
    | %(?P<percent>%)
    | (?P<text>%?[^%]*)
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def read_pieces(template: str) -> Iterator[str | Token]:
    """The fixed texts and tokens of a template, in order."""
    for piece in _PIECE.finditer(template):
        if piece["name"]:
            yield _token(piece["name"].lower(), piece["argument"])
        elif piece["unknown"]:
            raise ValueError(_fault(piece["unknown"].rstrip("_")))
        elif text := piece["percent"] or piece["text"]:
            yield text


def _token(name: str, argument: str | None) -> Token:
    token = TOKENS[name]
    if not argument:
        return token
    if isinstance(token, TimeToken):
        if not argument.isprintable() or "(" in argument:
            raise ValueError(f"%{name}({argument}) needs a time format and a closing bracket, as in %{name}(%Y-%m)")
        try:
            datetime.now(UTC).strftime(argument)
        except ValueError:  # Windows lacks %-d and %s, among others.
            raise ValueError(f"%{name}({argument}) has a code that this system lacks; use %Y, %m or %d") from None
        return replace(token, time_format=argument)
    if not argument.strip().isdecimal() or int(argument) == 0:
        raise ValueError(f"%{name}({argument}) needs a number of characters above 0, as in %{name}(40)")
    return replace(token, length=int(argument))


def _fault(word: str) -> str:
    if len(word) == 1:
        return f"unknown path token '%{word}'; a part of a date is written %time_download(%{word})"
    name = choose("path token", f"%{word}", [f"%{each}" for each in ("working_path", *TOKENS)])
    if name == "%working_path":
        return "%working_path can only start the path, as in %working_path/data/%url_file_name.html"
    if name == f"%{word.lower()}":
        return f"the bracket after {name} is never closed; add a ')'"
    return f"unknown path token '%{word}'; did you mean {name!r}?"
