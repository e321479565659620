"""Give each tool a front page and a past month, and count the stories that it stores and the requests that it makes.

Each tool is NAME=ENV, where ENV is a virtual environment that has it installed. `baseline` is an earlier newscrawl,
whose requests on sites with a whole sitemap are the most allowed. `newscrawl` may be a source tree, and is this
one by default.

    python -m benchmarks.period newscrawl=. baseline=DIR news-please=ENV trafilatura=ENV --pywb ENV --cache DIR
    python -m benchmarks.period --sites calendar 'more-*' --seed 3 --explain --keep DIR

    whole     the month's stories that were stored with every paragraph
    twice     those stored more than once
    extras    other stored pages
    requests  as the site and its web archive counted them
    rerun     the requests of a second run of newscrawl

There is no delay between requests. Totals leave out the site that offers no way back, where newscrawl's report must
name the days instead. The exit status is 1 if newscrawl misses a target. Needs root: it moves into a network namespace
of its own, so no request can leave loopback.
"""

import argparse
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from benchmarks.period import archive, invented, real, scoring, tools
from benchmarks.period.scoring import Score
from benchmarks.period.serving import Site, isolate, serving
from benchmarks.period.stories import Period

SITES = [*invented.KINDS, *real.NAMES]
ROW = "{:<22}{:<13}{:>7}{:>7}{:>7}{:>7}{:>9}{:>8}{:>7}{:>8}  {}"


def arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tools", nargs="*", metavar="NAME=ENV", default=[f"newscrawl={tools.HERE.parents[1]}"])
    parser.add_argument("--sites", nargs="+", default=["*"], help=f"names or patterns, of: {', '.join(SITES)}")
    parser.add_argument("--skip", nargs="+", default=[], help="names or patterns of sites to leave out")
    parser.add_argument("--seed", type=int, default=0, help="varies the stories, languages, addresses and markup")
    parser.add_argument("--months-back", type=int, default=5, choices=range(3, 11), metavar="3..10")
    parser.add_argument("--pywb", type=path, metavar="ENV", help="an environment that has pywb")
    parser.add_argument("--cache", type=path, metavar="DIR", help="keep the built WordPress, Hugo and Pelican sites")
    parser.add_argument("--keep", type=path, metavar="DIR", help="keep output, logs and requests in DIR/SITE/TOOL")
    parser.add_argument("--explain", action="store_true", help="list missed stories, extras and wasted requests")
    parser.add_argument("--jobs", type=int, default=2, help="sites crawled at a time")
    parser.add_argument("--limit", type=float, default=180, help="seconds allowed to a tool on a site")
    args = parser.parse_args()
    homes = {name: path(home) for name, _, home in (each.partition("=") for each in args.tools)}
    for name, home in homes.items():
        if name not in tools.NAMES or not ((home / "bin/python").exists() or (home / "newscrawl").is_dir()):
            parser.error(f"{name}={home}: expected one of {', '.join(tools.NAMES)}, and its environment")
    for pattern in args.sites + args.skip:
        if not any(fnmatch(name, pattern) for name in SITES):
            parser.error(f"no site is called {pattern}")
    args.tools = [tools.Tool(name, home, args.limit) for name, home in homes.items()]
    chosen = [name for name in SITES if any(fnmatch(name, pattern) for pattern in args.sites)]
    args.sites = [name for name in chosen if not any(fnmatch(name, pattern) for pattern in args.skip)]
    return args


def past_month(months_back: int) -> Period:
    today = datetime.now(UTC).date()
    first = today.replace(day=1)
    for _ in range(months_back):
        first = (first - timedelta(1)).replace(day=1)
    return Period(first, today)


def trial(tool: tools.Tool, site: Site, period: Period, folder: Path) -> Score:
    shutil.rmtree(folder, ignore_errors=True)
    site.requests.clear()
    started = time.monotonic()
    status = tool.crawl(site, period, folder)
    seconds, articles = time.monotonic() - started, tools.stored(folder)
    result = scoring.score(site, tool.name, period, articles)
    result.exit, result.seconds = status, seconds
    if tool.name == "newscrawl":
        site.requests.append((0, "the second run"))
        tool.crawl(site, period, folder)
        result.rerun = len(site.requests) - result.requests - 1
        if more := len(tools.stored(folder)) - len(articles):
            result.faults.append(f"a second run stored {more} more articles")
        named = tool.days_not_reached(folder)
        result.days_not_reached = len(named)
        if not site.is_reachable and named != period.days:
            result.faults.append(f"the report names {len(named)} days as not reached, in place of the whole month")
    (folder / "requests").write_text("".join(f"{status} {url}\n" for status, url in site.requests))
    return result


def trials(chosen: list[tools.Tool], period: Period, folder: Path, site: Site) -> list[Score]:
    return [trial(tool, site, period, folder / site.name / tool.name) for tool in chosen]


def show(label: str, scores: list[Score]) -> None:
    sums = ((each.wanted, each.whole, len(each.twice), len(each.extras), each.requests) for each in scores)
    wanted, *_, requests = counts = [sum(column) for column in zip(*sums, strict=True)]
    rerun = "" if scores[0].rerun is None else sum(each.rerun for each in scores)
    seconds = f"{sum(each.seconds for each in scores):.1f}"
    ends = {"out of time" if each.exit < 0 else f"exit {each.exit}" for each in scores if each.exit}
    if days := sum(each.days_not_reached for each in scores):
        ends.add(f"reports {days} days not reached")
    row = ROW.format(
        label, scores[0].tool, *counts, f"{requests / wanted:.1f}", rerun, seconds, ", ".join(sorted(ends))
    )
    print(row.rstrip(), flush=True)


def main() -> int:
    args = arguments()
    real.require(args.sites)
    isolate()
    period, scores = past_month(args.months_back), []
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        publishers = [invented.invent(name, args.seed, period) for name in args.sites if name in invented.KINDS]
        if archived := [each for each in publishers if each.captures]:
            stack.enter_context(archive.pywb(args.pywb, archived, scratch / "pywb"))
        sites = [each.site for each in publishers]
        names = [name for name in args.sites if name in real.NAMES]
        sites += real.start(names, args.seed, period, args.cache or scratch, scratch, stack)
        stack.enter_context(serving(sites, scratch))
        print(f"{period.first} to {period.last}, seed {args.seed}")
        print(
            ROW.format(
                "site", "tool", "wanted", "whole", "twice", "extras", "requests", "a story", "rerun", "seconds", ""
            )
        )
        pool = ThreadPoolExecutor(args.jobs)
        stack.callback(pool.shutdown, cancel_futures=True)
        for results in pool.map(partial(trials, args.tools, period, args.keep or scratch), sites):
            scores += results
            for each in results:
                show(each.site.name, [each])
                lists = {"missed": each.missed, "twice": each.twice, "extra": each.extras, "wasted": each.wasted}
                for label, lines in lists.items() if args.explain else ():
                    print("".join(f"    {label} {line}\n" for line in lines), end="")
    for label, kinds in {"with whole sitemap": [True], "without": [False], "total": [True, False]}.items():
        for tool in args.tools:
            own = [each for each in scores if each.tool == tool.name and each.site.is_reachable]
            if group := [each for each in own if each.site.has_whole_sitemap in kinds]:
                show(label, group)
    missed = list(scoring.misses(scores))
    for miss in missed:
        print(f"missed: newscrawl {miss}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
