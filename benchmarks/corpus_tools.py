"""The corpus tools on 100,000 invented articles, with as many dropped links.

    python -m benchmarks.corpus_tools [--articles N] [--keep DIR]

Commands are timed whole, start-up included. Searches are timed inside one process, from the query to the snippets,
each with a new connection to the index. Targets apply to the time on the clock.
"""

import argparse
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.cost import cost_of
from benchmarks.invented_corpus import character, invented_articles, store, word
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.search import search
from newscrawl.corpus.selection import Selection
from newscrawl.ledger.database import Ledger

SLOWEST_SEARCH = 0.1
SLOWEST_EXPORT = 10_000
SLOWEST_REPORT = 2.0
SEARCH_REPEATS = 5


def searches_are_fast(folder: Path) -> bool:
    everything, one_site = Selection(), Selection(sites=("gazette-0.example",), languages=("en",))
    queries = {
        "a rare word": (word(50_000), everything),
        "a common word": (word(200), everything),
        "the commonest word": (word(0), everything),
        "the commonest word, on one site": (word(0), one_site),
        "three words": (f"{word(3)} {word(100)} {word(900)}", everything),
        "a phrase": (f'"{word(0)} {word(500)}"', everything),
        "a phrase of the two commonest words": (f'"{word(0)} {word(1)}"', everything),
        "a prefix": (f"{word(300)}*", everything),
        "a prefix of two letters": (f"{word(0)[:2]}*", everything),
        "a prefix of one letter": (f"{word(0)[:1]}*", everything),
        "a Chinese word": (character(0) + character(1), everything),
    }
    slowest = 0.0
    with Ledger(folder) as ledger:
        for name, (query, selection) in queries.items():
            times = []
            for _ in range(SEARCH_REPEATS):
                started = time.perf_counter(), time.process_time()
                total = search(Index(ledger), query, selection).total
                times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
            seconds, processor = map(median, zip(*times, strict=True))
            print(f"search: {name:36} {seconds * 1000:4.0f} ms ({processor * 1000:3.0f} ms CPU), {total:,} matches")
            slowest = max(slowest, seconds if total else float("inf"))
    return slowest < SLOWEST_SEARCH


def measure(folder: Path, count: int) -> list[str]:
    """Prints the figures, and gives the targets that were missed."""
    with Ledger(folder) as ledger:
        store(ledger, invented_articles(count))
    print(f"{count:,} articles; the ledger has {(folder / 'ledger.sqlite').stat().st_size // 2**20} MB")
    steps = {
        "why (little but start-up)": ("why", "gazette-0.example/none"),
        "report": ("report",),
        "report --html": ("report", "--html", folder / "report.html"),
        "export .jsonl": ("export", folder / "all.jsonl"),
        "first search, which builds the index": ("search", "harbour"),
        "search again": ("search", "harbour"),
        "first duplicates, which groups them": ("duplicates",),
        "export .jsonl --unique": ("export", folder / "all.jsonl", "--unique"),
    }
    costs = {}
    for name, arguments in steps.items():
        cost = costs[name] = cost_of("-m", "newscrawl", *arguments, "-c", folder, folder=folder)
        print(f"{name:42} {cost.seconds:6.2f} s ({cost.processor:5.2f} s CPU), {cost.megabytes:4} MB", flush=True)
    rate = count / costs["export .jsonl"].seconds
    print(
        f"export: {rate:,.0f} articles a second; the index has {(folder / 'index.sqlite').stat().st_size // 2**20} MB"
    )
    targets = {
        f"search under {SLOWEST_SEARCH} s": searches_are_fast(folder),
        f"export above {SLOWEST_EXPORT:,} a second": rate > SLOWEST_EXPORT,
        f"report under {SLOWEST_REPORT} s": max(costs["report"].seconds, costs["report --html"].seconds)
        < SLOWEST_REPORT,
    }
    return [name for name, is_met in targets.items() if not is_met]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the corpus in this new folder, and leave it")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch, "corpus")).resolve()
        folder.mkdir()
        missed = measure(folder, arguments.articles)
    print(f"Missed: {'; '.join(missed)}" if missed else "Every target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
