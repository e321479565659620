"""The command from start to stop, beside whatever else happens to the corpus."""

import os
import socket
import sqlite3
import threading
from contextlib import closing

import psutil
import pytest
from support.command import PATIENCE, wait_until
from support.pages import article
from support.shelf import Shelf

from newscrawl.corpus.index import INDEX_FILE
from newscrawl.drops import Drop, Reason
from newscrawl.ledger import commands, members
from newscrawl.ledger.database import Ledger

pytestmark = pytest.mark.slow


def test_it_follows_a_crawl_from_an_empty_folder_and_changes_nothing(corpus, web, dashboard):
    served = dashboard().wait_for_count()
    assert served.get("/").texts("h2") == ["Nothing has been crawled yet"]
    assert [served.get(path).status for path in ("/coverage", "/search?q=a", "/metrics", "/article")] == [
        200,
        200,
        200,
        404,
    ]
    assert list(corpus.folder.iterdir()) == []

    may_answer = threading.Event()
    paths = web.publish([1, 2, 3])
    web["/news/3"] = lambda _: may_answer.wait(PATIENCE) and article(3)
    corpus.configure({"url": web.with_feed(paths), "name": "gazette"})
    crawl = corpus.start()
    wait_until(lambda: served.metrics().get(("articles", "gazette")) == 2)
    wait_until(lambda: served.get("/").texts(".state") == ["running"])
    wait_until(lambda: served.get("/search", q="harbour").texts("h2") == ["2 articles"])
    may_answer.set()
    crawl.finish()

    def state():
        return corpus.files(), [corpus.sql(f"SELECT * FROM {table}") for table in ("sites", "links", "articles")]

    before = state()
    wait_until(lambda: served.get("/").texts(".state") == ["ok"])
    assert served.get("/article", url=web.url("/news/3")).texts("h1") == ["Harbour report number 3 is out"]
    workers = psutil.Process(served.process.popen.pid).children()
    served.process.stop()
    assert state() == before
    assert [each.is_running() for each in workers] == [False] * 3


def test_no_page_waits_for_the_index_and_each_says_what_it_lacks(corpus, dashboard):
    url = "https://gazette.example/a"
    with Ledger(corpus.folder) as ledger, closing(sqlite3.connect(corpus.folder / INDEX_FILE, timeout=60)) as index:
        shelf = Shelf(ledger)
        shelf.add("a", "ferry")
        served = dashboard()
        served.wait_for_index(url)
        index.execute("BEGIN IMMEDIATE")
        shelf.add("b", "ferry")
        page = served.get("/search", q="ferry")
        assert page.texts("h2") == ["1 article"]
        assert "not complete yet. The index is catching up with 1 new or changed article." in page.texts(".notice")[0]
        assert "not complete yet" in served.get("/article", url=url).texts("#duplicates")[0]
        index.rollback()
        served.wait_for_index(url)
        assert served.get("/search", q="ferry").texts("h2") == ["2 articles"]

    (corpus.folder / "damaged").write_bytes(b"damaged" * 1000)
    (corpus.folder / "damaged").replace(corpus.folder / INDEX_FILE)
    assert served.get("/article", url=url).texts("h1") == ["Story a"]
    wait_until(lambda: served.get("/search", q="ferry").texts("h2") == ["2 articles"])


def test_old_figures_never_pass_for_new_ones(corpus, dashboard):
    corpus.configure("https://gazette.example/")
    served = dashboard().wait_for_count()
    corpus.list_sites({"url": "https://gazette.example/", "limti": 3})
    wait_until(lambda: served.get("/metrics").status == 503)
    page = served.get("/")
    assert "out of date" in page.texts(".notice")[0]
    assert "did you mean 'limit'" in page.texts(".notice")[0]
    assert page.texts(".state") == ["not run yet"]

    corpus.list_sites("https://wire.example/")
    wait_until(lambda: served.get("/metrics").status == 200)
    assert served.get("/").texts(".notice, th[scope=row]") == ["wire.example"]


def test_a_pause_shows_and_needs_no_attention(corpus, dashboard):
    corpus.configure("https://gazette.example/")
    with Ledger(corpus.folder) as ledger, ledger.transaction() as connection:
        commands.set_pause(connection, True, "ada")
    served = dashboard().wait_for_count()
    assert served.get("/", state="paused").texts(".troubled, .chips a, .state") == ["all 1", "paused 1", "paused"]
    metrics = served.metrics()
    assert (metrics["sites", "paused"], metrics["site_needs_attention", "gazette.example"]) == (1, 0)


def test_articles_can_be_read_before_there_are_figures_which_come_even_after_a_kill(corpus, dashboard):
    with Ledger(corpus.folder) as ledger:
        Shelf(ledger).add("a", "ferry")
    # Reading a pipe lasts for as long as the test likes.
    os.mkfifo(site_list := corpus.folder / "input_data.hjson")
    served = dashboard()
    waiting = served.get("/")
    assert (waiting.status, waiting.headers["Refresh"], waiting.texts("h1")) == (503, "2", ["Counting the corpus"])
    assert served.get("/metrics").status == 503
    assert served.get("/search").texts(".headline") == ["Story a"]
    assert served.get("/article", url="https://gazette.example/a").texts("h1") == ["Story a"]
    with site_list.open("w"):
        site_list.unlink()
        # One of them is in the middle of its round.
        for worker in psutil.Process(served.process.popen.pid).children():
            worker.kill()
    assert served.wait_for_count().get("/").texts(".state") == ["not listed"]


def test_every_page_works_on_each_kind_of_ledger(ledger, dashboard):
    shelf, url = Shelf(ledger), "https://gazette.example/a"
    shelf.add("undated", "A ferry.")
    for text in ("One ferry.", "Two ferries."):
        shelf.add("a", text, published="2024-03-05")
    shelf.meet("gone", Drop(Reason.STATUS, "404"))
    with ledger.transaction() as connection:
        members.join(connection, "north", "home", "token", 8, 3600)
    served = dashboard()
    served.wait_for_index(url)
    overview = served.get("/")
    assert overview.texts(".activity .heading p") == ["2 in 30 days"]
    assert overview.texts("#workers b, #workers .state") == ["north", "idle"]
    assert served.metrics()["worker_alive", "north"] == 1
    assert served.get("/coverage").texts(".figures dt + dd")[:2] == ["2", "1"]
    assert served.get("/site", name="gazette.example").texts(".error") == ["HTTP error: 404"]
    assert served.get("/search").texts(".headline") == ["Story a", "Story undated"]
    assert served.get("/search", q="ferries", since="2024-03-05").texts(".headline") == ["Story a"]
    assert served.get("/search", since="0001-01-01", until="9999-12-31").texts(".headline") == ["Story a"]
    assert "Two ferries" in " ".join(served.get("/article", url=url).texts("ins"))


def test_what_keeps_it_from_starting_is_said_in_one_line(corpus):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = corpus.run("serve", "--port", port, expect=1).err
    assert refusal == f"newscrawl: 127.0.0.1:{port} is already in use; choose another --port\n"
    assert "is not a known name or address" in corpus.run("serve", "--host", "a..b", expect=2).err
    assert "does not exist" in corpus.run_bare("serve", "-c", "missing", expect=2).err
    (corpus.folder / "ledger.sqlite").write_bytes(b"damaged" * 1000)
    assert "cannot use the ledger" in corpus.run("serve", "--port", 0, expect=1).err
