"""The engine's main function: starts Scrapy once, and steps each call's stream as the caller asks."""

import asyncio
import logging
import os
import shutil
import signal
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any

from newscrawl.engine import runtime
from newscrawl.engine.crawl import take_back_unfinished, working
from newscrawl.engine.runtime import Services
from newscrawl.engine.service.channel import Caller
from newscrawl.engine.service.crawling import Crawling
from newscrawl.engine.service.looking import Looking
from newscrawl.engine.service.messages import Answer, Call, Crawl, Request, Setup, Step
from newscrawl.engine.service.plans import configuration_for
from newscrawl.errors import NewscrawlError
from newscrawl.processes.parent import Parent

logger = logging.getLogger(__name__)

_Stream = AsyncGenerator[Any, None]


def serve(parent: Parent) -> None:
    # Until the runtime takes it, this signal must also leave through the `finally` below.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    caller = Caller(parent)
    logging.basicConfig(level=logging.INFO, format="%(message)s", handlers=[caller])
    setup: Setup = parent.receive()
    try:
        with suppress(KeyboardInterrupt, EOFError):
            first: Request = parent.receive()
            caller.listen()
            _run(setup, first, caller)
    except NewscrawlError as error:
        caller.send(Answer(None, error))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        shutil.rmtree(setup.scratch, ignore_errors=True)
    # Python would wait for any thread that is still looking up a name.
    os._exit(0)


def _run(setup: Setup, first: Request, caller: Caller) -> None:
    crawl = first.body if isinstance(first.body, Crawl) else None
    configuration = configuration_for(setup, crawl)

    async def job(services: Services) -> bool:
        if crawl:
            crawling = Crawling(services, crawl)
            await _answer_requests(first, caller, lambda _: crawling.articles())
        else:
            await _answer_requests(first, caller, Looking(services).stream)
        return True

    with working(configuration) as ledger:
        if not runtime.run(configuration, ledger, job):
            # A Scrapy extension has closed the crawl, as CLOSESPIDER_ITEMCOUNT does.
            caller.send(Answer(None, Step.END if crawl else NewscrawlError("a Scrapy extension closed the crawl")))
        # What was stored and never handed over comes again next time.
        take_back_unfinished(ledger)


async def _answer_requests(request: Request, caller: Caller, stream_for: Callable[[Call], _Stream]) -> None:
    requests = caller.requests()
    calls: dict[int, tuple[asyncio.Task[None], asyncio.Semaphore]] = {}
    async with asyncio.TaskGroup() as tasks:
        while request.body is not Step.QUIT:
            if isinstance(request.body, Call):
                demand = asyncio.Semaphore(0)
                answering = _answer(stream_for(request.body), demand, partial(_send, caller, request))
                calls[request.number] = tasks.create_task(answering), demand
            elif request.body is Step.NEXT:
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
        send(Step.END)


def _send(caller: Caller, opening: Request, body: object) -> None:
    if isinstance(opening.body, Crawl) and (body is Step.END or isinstance(body, NewscrawlError)):
        # A crawl is over only when its stores have closed and its uploads are done, which may yet fail.
        caller.end_with(body)
    else:
        caller.send(Answer(opening.number, body))
