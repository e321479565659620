"""The main loop of a worker process: makes the calls that its parent sends, and answers with their results."""

import faulthandler
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from newscrawl.drops import Drop, Reason
from newscrawl.processes.parent import Parent

# Of calls that came together, none is begun after this many seconds. They go back, to whichever worker is free.
LONGEST_BATCH = 0.2


class _LogCollector(logging.Handler):
    """Keeps what a call logs, for the parent to show with its own lines."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.kept: list[tuple[str, int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.kept.append((record.name, record.levelno, record.getMessage()))


def serve(parent: Parent) -> None:
    parent.on_end(lambda: os._exit(1))
    messages = _LogCollector()
    logging.getLogger().addHandler(messages)
    with Path(os.devnull).open("wb") as nowhere, suppress(EOFError):
        timeout: float = parent.receive()
        while parent.wait_for_message():
            # This watchdog needs no interpreter lock, so it also ends a call that is stuck in C, parent or no parent.
            faulthandler.dump_traceback_later(timeout + LONGEST_BATCH, exit=True, file=nowhere)
            jobs = parent.receive()  # This may import a user's module.
            deadline, outcomes = time.monotonic() + LONGEST_BATCH, []
            for function, arguments in jobs:
                outcomes.append(_outcome(function, arguments))
                if time.monotonic() > deadline:
                    break
            faulthandler.cancel_dump_traceback_later()
            parent.send((outcomes, messages.kept))
            messages.kept.clear()
    os._exit(0)


def _outcome(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except Drop as drop:
        return drop
    except Exception as error:
        return Drop(Reason.WORKER, f"{type(error).__name__}: {error}", temporary=True)
