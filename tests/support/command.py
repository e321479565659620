"""Runs the real command on a config folder, and reads what it stored."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil

from newscrawl.config.folder import load
from newscrawl.ledger.opening import open_ledger
from support.forking import CAN_FORK, Fork

PATIENCE = 90


@dataclass
class Run:
    status: int
    out: str
    err: str


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while True:
        began = time.thread_time()
        if condition():
            return
        assert time.monotonic() < deadline, "the condition never came true"
        # A costly condition is asked less often, or it would take a core from what it waits for.
        time.sleep(0.01 + 5 * (time.thread_time() - began))


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Process:
    """The command, still running."""

    def __init__(self, arguments, home, number, stdin="", env=None, **options):
        self._out, self._err = home / f"out-{number}.txt", home / f"err-{number}.txt"
        (typed := home / f"in-{number}.txt").write_text(stdin, encoding="utf-8")
        command = [sys.executable, "-m", "newscrawl", *map(str, arguments)]
        inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        place = {"cwd": home, "env": inherited | {"HOME": str(home), "USERPROFILE": str(home)} | (env or {})}
        with self._out.open("w") as out, self._err.open("w") as err, typed.open() as given:
            # An interpreter reads some variables only as it starts.
            if env or options or not CAN_FORK:
                streams = {"stdin": given, "stdout": out, "stderr": err}
                self.popen = subprocess.Popen(command, start_new_session=True, **streams, **place, **options)
            else:
                self.popen = Fork(command, (typed, self._out, self._err), **place)

    @property
    def out(self):
        return self._out.read_text("utf-8")

    @property
    def err(self):
        return self._err.read_text("utf-8")

    def finish(self, expect=0):
        run = Run(self.popen.wait(PATIENCE), self.out, self.err)
        assert run.status == expect, f"{run.out}\n{run.err}"
        assert "Traceback" not in run.err, run.err
        assert "Warning:" not in run.err, run.err
        return run

    def stop(self):
        self.popen.terminate()
        return self.finish(expect=130)


class Corpus:
    """A config folder. Tests wait for no delay and no retry unless they ask for it."""

    def __init__(self, home):
        self.home, self.folder, self.processes = home, home / "corpus", []
        self.folder.mkdir()
        # Part of every configuration.
        self.sections = {}

    def configure(self, *sites, **sections):
        sections = self.sections | sections
        sections["Scrapy"] = {"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0} | sections.get("Scrapy", {})
        sections["Crawler"] = {"workers": 1} | sections.get("Crawler", {})
        lines = (
            f"[{name}]\n" + "".join(f"{key} = {value!r}\n" for key, value in keys.items())
            for name, keys in sections.items()
        )
        (self.folder / "config.cfg").write_text("".join(lines), encoding="utf-8")
        self.list_sites(*sites)
        return self

    def list_sites(self, *sites):
        entries = [{"url": site} if isinstance(site, str) else site for site in sites]
        (self.folder / "input_data.hjson").write_text(json.dumps({"base_urls": entries}))

    def start_bare(self, *arguments, **options):
        self.processes.append(Process(arguments, self.home, len(self.processes), **options))
        return self.processes[-1]

    def start(self, *arguments, **options):
        return self.start_bare(*arguments, "-c", self.folder, **options)

    def run(self, *arguments, expect=0, **options):
        return self.start(*arguments, **options).finish(expect)

    def run_bare(self, *arguments, expect=0, **options):
        return self.start_bare(*arguments, **options).finish(expect)

    def files(self):
        return sorted(path for path in (self.folder / "data").rglob("*") if path.is_file())

    def articles(self):
        found = [json.loads(path.read_bytes()) for path in self.folder.rglob("*.html.json")]
        return sorted(found, key=lambda each: (each["url"], each["version"]))

    def exported(self, *options):
        """The current versions, as `export` gives them."""
        self.run("export", file := self.home / "exported.jsonl", *options)
        found = [json.loads(line) for line in file.read_bytes().splitlines()]
        return sorted(found, key=lambda each: (each["url"], each["date_publish"] or ""))

    def paths(self):
        """The path and query of every stored version's URL."""
        return sorted(urlsplit(each["url"])._replace(scheme="", netloc="").geturl() for each in self.articles())

    def sql(self, statement):
        if self.sections.get("Fleet"):
            with open_ledger(load(self.folder)) as ledger, ledger.backend.single_statements() as connection:
                rows = connection.exec_driver_sql(statement)
                return list(map(tuple, rows)) if rows.returns_rows else []
        with closing(sqlite3.connect(self.folder / "ledger.sqlite", timeout=30)) as connection, connection:
            return connection.execute(statement).fetchall()

    def close(self):
        for process in self.processes:
            process.popen.kill()
            process.popen.wait()
