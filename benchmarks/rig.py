"""Sites on loopback for the crawl benchmarks: nginx in a network namespace, so that no request can leave."""

import asyncio
import fcntl
import gzip
import json
import os
import re
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

BEHIND_RELAY = 81
_SENTENCE_END = re.compile(rb"\.(?= [A-Z]|\s*<(?:/p|br))|" + "。".encode())
NGINX = """daemon off; master_process off; user root; pid {root}/nginx.pid; error_log {root}/nginx.log crit;
worker_rlimit_nofile 8192; events {{ worker_connections 4096; }}
http {{ log_format brief '$msec $server_addr $uri'; access_log {log}; sendfile on; keepalive_requests 100000;
  types {{ text/html html; application/xml xml; text/plain txt; }}
  server {{ listen {port}; root {root}/www/$server_addr; gzip_static always; gunzip on; }} }}
"""


def isolate() -> None:
    """Restart in an empty network namespace and bring its loopback up."""
    if not os.environ.get("BENCHMARK_ISOLATED"):
        command = ["unshare", "-n", sys.executable, *sys.orig_argv[1:]]
        os.execvpe("unshare", command, os.environ | {"BENCHMARK_ISOLATED": "1"})
    siocsifflags, up_and_running = 0x8914, 0x41
    with socket.socket() as sock:
        fcntl.ioctl(sock, siocsifflags, struct.pack("16sH22x", b"lo", up_and_running))


@contextmanager
def nginx(root: Path, logged: bool = False, latency: float = 0) -> Iterator[None]:
    log = f"{root}/access.log brief" if logged else "off"
    (root / "nginx.conf").write_text(NGINX.format(root=root, log=log, port=BEHIND_RELAY if latency else 80))
    if latency:
        threading.Thread(target=asyncio.run, args=(_relay(latency),), daemon=True).start()
    server = subprocess.Popen(["nginx", "-e", str(root / "nginx.log"), "-c", str(root / "nginx.conf")])
    try:
        time.sleep(0.5)
        yield
    finally:
        server.terminate()
        server.wait()


async def _relay(latency: float) -> None:
    """Holds each request up on its way to nginx, which cannot wait by itself."""

    async def forward(source: asyncio.StreamReader, target: asyncio.StreamWriter, delay: float) -> None:
        with closing(target), suppress(ConnectionError):
            while part := await source.read(2**20):
                await asyncio.sleep(delay)
                target.write(part)

    async def connect(requests: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        answers, server = await asyncio.open_connection(client.get_extra_info("sockname")[0], BEHIND_RELAY)
        await asyncio.gather(forward(requests, server, latency), forward(answers, client, 0))

    await (await asyncio.start_server(connect, "0.0.0.0", 80)).serve_forever()


class Site:
    def __init__(self, root: Path, number: int) -> None:
        self.host = f"127.0.{1 + number // 250}.{1 + number % 250}"
        self.url = f"http://{self.host}/"
        self._folder = root / "www" / self.host
        (self._folder / "news").mkdir(parents=True)
        self.put("robots.txt", f"User-agent: *\nAllow: /\nSitemap: {self.url}sitemap.xml\n")
        self.link_to([])

    def put(self, path: str, text: str) -> None:
        # A crawler that met a half-written feed would fall back on the sitemap.
        (draft := self._folder / "draft").write_text(text)
        draft.replace(self._folder / path)

    def link_to(self, paths: Iterable[str]) -> None:
        feed = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'
        links = "".join(f'<a href="/{path}">{path}</a>' for path in paths)
        self.put("index.html", f"<!doctype html><title>Front page</title>{feed}{links}")

    def publish(self, pages: Iterator[bytes], count: int) -> list[str]:
        """Serve `count` pages gzipped, all in the sitemap and the first 20 in the feed."""
        paths = [page_path(number) for number in range(count)]
        seen: set[int] = set()
        for number, path in enumerate(paths):
            page = next(pages)
            # A site's repeat of a page would be a copy or a stand-in, so it gets sentences of its own.
            own = _SENTENCE_END.sub(b" %d\\g<0>" % number, page) if hash(page) in seen else page
            seen.add(hash(page))
            body = own + f"<!-- {self.host}/{path} -->".encode()
            (self._folder / f"{path}.gz").write_bytes(gzip.compress(body, 1))
        self.put("sitemap.xml", sitemap(f"<url><loc>{self.url}{path}</loc></url>" for path in paths))
        items = "".join(f"<item><link>{self.url}{path}</link></item>" for path in paths[:20])
        self.put("feed.xml", f'<rss version="2.0"><channel>{items}</channel></rss>')
        return paths


def page_path(number: int) -> str:
    return f"news/report-number-{number}.html"


def sitemap(entries: Iterable[str], root: str = "urlset") -> str:
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(entries)}</{root}>'
    )


def site_list(entries: Iterable[dict[str, object]]) -> str:
    return json.dumps({"base_urls": list(entries)})


def group_memory_mb(group: int) -> float:
    """Proportional set size of every process in a process group."""
    total = 0
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if os.getpgid(int(entry.name)) == group:
                total += sum(map(int, re.findall(r"(?m)^Pss: +(\d+)", (entry / "smaps_rollup").read_text())))
        except OSError:
            continue
    return total / 1024
