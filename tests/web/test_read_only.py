"""A corpus that its reader may not write to."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.read_only import make_read_only
from support.shelf import Shelf

from newscrawl.config.folder import load
from newscrawl.errors import StoreError
from newscrawl.ledger import migrations
from newscrawl.ledger.backends import LEDGER_FILE, Sqlite
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import exclusive
from newscrawl.ledger.read_only import cache_folder, with_current_schema
from newscrawl.ledger.sites import begin_run

pytestmark = pytest.mark.slow

URL = "https://gazette.example/wall"


def fill(ledger):
    shelf = Shelf(ledger)
    for count in ("Two", "Three"):
        shelf.add("wall", f"{count} ferries were late.")
    return shelf


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_tool_reads_it_and_a_crawl_is_refused(corpus, dashboard):
    corpus.configure("https://gazette.example/", Scrapy={"LOG_FILE": "log.txt"})
    with exclusive(load(corpus.folder)) as ledger:
        fill(ledger)
    reader, before = make_read_only(corpus.folder), contents(corpus.folder)

    def asked(*arguments):
        return json.loads(corpus.run(*arguments, "--json", **reader).out)

    assert asked("export", corpus.home / "all.jsonl", "--unique")["articles"] == 1
    assert asked("search", "three")["total"] == asked("report")["total"]["stored"] == 1
    assert asked("why", URL)["article"]["version"] == len(asked("history", URL)) == 2
    assert asked("duplicates")["total"] == 0
    assert [each["state"] for each in asked("status")] == ["interrupted"]
    served = dashboard(**reader)
    served.wait_for_index(URL)
    assert served.get("/search", q="three").texts("mark") == ["Three"]
    assert served.metrics()["articles", "gazette.example"] == 1
    assert "cannot write to" in corpus.run("sync", expect=1, **reader).err
    assert contents(corpus.folder) == before


@pytest.mark.parametrize("lost", [None, "-shm"])
def test_what_a_killed_crawl_left_in_the_log_is_read_though_the_index_is_behind(corpus, lost):
    with Ledger(corpus.configure().folder) as ledger:
        shelf = fill(ledger)
        assert shelf.found("late") == ["wall"]
        shelf.add("tram", "The tram was late.")
        left = contents(corpus.folder)
    for path, content in left.items():
        if not (lost and path.name.endswith(lost)):
            path.write_bytes(content)
    reader, before = make_read_only(corpus.folder), contents(corpus.folder)
    assert json.loads(corpus.run("search", "late", "--json", **reader).out)["total"] == 2
    assert contents(corpus.folder) == before


def test_another_users_running_crawl_is_seen(corpus):
    with exclusive(load(corpus.configure("https://gazette.example/").folder)) as ledger:
        fill(ledger)
        statuses = corpus.run("status", "--json", **make_read_only(corpus.folder)).out
    assert [each["state"] for each in json.loads(statuses)] == ["running"]


def test_a_crawl_that_begins_during_a_read_fails_the_read(corpus):
    with Ledger(corpus.folder) as ledger:
        fill(ledger)
    with (
        Ledger(corpus.folder, Sqlite(corpus.folder, read_only=True)) as reader,
        pytest.raises(StoreError, match="changed it while it was read"),
        reader.transaction(writes=False),
        Ledger(corpus.folder) as writer,
        writer.transaction() as connection,
    ):
        begin_run(connection, "long" * 5000, {})


def test_an_older_schema_is_read_from_one_migrated_copy_that_follows_the_original(corpus, monkeypatch):
    with Ledger(corpus.folder) as ledger:
        fill(ledger)
    steps = [*migrations.STEPS, lambda connection: connection.exec_driver_sql("alter table sites add column new text")]
    monkeypatch.setattr(migrations, "STEPS", steps)
    monkeypatch.setattr("newscrawl.ledger.database.migrate", lambda connection: migrations.migrate(connection, steps))
    monkeypatch.setenv("XDG_CACHE_HOME", str(corpus.home / "cache"))

    def read():
        with Ledger(corpus.folder, with_current_schema(Sqlite(corpus.folder, read_only=True))) as copy:
            with pytest.raises(StoreError, match="it is read-only"), copy.transaction():
                pass
            rows = copy.read(lambda connection: connection.exec_driver_sql("select name, new from sites").all())
        (file,) = cache_folder(corpus.folder).rglob(LEDGER_FILE)
        return rows, file.stat().st_mtime_ns

    before = contents(corpus.folder)
    assert read() == read()
    assert contents(corpus.folder) == before
    with closing(sqlite3.connect(corpus.folder / LEDGER_FILE)) as connection, connection:
        connection.execute("update sites set name = 'Gazette'")
    assert read()[0] == [("Gazette", None)]


def test_a_user_without_a_home_gets_a_private_temporary_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    root = cache_folder(tmp_path / "corpus").parent
    assert (root.parent, root.stat().st_mode & 0o777) == (tmp_path, 0o700)
