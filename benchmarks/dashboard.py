"""The dashboard on 100,000 invented articles and a million links, from 10,000 sites of which one has a third.

    python -m benchmarks.dashboard [--articles N] [--links N] [--sites N] [--ledger URL] [--keep DIR]

The real command serves, and each page is timed on the clock from the request to its last byte: first while the
search index is being built, and then once it is whole. The target applies to each page's 90th percentile.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from sqlalchemy import func, insert, select, update

from benchmarks.invented_corpus import character, invented_articles, store, word
from newscrawl.config.folder import load
from newscrawl.ledger.opening import open_ledger
from newscrawl.ledger.schema import articles, links, sites
from newscrawl.records import Article

SLOWEST_PAGE = 0.2
REPEATS = 10
LARGEST = "gazette-0.example"
# A copy of the article before it.
COPY = f"https://{LARGEST}/news/30"
_MONTH = 30 * 86400


def spread(count: int, site_count: int) -> Iterator[Article]:
    random = Random(0)
    for number, article in enumerate(invented_articles(count)):
        article.site = f"gazette-{random.randrange(site_count) if number % 3 else 0}.example"
        article.url = f"https://{article.site}/news/{number}"
        yield article


def build(folder: Path, count: int, link_count: int, site_count: int) -> None:
    now = time.time()
    with open_ledger(load(folder)) as ledger:
        store(ledger, spread(count, site_count))
        with ledger.transaction() as connection:
            copied = [each for each in links.c if each.name not in ("id", "key")]
            for step in range(1, link_count // count - 1):
                dropped = select(links.c.key + step, *copied).where(links.c.id <= 2 * count, links.c.fate != "stored")
                connection.execute(insert(links).from_select([links.c.key, *copied], dropped))
            connection.execute(update(articles).values(stored_at=now - _MONTH + articles.c.id * (_MONTH / count)))
            connection.execute(update(sites).values(crawler="RssCrawler", last_run=now, last_success=now))
            connection.execute(update(sites).where(sites.c.id % 20 == 0).values(failures=3, last_error="timeout"))
            print(f"{count:,} articles and {connection.scalar(select(func.count(links.c.id))):,} links", flush=True)
    entries = [{"url": f"https://gazette-{number}.example/", "daemonize": 3600} for number in range(site_count)]
    (folder / "input_data.hjson").write_text(json.dumps({"base_urls": entries}))


def pages(count: int) -> dict[str, str]:
    def search(**values: object) -> str:
        return f"/search?{urlencode(values)}"

    deep = count // 25
    return {
        "overview": "/",
        "overview, sorted, last page": "/?sort=articles&page=100000",
        "coverage": "/coverage",
        "the largest site": f"/site?name={LARGEST}",
        "metrics": "/metrics",
        "an article with a duplicate": f"/article?{urlencode({'url': COPY})}",
        "all articles": search(),
        "all articles, deep page": search(page=deep),
        "the largest site's articles, deep page": search(site=LARGEST, language="en", page=deep // 4),
        "a rare word": search(q=word(50_000)),
        "a common word": search(q=word(200)),
        "a common word, deep page": search(q=word(200), page=deep // 5),
        "a word in most texts, deep page": search(q=word(20), page=deep // 2),
        "the commonest word": search(q=word(0)),
        "the commonest word, page 50": search(q=word(0), page=50),
        "the commonest word, deep page": search(q=word(0), page=deep),
        "the commonest word, filtered": search(q=word(0), site=LARGEST, language="en", since="2023-06-01"),
        "a phrase of the two commonest words": search(q=f'"{word(0)} {word(1)}"'),
        "that phrase, deep page": search(q=f'"{word(0)} {word(1)}"', page=deep // 2),
        "that phrase, filtered": search(q=f'"{word(0)} {word(1)}"', site=LARGEST, page=5),
        "a prefix of one letter": search(q=f"{word(0)[:1]}*"),
        "a Chinese word": search(q=character(0) + character(1)),
    }


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    started = time.perf_counter()
    command = [sys.executable, "-m", "newscrawl", "serve", "-c", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (address := server.stdout.readline().strip().removesuffix("/")):
                raise SystemExit("The dashboard did not start.")
            fetch(f"{address}/search")
            print(f"The first answer came after {time.perf_counter() - started:.1f} s", flush=True)
            while not is_counted(address):
                time.sleep(0.1)
            print(f"The first count was done after {time.perf_counter() - started:.1f} s", flush=True)
            yield address
        finally:
            server.terminate()


def fetch(url: str) -> tuple[float, bytes]:
    started = time.perf_counter()
    with build_opener(ProxyHandler({})).open(url) as response:
        body = response.read()
    return time.perf_counter() - started, body


def is_counted(address: str) -> bool:
    try:
        return bool(fetch(f"{address}/metrics"))
    except HTTPError as refusal:
        if b"being counted" not in refusal.read():
            raise
        return False


def measure(address: str, paths: dict[str, str]) -> list[str]:
    """Prints the figures, and gives the pages that missed the target."""
    started = time.perf_counter()
    building: dict[str, list[float]] = {name: [] for name in paths}
    while b"not complete yet" in fetch(address + paths["an article with a duplicate"])[1]:
        for name, path in paths.items():
            building[name].append(fetch(address + path)[0])
    print(f"The index was whole {time.perf_counter() - started:.0f} s later")
    print(f"{'Median and 90th percentile, in ms':40} {'building':>9} {'whole':>11}")
    missed = []
    for name, path in paths.items():
        whole = [fetch(address + path)[0] for _ in range(REPEATS)]
        figures = [
            (median(each), quantiles(each, n=10, method="inclusive")[-1])
            for each in (building[name], whole)
            if len(each) > 1
        ]
        print(f"{name:40}", "   ".join(f"{usual * 1000:4.0f} {slow * 1000:4.0f}" for usual, slow in figures).rjust(21))
        missed += [name] * any(slow >= SLOWEST_PAGE for _, slow in figures)
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--links", type=int, default=1_000_000)
    parser.add_argument("--sites", type=int, default=10_000)
    parser.add_argument("--ledger", metavar="URL", default="", help="an empty MySQL or PostgreSQL database")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the corpus here, or use the one that is here")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch, "corpus")
        if not folder.exists():
            folder.mkdir()
            (folder / "config.cfg").write_text(f"[Fleet]\nledger = {arguments.ledger}\n")
            build(folder, arguments.articles, arguments.links, arguments.sites)
        with serving(folder) as address:
            missed = measure(address, pages(arguments.articles))
    print(f"Missed {SLOWEST_PAGE} s: {'; '.join(missed)}" if missed else "Every target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
