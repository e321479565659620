"""A web server on loopback that a test fills, and then asks what was requested."""

import sys
import threading
import time
from dataclasses import dataclass, field
from hashlib import md5
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.pages import article, feed, sitemap


@dataclass
class Answer:
    body: bytes | str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "text/html"


@dataclass
class Seen:
    path: str
    headers: object
    at: float
    status: int | None = None


def redirect(location, status=302):
    return Answer(status=status, headers={"Location": location})


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class Web:
    """`web[path]` is text, an `Answer`, a list of answers whose last repeats, or a function of the handler."""

    def __init__(self, address="127.0.0.1", tls=None, port=0):
        self.routes, self.seen, self.otherwise = {}, [], Answer("Not found", 404)
        self.sends_etags = False
        self.closing = threading.Event()
        self._server = _Server((address, port), self._handler())
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.host = f"{address}:{self._server.server_port}"
        self.root = f"{'https' if tls else 'http'}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __setitem__(self, path, answer):
        self.routes[path] = answer

    def url(self, path="/"):
        return self.root + path

    def requested(self, prefix=""):
        return [each.path for each in self.seen if each.path.startswith(prefix)]

    def times(self, path):
        return [each.at for each in self.seen if each.path == path]

    def publish(self, numbers, **details):
        """Serve an article for each number, and give their paths."""
        for number in numbers:
            self[f"/news/{number}"] = article(number, **details)
        return [f"/news/{number}" for number in numbers]

    def with_sitemap(self, paths):
        self["/robots.txt"] = f"Sitemap: {self.url('/sitemap.xml')}"
        self["/sitemap.xml"] = sitemap(map(self.url, paths))
        return self

    def with_feed(self, paths):
        self["/feed"] = feed(map(self.url, paths))
        return self.url("/feed")

    def silence(self, _handler):
        self.closing.wait()

    def drip(self, handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 100000\r\n\r\n")
        while not self.closing.wait(0.1):
            handler.wfile.write(b".")

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, handler):
        answer = self.routes.get(handler.path, self.otherwise)
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer):
            answer = answer(handler)
        return Answer(answer) if isinstance(answer, str | bytes) else answer

    def _handler(self):
        web = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                web.seen.append(seen := Seen(self.path, self.headers, time.monotonic()))
                if (answer := web._answer(self)) is None:
                    self.close_connection = True
                    return
                body = answer.body.encode() if isinstance(answer.body, str) else answer.body
                headers, seen.status = {"Content-Type": answer.content_type, **answer.headers}, answer.status
                if web.sends_etags and answer.status == 200:
                    headers["ETag"] = f'"{md5(body).hexdigest()}"'
                    if self.headers["If-None-Match"] == headers["ETag"]:
                        body, seen.status = b"", 304
                self.send_response(seen.status)
                for name, value in (headers | {"Content-Length": len(body)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def do_POST(self):
                self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                self.do_GET()

            def log_message(self, *_):
                pass

        return Handler
