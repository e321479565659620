"""One spelling for each URL, and what counts as the same page or the same site."""

import ipaddress
import re
from functools import cache
from string import ascii_letters, digits
from typing import TYPE_CHECKING
from urllib.parse import quote, urljoin, urlsplit

import idna

from newscrawl.text import hash64

if TYPE_CHECKING:
    from tldextract import TLDExtract

DEFAULT_PORTS = {"http": 80, "https": 443}
# What the address of a dated archive may have in place of a date or a page's number.
DATE_PLACEHOLDER = re.compile(r"#(?:year|month|day|pagenum)")

# Most listed URLs need no change, and a sitemap index can list millions.
_PLAIN = re.compile(
    r"https?://[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})*(?::(?:[1-5]\d{4}|[1-9]\d{3}))?(?:/(?!\.)[\w.~-]*)+", re.ASCII
)
_ORIGIN = re.compile(r"https?://[^/?#]+")
_HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*")
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})?")
_UNRESERVED = frozenset(ascii_letters + digits + "-._~")
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/?;]*", re.IGNORECASE)
_TRACKING = re.compile(
    r"(?:utm_\w+|at_(?:medium|campaign|custom\d|link_\w+|format|bbc_team)|ns_(?:mchannel|source|campaign|linkname|fee)"
    r"|(?:pk|mtm)_(?:campaign|kwd|keyword|source|medium|content)|mc_[ce]id|_hs(?:enc|mi)|_g[al]|wt[._]z?mc(?:_id)?"
    r"|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|igshid|mkt_tok|xtor|ocid|ncid|cmpid|smid|phpsessid|jsessionid)(?:=|$)",
    re.IGNORECASE,
)


def absolute(url: str, base: str = "") -> str | None:
    """`url` as it goes on the wire, less fragment and password; None unless it is a valid http(s) address."""
    if _PLAIN.fullmatch(url):
        return url
    # So do most of a page's links, once they have its host.
    origin = _ORIGIN.match(base) if url.startswith("/") and "//" not in url else None
    if origin and _PLAIN.fullmatch(origin[0] + url):
        return origin[0] + url
    try:
        parts = urlsplit(urljoin(base, url.strip()))
        if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
            return None
        port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
        path = _without_dot_segments(_escaped(parts.path.replace("\\", "/"), "'"))
        query = f"?{_escaped(parts.query, '[]|')}" if parts.query else ""
        return f"{parts.scheme}://{_ascii_host(parts.hostname)}{port}{path}{query}"
    except ValueError:
        return None


def normalise(url: str, base: str = "") -> str | None:
    """Like `absolute`, and without the parameters that only track the reader."""
    whole = absolute(url, base)
    if whole and ";" in whole:
        whole = absolute(_SESSION_IN_PATH.sub("", whole))
    if whole is None or "?" not in whole:
        return whole
    address, _, query = whole.partition("?")
    kept = [pair for pair in query.split("&") if pair and not _TRACKING.match(pair)]
    return f"{address}?{'&'.join(kept)}" if kept else address


def identity(url: str) -> str:
    """What a normalised URL shares with its other spellings: scheme, `www.` and parameter order do not count."""
    address, mark, query = without_www(url.partition("://")[2]).partition("?")
    return address + mark + "&".join(sorted(query.split("&")))


def without_www(host: str) -> str:
    """A host, or an address that starts with one, as it is compared and shown."""
    return host.removeprefix("www.")


def url_key(url: str) -> int:
    return hash64(identity(url))


def host_of(url: str) -> str:
    """The host of a normalised URL, with any port and without `www.`."""
    return without_www(url.split("/", 3)[2])


def path_of(url: str) -> str:
    """The path and query of a normalised URL."""
    return url[url.index("/", 8) :]


def root_of(url: str) -> str:
    return url[: url.index("/", 8) + 1]


def is_within(url: str, host: str) -> bool:
    """Whether `url` is on `host`, as `host_of` gives it, or on one of its subdomains."""
    return f".{host_of(url)}".endswith(f".{host}")


def registered_domain(host: str) -> str:
    """`bbc.co.uk` for `news.bbc.co.uk`. An address, or a name with no public suffix, stays as it is."""
    return suffix_list()(host).top_domain_under_public_suffix or host


@cache
def suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def _ascii_host(host: str) -> str:
    if ":" in host:
        return f"[{ipaddress.IPv6Address(host.partition('%')[0])}]"
    name = (host if host.isascii() else idna.encode(host, uts46=True).decode()).removesuffix(".")
    if not _HOST_NAME.fullmatch(name):
        raise ValueError(host)
    return name


def _escaped(text: str, also_safe: str) -> str:
    return _ESCAPE.sub(_usual_escape, quote(text, safe=f"%/:@!$&()*+,;=?{also_safe}"))


def _usual_escape(escape: re.Match[str]) -> str:
    if escape[1] is None:
        return "%25"
    character = chr(int(escape[1], 16))
    return character if character in _UNRESERVED else escape[0].upper()


def _without_dot_segments(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments and segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)
