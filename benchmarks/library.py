"""Times `import newscrawl`, and the first and later calls of `from_url`. `growth` has the other calls."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import newscrawl
from benchmarks import rig
from benchmarks.growth_inputs import page

MOST_IMPORT_MS = 150
MOST_LATER_CALL_MS = 100
UNHURRIED = {"Scrapy": {"DOWNLOAD_DELAY": 0}}


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def imports_in_time() -> bool:
    script = "import time; at = time.perf_counter(); import newscrawl; print(1000 * (time.perf_counter() - at))"
    taken = median(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(9))
    print(f"import newscrawl: {taken:.0f} ms (at most {MOST_IMPORT_MS})")
    return taken <= MOST_IMPORT_MS


def starts_once(url: str) -> bool:
    first, *later = (milliseconds(lambda: newscrawl.from_url(url, config=UNHURRIED)) for _ in range(30))
    print(f"from_url: {first:.0f} ms at first, then {median(later):.1f} ms (at most {MOST_LATER_CALL_MS})")
    return median(later) <= MOST_LATER_CALL_MS


def main() -> int:
    rig.isolate()
    with TemporaryDirectory() as name, rig.nginx(root := Path(name)):
        site = rig.Site(root, 0)
        (path,) = site.publish(iter([page(0, 12)]), 1)
        return int(not all([imports_in_time(), starts_once(site.url + path)]))


if __name__ == "__main__":
    sys.exit(main())
