"""Each origin's robots.txt, fetched once at a time and kept until it expires (RFC 9309)."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from protego import Protego

from newscrawl.drops import Drop, Reason
from newscrawl.fetching.reply import Reply
from newscrawl.text import hash64

# The RFC asks that at least 500 KiB be read.
LARGEST_READ = 512 * 1024
FAILURE_LIFETIME = 1.0
MOST_KEPT = 10_000
_END = "="
_GROUP_TOKEN = re.compile(r"(?<![^\r\n])([ \t]*user[- ]?agent[ \t:]+\w[\w-]*)[^\r\n]*", re.IGNORECASE)
# With the misspellings of "disallow" that Protego accepts.
_RFC_LINE = re.compile(r"(?<![^\r\n])[ \t]*(?:user[- ]?agent|allow|di\w{4,6}w)\b[^\r\n#]*", re.IGNORECASE)
_COMPATIBLE = re.compile(r"\bcompatible; *([\w-]+)")


class RobotsRules:
    """The rules of one robots.txt, parsed by Protego from text that is rewritten so that it follows the RFC.

    Protego lets the group of `News` bind `newscrawl`, so each token gets an end mark. It lets any other record end a
    group's list of agents. That suits `Crawl-delay`, but must not change a rule, so the rules are parsed on their own.
    """

    def __init__(self, text: str) -> None:
        self.digest = hash64(text)
        marked = _GROUP_TOKEN.sub(rf"\1{_END}", text)
        self._rules = Protego.parse("\n".join(each for line in _RFC_LINE.findall(marked) for each in _spellings(line)))
        whole = Protego.parse(marked)
        self.sitemaps = list(whole.sitemaps)
        self._whole = whole if "delay" in text.lower() else None

    def allows(self, url: str, agent: str) -> bool:
        return self._rules.can_fetch(url, _tokens(agent))

    def crawl_delay(self, agent: str) -> float:
        return max(0.0, (self._whole and self._whole.crawl_delay(_tokens(agent))) or 0.0)


@dataclass(slots=True)
class _CachedRules:
    """One origin's rules, or the failure to get them, and any download of them that is under way."""

    rules: RobotsRules | None = None
    failure: Drop | None = None
    expiry: float = 0.0
    fetch: asyncio.Task[None] | None = None


class RobotsCache:
    """Keeps the robots.txt rules of each origin, and downloads them again when they expire."""

    def __init__(self, lifetime: float) -> None:
        self._lifetime = lifetime
        self._entries: dict[str, _CachedRules] = {}

    async def rules(self, root: str, get: Callable[[str], Awaitable[Reply]]) -> RobotsRules:
        """The rules at `root`. A drop means that they cannot be known for now, so nothing there may be requested."""
        entry = self._entries[root] = self._entries.pop(root, _CachedRules())
        if len(self._entries) > MOST_KEPT:
            del self._entries[next(iter(self._entries))]
        if entry.expiry <= time.monotonic():
            entry.fetch = entry.fetch or asyncio.create_task(self._fetch(entry, root, get))
            await asyncio.shield(entry.fetch)
        if failure := entry.failure:
            raise Drop(*failure.args)
        assert entry.rules is not None
        return entry.rules

    async def _fetch(self, entry: _CachedRules, root: str, get: Callable[[str], Awaitable[Reply]]) -> None:
        url, text, entry.failure = f"{root}robots.txt", "", None
        try:
            text = _whole_lines((await get(url)).body).decode("utf-8-sig", errors="replace")
        except Drop as drop:
            if drop.reason in (Reason.PRIVATE_ADDRESS, Reason.HOST_UNAVAILABLE):
                entry.failure = drop
            elif drop.temporary or drop.reason not in (Reason.STATUS, Reason.REDIRECT):
                detail = f"cannot read {url} ({drop})"
                entry.failure = Drop(Reason.HOST_UNAVAILABLE, detail, True, root, is_host_absent=drop.is_host_absent)
            # Otherwise the file does not exist, and everything is allowed.
        finally:
            entry.fetch = None
        entry.rules = RobotsRules(text)
        entry.expiry = time.monotonic() + (FAILURE_LIFETIME if entry.failure else self._lifetime)


def _whole_lines(body: bytes) -> bytes:
    """Cut inside its path, a rule would cover more than it says."""
    if len(body) <= LARGEST_READ:
        return body
    return body[: max(body.rfind(end, 0, LARGEST_READ) for end in (b"\n", b"\r")) + 1]


def _spellings(line: str) -> Iterator[str]:
    """In a query, a slash and its escape are the same to the RFC, and not to Protego."""
    yield line
    path, _, query = line.partition("?")
    if "/" in (plain := re.sub("%2[Ff]", "/", query)):
        yield from (f"{path}?{each}" for each in (plain, plain.replace("/", "%2F")))


@lru_cache
def _tokens(agent: str) -> str:
    """The product's name. An agent that starts as a browser's does has it somewhere further on."""
    words = re.findall(r"[\w-]+", agent)
    if agent.startswith("Mozilla") and (named := _COMPATIBLE.search(agent)) and named[1] != "MSIE":
        words = [named[1]]
    return " ".join(word + _END for word in (words if agent.startswith("Mozilla") else words[:1]))
