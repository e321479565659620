import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import delete, func, select, update

from newscrawl.cli import corpus
from newscrawl.corpus.index import INDEX_FILE, file, full_text
from newscrawl.errors import StoreError
from newscrawl.ledger import articles, schema


def documents(shelf):
    with shelf.index.caught_up(full_text.FullText()) as snapshot:
        return snapshot.index.scalar(select(func.count()).select_from(full_text.documents))


def test_only_current_versions_are_found(shelf):
    shelf.store([shelf.article("a", "ferry"), shelf.article("b", "bus")])
    assert shelf.found("ferry") == ["a"]
    shelf.add("a", "bridge")
    shelf.store([shelf.article("b", "bridge"), shelf.article("c", "ferry")], confirmed=False)
    assert (shelf.found("ferry"), shelf.found("bridge"), shelf.found("bus")) == ([], ["a"], ["b"])


def test_a_version_rewritten_in_place_is_indexed_again_and_dead_text_does_not_pile_up(shelf):
    shelf.add("a", "edition0")
    for number in range(10):
        assert shelf.found(f"edition{number}") == ["a"]
        assert shelf.found(f"edition{number - 1}") == []
        with shelf.ledger.transaction() as connection:
            rewritten = articles.derived_columns(shelf.article("a", f"edition{number + 1}"))
            connection.execute(update(schema.articles).values(serial=articles.next_serial(connection), **rewritten))
    assert documents(shelf) <= 3


@pytest.mark.parametrize("fleet_section", ["sqlite"], indirect=True)
def test_a_ledger_that_was_replaced_or_restored_is_indexed_afresh(shelf):
    shelf.add("a", "ferry")
    assert shelf.found("ferry") == ["a"]
    with shelf.ledger.transaction() as connection:
        connection.execute(delete(schema.articles))
    shelf.add("a", "bridge")  # The same id, key and serial as before.
    assert (shelf.found("ferry"), shelf.found("bridge")) == ([], ["a"])

    with (
        closing(sqlite3.connect(shelf.ledger.folder / "ledger.sqlite")) as live,
        closing(sqlite3.connect(":memory:")) as backup,
    ):
        live.backup(backup)
        shelf.add("a", "tunnel")
        assert shelf.found("bridge") == []
        backup.backup(live)
    assert (shelf.found("tunnel"), shelf.found("bridge")) == ([], ["a"])


def test_a_command_killed_between_batches_or_inside_one_is_continued(shelf, corpus, monkeypatch):
    shelf.store([shelf.article(text="ferry") for _ in range(10)])
    (corpus.home / "sitecustomize.py").write_text(
        "import os\n"
        "from newscrawl.corpus.index import file, full_text\n"
        "file.BATCH, absorb = 3, full_text.FullText.absorb\n"
        "def dying(self, index, changes, ledger):\n"
        "    absorb(self, index, changes, ledger)\n"
        "    if changes[0].id > 6: os.kill(os.getpid(), 9)\n"
        "full_text.FullText.absorb = dying\n"
    )
    corpus.run("search", "ferry", env={"PYTHONPATH": str(corpus.home)}, expect=-9)
    told = []
    shelf.index = replace(shelf.index, progress=lambda *counts: told.append(counts))
    assert len(shelf.found("ferry")) == documents(shelf) == 10
    assert told == [(0, 4), (4, 4)]


def test_two_searches_at_once_share_the_work(shelf, monkeypatch):
    monkeypatch.setattr(file, "BATCH", 2)
    shelf.store([shelf.article(text="ferry") for _ in range(60)])
    with ThreadPoolExecutor(3) as threads:
        assert [len(each) for each in threads.map(shelf.found, ["ferry"] * 3)] == [60] * 3
    assert documents(shelf) == 60


def test_the_tools_and_a_writer_never_wait_for_each_other(shelf):
    shelf.add("a", "ferry")
    with shelf.ledger.transaction():
        assert shelf.found("ferry") == ["a"]
        assert shelf.coverage().total.stored == 1
    with shelf.index.caught_up(full_text.FullText()):
        shelf.add("b", "ferry")
    assert sorted(shelf.found("ferry")) == ["a", "b"]


def test_a_damaged_index_is_thrown_away(shelf):
    shelf.add("a", "ferry")
    (shelf.folder / INDEX_FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="run the command again"):
        shelf.found("ferry")
    assert shelf.found("ferry") == ["a"]


def test_a_plain_export_and_a_report_build_no_index(shelf):
    shelf.add("a", "ferry")
    shelf.run("export", shelf.folder / "out.jsonl")
    shelf.run("report")
    assert not (shelf.folder / INDEX_FILE).exists()


def test_a_long_wait_is_explained_on_standard_error(shelf, monkeypatch):
    monkeypatch.setattr(corpus, "QUIET_SECONDS", 0)
    shelf.add("a", "ferry")
    first, second = shelf.run("search", "ferry", "--json"), shelf.run("search", "ferry", "--json")
    assert (first.stderr, second.stderr) == ("Indexing new articles: 0 of 1\n", "")
    assert first.stdout == second.stdout
