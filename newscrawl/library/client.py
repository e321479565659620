"""The caller's side of the library's web calls: starts engines, sends them calls and yields their answers.

An engine is a child process, because Twisted runs only once in a process and takes over its signals.
"""

import atexit
import logging
import os
import pickle
import shutil
import sys
import threading
from collections.abc import Generator, Iterable, Mapping
from contextlib import suppress
from io import BytesIO
from itertools import count
from math import inf
from pathlib import Path
from queue import SimpleQueue
from tempfile import mkdtemp
from typing import Any

from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.library.messages import (
    Call,
    Crawl,
    Discover,
    EngineReply,
    EngineRequest,
    Fetch,
    FetchResult,
    LogLine,
    Setup,
    StreamSignal,
)
from newscrawl.library.options import Config, FilePath
from newscrawl.processes.child import Child
from newscrawl.records import Link

# Longer than the engine gives itself.
LONGEST_STOP = 8
MOST_KEPT = 4
_READING = ("extractors", "keywords", "summary")
_NOT_SITE_KEYS = (*_READING, "timeout", "config", "site")


class _CallPickler(pickle.Pickler):
    """A pickler that refuses what the engine could not load."""

    def reducer_override(self, value: object) -> Any:
        # Pickle would send only the name, and the engine does not run the caller's script.
        if getattr(value, "__module__", None) == "__main__":
            raise pickle.PicklingError(f"{value!r} is defined in __main__")
        return NotImplemented


def _pickled(message: object) -> bytes:
    try:
        _CallPickler(buffer := BytesIO()).dump(message)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise ConfigError(f"options must be plain values, with your own code named by dotted path: {error}") from None
    return buffer.getvalue()


class Engine:
    """The caller's handle on one engine process. Safe to share between threads."""

    def __init__(self, config: Path | Mapping[str, Mapping[str, Any]]) -> None:
        self._owner = os.getpid()
        self._numbers = count(1)
        self._inboxes: dict[int, SimpleQueue[Any]] = {}
        self._ending: object = None
        # Only one thread writes, so that neither Ctrl-C nor a collected generator can break into a message.
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._scratch = Path(mkdtemp(prefix="newscrawl-"))
        # Ctrl-C is for the caller, who may well go on using the engine afterwards.
        self._child = Child("newscrawl.library.engine_main", own_session=True)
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
        message = _pickled(EngineRequest(number, call))
        inbox = self._inboxes[number] = SimpleQueue()
        self._outbox.put(message)
        if self._ending:
            inbox.put(self._ending)
        return number

    def follow(self, number: int) -> Generator[Any, None, None]:
        """The call's answers. Closing the generator cancels the call."""
        try:
            while (body := self._inboxes[number].get()) is not StreamSignal.END:
                if isinstance(body, NewscrawlError):
                    raise body
                yield body
                self._send(number, StreamSignal.NEXT)
        finally:
            del self._inboxes[number]
            self._send(number, StreamSignal.CANCEL)

    def close(self) -> None:
        """Returns once the process and its folder are gone."""
        self._send(0, StreamSignal.QUIT)
        # A generator that is collected may be closed on any thread.
        if self.is_running and threading.current_thread() not in self._threads:
            reader = self._threads[1]
            reader.join(LONGEST_STOP)
            if reader.is_alive():
                self._child.process.kill()
                reader.join(LONGEST_STOP)

    def _send(self, number: int, step: StreamSignal) -> None:
        if self.is_running:
            self._outbox.put(pickle.dumps(EngineRequest(number, step)))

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
                        case EngineReply(None, body):
                            last_word = body
                        case EngineReply(int(number), body) if inbox := self._inboxes.get(number):
                            inbox.put(body)
        finally:
            status = self._child.close()
            self._outbox.put(None)
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._ending = last_word or NewscrawlError(f"the engine's process ended with status {status}")
            for inbox in list(self._inboxes.values()):
                inbox.put(self._ending)


class Engines:
    """The engine processes that this one has started. Calls share one, so that delays per host hold across calls."""

    def __init__(self) -> None:
        self._start_afresh()
        atexit.register(self.close)
        if sys.platform != "win32":
            # A fork has its parent's pipes, but not the threads that serve them.
            os.register_at_fork(after_in_child=self._start_afresh)

    def shared(self, config: Config, call: Call) -> Generator[Any, None, None]:
        """The answers of the engine that all calls with this `config` use."""
        settled = _settled(config)
        key = (repr(settled), isinstance(settled, Path) and _stamp(settled), _network_variables())
        with self._lock:
            engine = self._shared.pop(key, None)
            # The most recently used comes last.
            engine = self._shared[key] = engine if engine and engine.is_running else Engine(settled)
            number = engine.open(call)
            spare = [self._shared.pop(old) for old in list(self._shared)[:-MOST_KEPT] if self._shared[old].is_idle]
        for each in spare:
            each.close()
        yield from engine.follow(number)

    def own(self, config: Config, call: Call) -> Generator[Any, None, None]:
        """The answers of an engine that ends with the call."""
        self._own.add(engine := Engine(_settled(config)))
        try:
            yield from engine.follow(engine.open(call))
        finally:
            engine.close()
            self._own.discard(engine)

    def close(self) -> None:
        with self._lock:
            engines = [*self._shared.values(), *self._own]
            self._shared.clear()
        for engine in engines:
            engine.close()

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._shared: dict[object, Engine] = {}
        self._own: set[Engine] = set()


def _settled(config: Config) -> Path | Mapping[str, Mapping[str, Any]]:
    if not isinstance(config, Mapping):
        return Path(config).expanduser().resolve()
    _pickled(sections := dict(config))  # What cannot reach the engine must fail before one is started.
    return sections


def _stamp(folder: Path) -> int | None:
    """A value that changes when the settings are edited."""
    settings = folder / "config.cfg"
    return settings.stat().st_mtime_ns if settings.is_file() else None


def _network_variables() -> frozenset[tuple[str, str]]:
    """An engine keeps the environment that it started with, and must not go round a proxy that was set later."""
    return frozenset(each for each in os.environ.items() if each[0].upper().endswith("_PROXY") or "SSL_CERT" in each[0])


ENGINES = Engines()


def fetched(urls: str | Iterable[str], options: Mapping[str, Any], wants_pages: bool = False) -> dict[str, FetchResult]:
    """In the order given."""
    call = Fetch(**_parts(urls, options), wants_pages=wants_pages)
    results = {each.url: each for each in ENGINES.shared(options.get("config", {}), call)} if call.urls else {}
    return {url: results[url] for url in call.urls}


def discovered(url: str, options: Mapping[str, Any]) -> Generator[list[Link], None, None]:
    return ENGINES.shared(options.get("config", {}), Discover(**_parts([url], options)))


def crawled(
    urls: str | Iterable[str], options: Mapping[str, Any], output: FilePath | None = None, wants_pages: bool = False
) -> Generator[FetchResult, None, None]:
    folder = None if output is None else Path(output).expanduser().resolve()
    return ENGINES.own(
        options.get("config", {}), Crawl(**_parts(urls, options), wants_pages=wants_pages, output=folder)
    )


def _parts(urls: str | Iterable[str], options: Mapping[str, Any]) -> dict[str, Any]:
    """What every `Call` has. The engine checks the rest, as it checks the config files."""
    listed = [urls] if isinstance(urls, str) else list(urls)
    for url in listed:
        if not isinstance(url, str):
            raise TypeError(f"a URL must be text, not {type(url).__name__}")
    timeout = options.get("timeout")
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < inf):
        raise ConfigError(f"timeout must be a number of seconds above 0, not {timeout!r}")
    keys = {name: _plain(value) for name, value in options.items() if name not in _NOT_SITE_KEYS}
    keys = {**options.get("site", {}), **keys}
    if isinstance(headers := keys.get("headers"), Mapping):
        from newscrawl.config.secrets import expanded

        # A shared engine keeps the environment that it started with.
        keys["headers"] = {
            name: expanded(value) if isinstance(value, str) else value for name, value in headers.items()
        }
    return {
        # The engine cannot load the caller's own subclasses of `str`.
        "urls": tuple(dict.fromkeys(map(str, listed))),
        "keys": keys,
        "reading": {name: _plain(options[name]) for name in _READING if name in options},
        "timeout": timeout,
    }


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else value
