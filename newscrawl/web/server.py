"""Starts the dashboard: its socket, its background work and its web server."""

import errno
import logging
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from waitress.server import create_server

from newscrawl.config.folder import Configuration
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.web.access import AccessGuard, token_of
from newscrawl.web.app import create_app
from newscrawl.web.dashboard_data import DashboardData
from newscrawl.web.section import DashboardSection

THREADS = 8
# The port is open meanwhile, and requests wait.
SETTLING_SECONDS = 1.5
# Nothing is ever sent to the dashboard.
LARGEST_BODY = 4096


@dataclass(frozen=True, slots=True)
class DashboardServer:
    """The dashboard's web server, bound to its address."""

    url: str
    _source: DashboardData
    _loop: Callable[[], None]

    def run(self) -> None:
        self._source.settle(SETTLING_SECONDS)
        self._loop()
        raise KeyboardInterrupt  # Only that ends the loop, and waitress keeps it to itself.


@contextmanager
def dashboard_at(configuration: Configuration, host: str, port: int) -> Iterator[DashboardServer]:
    with ExitStack() as held:
        with _blaming(host, port):
            family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            gate = AccessGuard(str(address[0]), token_of(configuration.settings.section(DashboardSection)))
            listener = held.enter_context(socket.socket(family, kind))
            # On Windows this option would let two servers take one port.
            if sys.platform != "win32":
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
        source = held.enter_context(closing(DashboardData(configuration)))
        app = create_app(source, gate)
        # It warns whenever two requests arrive together.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        with _blaming(host, port):
            server = create_server(
                app, sockets=[listener], threads=THREADS, ident="newscrawl", max_request_body_size=LARGEST_BODY
            )
        yield DashboardServer(f"http://{_with_port(*listener.getsockname()[:2])}/", source, server.run)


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
