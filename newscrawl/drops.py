"""Why a link did not become an article. Every drop has a reason, which is counted and kept in the ledger."""

from enum import StrEnum

from newscrawl.text import printable

LONGEST_DETAIL = 400


class Reason(StrEnum):
    """Why a link was skipped or failed. The values are shown to users and kept in the ledger."""

    # Skips: the crawl chose not to store the link.
    IGNORED = "ignored"
    NOT_INCLUDED = "not included"
    OFF_SITE = "off site"
    TRAP = "trap"
    ROBOTS = "robots.txt"
    NOT_HTML = "not HTML"
    NOT_ARTICLE = "not an article"
    DATE = "out of date range"
    UNDATED = "undated"
    COPY = "copy"
    PIPELINE = "dropped by pipeline"
    # Failures: it could not.
    STATUS = "HTTP error"
    STAND_IN = "stand-in"
    TIMEOUT = "timeout"
    CONNECTION = "connection failed"
    HOST_UNAVAILABLE = "host unavailable"
    PRIVATE_ADDRESS = "private address"
    REDIRECT = "bad redirect"
    TOO_LARGE = "too large"
    UNREADABLE = "unreadable"
    SLOW_PATTERN = "slow regex"
    WORKER = "worker failed"
    STORE = "store failed"

    @property
    def is_failure(self) -> bool:
        return self in _FAILURES


_FAILURES = frozenset(list(Reason)[list(Reason).index(Reason.STATUS) :])


class Drop(Exception):  # noqa: N818 - most drops are choices, not errors
    """Ends the work on one link. A temporary drop is tried again on a later run."""

    def __init__(
        self,
        reason: Reason,
        detail: str,
        temporary: bool = False,
        unavailable_at: str | None = None,
        status: int | None = None,
        is_host_absent: bool = False,
    ) -> None:
        self.reason = reason
        # Details quote servers, and end up in terminals and logs.
        self.detail = printable(detail[:LONGEST_DETAIL])
        self.temporary = temporary
        # For `HOST_UNAVAILABLE`: the whole host, or the root URL of one of its origins.
        self.unavailable_at = unavailable_at
        self.status = status
        # The host's name does not resolve, or nothing listens there.
        self.is_host_absent = is_host_absent
        super().__init__(reason, self.detail, temporary, unavailable_at, status, is_host_absent)

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"
