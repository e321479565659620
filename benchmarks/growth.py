"""Every command and library call on a small input, a large one and one ten times as large. It needs root and nginx.

    python -m benchmarks.growth [INPUT...]

Each figure is one run in a new process: CPU time, with start-up and child processes, and the peak memory of the largest
process. Growth is what the largest input costs beyond the small one, over what the large one does. Linear is 10,
and the target is 20. from_html is run with keywords and summary.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import growth_inputs as inputs
from benchmarks import rig
from benchmarks.cost import Cost, cost_of

SMALL, STEP = 2, 10
MOST_GROWTH = 2 * STEP
# A smaller difference is lost in that between two runs: this share of the small input's figure.
NOISE = 0.3
# Commands without an input, and the seconds that they may take on the clock.
FIXED = {"--help": 0.3, "init new": 1, "demo -o demo": 5}

_STORY = "site-0.example/news/0"
_SCRIPT = """\
import os, pathlib
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
from {module} import {name}
text, fast = lambda name: pathlib.Path(name).read_text(), {{"Scrapy": {{"DOWNLOAD_DELAY": 0}}}}
print("Got", sum(1 for _ in {expression}), "in all")
"""


class Case(NamedTuple):
    """Python's arguments, and what the run must print to show that it did its work. There, {0} is the input's size."""

    name: str
    arguments: list[str]
    proof: str


def command(line: str, proof: str, note: str = "") -> Case:
    where = [] if line.startswith("import") else ["-c", "."]
    return Case(line + note, ["-m", "newscrawl", *line.split(), *where], proof)


def call(name: str, expression: str, count: str = "{0}") -> Case:
    module = "newscrawl.integrations.haystack" if name[0].isupper() else "newscrawl"
    return Case(name, ["-c", _SCRIPT.format(module=module, name=name, expression=expression)], f"Got {count} in all")


# Each input, its large size, and what runs on it in turn.
TABLE: dict[Callable[[Path, int], None], tuple[int, list[Case]]] = {
    inputs.sites: (500, [
        command("check --offline", "site-1.example"),
        command("status", "site-1.example"),
        command("ctl info site-1.example", "RssCrawler"),
        command("why site-1.example/never", "Last run"),
        command("report", "All sites"),
        command("report --html report.html", "Wrote"),
    ]),
    inputs.feeds: (1000, [command("import feeds.opml", "Imported {0}"), command("check --offline", "#{0}")]),
    inputs.links: (20_000, [command("report", "{0}"), command("ctl info site-0.example", "{0} queued")]),
    inputs.articles: (1000, [
        *(command(f"export a.{each}", "Wrote {0}") for each in ("jsonl.gz", "csv", "xml", "txt", "parquet")),
        command(f"search {inputs.COMMON_WORD}", "Found {0}", ", indexing"),
        command(f"search {inputs.COMMON_WORD}", "Found {0}", ", again"),
    ]),
    inputs.saved_pages: (200, [
        command("reextract", "{0} changed"),
        command("sync json", "{0} versions"),
        command("reset -y", "{0} articles"),
    ]),
    inputs.versions: (200, [command(f"history {_STORY}", "Version {0}"), command("duplicates", "Found 0")]),
    inputs.copies: (1000, [command("duplicates", "Found 1 group"), command("export a.jsonl --unique", "Wrote 1 ")]),
    inputs.sentences: (2000, [
        command(f"history {_STORY}", ": 0 words removed"),
        command(f"search {inputs.COMMON_WORD}", "Found 1 "),
    ]),
    inputs.paragraphs: (1000, [
        command("extract page.html --markdown", inputs.COMMON_WORD),
        call("from_html", "from_html(text('page.html'), keywords=True, summary=True).keywords", count="10"),
    ]),
    inputs.teasers: (2000, [command("extract page.html", inputs.COMMON_WORD)]),
    inputs.records: (200, [call("from_warc", "from_warc('pages.warc.gz')")]),
    inputs.hosts: (100, [call("from_file", "[a.title for a in from_file('urls.txt', config=fast).values()]")]),
    inputs.feed_entries: (1000, [call("discover", "discover(text('site.txt'), config=fast)")]),
    inputs.linked_pages: (100, [
        call("from_urls", "[a.title for a in from_urls(text('urls.txt').split(), config=fast).values()]"),
        call("crawl", "crawl(text('site.txt'), crawler='RecursiveCrawler', config=fast)"),
        call("NewsScraper", "NewsScraper(config=fast).run(text('urls.txt').split())['documents']"),
        call("NewsCrawler", "NewsCrawler(config=fast, n_articles=10**6).run(text('site.txt'))['documents']"),
    ]),
}  # fmt: skip


def run(case: Case, folder: Path, size: int) -> Cost:
    cost = cost_of(*case.arguments, folder=folder)
    if (proof := case.proof.format(size)) not in cost.output.replace(",", ""):
        raise SystemExit(f"{case.name} did not print {proof!r}:\n{cost.output[-2000:]}")
    return cost


def growth(small: float, large: float, largest: float) -> float:
    return max(largest - small, 0) / max(large - small, NOISE * small)


def measure(root: Path, fill: Callable[[Path, int], None]) -> list[str]:
    """Prints a row for each case of one input, and gives those that grow too fast."""
    large, cases = TABLE[fill]
    folders = {size: root / f"{fill.__name__}-{size}" for size in (SMALL, large, STEP * large)}
    for size, folder in folders.items():
        folder.mkdir()
        fill(folder, size)
    print(f"\n{fill.__name__.replace('_', ' ').capitalize():38}" + "".join(f"{size:>17,}" for size in folders))
    missed = []
    for case in cases:
        costs = [run(case, folder, size) for size, folder in folders.items()]
        in_time = growth(*(each.processor for each in costs))
        in_memory = growth(*(each.megabytes for each in costs))
        figures = "".join(f"{each.processor:8.2f} s{each.megabytes:4} MB" for each in costs)
        print(f"  {case.name:36}{figures}   growth {in_time:4.1f}, in memory {in_memory:4.1f}", flush=True)
        missed += [f"{case.name} on {fill.__name__}"] * (max(in_time, in_memory) > MOST_GROWTH)
    return missed


def main() -> int:
    by_name = {each.__name__: each for each in TABLE}
    if unknown := set(sys.argv[1:]) - set(by_name):
        raise SystemExit(f"There is no input {min(unknown)}; choose from {', '.join(by_name)}")
    rig.isolate()
    missed = []
    with TemporaryDirectory() as name, rig.nginx(root := Path(name)):
        for line, most in FIXED.items():
            cost = cost_of("-m", "newscrawl", *line.split(), folder=root)
            print(
                f"{line:38}{cost.processor:8.2f} s{cost.megabytes:4} MB; {cost.seconds:.2f} s on the clock, of {most}"
            )
            missed += [line] * (cost.seconds >= most)
        for chosen in sys.argv[1:] or by_name:
            missed += measure(root, by_name[chosen])
    print(f"\nMissed: {'; '.join(missed)}" if missed else "\nEvery target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
