"""The links of a watched page, in any markup: HTML, XML, JSON, scripts and plain text are all scanned as text."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from newscrawl.discovery.decoding import decoded, unescaped_url
from newscrawl.discovery.limits import MOST_LINKS, at_most
from newscrawl.discovery.listing import Listing, ListingKind
from newscrawl.discovery.patterns import Pattern
from newscrawl.records import Link, Origin
from newscrawl.urls import absolute, host_of, identity, is_within, normalise

# A scan of raw text also meets what a page loads. Pictures and the like are left to `ignore_file_extensions`.
_ASSET = re.compile(r"\.(?:m?js|css|map|woff2?|[ot]tf|eot|webmanifest|xsl)(?:\?|$)", re.IGNORECASE)
_SCRIPT_ESCAPE = re.compile(r"""((?:\\u[0-9a-fA-F]{4})+)|\\(?:([/"'])|[nrt])""")
# Feeds carry HTML with its brackets and quotes escaped.
_ESCAPED_MARKUP = re.compile(r"&(?:lt|gt|quot|apos|#0?(?:34|39|60|62)|#x(?:22|27|3[cCeE]));")
_BASE = re.compile(r"""<base\s[^<>]{0,200}?href\s*+=\s*+["']?([^\s"'<>]+)""", re.IGNORECASE)
# No branch can run past the start of its own next match, which keeps the scan linear.
_LINK = re.compile(
    r"""
      \bxmlns(?::\w+)?=["'][^"'<>]*
    | href\s*=\s*(?: "(?P<double>[^"<>]*)" | '(?P<single>[^'<>]*)' | (?P<unquoted>[^\s"'<>]+) )
    | "(?P<double_quoted>(?:https?:/|\.{0,2})/[^\s"<>]+)"
    | '(?P<single_quoted>(?:https?:/|\.{0,2})/[^\s'<>]+)'
    | <(?:link|loc|url)>\s*(?:<!\[CDATA\[\s*)?(?P<element>[^\s<>\]]+)
    | (?P<bare>https?://[^\s"<>\[\]{}\\^`]+)
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class UrlPatterns:
    """Regexes that are searched, in any letter case, in a URL both as it is sent and as a person reads it."""

    texts: tuple[str, ...]

    def matching(self, urls: list[str]) -> set[str]:
        patterns = [Pattern(text, ignores_case=True) for text in self.texts]
        return {
            url
            for url in urls
            if any(each.search(request_spec) for request_spec in {url, unquote(url)} for each in patterns)
        }


@dataclass(frozen=True, slots=True)
class WatchParser:
    """Parses a watched page into its wanted links. With no `wanted` pattern, those are the links on its own host."""

    wanted: UrlPatterns
    live: UrlPatterns

    def __call__(self, body: bytes, url: str, encoding: str | None) -> Listing:
        found = urls_in(decoded(body, encoding), url)
        if self.wanted.texts:
            wanted = self.wanted.matching(found)
        else:
            wanted = {each for each in found if is_within(each, host_of(url))}
        kept = [each for each in found if each in wanted and not _ASSET.search(each)]
        live = self.live.matching(kept)
        # Most pages link to themselves, which says nothing.
        kept = [each for each in kept if each in live or identity(each) != identity(url)]
        return Listing(
            ListingKind.WATCHED_PAGE, [Link(each, Origin.WATCHED_PAGE, url, is_live=each in live) for each in kept]
        )


def urls_in(text: str, url: str) -> list[str]:
    """Every distinct http or https address that `text` names, in its order."""
    declared = _BASE.search(text)
    base = (declared and absolute(unescaped_url(declared[1]), url)) or url
    targets = dict.fromkeys(
        at_most(MOST_LINKS, _targets(_SCRIPT_ESCAPE.sub(_script_text, _BASE.sub("", text))), "links")
    )
    return list(dict.fromkeys(found for target in targets if (found := normalise(unescaped_url(target), base))))


def _targets(text: str) -> Iterator[str]:
    for found in _LINK.finditer(_ESCAPED_MARKUP.sub(lambda entity: html.unescape(entity[0]), text)):
        if found.lastgroup == "bare":
            yield _without_punctuation(found["bare"])
        elif found.lastgroup and "{" not in (target := found[found.lastgroup]):
            yield target


def _without_punctuation(url: str) -> str:
    """In prose, the sentence around a URL goes on without a space."""
    depth = 0
    for bracket in re.finditer(r"[()]", url):
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:
            url = url[: bracket.start()]
            break
    return url.rstrip(".,;:!?'")


def _script_text(escape: re.Match[str]) -> str:
    if not escape[1]:
        return escape[2] or " "
    # A character beyond U+FFFF takes two escapes.
    return bytes.fromhex(escape[1].replace("\\u", "")).decode("utf-16-be", errors="replace")
