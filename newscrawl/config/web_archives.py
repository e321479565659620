"""The value of the site key `web_archive`."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import BeforeValidator

from newscrawl.names import choose
from newscrawl.urls import absolute, host_of

WAYBACK, COMMON_CRAWL = PUBLIC_ARCHIVES = ("wayback", "commoncrawl")
# Taken for a pywb collection, these would be asked in the wrong dialect, and faster than they allow.
_NAMES_BY_HOST = {"web.archive.org": WAYBACK, "archive.org": WAYBACK, "index.commoncrawl.org": COMMON_CRAWL}


def archive_names(typed: object) -> tuple[str, ...]:
    """Each is one of `PUBLIC_ARCHIVES`, or the address of a pywb collection with a slash at its end."""
    if str(typed).lower() in ("true", "false"):
        return PUBLIC_ARCHIVES if str(typed).lower() == "true" else ()
    listed = typed.replace(",", " ").split() if isinstance(typed, str) else typed
    if not (isinstance(listed, list | tuple) and all(isinstance(each, str) for each in listed)):
        raise ValueError('expected true, or a list such as ["wayback", "http://localhost:8080/news/"]')
    return tuple(dict.fromkeys(map(_archive_name, listed)))


def _archive_name(typed: str) -> str:
    if not any(mark in typed for mark in ".:/"):
        return choose("web archive", typed, PUBLIC_ARCHIVES)
    if (url := absolute(typed)) is None or "?" in url:
        raise ValueError("give a pywb collection's whole address, such as http://localhost:8080/news/")
    if urlsplit(typed).username:
        raise ValueError("a collection's address is stored with each article, so it cannot hold a login")
    if name := _NAMES_BY_HOST.get(host_of(url)):
        raise ValueError(f'for {host_of(url)}, write "{name}"')
    return url.rstrip("/").removesuffix("/cdx") + "/"


ArchiveNames = Annotated[tuple[str, ...], BeforeValidator(archive_names)]
