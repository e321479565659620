"""Imports 1,000 invented NewsGrabber service files, and scans watched pages that are built to be slow."""

import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from newscrawl.config.folder import load
from newscrawl.spiders.watch.parsing import urls_in

FILES = 1000
MOST_SECONDS = 5
SMALL_PAGE, GROWTH = 250_000, 8
# Twice what linear growth gives, and a quarter of what quadratic growth would.
MOST_SLOWDOWN = 2 * GROWTH
AWKWARD = ('href="', "href= ", '"/', "'/a", "<link> ", "<base ", "http://", "xmlns:a", " ", "&a", "\\", "(", ")")


def service(number: int) -> str:
    """NewsGrabber's own files have five URLs on average."""
    sections = range(random.Random(number).randint(1, 10))
    urls = ",\n        ".join(f"'https://www.gazette{number}.example/section-{each}/rss.xml'" for each in sections)
    return (
        f"refresh = {1 + number % 11}\nversion = 20240305.01\n\nurls = [{urls}]\n"
        f"regex = [r'^https?:\\/\\/[^\\/]*gazette{number}\\.example']\nvideoregex = [r'\\/clips\\/']\nliveregex = []\n"
    )


def imports_in_time() -> bool:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(FILES):
            (folder / f"web__gazette{number}_example.py").write_text(service(number))
        started = time.monotonic()
        run = subprocess.run([sys.executable, "-m", "newscrawl", "import", folder], capture_output=True, check=True)
        seconds = time.monotonic() - started
        (folder / "input_data.hjson").write_bytes(run.stdout)
        sites = len(load(folder).read_sites())
    print(f"{FILES:,} service files: {sites:,} sites in {seconds:.2f} s, start-up included (target: {MOST_SECONDS} s)")
    return sites == FILES and seconds < MOST_SECONDS


def scan_seconds(opening: str, piece: str, size: int) -> float:
    text, times = opening + piece * (size // len(piece)), []
    for _ in range(3):
        started = time.process_time()
        urls_in(text, "https://gazette.example/")
        times.append(time.process_time() - started)
    return min(times)


def scans_in_linear_time() -> bool:
    slowdown = max(
        scan_seconds(opening, piece, SMALL_PAGE * GROWTH) / scan_seconds(opening, piece, SMALL_PAGE)
        for opening in ("", "href", "http://a.example/")
        for piece in AWKWARD
    )
    print(f"A page {GROWTH} times the size takes at worst {slowdown:.1f} times as long (target: {MOST_SLOWDOWN})")
    return slowdown < MOST_SLOWDOWN


if __name__ == "__main__":
    results = [imports_in_time(), scans_in_linear_time()]
    sys.exit(not all(results))
