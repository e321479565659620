"""The tagged corpus file follows the ledger."""

import os
import signal
import subprocess
import sys

import pytest
from sqlalchemy import delete
from support.shelf import reserve

from newscrawl.errors import StoreError
from newscrawl.ledger import articles, schema, sites
from newscrawl.ledger.database import Ledger
from newscrawl.records import Article
from newscrawl.spiders.date_archive.tagged_file import TaggedFile

# Updates the file, and is killed at its nth wait for the disk.
KILLED_UPDATE = """
import itertools, os, pathlib, signal, sys
from newscrawl.ledger.database import Ledger
from newscrawl.spiders.date_archive.tagged_file import TaggedFile
folder, calls = pathlib.Path(sys.argv[1]), itertools.count(1)
os.fsync = lambda _: next(calls) == int(sys.argv[2]) and os.kill(os.getpid(), signal.SIGKILL)
TaggedFile(folder / "corpus.txt").update(Ledger(folder), "gazette")
"""


class Bench:
    def __init__(self, ledger):
        self.ledger, self.folder = ledger, ledger.folder
        self.file = self.folder / "corpus.txt"

    def store(self, name, text, site="gazette"):
        article = Article(url=f"https://{site}.example/{name}", title=name, maintext=text, extras={"tagged": text})
        with self.ledger.transaction() as connection:
            site_id = sites.begin_run(connection, site, {}).site_id
            reservation = reserve(
                connection, article, site_id, lambda variant: self.folder / f"{name}-{variant}", self.folder
            )
            articles.confirm(connection, [reservation.id])

    def updated(self, site="gazette"):
        TaggedFile(self.file).update(self.ledger, site)
        return self.file.read_text()


@pytest.fixture
def bench(tmp_path):
    with Ledger(tmp_path) as ledger:
        yield Bench(ledger)


def test_new_articles_are_appended_without_writing_the_rest_again(bench):
    bench.store("a", "a;")
    assert bench.updated() == "a;"
    bench.file.write_text("A;")
    bench.store("b", "b;")
    assert bench.updated() == "A;b;"


def test_a_new_version_replaces_the_old_and_what_the_file_held_before_stays(bench):
    bench.file.write_text("theirs;")
    bench.store("a", "a;")
    bench.store("b", "b;")
    assert bench.updated() == "theirs;a;b;"
    bench.store("a", "revised;")
    assert bench.updated() == "theirs;b;revised;"


def test_after_a_reset_the_file_holds_the_new_crawl(bench):
    bench.store("a", "a;")
    bench.updated()
    with bench.ledger.transaction() as connection:
        connection.execute(delete(schema.articles))
    bench.store("b", "b;")
    assert bench.updated() == "b;"


def test_sites_may_share_a_file(bench):
    bench.store("a", "a;", "herald")
    bench.store("b", "b;")
    bench.store("c", "c;", "other")
    assert bench.updated() == "b;"
    assert bench.updated("herald") == bench.updated() == "a;b;"


def test_a_file_that_another_program_changed_is_left_alone_until_it_is_moved(bench):
    bench.store("a", "a;")
    bench.updated()
    bench.file.write_text("a;theirs;")
    with pytest.raises(StoreError, match="changed by another program"):
        bench.updated()
    assert bench.file.rename(bench.folder / "moved").read_text() == "a;theirs;"
    assert bench.updated() == "a;"


@pytest.mark.parametrize("wait", [1, 2, 3, 4, 5])
def test_a_kill_at_any_step_leaves_each_article_once_after_the_next_update(bench, wait):
    bench.file.write_text("theirs;")
    bench.store("a", "a;")
    bench.updated()
    bench.store("b", "b;")
    killed = subprocess.run([sys.executable, "-c", KILLED_UPDATE, bench.folder, str(wait)], check=False)
    assert killed.returncode == -signal.SIGKILL
    if wait == 3:
        os.truncate(bench.file, len("theirs;a;b"))
    bench.store("c", "c;")
    assert bench.updated() == "theirs;a;b;c;"
