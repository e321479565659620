"""Runs each tool on one site, and reads what it stored."""

import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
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
    """A tool in a virtual environment. `newscrawl` and `baseline` may be source trees instead."""

    name: str
    home: Path
    limit: float

    def crawl(self, site: Site, period: Period, folder: Path) -> int:
        """Returns the exit status. Every tool writes an `.html.json` file for each article."""
        config, out = folder / "config", folder / "out"
        config.mkdir(parents=True, exist_ok=True)
        if self.name == "trafilatura":
            script = [HERE / "trafilatura_script.py", site.url, str(period.first), str(period.last), out]
            return self._run([self.home / "bin/python", "-P", *script], folder, "log")
        if self.name == "news-please":
            (config / "config.cfg").write_text(self._news_please_settings(period, out))
            (config / "sitelist.hjson").write_text(rig.site_list([{"url": site.url}]))
            return self._run([self.home / "bin/news-please", "-c", config], folder, "log")
        entry: dict[str, object] = {"url": site.url, "start_date": str(period.first), "end_date": str(period.last)}
        if site.archive and self.name == "newscrawl":
            entry["web_archive"] = [f"http://{site.archive_host}/{COLLECTION}/"]
        (config / "config.cfg").write_text(f"[Files]\nworking_path = {out}\n{NO_MANNERS}")
        (config / "input_data.hjson").write_text(rig.site_list([entry]))
        return self.newscrawl(["crawl"], folder, "log")

    def newscrawl(self, arguments: list[str], folder: Path, log: str) -> int:
        python = self.home / "bin/python"
        command = [python if python.exists() else sys.executable, "-m", "newscrawl", *arguments, "-c", "config"]
        return self._run(command, folder, log)

    def _run(self, command: list[str | Path], folder: Path, log: str) -> int:
        env = os.environ | {"HOME": str(folder), "PYTHONPATH": str(self.home)}
        with (folder / log).open("ab") as sink:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink, cwd=folder, env=env, start_new_session=True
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


def stored(folder: Path) -> list[tuple[str, str]]:
    """The address and the text of each stored article."""
    articles = [json.loads(path.read_bytes()) for path in (folder / "out").rglob("*.html.json")]
    return [(article["url"], article["maintext"] or "") for article in articles]
