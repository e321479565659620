"""One HTTP request and its response, as the messages that an archive may hold."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from http.client import responses
from urllib.parse import urlsplit

Header = tuple[bytes, bytes]

WITHHELD = b"[withheld]"
# Any other request header may come from the user, and so hold a secret.
_HARMLESS = (b"accept-encoding", b"content-type", b"if-modified-since", b"if-none-match")
_CREDENTIALS = (b"set-cookie", b"set-cookie2", b"authentication-info", b"proxy-authentication-info")
_FRAMING = (b"content-length", b"transfer-encoding")


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Exchange:
    """One HTTP request and its response. `body` has its chunks joined, but keeps any content encoding."""

    url: str
    began: datetime
    method: str = "GET"
    request_headers: Sequence[Header] = ()
    # Request headers that are known to hold no secret.
    public_headers: Collection[Header] = ()
    protocol: str = "HTTP/1.1"
    status: int = 200
    response_headers: Sequence[Header] = ()
    body: bytes = b""
    address: str | None = None
    is_cut_short: bool = False

    def request_message(self) -> bytes:
        parts = urlsplit(self.url)
        target = parts._replace(scheme="", netloc="", fragment="", path=parts.path or "/").geturl()
        headers = [_withheld(each) if self._is_private(each) else each for each in self.request_headers]
        if not any(name.lower() == b"host" for name, _ in headers):
            headers.insert(0, (b"Host", parts.netloc.encode()))
        return _head(f"{self.method} {target} HTTP/1.1", headers)

    def response_message(self) -> bytes:
        echoes = {(name.lower(), value) for name, value in filter(self._is_private, self.request_headers)}
        headers = [
            _withheld((name, value))
            if name.lower() in _CREDENTIALS or (name.lower(), value) in echoes
            else (name, value)
            for name, value in self.response_headers
            if name.lower() not in _FRAMING
        ]
        headers.append((b"Content-Length", b"%d" % len(self.body)))
        return _head(f"{self.protocol} {self.status} {responses.get(self.status, '')}", headers) + self.body

    def _is_private(self, header: Header) -> bool:
        return header[0].lower() not in _HARMLESS and header not in self.public_headers


def _withheld(header: Header) -> Header:
    return header[0], WITHHELD


def _head(first_line: str, headers: Iterable[Header]) -> bytes:
    lines = [first_line.encode(), *(b": ".join(header) for header in headers)]
    return b"".join(b" ".join(line.splitlines()) + b"\r\n" for line in lines) + b"\r\n"
