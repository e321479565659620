"""Several processes that record into one working folder."""

import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from filelock import FileLock
from support.archives import finished, of_kind, still_open

from newscrawl.config.folder import load
from newscrawl.control.controls import Controls
from newscrawl.errors import StoreError
from newscrawl.records import Article, Page
from newscrawl.storage.lookup import open_store
from newscrawl.storage.saved_pages import SavedPages
from newscrawl.storage.store import Entry
from newscrawl.warc.output import shipping

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)


def entry(number):
    url = f"http://gazette.example/{number}"
    return Entry(number, Article(url=url, date_download=NOON), Path("no-such.html"), Page(url, b"Hello", None, NOON))


ENTRIES = {"ada": entry(1), "ben": entry(2)}


@pytest.fixture
def configuration(corpus):
    """Two workers have each recorded a page, at the same time."""
    shared = load(corpus.configure(Warc={"move_to": "ready"}).folder)
    with ExitStack() as stores:
        for name, own in ENTRIES.items():
            (worker := replace(shared, worker=name)).own_path.mkdir(parents=True)
            stores.enter_context(open_store("WarcStorage", worker)).write([own])
        assert len(still_open(corpus.folder)) == 2
    return shared


def test_every_workers_pages_are_found_also_after_ctl_has_moved_them(configuration):
    ready = configuration.working_path / "ready"
    assert Controls(configuration, "tester").move().lines == [f"ada, ben: Moved 1 WARC file to {ready}."]
    with closing(SavedPages(configuration)) as pages:
        assert [pages.find(each, None).read() for each in ENTRIES.values()] == [each.page for each in ENTRIES.values()]


def test_a_page_that_a_worker_recorded_is_not_written_again(configuration):
    with open_store("WarcStorage", configuration) as store:
        store.write([*ENTRIES.values(), entry(3)])
    assert sorted(each.path for each in of_kind("resource", configuration.working_path)) == ["/1", "/2", "/3"]


def test_reset_deletes_the_workers_files_but_none_while_one_is_recording(configuration):
    with open_store("WarcStorage", configuration) as store:
        with open_store("WarcStorage", replace(configuration, worker="ben")), pytest.raises(StoreError, match="ben"):
            store.reset()
        assert len(finished(configuration.working_path)) == 2
        store.reset()
    assert finished(configuration.working_path) == []


def test_a_move_waits_for_one_that_is_under_way(configuration):
    worker = replace(configuration, worker="ada")
    lock = FileLock(worker.own_path / shipping.LOCK_FILE, thread_local=False)
    lock.acquire()
    moved = []
    mover = threading.Thread(target=lambda: moved.extend(shipping.Shipper(worker).move()))
    mover.start()
    mover.join(3 * shipping.LOCK_PATIENCE)
    assert (mover.is_alive(), len(finished(configuration.working_path))) == (True, 2)
    lock.release()
    mover.join()
    assert len(moved) == 1
