"""The caller's handle on an engine.

The engine is a child process, because Twisted runs only once in a process and takes over its signals.
"""

import logging
import os
import pickle
import shutil
import threading
from collections.abc import Generator, Mapping
from contextlib import suppress
from io import BytesIO
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from tempfile import mkdtemp
from typing import Any

from newscrawl.engine.service.messages import Answer, Call, LogLine, Request, Setup, Step
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.processes.child import Child

# Longer than the engine gives itself.
LONGEST_STOP = 8


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        # Pickle would send only the name, and the engine does not run the caller's script.
        if getattr(value, "__module__", None) == "__main__":
            raise pickle.PicklingError(f"{value!r} is defined in __main__")
        return NotImplemented


def packed(message: object) -> bytes:
    try:
        _Packer(buffer := BytesIO()).dump(message)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise ConfigError(f"options must be plain values, with your own code named by dotted path: {error}") from None
    return buffer.getvalue()


class Engine:
    """Safe to share between threads."""

    def __init__(self, config: Path | Mapping[str, Mapping[str, Any]]) -> None:
        self._owner = os.getpid()
        self._numbers = count(1)
        self._inboxes: dict[int, SimpleQueue[Any]] = {}
        self._ending: object = None
        # Only one thread writes, so that neither Ctrl-C nor a collected generator can break into a message.
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._scratch = Path(mkdtemp(prefix="newscrawl-"))
        # Ctrl-C is for the caller, who may well go on using the engine afterwards.
        self._child = Child("newscrawl.engine.service.child", own_session=True)
        self._outbox.put(pickle.dumps(Setup(config, self._scratch)))
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._write, self._read)]
        for thread in self._threads:
            thread.start()

    @property
    def is_running(self) -> bool:
        return self._ending is None and os.getpid() == self._owner

    @property
    def is_idle(self) -> bool:
        return not self._inboxes

    def open(self, call: Call) -> int:
        """Start a call, and give the number by which to `follow` it."""
        number = next(self._numbers)
        message = packed(Request(number, call))
        inbox = self._inboxes[number] = SimpleQueue()
        self._outbox.put(message)
        if self._ending:
            inbox.put(self._ending)
        return number

    def follow(self, number: int) -> Generator[Any, None, None]:
        """The call's answers. Closing the generator cancels the call."""
        try:
            while (body := self._inboxes[number].get()) is not Step.END:
                if isinstance(body, NewscrawlError):
                    raise body
                yield body
                self._send(number, Step.NEXT)
        finally:
            del self._inboxes[number]
            self._send(number, Step.CANCEL)

    def close(self) -> None:
        """Returns once the process and its folder are gone."""
        self._send(0, Step.QUIT)
        # A generator that is collected may be closed on any thread.
        if self.is_running and threading.current_thread() not in self._threads:
            reader = self._threads[1]
            reader.join(LONGEST_STOP)
            if reader.is_alive():
                self._child.process.kill()
                reader.join(LONGEST_STOP)

    def _send(self, number: int, step: Step) -> None:
        if self.is_running:
            self._outbox.put(pickle.dumps(Request(number, step)))

    def _write(self) -> None:
        # The reader closes the pipe when the process ends.
        with suppress(ValueError):
            while message := self._outbox.get():
                self._child.send_pickled(message)

    def _read(self) -> None:
        last_word = None
        try:
            with suppress(EOFError):
                while True:
                    match self._child.receive():
                        case LogLine(logger, level, text):
                            logging.getLogger(logger).log(level, "%s", text)
                        case Answer(None, body):
                            last_word = body
                        case Answer(int(number), body) if inbox := self._inboxes.get(number):
                            inbox.put(body)
        finally:
            status = self._child.close()
            self._outbox.put(None)
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._ending = last_word or NewscrawlError(f"the engine's process ended with status {status}")
            for inbox in list(self._inboxes.values()):
                inbox.put(self._ending)
