"""A request's method and body, and a server's response."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from http.client import responses

from w3lib.html import get_meta_refresh

from newscrawl.times import unix_time

_CHARSET = re.compile(r"""charset=["']?([\w:.-]{1,64})""", re.IGNORECASE)
# The statuses with which a site turns a client away.
REFUSALS = (401, 403)
# Those with which it says that a page is not there.
ABSENCES = (404, 410)
_REDIRECTS = (301, 302, 303, 307, 308)
# A page that only forwards the reader is small and quick about it. Real pages use the same tag to reload themselves.
_LARGEST_FORWARDING_PAGE = 4096
_LONGEST_FORWARDING_DELAY = 10
_LARGEST_MESSAGE = 1024
_LONGEST_ENDING = 200


@dataclass(frozen=True, slots=True)
class RequestSpec:
    """What sets a request apart from a plain GET."""

    method: str = "GET"
    body: bytes = field(default=b"", repr=False)
    content_type: str | None = None
    timeout: float | None = None
    # Certificates to trust beside the usual roots, as PEM text.
    authorities: str = field(default="", repr=False)
    # Whether the cookie jar is read and written. It does not tell the ports of a host apart.
    uses_cookies: bool = field(default=True, repr=False)


@dataclass(frozen=True, slots=True)
class Reply:
    """An HTTP response, with its body downloaded and decompressed."""

    url: str
    status: int
    # With names in lower case.
    headers: Mapping[str, str]
    body: bytes

    @property
    def status_line(self) -> str:
        return f"{self.status} {responses.get(self.status, '')}".strip()

    @property
    def media_type(self) -> str:
        return re.split(r"[;,\s]", self.headers.get("content-type", "").strip().lower())[0]

    @property
    def is_html(self) -> bool:
        return self.media_type in ("text/html", "application/xhtml+xml", "")

    @property
    def is_brief_message(self) -> bool:
        """Whether it is a few lines of text or JSON, in which proxies and APIs report a fault."""
        return self.media_type in ("text/plain", "application/json") and len(self.body) < _LARGEST_MESSAGE

    @property
    def stops_midway(self) -> bool:
        """Whether a page that otherwise closes its elements ends inside one, as when its server died."""
        end = self.body[-_LONGEST_ENDING:].rstrip().lower()
        if end.endswith(b">") or b"</html" in end or b"</body" in end:
            return False
        return b"</head>" in self.body and b"</p>" in self.body and b"</html>" not in self.body

    @property
    def encoding(self) -> str | None:
        found = _CHARSET.search(self.headers.get("content-type", ""))
        return found[1] if found else None

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in _REDIRECTS else None

    @property
    def refresh_target(self) -> str | None:
        if self.status != 200 or len(self.body) > _LARGEST_FORWARDING_PAGE or b"refresh" not in self.body.lower():
            return None
        with suppress(ValueError):
            delay, target = get_meta_refresh(self.body.decode(errors="replace"), self.url)
            if delay is not None and delay <= _LONGEST_FORWARDING_DELAY and target != self.url:
                return target
        return None

    @property
    def retry_after(self) -> float | None:
        """The seconds that a busy server asks us to wait."""
        text = self.headers.get("retry-after", "").strip()
        if self.status not in (429, 503):
            return None
        if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text):
            return float(text)
        with suppress(ValueError, OverflowError):
            moment = parsedate_to_datetime(text)
            return unix_time(moment) - time.time()
        return None

    @property
    def validators(self) -> dict[str, str]:
        """The request headers that ask for this resource only if it has changed."""
        names = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
        return {asking: self.headers[told] for told, asking in names.items() if told in self.headers}
