"""Runs each tool on one site, and reads what it stored."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from benchmarks import rig
from benchmarks.crawl import NO_MANNERS
from benchmarks.period.archive import COLLECTION
from benchmarks.period.serving import Site
from benchmarks.period.stories import Period

NAMES = ("newscrawl", "baseline", "news-please", "trafilatura")
HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Tool:
    """A tool in a virtual environment, or a source tree of newscrawl that this interpreter can run."""

    name: str
    home: Path
    limit: float

    def crawl(self, site: Site, period: Period, folder: Path) -> int:
        """Returns the exit status. Every tool writes an `.html.json` file for each article."""
        config, out = folder / "config", folder / "out"
        config.mkdir(parents=True, exist_ok=True)
        if self.name == "trafilatura":
            script = [HERE / "trafilatura_script.py", site.url, str(period.first), str(period.last), out]
            return self._run([self.home / "bin/python", "-P", *script], folder)
        if self.name == "news-please":
            (config / "config.cfg").write_text(self._news_please_settings(period, out))
            (config / "sitelist.hjson").write_text(rig.site_list([_news_please_entry(site)]))
            return self._run([self.home / "bin/news-please", "-c", config], folder)
        entry: dict[str, object] = {"url": site.url, "start_date": str(period.first), "end_date": str(period.last)}
        if site.archive and self.name == "newscrawl":
            entry["web_archive"] = [f"http://{site.archive_host}/{COLLECTION}/"]
        (config / "config.cfg").write_text(f"[Files]\nworking_path = {out}\n{NO_MANNERS}")
        (config / "input_data.hjson").write_text(rig.site_list([entry]))
        return self._newscrawl(["crawl"], folder, "log")

    def days_not_reached(self, folder: Path) -> set[date]:
        """The days that newscrawl's report names, when it is given no dates."""
        if self._newscrawl(["report", "--json"], folder, "report.json"):
            return set()
        sites = json.loads((folder / "report.json").read_bytes())["sites"]
        ranges = [each for site in sites if site.get("days") for each in site["days"]["not_reached"]]
        ends = [(date.fromisoformat(each["first"]), date.fromisoformat(each["last"])) for each in ranges]
        return {first + timedelta(at) for first, last in ends for at in range((last - first).days + 1)}

    def _newscrawl(self, arguments: list[str], folder: Path, output: str) -> int:
        python = self.home / "bin/python"
        command = [python if python.exists() else sys.executable, "-m", "newscrawl", *arguments, "-c", "config"]
        return self._run(command, folder, output)

    def _run(self, command: list[str | Path], folder: Path, output: str = "log") -> int:
        env = os.environ | {"HOME": str(folder), "PYTHONPATH": str(self.home)}
        with (folder / output).open("ab") as sink, (folder / "log").open("ab") as log:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=sink, stderr=log, cwd=folder, env=env, start_new_session=True
            )
        try:
            return process.wait(self.limit)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return process.wait()

    def _news_please_settings(self, period: Period, out: Path) -> str:
        """Its shipped settings, with its date filter on and no image downloads."""
        text = next(self.home.glob("lib/*/site-packages/newsplease/config/config.cfg")).read_text()
        values = {
            "working_path": f"{out}/",
            "start_date": f"'{period.first} 00:00:00'",
            "end_date": f"'{period.last} 23:59:59'",
            "strict_mode": True,
        }
        for key, value in values.items():
            text = re.sub(rf"(?m)^{key} = .*", f"{key} = {value}", text)
        date_filter = "'newsplease.pipeline.pipelines.DateFilter': 150,"
        return re.sub(r"(?m)^ITEM_PIPELINES = \{", rf"\g<0>{date_filter}", text).replace(
            "extractors = ['newspaper_extractor'",
            "extractors = [('newspaper_extractor_no_images', 'NewspaperExtractorNoImages')",
        )


def _news_please_entry(site: Site) -> dict[str, object]:
    """Its default heuristics would refuse every page of a site without Open Graph tags, so they are eased there."""
    if site.answer and b"og:type" not in site.answer(next(iter(site.addresses))).body:
        eased = {"og_type": False}
        condition = "linked_headlines or self_linked_headlines"
        return {"url": site.url, "overwrite_heuristics": eased, "pass_heuristics_condition": condition}
    return {"url": site.url}


def stored(folder: Path) -> list[tuple[str, str]]:
    """The address and the text of each stored article."""
    articles = []
    for path in (folder / "out").rglob("*.html.json"):
        with suppress(ValueError):  # A tool that ran out of time may have left half a file.
            articles.append(json.loads(path.read_bytes()))
    return [(article["url"], article["maintext"] or "") for article in articles]
