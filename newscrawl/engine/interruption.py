"""What Ctrl-C and SIGTERM do while an event loop runs."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from newscrawl.errors import INTERRUPTED

# Whatever is still stuck by then is abandoned, which the ledger survives as it does any crash.
GRACE = 3.5
WAKE_INTERVAL = 0.2


@contextmanager
def interruptible(wind_down: Callable[[], object]) -> Iterator[None]:
    """A signal calls `wind_down`, and the block's end then raises `KeyboardInterrupt`. A second one exits at once."""
    deadline = threading.Timer(GRACE, os._exit, [INTERRUPTED])
    deadline.daemon = True
    was_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal was_interrupted
        if was_interrupted:
            os._exit(INTERRUPTED)
        was_interrupted = True
        deadline.start()
        wind_down()

    if sys.platform == "win32":
        _keep_waking(asyncio.get_event_loop())
    earlier = {name: signal.signal(name, interrupt) for name in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        if not was_interrupted:
            for name, handler in earlier.items():
                signal.signal(name, handler)
        # Looked at again, since a signal may have come meanwhile.
        if was_interrupted:
            raise KeyboardInterrupt


def _keep_waking(loop: asyncio.AbstractEventLoop) -> None:
    """On Windows no signal breaks into `select`, so its handler runs only when the loop next wakes."""
    loop.call_later(WAKE_INTERVAL, _keep_waking, loop)
