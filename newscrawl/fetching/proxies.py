"""The proxies that the environment names, read in one way for every HTTP client."""

import re
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from newscrawl.errors import ConfigError

SCHEMES = ("http", "https")


def proxies() -> dict[str, str]:
    """The proxy's URL for each scheme that has one. One that cannot be used is an error, as to go direct is a leak."""
    named = getproxies()
    if named.get("no", "").strip() == "*":
        return {}
    sources = {scheme: scheme if scheme in named else "all" for scheme in SCHEMES}
    return {scheme: _usable(f"{name}_proxy", named[name]) for scheme, name in sources.items() if name in named}


def proxy_for(url: str) -> str | None:
    parts = urlsplit(url)
    proxy = proxies().get(parts.scheme)
    return None if not proxy or proxy_bypass(parts.netloc.rpartition("@")[2]) else proxy


def _usable(variable: str, typed: str) -> str:
    """No message quotes the address, which may hold a password."""
    where = f"the environment variable {variable} (or {variable.upper()})"
    found = re.match(r"([a-z][a-z0-9+]*)://", typed := typed.strip(), re.IGNORECASE)
    scheme, rest = (found[1].lower(), typed[found.end() :]) if found else ("http", typed)
    if scheme not in SCHEMES:
        raise ConfigError(f"{where} names a {scheme} proxy, which cannot be used; name an http:// or https:// one")
    with suppress(ValueError):
        parts = urlsplit(f"{scheme}://{rest}")
        is_plain = re.fullmatch(r"[!-~]+", rest) and "@" not in parts.path + parts.query + parts.fragment
        if is_plain and parts.hostname and parts.port != 0:
            return f"{scheme}://{parts.netloc}"
    raise ConfigError(f"{where} is no proxy's address; write http://USER:PASSWORD@HOST:PORT, with the login %-encoded")
