"""A ledger that is lost beside its articles does not pass for a new corpus."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.captures import packed, story
from support.command import Corpus

from newscrawl.ledger.backends import LEDGER_FILE
from newscrawl.ledger.loss import MARK_FILE


def pipelines(*names):
    return {"ITEM_PIPELINES": {f"newscrawl.pipelines.{name}": 200 + at for at, name in enumerate(names)}}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".sqlite-shm"}


def delete_all_of_it(file):
    for each in file.parent.glob("ledger.*"):
        each.unlink()


def delete_its_rows(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("delete from articles; delete from links; delete from sites")


def cut_beside_a_log(file):
    """As a copy that was interrupted, of a crawl that was killed."""
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("create table scratch (a)")
        before = contents(file.parent)
    for path, content in before.items():
        path.write_bytes(content[:16384] if path == file else content)


LOSSES = {
    "emptied": lambda file: os.truncate(file, 0),
    "one byte left": lambda file: os.truncate(file, 1),
    "one page left": lambda file: os.truncate(file, 4096),
    "last bytes gone": lambda file: os.truncate(file, file.stat().st_size - 10),
    "cut beside a log": cut_beside_a_log,
    "deleted": os.unlink,
    "deleted with its neighbours": delete_all_of_it,
    "without rows": delete_its_rows,
}


@pytest.fixture
def crawled(corpus, web):
    corpus.configure(web.with_feed(web.publish([1, 2]))).run()
    return corpus


@pytest.mark.parametrize("loss", LOSSES)
def test_a_crawl_is_refused_with_nothing_changed_until_a_reset(crawled, loss):
    (notes := crawled.files()[0].with_name("notes.json")).write_text("{}")
    LOSSES[loss](crawled.folder / LEDGER_FILE)
    before = contents(crawled.folder)
    assert "Restore it from a backup" in crawled.run(expect=1).err
    assert contents(crawled.folder) == before
    assert "Deleted 2 articles'" in crawled.run("reset", "--yes").out
    assert crawled.files() == [notes]
    assert "2 new" in crawled.run().out


def test_every_command_refuses(crawled, web):
    (file := crawled.home / "in.warc.gz").write_bytes(packed(story(1)))
    os.truncate(crawled.folder / LEDGER_FILE, 0)
    before, url = contents(crawled.folder), web.url("/news/1")
    for command in (
        *(f"export {crawled.home}/all.jsonl", "search ferry", "report", f"why {url}", f"history {url}", "duplicates"),
        *("status", "serve --port 0", "sync", "reextract", f"warc {file}", "ctl pause", "reset html --yes"),
    ):
        assert "it is empty, but articles are stored" in crawled.run(*command.split(), expect=1).err, command
    assert contents(crawled.folder) == before


@pytest.mark.parametrize("store", ["HtmlFileStorage", "WarcStorage", "RedisStorage"])
def test_a_corpus_without_json_files_is_protected_too(corpus, web, redis, store):
    corpus.configure(web.with_feed(web.publish([1])), Scrapy=pipelines(store), Redis=redis.section()).run()
    (corpus.folder / LEDGER_FILE).unlink()
    assert "it is missing, but" in corpus.run(expect=1).err
    corpus.run("reset", "--yes")
    assert "1 new" in corpus.run().out


def test_a_blank_database_in_place_of_the_ledgers_is_refused(corpus, web, postgresql):
    feed = web.with_feed(web.publish([1]))
    corpus.configure(feed, Fleet={"ledger": postgresql.new_url()}).run()
    for fleet in ({"ledger": postgresql.new_url()}, {}):
        assert "but articles are stored" in corpus.configure(feed, Fleet=fleet).run(expect=1).err
    assert len(corpus.articles()) == 1


@pytest.mark.parametrize("begun", ["", "pragma journal_mode = wal"])
def test_a_first_run_that_was_killed_in_a_folder_of_news_please_starts_again(corpus, web, begun):
    (theirs := corpus.folder / "data/2019/story.html").parent.mkdir(parents=True)
    theirs.write_text("<p>Old news")
    theirs.with_suffix(".html.json").write_text(json.dumps({"filename": theirs.name, "localpath": str(theirs)}))
    with closing(sqlite3.connect(corpus.folder / LEDGER_FILE)) as connection:
        connection.execute(begun)
    (corpus.folder / "ledger.lock").touch()
    corpus.configure(web.with_feed(web.publish([1])))
    assert "nothing has been crawled" in corpus.run("report", expect=2).err
    assert "1 new" in corpus.run().out


def test_deleting_the_articles_too_starts_a_new_corpus(crawled):
    shutil.rmtree(crawled.folder / "data")
    (crawled.folder / LEDGER_FILE).unlink()
    assert (crawled.folder / MARK_FILE).exists()
    assert "2 new" in crawled.run().out


def test_a_second_corpus_may_share_a_folder_for_its_files(corpus, web, tmp_path_factory):
    files = {"local_data_directory": f"{corpus.home}/shared/%url_file_name.html"}
    feed = web.with_feed(web.publish([1]))
    corpus.configure(feed, Files=files).run()
    with closing(Corpus(tmp_path_factory.mktemp("second"))) as second:
        assert "1 new" in second.configure(feed, Files=files).run().out


def test_a_checkpoint_that_was_killed_half_way_is_no_damage(crawled):
    file = crawled.folder / LEDGER_FILE
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("create table scratch as select zeroblob(50000)")
        size, log = file.stat().st_size, file.with_suffix(".sqlite-wal").read_bytes()
    os.truncate(file, size + 100)
    file.with_suffix(".sqlite-wal").write_bytes(log)
    assert "0 new" in crawled.run().out
