"""The sites that real programs make. Each is built once for a seed and a day, and kept in the cache."""

import functools
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random

from benchmarks.period import generated, wordpress
from benchmarks.period.languages import LANGUAGES
from benchmarks.period.serving import Site, from_server
from benchmarks.period.stories import Period, year_of_stories

NAMES = [
    "wordpress",
    "wordpress-no-sitemap",
    "wordpress-no-api",
    "hugo",
    "hugo-no-sitemap",
    "pelican",
    "pelican-no-sitemap",
]
ENGLISH = LANGUAGES[0]
ABOUT = ENGLISH.notices.split("|")[0]
NEEDS = {
    "wordpress": (
        ["php", "mariadbd", str(wordpress.SOURCE / "wp-content/themes/twentytwentyone")],
        "apt install wordpress wordpress-theme-twentytwentyone php-cli php-mysql php-xml mariadb-server",
    ),
    "hugo": (["hugo"], "apt install hugo"),
    "pelican": (["pelican"], "pip install pelican pelican-sitemap, and put its bin folder on PATH"),
}


def require(names: list[str]) -> None:
    """Ends the run with what to install, if a program that these sites need is missing."""
    for program, (parts, advice) in NEEDS.items():
        is_wanted = any(name in NAMES and name.startswith(program) for name in names)
        if is_wanted and not all(Path(part).is_dir() if "/" in part else shutil.which(part) for part in parts):
            sys.exit(f"{program} is missing: {advice}. Or leave it out with --skip '{program}*'")


def cached(folder: Path, build: Callable[[Path], None]) -> Path:
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
            build(Path(draft))
            Path(draft).rename(folder)
    return folder


def start(names: list[str], seed: int, period: Period, cache: Path, scratch: Path, stack: ExitStack) -> list[Site]:
    """The sites of these names, with their servers running until the stack closes."""
    sites, cache = [], cache / f"{period.today}-seed-{seed}"
    for name in names:
        program = name.partition("-")[0]
        stories = year_of_stories(ENGLISH, Random(f"{program} {seed}"), period.today)
        site = Site(name, f"{name}.example", stories, {}, None, has_whole_sitemap=name == program)
        if program == "wordpress":
            permalinks, path = list(wordpress.PERMALINKS.items())[seed % len(wordpress.PERMALINKS)]
            if not (scratch / program).exists():
                built = cached(cache / program, functools.partial(wordpress.build, stories, permalinks, ABOUT))
                stack.enter_context(wordpress.serving(built, scratch / program))
            site.addresses = {form.format(story): story for form in (path, "/?p={0.number}") for story in stories}
            # As behind a page cache, which spares the CPU for the tools.
            site.answer = functools.cache(from_server(wordpress.PORT, site.host))
        else:
            build, path_of = generated.GENERATORS[program]
            generated.serve_files(site, cached(cache / name, functools.partial(build, site, ABOUT)) / "public")
            site.addresses = {path_of(story): story for story in stories}
        sites.append(site)
    return sites
