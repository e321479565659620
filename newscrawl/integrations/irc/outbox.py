"""Makes any text safe to send to IRC, and sends it no faster than a server allows."""

import time
from collections import deque
from collections.abc import Sequence

from newscrawl.text import plain_line

# Of the 512 bytes of a message, the server needs the rest for the channel and for our own nick, user and host.
LONGEST_LINE = 340
MOST_LINES = 8
BURST = 4
_CUT = "..."


class Outbox:
    """The rate-limited queue of lines for the channel. Any thread may add to it, and one takes from it."""

    def __init__(self, seconds_per_line: float) -> None:
        self._seconds_per_line = seconds_per_line
        self._urgent: deque[str] = deque()
        self._others: deque[str] = deque()
        self._paid_until = 0.0

    @property
    def is_backed_up(self) -> bool:
        return len(self._others) >= MOST_LINES

    def post(self, nick: str, lines: Sequence[str], is_urgent: bool) -> None:
        """Each line starts with the nick, so that no other bot takes it for a command."""
        if len(lines) > MOST_LINES:
            lines = [*lines[: MOST_LINES - 1], f"and {len(lines) - MOST_LINES + 1} more lines"]
        (self._urgent if is_urgent else self._others).extend([_sayable(f"{nick}: {line}") for line in lines])

    def take(self) -> str | None:
        """The next line, if it may be said now."""
        now, waiting = time.monotonic(), self._urgent or self._others
        if not waiting or self._paid_until - now > (BURST - 1) * self._seconds_per_line:
            return None
        self._paid_until = max(self._paid_until, now) + self._seconds_per_line
        return waiting.popleft()


def _sayable(text: str) -> str:
    """A control character could end the message, colour it, or make it a CTCP request."""
    encoded = plain_line(text).encode(errors="replace")
    if len(encoded) <= LONGEST_LINE:
        return encoded.decode()
    return encoded[: LONGEST_LINE - len(_CUT)].decode(errors="ignore") + _CUT
