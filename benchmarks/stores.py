"""Time each database store against a real server on this machine: `python -m benchmarks.stores [STORE]...`

Articles of about 4,000 characters go in batches as large as a busy crawl's. Then every tenth gets a second version,
which archives its first. Only the writes are timed, by the clock, so the server's work counts.
`.ci/install-servers` installs the servers.
"""

import argparse
import random
import string
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from newscrawl.batching import LARGEST_BATCH
from newscrawl.storage.store import Entry
from newscrawl.text import hash64

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from support.servers import SERVERS
from support.store_contract import ServerBench

TARGET = 500
WORDS_PER_ARTICLE = 570


class Texts:
    """Invented words with a natural skew, so that neither a compressor nor an index has it too easy."""

    def __init__(self) -> None:
        self._random = chance = random.Random(1)
        words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 10))) for _ in range(50_000)]
        weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
        self._stream = chance.choices(words, cum_weights=weights, k=2_000_000)

    def next(self) -> str:
        start = self._random.randrange(len(self._stream) - WORDS_PER_ARTICLE)
        return " ".join(self._stream[start : start + WORDS_PER_ARTICLE])


def articles(bench: ServerBench, texts: Texts, numbers: range, version: int) -> Iterator[Entry]:
    model = bench.entry(0, version)
    for number in numbers:
        url, title = f"{model.article.url}/{number}", f"Story {number}"
        article = replace(model.article, url=url, canonical_url=url, title=title, maintext=texts.next())
        yield Entry(hash64(url), article, model.path)


def rate(bench: ServerBench, texts: Texts, numbers: range, version: int) -> float:
    entries = articles(bench, texts, numbers, version)
    spent = 0.0
    while batch := list(islice(entries, LARGEST_BATCH)):
        started = time.perf_counter()
        bench.write(*batch)
        spent += time.perf_counter() - started
    return len(numbers) / spent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stores", nargs="*", metavar="STORE", help=f"any of {', '.join(SERVERS)}; all by default")
    parser.add_argument("--articles", type=int, default=100_000)
    arguments = parser.parse_args()
    if unknown := set(arguments.stores) - set(SERVERS):
        parser.error(f"unknown store {min(unknown)}")
    texts, numbers, passed = Texts(), range(arguments.articles), True
    print(f"{len(numbers):,} articles; articles a second, with a target of {TARGET}")
    print(f"{'store':15}{'new':>8}{'revised':>9}{'current':>10}{'archived':>10}")
    for name in arguments.stores or SERVERS:
        with (
            SERVERS[name](cuts_corners=False) as server,
            TemporaryDirectory() as folder,
            ServerBench.on(server, Path(folder)) as bench,
        ):
            bench.open()
            new, revised = rate(bench, texts, numbers, 1), rate(bench, texts, numbers[::10], 2)
            counts = [server.count(bench.section, archive) for archive in (False, True)]
        is_met = min(new, revised) > TARGET and counts == [len(numbers), len(numbers[::10])]
        passed &= is_met
        print(
            f"{name:15}{new:8,.0f}{revised:9,.0f}{counts[0]:10,}{counts[1]:10,}{'' if is_met else '  MISSED'}",
            flush=True,
        )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
