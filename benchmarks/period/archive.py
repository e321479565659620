"""A real pywb that holds the captures of the invented sites."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from http import HTTPStatus
from io import BytesIO
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.period.publisher import Publisher
from benchmarks.period.serving import from_server, running

PORT = 8081
COLLECTION = "news"


@contextmanager
def pywb(env: Path | None, publishers: list[Publisher], folder: Path) -> Iterator[None]:
    if not env or not (env / "bin/wayback").exists():
        names = ", ".join(each.site.name for each in publishers)
        sys.exit(f"{names}: install pywb in an environment of its own (pip install pywb), and name that with --pywb")
    folder.mkdir()
    with (folder / "captures.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for publisher in publishers:
            site = publisher.site
            site.archive = from_server(PORT, site.archive_host)
            for path, at, page in publisher.captures:
                status = f"{page.status} {HTTPStatus(page.status).phrase}"
                record = writer.create_warc_record(
                    f"http://{site.host}{path}",
                    "response",
                    BytesIO(page.body),
                    len(page.body),
                    warc_headers_dict={"WARC-Date": f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"},
                    http_headers=StatusAndHeaders(status, list(page.headers.items()), "HTTP/1.1"),
                )
                writer.write_record(record)
    for action in (["init", COLLECTION], ["add", COLLECTION, "captures.warc.gz"]):
        subprocess.run([env / "bin/wb-manager", *action], cwd=folder, check=True, capture_output=True)
    with running([env / "bin/wayback", "-b", "127.0.0.1", "-p", str(PORT)], PORT, folder / "log", cwd=folder):
        yield
