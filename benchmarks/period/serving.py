"""One server for all the sites, which notes every request. It runs where no request can leave loopback."""

import http.client
import os
import socket
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from benchmarks import rig
from benchmarks.period.stories import Story

HTML = "text/html; charset=utf-8"


@dataclass(frozen=True)
class Reply:
    """An HTTP response."""

    body: bytes
    headers: dict[str, str]
    status: int = 200


def reply(text: str, content_type: str = HTML, status: int = 200) -> Reply:
    return Reply(text.encode(), {"Content-Type": content_type}, status)


def redirect(target: str) -> Reply:
    return Reply(b"", {"Location": target}, 301)


Answer = Callable[[str], Reply]


@dataclass
class Site:
    """A site under test, with the truth about it."""

    name: str
    host: str
    stories: list[Story]
    addresses: dict[str, Story]
    """Each path that shows a story. A story's own path comes before those of its copies."""
    answer: Answer | None
    """None for a site whose name no longer resolves."""
    has_whole_sitemap: bool = False
    is_reachable: bool = True
    archive: Answer | None = None
    requests: list[tuple[int, str]] = field(default_factory=list)

    @property
    def url(self) -> str:
        return f"http://{self.host}/"

    @property
    def archive_host(self) -> str:
        return f"archive-of-{self.name}.example"

    def story_at(self, url: str) -> Story | None:
        parts = urlsplit(unquote(url))
        spellings = (f"{parts.path}?{parts.query}", parts.path, f"{parts.path}/")
        return next((self.addresses[each] for each in spellings if each in self.addresses), None)


def from_pages(pages: dict[str, Reply], missing: Reply) -> Answer:
    """Answers as most servers do: an unknown query is ignored, and a folder's slash is added."""

    def answer(target: str) -> Reply:
        target = unquote(target)
        path = target.partition("?")[0]
        return pages.get(target) or pages.get(path) or (redirect(f"{path}/") if f"{path}/" in pages else missing)

    return answer


def from_server(port: int, host: str) -> Answer:
    def answer(target: str) -> Reply:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", target, headers={"Host": host})
            response = connection.getresponse()
            own = {"connection", "content-length", "date", "host", "server", "transfer-encoding"}
            names = {name for name, _ in response.getheaders() if name.lower() not in own}
            return Reply(response.read(), {name: response.getheader(name, "") for name in names}, response.status)

    return answer


@contextmanager
def running(command: list[Any], port: int, log: Path, **options: Any) -> Iterator[None]:
    """Runs a server for as long as the block lasts, once it listens on its port."""
    with log.open("wb") as sink, subprocess.Popen(command, stdout=sink, stderr=sink, **options) as server:
        try:
            while True:
                if server.poll() is not None:
                    sys.exit(f"{command[0]} did not start:\n{log.read_text()[-1500:]}")
                with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def isolate() -> None:
    """Restarts with a network and mounts of its own, so that the sites can have names."""
    if not os.environ.get("BENCHMARK_ISOLATED"):
        command = ["unshare", "--net", "--mount", sys.executable, *sys.orig_argv[1:]]
        direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        os.execvpe("unshare", command, direct | {"BENCHMARK_ISOLATED": "1"})
    rig.isolate()


class _Server(ThreadingHTTPServer):
    """Holds the site and the answers of each host."""

    request_queue_size = 256
    hosts: dict[str, tuple[Site, Answer]]

    def handle_error(self, *args: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(*args)


class _Handler(BaseHTTPRequestHandler):
    """Answers for the host that a request names, and notes the request."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_GET(self) -> None:
        host = self.headers["Host"].removesuffix(":80")
        site, answer = self.server.hosts[host]
        found = answer(self.path)
        tag = f'"{zlib.crc32(found.body):x}"'
        status = 304 if found.status == 200 and self.headers["If-None-Match"] == tag else found.status
        site.requests.append((status, f"http://{host}{self.path}"))
        self.send_response(status)
        for name, value in (found.headers | {"ETag": tag, "Content-Length": str(len(found.body))}).items():
            self.send_header(name, value)
        self.end_headers()
        if status != 304 and self.command == "GET":
            self.wfile.write(found.body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, *args: Any) -> None:
        pass


@contextmanager
def serving(sites: list[Site], folder: Path) -> Iterator[None]:
    hosts = {site.host: (site, site.answer) for site in sites if site.answer}
    hosts |= {site.archive_host: (site, site.archive) for site in sites if site.archive}
    names = "127.0.0.1 localhost\n" + "".join(f"127.0.1.{at} {host}\n" for at, host in enumerate(hosts, 1))
    # Without DNS in the list, any other name is unknown rather than failing for the moment.
    for name, text in {"hosts": names, "nsswitch.conf": "hosts: files\n"}.items():
        (folder / name).write_text(text)
        subprocess.run(["mount", "--bind", folder / name, f"/etc/{name}"], check=True)
    with _Server(("0.0.0.0", 80), _Handler) as server:
        server.hosts = hosts
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
