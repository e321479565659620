"""What matters to a crawl that is left alone: large sitemaps, level memory, a punctual daemon and quick reruns.

    python -m benchmarks.unattended --corpus DIR [CASE...]

Needs root and nginx. Prints each case's figures, and exits 1 if a target is missed.
"""

import argparse
import itertools
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from benchmarks import rig
from benchmarks.corpus import pages
from benchmarks.crawl import NO_MANNERS

Figures = dict[str, float | bool]
# Memory counts as level while it grows by less than this share.
LEVEL = 0.1


@contextmanager
def crawling(root: Path, sites: list[dict[str, object]], settings: str = "") -> Iterator[subprocess.Popen[bytes]]:
    (root / "config.cfg").write_text(settings)
    (root / "input_data.hjson").write_text(rig.site_list(sites))
    with (root / "crawl.log").open("w") as log:
        command = [sys.executable, "-m", "newscrawl", "-c", str(root)]
        process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def rows(root: Path, table: str) -> int:
    try:
        with closing(sqlite3.connect(f"file:{root}/ledger.sqlite?mode=ro", uri=True)) as connection:
            return int(connection.execute(f"select max(id) from {table}").fetchone()[0] or 0)
    except sqlite3.OperationalError:
        return 0


def polls(root: Path) -> dict[str, list[float]]:
    times = defaultdict(list)
    for line in (root / "access.log").read_text().splitlines():
        if line.endswith("/feed.xml"):
            times[line.split()[1]].append(float(line.split()[0]))
    return times


def million(root: Path, supply: Iterator[bytes]) -> Figures:
    """An index of 20 sitemaps with 50,000 dated URLs each, under default manners, while articles are downloaded."""
    site = rig.Site(root, 0)
    site.publish(supply, 200)
    for part in range(20):
        entries = (
            f"<url><loc>{site.url}news/report-number-{number}.html</loc>"
            f"<lastmod>{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(1.7e9 - 300 * number))}</lastmod></url>"
            for number in range(50_000 * part, 50_000 * (part + 1))
        )
        site.put(f"part-{19 - part}.xml", rig.sitemap(entries))
    parts = (f"<sitemap><loc>{site.url}part-{part}.xml</loc></sitemap>" for part in range(20))
    site.put("sitemap.xml", rig.sitemap(parts, "sitemapindex"))
    started, peak = time.monotonic(), 0.0
    with crawling(root, [{"url": site.url}]) as process:
        while (queued := rows(root, "links")) < 1_000_000 and time.monotonic() - started < 300:
            peak = max(peak, rig.group_memory_mb(process.pid))
            time.sleep(0.25)
        seconds = time.monotonic() - started
    return {"queued": queued, "seconds": round(seconds, 1), "peak_mb": round(peak), "met": seconds < 60 and peak < 400}


def articles(root: Path, supply: Iterator[bytes]) -> Figures:
    """Median memory while storing the 1,500th to 2,500th article of one site, and the 19,000th to 20,000th."""
    site = rig.Site(root, 0)
    site.publish(supply, 20_500)
    samples = []
    with crawling(root, [{"url": site.url}], NO_MANNERS) as process:
        while process.poll() is None:
            samples.append((rows(root, "articles"), rig.group_memory_mb(process.pid)))
            time.sleep(0.25)
    early, late = (median(mb for stored, mb in samples if low <= stored <= low + 1000) for low in (1500, 19_000))
    return {"mb_at_2000": round(early), "mb_at_20000": round(late), "met": late < early * (1 + LEVEL)}


def cycles(root: Path, supply: Iterator[bytes]) -> Figures:
    """Memory of a daemon after 50 and after 550 polls of a feed that keeps gaining items."""
    site = rig.Site(root, 0)
    # A worker keeps the memory that its largest page took, so the later polls bring no larger page than the first 50.
    paths, memory = site.publish(itertools.cycle(itertools.islice(supply, 50)), 600), {}
    with crawling(root, [{"url": f"{site.url}feed.xml", "daemonize": 0.1}], NO_MANNERS) as process:
        while (count := len(polls(root)[site.host])) < 550 and process.poll() is None:
            items = "".join(f"<item><link>/{path}</link></item>" for path in paths[count : count + 20])
            site.put("feed.xml", f'<rss version="2.0"><channel>{items}</channel></rss>')
            if count >= 50 and not memory:
                memory["mb_at_50"] = round(rig.group_memory_mb(process.pid))
            time.sleep(0.05)
        memory["mb_at_550"] = round(rig.group_memory_mb(process.pid))
    is_level = count >= 550 and memory["mb_at_550"] < memory["mb_at_50"] * (1 + LEVEL)
    return {**memory, "stored": rows(root, "articles"), "met": is_level}


def feeds(root: Path, supply: Iterator[bytes]) -> Figures:
    """1,000 feeds of 2 articles, each on its own host and a 60 s interval, for 200 s under default settings."""
    sites = [rig.Site(root, number) for number in range(1000)]
    for site in sites:
        site.publish(supply, 2)
    with crawling(root, [{"url": f"{site.url}feed.xml", "daemonize": 60} for site in sites]) as process:
        time.sleep(200)
        memory = rig.group_memory_mb(process.pid)
    times = polls(root)
    gaps = [later - earlier for each in times.values() for earlier, later in itertools.pairwise(each)]
    fewest = min(len(times[site.host]) for site in sites)
    # The schedule's own jitter is 3 s either way.
    figures = {"fewest_polls": fewest, "median_gap_s": round(median(gaps), 1), "longest_gap_s": round(max(gaps), 1)}
    return {**figures, "mb": round(memory), "met": fewest >= 3 and max(gaps) < 66}


def rerun(root: Path, supply: Iterator[bytes]) -> Figures:
    """The median of 5 runs with nothing new on 20 sites, each with a feed and a sitemap, under default settings."""
    sites = [rig.Site(root, number) for number in range(20)]
    for site in sites:
        site.publish(supply, 100)
    entries: list[dict[str, object]] = [{"url": site.url} for site in sites]
    seconds, statuses = [], set()
    for settings in (NO_MANNERS, *[""] * 5):
        started = time.monotonic()
        with crawling(root, entries, settings) as process:
            statuses.add(process.wait())
        seconds.append(time.monotonic() - started)
    return {"seconds": round(median(seconds[1:]), 2), "met": median(seconds[1:]) < 3 and statuses == {0}}


CASES = {case.__name__: case for case in (million, articles, cycles, feeds, rerun)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; by default all")
    parser.add_argument("--corpus", type=Path, required=True)
    arguments = parser.parse_args()
    rig.isolate()
    supply = itertools.cycle(html for _, html in pages(arguments.corpus, ["fundus", "wcxb"]))
    results = []
    for name in arguments.cases or CASES:
        with tempfile.TemporaryDirectory() as folder, rig.nginx(Path(folder), logged=True):
            results.append(CASES[name](Path(folder), supply))
        print(json.dumps({"case": name} | results[-1]), flush=True)
    sys.exit(not all(each["met"] for each in results))


if __name__ == "__main__":
    main()
