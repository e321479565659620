"""Fail if the built-in extractor's accuracy on a corpus falls below the pinned floors.

The shipped models were fitted to this corpus, so these figures catch regressions and say nothing of new sites.
`python -m training` reports the figures that do.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.corpus import pages
from benchmarks.extractors import newscrawl
from benchmarks.score import Report, measure

# At most a point below what the shipped models reach, and half a point for text. A floor may rise, but never fall.
FLOORS: Report = {
    "fundus": {
        "authors": 0.938,
        "day": 0.983,
        "instant": 0.99,
        "kept": 0.993,
        "language": 0.99,
        "title": 0.955,
        "text_f1": 0.98,
    },
    "htmldate": {"day": 0.915},
    "not-articles": {"rejected": 0.986},
    "trafilatura": {"authors": 0.765, "snippet_f1": 0.954},
    "wcxb": {"day": 0.867, "kept": 0.988, "title": 0.914, "text_f1": 0.963},
}


def shortfalls(report: Report) -> list[str]:
    found = [f"{crashes} pages crashed the extractor"] if (crashes := report["all"]["crashes"]) else []
    for name, floors in FLOORS.items():
        for figure, floor in floors.items():
            value = report.get(name, {}).get(figure)
            if value is None:
                found.append(f"{name} {figure} was not measured")
            elif value < floor:
                found.append(f"{name} {figure} is {value}, below its floor of {floor}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder of SET.tar.xz archives")
    report, _ = measure(newscrawl(), pages(parser.parse_args().corpus))
    if problems := shortfalls(report):
        sys.exit("\n".join(problems))
    print(f"Every figure is at or above its floor, on {report['all']['pages']} pages.")


if __name__ == "__main__":
    main()
