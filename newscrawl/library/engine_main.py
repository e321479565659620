"""The engine's process: starts Scrapy once, and steps each call's stream as the caller asks."""

import asyncio
import logging
import os
import shutil
import signal
import threading
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from functools import partial
from queue import SimpleQueue
from typing import Any

from newscrawl.context import CrawlContext
from newscrawl.engine.scrapy_host import runtime
from newscrawl.engine.working_folder import take_back_unfinished, working
from newscrawl.errors import NewscrawlError
from newscrawl.library.call_settings import configuration_for
from newscrawl.library.crawling import CrawlStream
from newscrawl.library.lookups import Lookups
from newscrawl.library.messages import Call, Crawl, EngineReply, EngineRequest, LogLine, Setup, StreamSignal
from newscrawl.processes.current import interrupt_self
from newscrawl.processes.parent import Parent

logger = logging.getLogger(__name__)

_Stream = AsyncGenerator[Any, None]

# Time for the event loop to wind up a crawl by itself, before it is interrupted.
PATIENCE = 1.0


class Caller(logging.Handler):
    """The program that started this engine. As a log handler, it passes lines on to that program's loggers."""

    def __init__(self, parent: Parent) -> None:
        super().__init__(logging.INFO)
        self._parent = parent
        self._inbox: SimpleQueue[EngineRequest] = SimpleQueue()

    def send(self, message: EngineReply | LogLine) -> None:
        assert self.lock
        with self.lock:
            self._parent.send(message)

    def emit(self, record: logging.LogRecord) -> None:
        self.send(LogLine(record.name, record.levelno, self.format(record)))

    def listen(self) -> None:
        """Collect requests from now on, and quit with the caller, however that ends."""
        _in_background(self._collect)
        self._parent.on_end(self._quit)

    def requests(self) -> asyncio.Queue[EngineRequest]:
        """For the running event loop. The last is `StreamSignal.QUIT`."""
        loop, requests = asyncio.get_running_loop(), asyncio.Queue[EngineRequest]()

        def forward() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                while True:
                    loop.call_soon_threadsafe(requests.put_nowait, self._inbox.get())

        _in_background(forward)
        return requests

    def end_with(self, last_word: object) -> None:
        """Quit in good time. The caller hears `last_word` once the process is gone."""
        self.send(EngineReply(None, last_word))
        self._inbox.put(EngineRequest(0, StreamSignal.QUIT))

    def _collect(self) -> None:
        try:
            while (request := self._parent.receive()).body is not StreamSignal.QUIT:
                self._inbox.put(request)
        except EOFError:
            pass
        except Exception as error:
            self.send(EngineReply(None, NewscrawlError(f"the engine could not read a call: {error}")))
        self._quit()

    def _quit(self) -> None:
        self._inbox.put(EngineRequest(0, StreamSignal.QUIT))
        time.sleep(PATIENCE)
        interrupt_self()


def _in_background(function: Callable[[], None]) -> None:
    threading.Thread(target=function, daemon=True).start()


def serve(parent: Parent) -> None:
    # Until the runtime takes it, this signal must also leave through the `finally` below.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    caller = Caller(parent)
    logging.basicConfig(level=logging.INFO, format="%(message)s", handlers=[caller])
    setup: Setup = parent.receive()
    try:
        with suppress(KeyboardInterrupt, EOFError):
            first: EngineRequest = parent.receive()
            caller.listen()
            _run(setup, first, caller)
    except NewscrawlError as error:
        caller.send(EngineReply(None, error))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        shutil.rmtree(setup.scratch, ignore_errors=True)
    # Python would wait for any thread that is still looking up a name.
    os._exit(0)


def _run(setup: Setup, first: EngineRequest, caller: Caller) -> None:
    crawl = first.body if isinstance(first.body, Crawl) else None
    configuration = configuration_for(setup, crawl)

    async def job(context: CrawlContext) -> bool:
        if crawl:
            crawling = CrawlStream(context, crawl)
            await _answer_requests(first, caller, lambda _: crawling.articles())
        else:
            await _answer_requests(first, caller, Lookups(context).stream)
        return True

    with working(configuration) as ledger:
        if not runtime.run(configuration, ledger, job):
            # A Scrapy extension has closed the crawl, as CLOSESPIDER_ITEMCOUNT does.
            caller.send(
                EngineReply(None, StreamSignal.END if crawl else NewscrawlError("a Scrapy extension closed the crawl"))
            )
        # What was stored and never handed over comes again next time.
        take_back_unfinished(ledger)


async def _answer_requests(request: EngineRequest, caller: Caller, stream_for: Callable[[Call], _Stream]) -> None:
    requests = caller.requests()
    calls: dict[int, tuple[asyncio.Task[None], asyncio.Semaphore]] = {}
    async with asyncio.TaskGroup() as tasks:
        while request.body is not StreamSignal.QUIT:
            if isinstance(request.body, Call):
                demand = asyncio.Semaphore(0)
                answering = _answer(stream_for(request.body), demand, partial(_send, caller, request))
                calls[request.number] = tasks.create_task(answering), demand
            elif request.body is StreamSignal.NEXT:
                calls[request.number][1].release()
            else:
                calls.pop(request.number)[0].cancel()
            request = await requests.get()
        for task, _ in calls.values():
            task.cancel()


async def _answer(stream: _Stream, demand: asyncio.Semaphore, send: Callable[[object], None]) -> None:
    try:
        async with aclosing(stream):
            async for value in stream:
                send(value)
                await demand.acquire()
    except NewscrawlError as error:
        send(error)
    except Exception as error:
        # One call's fault, even a bug in a user's crawler, must not end the others.
        logger.exception("An unexpected error")
        send(NewscrawlError(f"{type(error).__name__}: {error}"))
    else:
        send(StreamSignal.END)


def _send(caller: Caller, opening: EngineRequest, body: object) -> None:
    if isinstance(opening.body, Crawl) and (body is StreamSignal.END or isinstance(body, NewscrawlError)):
        # A crawl is over only when its stores have closed and its uploads are done, which may yet fail.
        caller.end_with(body)
    else:
        caller.send(EngineReply(opening.number, body))
