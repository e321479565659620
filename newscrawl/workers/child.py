"""The worker's end: pickled calls come in on standard input, and their results go out on standard output."""

import faulthandler
import logging
import os
import pickle
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from newscrawl.drops import Drop, Reason

# Of calls that came together, none is begun after this many seconds. They go back, to whichever worker is free.
LONGEST_HANDFUL = 0.2


class _Messages(logging.Handler):
    """Keeps what a call logs, for the parent to show with its own lines."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.kept: list[tuple[str, int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.kept.append((record.name, record.levelno, record.getMessage()))


def serve(parent: int, timeout: float) -> None:
    calls, results = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A `print` in a user's extractor must not land among the results.
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    messages = _Messages()
    logging.getLogger().addHandler(messages)
    with Path(os.devnull).open("w") as nowhere, suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while calls.peek(1):
            # This watchdog needs no interpreter lock, so it also ends a call that is stuck in C.
            faulthandler.dump_traceback_later(timeout + LONGEST_HANDFUL, exit=True, file=nowhere)
            jobs = pickle.load(calls)  # This may import a user's module.
            deadline, outcomes = time.monotonic() + LONGEST_HANDFUL, []
            for function, arguments in jobs:
                outcomes.append(_outcome(function, arguments))
                if time.monotonic() > deadline:
                    break
            faulthandler.cancel_dump_traceback_later()
            results.write(pickle.dumps((outcomes, messages.kept)))
            results.flush()
            messages.kept.clear()
    os._exit(0)


def _outcome(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except Drop as drop:
        return drop
    except Exception as error:
        return Drop(Reason.WORKER, f"{type(error).__name__}: {error}", temporary=True)


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
