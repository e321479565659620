"""Downloads a large file to the disk, from where an earlier attempt stopped. Scrapy would hold it in memory."""

import logging
import random
import re
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.client import IncompleteRead
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import urllib3
from urllib3.exceptions import HTTPError, InsecureRequestWarning

from newscrawl.config.settings import Settings
from newscrawl.errors import NewscrawlError
from newscrawl.fetching.codings import CUT_SHORT
from newscrawl.fetching.proxies import proxy_for
from newscrawl.fetching.reply import Reply
from newscrawl.fetching.tls import certificate_fault_behind, client_context
from newscrawl.storage.durable import reporting
from newscrawl.warc.input.section import CcNewsSection

logger = logging.getLogger(__name__)

# Common Crawl asks for no more than one try a second.
SHORTEST_WAIT = 1
LONGEST_WAIT = 60

_CHUNK = 2**20
# Common Crawl answers 403 to a client that has met its rate limit.
_BUSY = (HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.FORBIDDEN)
_RANGE = re.compile(r"bytes (?:(?P<first>\d{1,18})-\d+|\*)/(?P<size>\d{1,18})")

# Is told the bytes on the disk, and the size of the file or 0.
Progress = Callable[[int, int], None]


class MissingError(NewscrawlError):
    """The server works, but does not have this file as it should."""


class _RetryError(Exception):
    """A download failed, and may be retried. `asked` is the wait that a busy server wants, or 0."""

    def __init__(self, cause: str, asked: float | None = None) -> None:
        super().__init__(cause)
        self.asked = asked


class Downloader:
    """Downloads files to the disk, with retries that resume where the last try stopped."""

    def __init__(self, settings: Settings) -> None:
        self.stopped = threading.Event()
        self._settings, self._scrapy = settings.section(CcNewsSection), settings.scrapy
        self._pool = _pool_for(self._settings.base_url, settings)

    def complete(self, url: str, path: Path, progress: Progress = lambda *_: None) -> None:
        """Append what `path` lacks. A try that gets further than any before it resets the limits on retries."""
        furthest, setbacks, failures, waited = _size(path), 0, 0, 0.0
        while not self.stopped.is_set():
            try:
                return self._try(url, path, progress)
            except _RetryError as setback:
                if (size := _size(path)) > furthest:
                    furthest, setbacks, failures, waited = size, 0, 0, 0.0
                setbacks, failures = setbacks + 1, failures + 1 if setback.asked is None else 0
                # At random, so that clients that were refused together do not retry together.
                back_off = random.uniform(SHORTEST_WAIT, min(SHORTEST_WAIT * 2 ** min(setbacks, 10), LONGEST_WAIT))
                waited += (wait := max(back_off, setback.asked or 0))
                if failures > self._settings.retries:
                    raise NewscrawlError(f"cannot download {url}: {setback}") from None
                if setback.asked is not None and waited > self._settings.patience:
                    raise NewscrawlError(
                        f"cannot download {url}: {setback}, for longer than [CcNews] patience allows; try again later"
                    ) from None
                logger.warning("%s: %s; trying again in %.0f s", url, setback, wait)
                self.stopped.wait(wait)
        raise NewscrawlError(f"the download of {url} was stopped")

    def _try(self, url: str, path: Path, progress: Progress) -> None:
        held = _size(path)
        headers = {"User-Agent": self._scrapy.USER_AGENT} | ({"Range": f"bytes={held}-"} if held else {})
        try:
            # With no redirects, requests go only where the user said.
            with self._pool.request(
                "GET", url, headers=headers, redirect=False, preload_content=False, decode_content=False
            ) as response:
                reply = Reply(
                    url, response.status, {name.lower(): text for name, text in response.headers.items()}, b""
                )
                span = _RANGE.fullmatch(reply.headers.get("content-range", ""))
                if reply.status == HTTPStatus.OK:
                    self._save(response, path, 0, response.length_remaining or 0, progress)
                elif not held or reply.status not in (206, 416):
                    raise _failure(reply)
                elif span and span["first"] and int(span["first"]) == held:
                    self._save(response, path, held, int(span["size"]), progress)
                elif not (span and int(span["size"]) == held):
                    with reporting(path.parent):
                        path.unlink()
                    raise _RetryError("the server's file does not continue the part that was here")
        except (OSError, HTTPError) as error:
            if fault := certificate_fault_behind(error):
                raise NewscrawlError(f"cannot download {url}: {fault}") from None
            raise _RetryError(ascii(_cause_of(error))[1:-1]) from error

    def _save(
        self, response: urllib3.BaseHTTPResponse, path: Path, position: int, size: int, progress: Progress
    ) -> None:
        with reporting(path.parent):
            file = path.open("ab" if position else "wb", buffering=0)
        with file:
            while part := response.read1(_CHUNK):
                if self.stopped.is_set():
                    raise NewscrawlError(f"the download of {path.name} was stopped")
                position += len(part)
                with reporting(path.parent):
                    while part:
                        part = part[file.write(part) :]
                progress(position, size)
        if position < size:
            raise _RetryError(CUT_SHORT)


def _pool_for(url: str, settings: Settings) -> urllib3.PoolManager:
    """Unlike urllib, urllib3 speaks TLS to a proxy whose address says https."""
    verifies = settings.crawler.check_certificate
    tls = client_context(verifies)
    options: dict[str, Any] = {"ssl_context": tls, "cert_reqs": tls.verify_mode}
    options |= {"timeout": settings.scrapy.DOWNLOAD_TIMEOUT, "retries": False}
    if not verifies:
        urllib3.disable_warnings(InsecureRequestWarning)
    if not (proxy := proxy_for(url)):
        return urllib3.PoolManager(**options)
    parts = urllib3.util.parse_url(proxy)
    login = urllib3.make_headers(proxy_basic_auth=parts.auth and unquote(parts.auth))
    return urllib3.ProxyManager(parts._replace(auth=None).url, proxy_headers=login, proxy_ssl_context=tls, **options)


def _cause_of(error: BaseException) -> str:
    """The innermost error's words: those of urllib3's wrappers are full of its own objects."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return CUT_SHORT if isinstance(error, IncompleteRead) else str(error)


def _failure(reply: Reply) -> Exception:
    if reply.status in _BUSY:
        return _RetryError(reply.status_line, reply.retry_after or 0)
    if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR or reply.status == HTTPStatus.REQUEST_TIMEOUT:
        return _RetryError(reply.status_line)
    if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return MissingError(f"cannot download {reply.url}: {reply.status_line}")
    hint = f"; it leads to {reply.location!a}, so correct [CcNews] base_url" if reply.location else ""
    return NewscrawlError(f"cannot download {reply.url}: {reply.status_line}{hint}")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
