"""Who may see the dashboard, and what a browser may do with its pages."""

import os
import re
from dataclasses import dataclass, field
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address

from werkzeug import Request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import BadRequest, Unauthorized

from newscrawl.config.secrets import reveal
from newscrawl.errors import ConfigError
from newscrawl.web.section import DashboardSection

TOKEN_VARIABLE = "NEWSCRAWL_TOKEN"
SHORTEST_TOKEN = 16
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # Otherwise a browser looks up the host of every link as soon as it shows it.
    "X-DNS-Prefetch-Control": "off",
}

_HOST = re.compile(r"(?:\[(?P<v6>[\da-f:]+)\]|(?P<name>[\w.-]+))(?::\d+)?")
_HOW_TO_MAKE_ONE = "`openssl rand -hex 24` makes a good one"


@dataclass(frozen=True, slots=True)
class AccessGuard:
    """Refuses requests that lack the token or name a foreign host. `address` is the one that the server listens on."""

    address: str
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not (self.token or _is_loopback(self.address)):
            raise ConfigError(
                f"other machines can reach {self.address}, so it needs a token: "
                f"set [Dashboard] token or {TOKEN_VARIABLE}; {_HOW_TO_MAKE_ONE}"
            )

    def check(self, request: Request) -> None:
        # Any web page can point its own name at loopback, and then read what is there.
        if _is_loopback(self.address) and not _names_loopback(request.headers.get("Host", "")):
            raise BadRequest("This dashboard answers only as localhost or a loopback address.")
        if self.token and not compare_digest(_digest(_offered(request)), _digest(self.token)):
            raise Unauthorized(
                "Give the dashboard's token as the password, with any user name, or as a bearer token.",
                www_authenticate=WWWAuthenticate("basic", {"realm": "newscrawl"}),
            )


def token_of(section: DashboardSection) -> str | None:
    given = os.environ.get(TOKEN_VARIABLE)
    place = TOKEN_VARIABLE if given else "[Dashboard] token"
    token = given or reveal(section.token, place)
    # What a bearer token may be made of, by RFC 6750.
    if token and not re.fullmatch(rf"[\w.~+/-]{{{SHORTEST_TOKEN},}}=*", token, re.ASCII):
        raise ConfigError(f"{place} must be at least {SHORTEST_TOKEN} letters, digits or -._~+/; {_HOW_TO_MAKE_ONE}")
    return token or None


def _offered(request: Request) -> str:
    """Only from the header: an address ends up in histories and logs, and a cookie goes to every port of its host."""
    try:
        given = request.authorization
    except ValueError:  # Basic credentials that are not ASCII.
        return ""
    return (given.token or given.password or "") if given is not None else ""


def _digest(token: str) -> bytes:
    """Of one length, so that the comparison does not give away the token's."""
    return sha256(token.encode(errors="replace")).digest()


def _names_loopback(header: str) -> bool:
    """The port may be any, as at the near end of an SSH tunnel."""
    host = _HOST.fullmatch(header.lower())
    return host is not None and (host["name"] == "localhost" or _is_loopback(host["v6"] or host["name"]))


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False
