"""A stand-in for the Internet Archive, written from the documentation of its S3-like API and its metadata API."""

import json
import re
import threading
from hashlib import md5
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

ACCESS_KEY, SECRET_KEY = "AccessKey0123456", "SecretKey0123456"


class InternetArchive:
    """An upload is `staged`, and the metadata API lists it only after `ingest`. `answers` replace the next PUTs'."""

    def __init__(self, tls=None):
        self.items, self.metadata, self.staged, self.puts, self.answers = {}, {}, [], [], []
        self.dark, self.size_hints = set(), []
        self.ingests_at_once = True
        self.may_answer = threading.Event()
        self.may_answer.set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.root = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def settings(self):
        return {
            "upload_item": "gazette",
            "access_key": ACCESS_KEY,
            "secret_key": SECRET_KEY,
            "upload_url": self.root,
            "metadata_url": f"{self.root}/metadata",
        }

    @property
    def files(self):
        return {name: content for files in self.items.values() for name, content in files.items()}

    def ingest(self):
        while self.staged:
            item, name, content = self.staged.pop(0)
            self.items.setdefault(item, {})[name] = content

    def close(self):
        self.may_answer.set()
        self._server.shutdown()
        self._server.server_close()

    def _put(self, path, headers, content):
        self.puts.append(path)
        self.size_hints.append(headers["x-archive-size-hint"])
        item, name = path.partition("?")[0].split("/")[1:]
        if self.answers:
            return self.answers.pop(0)
        if headers["Authorization"] != f"LOW {ACCESS_KEY}:{SECRET_KEY}":
            return error(403, "InvalidAccessKeyId", headers["Authorization"])
        if not re.fullmatch(r"[\w-]{5,80}", item):
            return error(400, "InvalidBucketName")
        if headers["Content-MD5"] != md5(content).hexdigest():
            return error(400, "BadDigest")
        if item not in self.metadata:
            if headers["x-archive-auto-make-bucket"] != "1":
                return error(404, "NoSuchBucket")
            self.metadata[item] = _fields(headers)
        self.staged.append((item, name, content))
        if self.ingests_at_once:
            self.ingest()
        self.may_answer.wait()
        return 200, {}, ""

    def _record(self, item):
        if item in self.dark:
            return 200, {"Content-Type": "application/json"}, json.dumps({"is_dark": True})
        files = [
            {"name": name, "source": "original", "size": str(len(content)), "md5": md5(content).hexdigest()}
            for name, content in self.items.get(item, {}).items()
        ]
        return 200, {"Content-Type": "application/json"}, json.dumps({"files": files} if files else [])

    def _handler(self):
        archive = self

        class Handler(BaseHTTPRequestHandler):
            def do_PUT(self):
                self.answer(
                    *archive._put(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
                )

            def do_GET(self):
                self.answer(*archive._record(self.path.removeprefix("/metadata/")))

            def answer(self, status, headers, text):
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(text)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, *_):
                pass

        return Handler


def error(status, code, message="", resource=""):
    parts = f"<Code>{code}</Code><Message>{message}</Message><Resource>{resource}</Resource>"
    return status, {}, f"<?xml version='1.0'?><Error>{parts}</Error>"


def _fields(headers):
    fields = {}
    for header, value in headers.items():
        if found := re.fullmatch(r"x-archive-meta\d*-(.+)", header):
            text = unquote(value[4:-1]) if value.startswith("uri(") else value
            fields.setdefault(found[1].replace("--", "_"), []).append(text)
    return fields
