"""Articles stored a second from one WARC file: `newscrawl warc` against trafilatura, on the same cores.

    python -m benchmarks.warc_input CORPUS TRAFILATURA_ENV

One file holds each article page of the corpus once. A file of CC-NEWS is some 20 times as large, so start-up counts for
far less there; a second file therefore holds each page several times, under other hosts. Both must meet the target.

Each side is timed from the start of its process to its end, and is credited with the JSON files that it leaves.
newscrawl runs with its defaults, so it also judges each page, saves its HTML, keeps the ledger and waits for the disk.
trafilatura gets one process for each core and does none of that. A third run puts `newscrawl.from_html` in
trafilatura's place, which shows how far extraction alone is from the target.
"""

import argparse
import gzip
import json
import multiprocessing
import os
import re
import resource
import subprocess
import sys
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from benchmarks import corpus, extractors

TARGET = 6
SMALL_FILE = 5
CORES = len(os.sched_getaffinity(0))
BARE = "import sys, benchmarks.warc_input as b; b.store_barely(sys.argv[1], *map(b.Path, sys.argv[2:]))"


@dataclass(frozen=True)
class Run:
    articles: int
    seconds: float
    cpu_seconds: float

    @property
    def rate(self) -> float:
        return self.articles / self.seconds

    def __str__(self) -> str:
        pace = f"{self.articles:,} articles in {self.seconds:.1f} s, {self.rate:.0f} a second"
        return f"{pace}; CPU {self.cpu_seconds:.1f} s"


def write_warc(path: Path, pages: Iterable[tuple[str, bytes]]) -> Path:
    with path.open("wb") as file:
        for url, html in pages:
            block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + html
            head = (
                f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <{uuid4().urn}>\r\nWARC-Target-URI: {url}\r\n"
                f"WARC-Date: {datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}\r\n"
                f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
            )
            file.write(gzip.compress(head.encode() + block + b"\r\n\r\n", 6))
    return path


def repeated(pages: Sequence[tuple[str, bytes]], times: int) -> Iterator[tuple[str, bytes]]:
    """On its own host, newscrawl would take a repeat for a copy, and spare itself the writing."""
    for number in range(times):
        for url, html in pages:
            yield re.sub(r"//[^/:?#]+", rf"\g<0>.mirror{number}.test", url, count=1) if number else url, html


def read_warc(path: Path) -> Iterator[tuple[str, bytes]]:
    """Reads what `write_warc` wrote, so that trafilatura's environment needs no WARC library."""
    with path.open("rb") as file:
        unread = b""
        while unread := unread or file.read(2**16):
            member = zlib.decompressobj(wbits=31)
            record = member.decompress(unread)
            while not member.eof:
                record += member.decompress(file.read(2**16))
            unread = member.unused_data
            head, _, html = record[:-4].split(b"\r\n\r\n", 2)
            yield head.partition(b"WARC-Target-URI: ")[2].partition(b"\r")[0].decode(), html


def store_barely(extractor: str, output: Path, warc: Path) -> None:
    extract = extractors.EXTRACTORS[extractor]()
    context = multiprocessing.get_context("fork")
    pages = context.Queue(8 * CORES)

    def work() -> None:
        for number, (url, html) in iter(pages.get, None):
            if (fields := extract(html, url)).get("text"):
                (output / f"{number}.json").write_text(json.dumps(fields, default=str))

    workers = [context.Process(target=work) for _ in range(CORES)]
    for worker in workers:
        worker.start()
    for page in enumerate(read_warc(warc)):
        pages.put(page)
    for _ in workers:
        pages.put(None)
    for worker in workers:
        worker.join()
    sys.exit(any(worker.exitcode for worker in workers))


def timed(command: Sequence[object], warc: Path, output: Path) -> Run:
    output.mkdir()
    os.sync()  # What others have left unwritten is not this side's work.
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    # In an empty network namespace: the pages name real sites.
    isolated = ["unshare", "-n", *map(str, command), output, warc]
    done = subprocess.run(isolated, capture_output=True, text=True, check=False)
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(sum(1 for _ in output.rglob("*.json")), seconds, cpu_seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("trafilatura_env", type=Path, help="a virtual environment with trafilatura")
    parser.add_argument("--repeats", type=int, default=4, help="how often the larger file holds each page")
    arguments = parser.parse_args()
    labelled = corpus.pages(arguments.corpus)
    articles = ((label.get("url") or "", html) for label, html in labelled if "kind" not in label)
    pages = list({url: html for url, html in articles if url.startswith("http")}.items())

    commands = {
        "newscrawl warc": [sys.executable, "-m", "newscrawl", "warc", "-o"],
        "trafilatura": [arguments.trafilatura_env / "bin/python", "-c", BARE, "trafilatura"],
        "from_html alone": [sys.executable, "-c", BARE, "newscrawl"],
    }
    ratios = []
    with TemporaryDirectory() as name:
        for times in sorted({1, arguments.repeats}):
            warc = write_warc(Path(name, f"{times}.warc.gz"), repeated(pages, times))
            print(f"\n{times * len(pages):,} pages, {warc.stat().st_size / 1e6:.0f} MB, {CORES} cores")
            runs = {side: timed(command, warc, Path(name, f"{side} {times}")) for side, command in commands.items()}
            for side, run in runs.items():
                print(f"{side:16}{run}; {run.rate / runs['trafilatura'].rate:.1f} times trafilatura's rate")
            ratios.append(runs["newscrawl warc"].rate / runs["trafilatura"].rate)
        (small := Path(name, "small")).mkdir()
        for start in range(0, len(pages), SMALL_FILE):
            write_warc(small / f"{start:05}.warc.gz", pages[start : start + SMALL_FILE])
        run = timed(commands["newscrawl warc"], small, Path(name, "from small files"))
        print(f"\n{len(pages):,} pages in files of {SMALL_FILE}\n{'newscrawl warc':16}{run}")
    print(f"\nThe target for newscrawl warc is {TARGET} times.")
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
