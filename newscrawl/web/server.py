"""Starts the dashboard: its socket, its background work and its web server."""

import errno
import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from waitress.server import create_server

from newscrawl.config.folder import Configuration
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.web.access import Gate, token_of
from newscrawl.web.app import create_app
from newscrawl.web.routine import Routine
from newscrawl.web.source import Source, catch_up
from newscrawl.web.survey import take_survey

logger = logging.getLogger(__name__)

THREADS = 8
QUIET_SECONDS = 3
# The wait for a small corpus's index, so that its first search is complete.
INDEX_PATIENCE = 1
# Nothing is ever sent to the dashboard.
LARGEST_BODY = 4096


@dataclass(frozen=True, slots=True)
class Server:
    url: str
    _loop: Callable[[], None]

    def run(self) -> None:
        self._loop()
        raise KeyboardInterrupt  # Only that ends the loop, and waitress keeps it to itself.


@contextmanager
def dashboard_at(configuration: Configuration, host: str, port: int) -> Iterator[Server]:
    """Ready once the corpus has been counted, so that no page has to wait for that."""
    with ExitStack() as held:
        with _blaming(host, port):
            family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            gate = Gate(str(address[0]), token_of(configuration.settings.dashboard))
            listener = held.enter_context(socket.socket(family, kind))
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
        # A survey reads the whole ledger each time, and the index only what is new.
        surveys = held.enter_context(closing(Routine(take_survey, configuration, rest=4)))
        indexing = held.enter_context(closing(Routine(catch_up, configuration, rest=0)))
        if not surveys.wait_for_first(QUIET_SECONDS):
            logger.info("Counting the corpus; the dashboard opens when that is done")
            surveys.wait_for_first()
        if surveys.problem:
            raise surveys.problem
        indexing.wait_for_first(INDEX_PATIENCE)
        app = create_app(held.enter_context(closing(Source(configuration, surveys, indexing))), gate)
        # It warns whenever two requests arrive together.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        with _blaming(host, port):
            server = create_server(
                app, sockets=[listener], threads=THREADS, ident="newscrawl", max_request_body_size=LARGEST_BODY
            )
        yield Server(f"http://{_with_port(*listener.getsockname()[:2])}/", server.run)


@contextmanager
def _blaming(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except (socket.gaierror, UnicodeError):
        raise ConfigError(f"--host {host!r} is not a known name or address") from None
    except OSError as error:
        place = _with_port(host, port)
        if error.errno == errno.EADDRINUSE:
            raise NewscrawlError(f"{place} is already in use; choose another --port") from None
        raise ConfigError(f"cannot listen on {place}: {error.strerror}") from None


def _with_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
