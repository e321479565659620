"""The engine's end of its two pipes."""

import asyncio
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from newscrawl.engine.service.messages import Answer, LogLine, Request, Step
from newscrawl.errors import NewscrawlError
from newscrawl.processes.parent import Parent

# Time for the event loop to wind up a crawl by itself, before it is interrupted.
PATIENCE = 1.0


class Caller(logging.Handler):
    """The program that started this engine. As a log handler, it passes lines on to that program's loggers."""

    def __init__(self, parent: Parent) -> None:
        super().__init__(logging.INFO)
        self._parent = parent
        self._inbox: SimpleQueue[Request] = SimpleQueue()

    def send(self, message: Answer | LogLine) -> None:
        assert self.lock
        with self.lock:
            self._parent.send(message)

    def emit(self, record: logging.LogRecord) -> None:
        self.send(LogLine(record.name, record.levelno, self.format(record)))

    def listen(self) -> None:
        """Collect requests from now on, and quit with the caller, however that ends."""
        _in_background(self._collect)
        self._parent.on_end(self._quit)

    def requests(self) -> asyncio.Queue[Request]:
        """For the running event loop. The last is `Step.QUIT`."""
        loop, requests = asyncio.get_running_loop(), asyncio.Queue[Request]()

        def forward() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                while True:
                    loop.call_soon_threadsafe(requests.put_nowait, self._inbox.get())

        _in_background(forward)
        return requests

    def end_with(self, last_word: object) -> None:
        """Quit in good time. The caller hears `last_word` once the process is gone."""
        self.send(Answer(None, last_word))
        self._inbox.put(Request(0, Step.QUIT))

    def _collect(self) -> None:
        try:
            while (request := self._parent.receive()).body is not Step.QUIT:
                self._inbox.put(request)
        except EOFError:
            pass
        except Exception as error:
            self.send(Answer(None, NewscrawlError(f"the engine could not read a call: {error}")))
        self._quit()

    def _quit(self) -> None:
        self._inbox.put(Request(0, Step.QUIT))
        time.sleep(PATIENCE)
        os.kill(os.getpid(), signal.SIGTERM)


def _in_background(function: Callable[[], None]) -> None:
    threading.Thread(target=function, daemon=True).start()
