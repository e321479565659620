"""Time a fleet on one machine, with real Redis and PostgreSQL: `python -m benchmarks.fleet --corpus DIR`

    scaling   32 sites of 20 real pages that answer after 100 ms, under default manners, 8 sites a worker
    articles  what an article costs: 20 sites of 100 real pages, with no delay, on one worker
    polls     what a poll costs: 10,000 feeds that have nothing new, on one worker

CPU time is that of each process with its children. Needs root and nginx, and runs in a network namespace of its own.
"""

import argparse
import itertools
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg

from benchmarks import rig
from benchmarks.corpus import pages
from benchmarks.crawl import NO_MANNERS

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from support.servers import Postgres, Redis

LEAST_SPEED_UP = 1.8


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: dict[str, float]
    peak_mb: dict[str, float]
    # How long some process held the ledger's lock.
    writing: float

    def each(self, count: int) -> str:
        cpu = ", ".join(f"{name} {1000 * seconds / count:.2f}" for name, seconds in self.cpu.items())
        memory = ", ".join(f"{name} {size:.0f}" for name, size in self.peak_mb.items())
        rate, writing = count / self.seconds, 1000 * self.writing / count
        return (
            f"{rate:.1f} a second; ms of the ledger's lock each: {writing:.2f}; CPU ms each: {cpu}; peak MB: {memory}"
        )


class Fleet:
    def __init__(self, folder: Path, database: Postgres, broker: Redis) -> None:
        self._folder, self._database, self._broker = folder, database, broker
        self._workers: list[subprocess.Popen[bytes]] = []

    @contextmanager
    def of(self, workers: int, urls: list[str], settings: str) -> Iterator[None]:
        """`settings` continue the `[Fleet]` section."""
        self.folder = Path(tempfile.mkdtemp(dir=self._folder))
        self._url = self._database.new_url()
        section = f"[Fleet]\nledger = {self._url}\nbroker = {self._broker.new_url()}\n"
        (self.folder / "config.cfg").write_text(section + settings)
        (self.folder / "input_data.hjson").write_text(rig.site_list({"url": url} for url in urls))
        with ExitStack() as started:
            self._workers = [started.enter_context(self._start("worker")) for _ in range(workers)]
            for worker in self._workers:
                started.callback(worker.terminate)
            while (self.folder / "log").read_text().count("takes up to") < workers:
                if any(worker.poll() is not None for worker in self._workers):
                    sys.exit((self.folder / "log").read_text())
                time.sleep(0.1)
            yield

    def crawl(self) -> Cost:
        servers = {"PostgreSQL": [self._database.pid], "Redis": [self._broker.pid]}
        others = {"workers": [worker.pid for worker in self._workers], **servers}
        before = {name: _cpu(pids) for name, pids in others.items()}
        started, lead = time.monotonic(), self._start("crawl")
        peaks, lead_cpu = {"lead": 0.0, "a worker": 0.0}, 0.0
        looks: list[bool] = []
        threading.Thread(target=self._watch_lock, args=(lead, looks), daemon=True).start()
        while lead.poll() is None:
            lead_cpu = max(lead_cpu, _cpu([lead.pid]))
            for name, process in (("lead", lead), ("a worker", self._workers[0])):
                peaks[name] = max(peaks[name], rig.group_memory_mb(process.pid))
            with suppress(subprocess.TimeoutExpired):
                lead.wait(0.5)
        seconds = time.monotonic() - started
        if lead.returncode:
            sys.exit((self.folder / "log").read_text()[-3000:])
        cpu = {"lead": lead_cpu} | {name: _cpu(others[name]) - before[name] for name in others}
        return Cost(seconds, cpu, peaks, seconds * statistics.fmean(looks))

    def _watch_lock(self, lead: subprocess.Popen[bytes], looks: list[bool]) -> None:
        with psycopg.connect(self._url, autocommit=True) as connection:
            while lead.returncode is None:
                looks.append(bool(connection.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'").fetchone()))
                time.sleep(0.03)

    def stored(self) -> int:
        return sum(1 for _ in self.folder.rglob("*.html.json"))

    def ledger_bytes(self) -> int:
        query = "SELECT pg_total_relation_size('articles') + pg_total_relation_size('links') AS size"
        return int(self._database.sql({"database": self._url.rpartition("/")[2]}, query)[0]["size"])

    def _start(self, command: str) -> subprocess.Popen[bytes]:
        with (self.folder / "log").open("ab") as log:
            arguments = [sys.executable, "-m", "newscrawl", command, "-c", self.folder]
            return subprocess.Popen(arguments, stdout=log, stderr=log, start_new_session=True)


def _cpu(pids: list[int]) -> float:
    total = 0.0
    for pid in pids:
        with suppress(psutil.Error):
            for process in (parent := psutil.Process(pid), *parent.children()):
                with suppress(psutil.Error):
                    total += sum(process.cpu_times()[:4])
    return total


def _sites(root: Path, supply: Iterator[bytes], sites: int, each: int) -> list[rig.Site]:
    built = [rig.Site(root, number) for number in range(sites)]
    for site in built:
        site.publish(supply, each)
    return built


def scaling(root: Path, fleet: Fleet, supply: Iterator[bytes]) -> bool:
    urls, rates = [f"{site.url}sitemap.xml" for site in _sites(root, supply, 32, 20)], []
    with rig.nginx(root, latency=0.1):
        for workers in (1, 2):
            with fleet.of(workers, urls, "sites_per_worker = 8\n"):
                seconds = fleet.crawl().seconds
                rates.append(fleet.stored() / seconds)
                print(f"scaling, {workers} worker(s): {fleet.stored()} articles, {rates[-1]:.1f} a second")
    print(f"scaling: {rates[1] / rates[0]:.2f} times")
    return rates[1] >= LEAST_SPEED_UP * rates[0]


def articles(root: Path, fleet: Fleet, supply: Iterator[bytes]) -> bool:
    urls = [f"{site.url}sitemap.xml" for site in _sites(root, supply, 20, 100)]
    with rig.nginx(root), fleet.of(1, urls, NO_MANNERS):
        cost, stored = fleet.crawl(), fleet.stored()
        files = sum(path.stat().st_size for path in (fleet.folder / "data").rglob("*") if path.is_file())
        print(f"articles: {stored}, {cost.each(stored)}")
        print(
            f"articles: kB each: files {files / stored / 1000:.0f}, ledger {fleet.ledger_bytes() / stored / 1000:.1f}"
        )
    return stored >= 1970


def polls(root: Path, fleet: Fleet, supply: Iterator[bytes]) -> bool:
    urls = [f"{site.url}feed.xml" for site in _sites(root, supply, 10_000, 1)]
    with rig.nginx(root), fleet.of(1, urls, "sites_per_worker = 256\n"):
        fleet.crawl()
        stored = fleet.stored()
        print(f"polls: {len(urls)}, {fleet.crawl().each(len(urls))}")
        return fleet.stored() == stored


# The relay that adds latency keeps its port, so its case is the last.
CASES = {case.__name__: case for case in (articles, polls, scaling)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--case", choices=CASES, action="append", help="all, unless given")
    parser.add_argument("--corpus", type=Path, required=True)
    args = parser.parse_args()
    rig.isolate()
    supply = itertools.cycle(html for _, html in pages(args.corpus, ["fundus", "wcxb"]))
    missed = []
    with Postgres(cuts_corners=False) as database, Redis() as broker:
        for name in (each for each in CASES if each in (args.case or CASES)):
            with tempfile.TemporaryDirectory() as folder:
                if not CASES[name](Path(folder), Fleet(Path(folder), database, broker), supply):
                    missed.append(name)
    if missed:
        print(f"missed: {', '.join(missed)}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
