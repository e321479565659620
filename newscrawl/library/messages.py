"""What a program and its engine say to each other, as pickles over the engine's standard input and output.

A call is a stream that the caller pulls: each `StreamSignal.NEXT` gets one `EngineReply`, so no slow caller is flooded.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any, Self

from newscrawl.drops import Drop, Reason
from newscrawl.errors import NewscrawlError
from newscrawl.records import Article, Page


class FetchError(NewscrawlError):
    """No page could be had from `url`. `status` is the HTTP status, if that far was reached."""

    def __init__(
        self, url: str, reason: Reason, detail: str, status: int | None = None, is_temporary: bool = False
    ) -> None:
        # Errors end up in logs, so a password in the URL is left out.
        self.url = re.sub(r"^((?:\w+://)?)[^/?#]*@", r"\1", url)
        self.reason = reason
        self.detail = detail
        self.status = status
        self.is_temporary = is_temporary
        super().__init__(self.url, reason, detail, status, is_temporary)

    @classmethod
    def of(cls, url: str, drop: Drop) -> Self:
        return cls(url, drop.reason, drop.detail, drop.status, drop.temporary)

    def __str__(self) -> str:
        return f"{self.url}: {self.reason}: {self.detail}"


@dataclass(frozen=True, slots=True)
class Setup:
    """The first message. `config` is a config folder, or the sections of a `config.cfg`."""

    config: Path | Mapping[str, Mapping[str, Any]] = field(repr=False)
    # The engine's own folder, which it removes.
    scratch: Path


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """The arguments that every library call sends to the engine."""

    urls: tuple[str, ...] = field(repr=False)
    # The keys of a site entry, for every URL.
    keys: Mapping[str, Any] = field(repr=False)
    # Laid over [ArticleMasterExtractor].
    reading: Mapping[str, Any]
    timeout: float | None
    wants_pages: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Fetch(Call):
    """A call that downloads and extracts pages. It is answered with one `FetchResult` for each URL."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Discover(Call):
    """A call that finds a site's links. It is answered with lists of `Link`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Crawl(Call):
    """A call that crawls sites, answered with a `FetchResult` for each new article. It needs an engine of its own."""

    output: Path | None = None


@dataclass(frozen=True, slots=True)
class FetchResult:
    """One URL's article or error, and its page if the call asked for that."""

    url: str
    outcome: Article | FetchError
    page: Page | None = None


class StreamSignal(Enum):
    """Steers a stream. The caller sends `NEXT`, `CANCEL` and `QUIT`, and the engine `END`."""

    NEXT = auto()
    CANCEL = auto()
    END = auto()
    QUIT = auto()


@dataclass(frozen=True, slots=True)
class EngineRequest:
    """A message to the engine. A `Call` opens a stream under this number, and asks for its first answer."""

    number: int
    body: Call | StreamSignal


@dataclass(frozen=True, slots=True)
class EngineReply:
    """To the caller: a stream's next value, `END`, or an error to raise. With no number, it ends every call."""

    number: int | None
    body: Any


@dataclass(frozen=True, slots=True)
class LogLine:
    """A line that the engine logged, for the caller's logger of the same name."""

    logger: str
    level: int
    text: str
