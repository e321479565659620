import re
import signal
import threading

import psutil
import pytest
from support.command import wait_until
from support.pages import article

DATABASE_AND_FILES = ["HtmlFileStorage", "JsonFileStorage", "PostgresqlStorage"]
FREEZES_PAST_THE_LAST_CHECK = """
import signal, sys, threading
from newscrawl.storage.sql import SqlStore

write = SqlStore.write

def write_late(store, entries):
    SqlStore.write = write
    signal.pthread_kill(threading.get_ident(), signal.SIGSTOP)
    write(store, entries)
    entries[0].path.write_text("late")
    print("wrote late", file=sys.stderr, flush=True)

def freeze_before_commit(*_):
    signal.pthread_kill(threading.get_ident(), signal.SIGSTOP)

class Frost:
    def __init__(self):
        if "ada" in sys.argv:
            SqlStore.write = write_late
        if "cy" in sys.argv:
            SqlStore._archive_superseded = freeze_before_commit

    def process_item(self, item):
        return item
"""


def stores(*names):
    return {"ITEM_PIPELINES": [name if "." in name else f"newscrawl.pipelines.{name}" for name in names]}


def test_every_article_is_stored_once_though_a_worker_is_killed_and_the_broker_restarts(fleet):
    store = fleet.database.section()
    fleet.configure(
        *fleet.sites(30, 12, latency=0.1),
        fleet={"sites_per_worker": 3},
        Scrapy=stores(*DATABASE_AND_FILES),
        Postgresql=store,
    )
    ada, ben, cy = fleet.workers("ada", "ben", "cy")
    lead = fleet.corpus.start()
    wait_until(lambda: fleet.stored() >= 20)
    fleet.is_serving.clear()
    wait_until(lambda: fleet.busy() == {"ada", "ben", "cy"})
    fleet.is_serving.set()
    ada.popen.kill()
    fleet.broker.stop()
    # It comes back knowing nothing.
    for file in fleet.broker.folder.rglob("*"):
        if file.suffix in (".aof", ".rdb", ".manifest"):
            file.unlink()
    assert fleet.stored() < 360
    fleet.broker.start()

    run = lead.finish()

    fleet.assert_each_stored_once()
    assert sorted(row["url"] for row in fleet.database.read(store)) == fleet.published()
    assert "Worker ada has gone silent" in run.err
    assert re.search(r"^360 new, 0 known$", run.out, re.MULTILINE), run.out
    ben.stop()
    cy.stop()


@pytest.mark.parametrize("servers", [("postgresql", "redis"), ("mysql", "rabbitmq")])
def test_a_worker_that_wakes_up_late_changes_nothing_and_goes_back_to_work(make_fleet, servers):
    fleet = make_fleet(*servers)
    sites = fleet.sites(4, 40, latency=0.02)
    fleet.configure(*sites)
    (ada,) = fleet.workers("ada")
    with fleet.unfinished():
        lead = fleet.corpus.start()
        wait_until(lambda: fleet.stored() >= 10)
        ada.popen.send_signal(signal.SIGSTOP)
    (ben,) = fleet.workers("ben")
    lead.finish()
    ben.stop()
    stored = {path: path.read_bytes() for path in fleet.corpus.files()}

    ada.popen.send_signal(signal.SIGCONT)
    wait_until(lambda: ada.err.count("takes up to") == 2)

    assert {path: path.read_bytes() for path in fleet.corpus.files()} == stored
    fleet.configure(*sites, *fleet.sites(1, 3))
    fleet.corpus.run()
    fleet.assert_each_stored_once()
    ada.stop()


def test_a_write_that_was_under_way_when_a_worker_froze_is_undone(fleet):
    (fleet.corpus.folder / "frost.py").write_text(FREEZES_PAST_THE_LAST_CHECK)
    store = fleet.database.section()
    fleet.configure(*fleet.sites(1, 1), Scrapy=stores(*DATABASE_AND_FILES, "frost.Frost"), Postgresql=store)
    (ada,) = fleet.workers("ada")
    lead = fleet.corpus.start()
    wait_until(lambda: psutil.Process(ada.popen.pid).status() == psutil.STATUS_STOPPED)
    fleet.webs[0]["/news/0"] = article(0, title="The corrected headline")
    fleet.workers("ben")
    lead.finish()

    ada.popen.send_signal(signal.SIGCONT)
    wait_until(lambda: ada.err.count("takes up to") == 2)

    assert "wrote late" in ada.err
    fleet.assert_each_stored_once()
    assert [each["title"] for each in (*fleet.corpus.articles(), *fleet.database.read(store))] == [
        "The corrected headline"
    ] * 2


@pytest.mark.parametrize("database", ["mysql", "postgresql"])
def test_a_worker_that_froze_in_a_stores_transaction_does_not_keep_its_rows_locked(make_fleet, database):
    fleet = make_fleet(database, "redis")
    (fleet.corpus.folder / "frost.py").write_text(FREEZES_PAST_THE_LAST_CHECK)
    server, store = fleet.database, fleet.database.section()
    fleet.configure(*fleet.sites(1, 1), Scrapy=stores(server.pipeline, "frost.Frost"), **{server.section_name: store})
    (cy,) = fleet.workers("cy")
    lead = fleet.corpus.start()
    wait_until(lambda: psutil.Process(cy.popen.pid).status() == psutil.STATUS_STOPPED)
    fleet.workers("ben")

    lead.finish()
    assert server.count(store) == 1


def test_a_restart_of_the_ledgers_server_loses_nothing(fleet):
    fleet.configure(*fleet.sites(4, 30, latency=0.1))
    fleet.workers("ada", "ben")
    with fleet.unfinished():
        lead = fleet.corpus.start()
        wait_until(lambda: fleet.stored() >= 10)
        fleet.database.stop()
    wait_until(lambda: "trying again until it answers" in lead.err)
    fleet.database.start()

    assert "120 new, 0 known" in lead.finish().out
    fleet.assert_each_stored_once()


def test_a_worker_that_is_beginning_again_misses_neither_a_stop_nor_a_signal(fleet):
    fleet.configure()
    ada, ben = fleet.workers("ada", "ben")
    fleet.corpus.sql("delete from members")
    for worker, number in ((ada, signal.SIGSTOP), (ben, signal.SIGTERM)):
        threading.Thread(target=signal_on_return, args=(worker, number)).start()
    ben.finish(expect=130)
    wait_until(lambda: psutil.Process(ada.popen.pid).status() == psutil.STATUS_STOPPED)

    fleet.corpus.start("ctl", "stop").popen.wait()
    ada.popen.send_signal(signal.SIGCONT)

    assert "stopped while this worker was away" in ada.finish().err


def signal_on_return(worker, number):
    wait_until(lambda: "beginning again" in worker.err)
    worker.popen.send_signal(number)


def test_a_killed_lead_is_continued_by_the_next_and_a_stopped_worker_by_another(fleet):
    fleet.configure(*fleet.sites(3, 60, latency=1), fleet={"lease_seconds": 600})
    (ada,) = fleet.workers("ada")
    lead = fleet.corpus.start()
    wait_until(fleet.stored)
    lead.popen.kill()
    lead.popen.wait()

    lead = fleet.corpus.start()
    wait_until(lambda: "Workers: ada" in lead.err and fleet.busy())
    ada.stop()
    assert fleet.stored() < 180
    fleet.is_quick.set()
    fleet.workers("ben")

    lead.finish()
    fleet.assert_each_stored_once()
