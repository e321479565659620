import os
import random
import resource
import signal
import time
from contextlib import suppress

import psutil
import pytest
from support.command import wait_until
from support.pages import article, hub

FAULTY_EXTRACTOR = """
import os, time
from newscrawl import Article

def extract(document):
    if document.page.url.endswith("/crash"):
        os._exit(3)
    if document.page.url.endswith("/hang"):
        open(os.path.dirname(__file__) + "/hanging", "w").close()
        time.sleep(600)
    return Article()
"""
FLAKY_STORE = """
from pathlib import Path

class Store:
    def process_item(self, item):
        if Path(__file__).with_name("down").exists():
            raise ConnectionError("the server is down")
        return item
"""
FAULTY = {"extractors": ["newscrawl_extractor", "faulty.extract"]}


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def kill(process):
    """Kills the command alone, and checks that its workers follow."""
    workers = psutil.Process(process.popen.pid).children()
    process.popen.kill()
    process.popen.wait()
    wait_until(lambda: all(map(is_gone, workers)))


def test_twenty_four_kills_at_random_moments_end_with_the_articles_of_an_unbroken_run(serve, corpus):
    listed, linked = serve(), serve()
    listed.with_sitemap(listed.publish(range(800)))
    linked["/"] = hub([f"/page/{page}" for page in range(20)])
    for page in range(20):
        linked[f"/page/{page}"] = hub(linked.publish(range(1000 + 10 * page, 1010 + 10 * page)))
    corpus.configure({"url": listed.url(), "delay": 0.02}, {"url": linked.url(), "delay": 0.04})
    chance, counts = random.Random(4), []
    for number in range(24):
        process, requests = corpus.start("-resume"), len(listed.seen)
        if number % 6 == 0:
            time.sleep(chance.uniform(0, 1.5))
        elif number % 6 == 1:
            wait_until(lambda: len(listed.seen) > requests)  # noqa: B023
            time.sleep(chance.uniform(0, 0.3))
        else:
            if counts[-1] == counts[-2]:
                # On a busy machine, kill after kill could hit the same large batch.
                wait_until(lambda: len(corpus.articles()) > counts[-1])
            # Just after a file appears, its article is half stored.
            enough = len(corpus.files()) + chance.randint(1, 70)
            wait_until(lambda: len(corpus.files()) >= enough)  # noqa: B023
            time.sleep(chance.choice([0, 0.005, 0.02, 0.1]))
        assert process.popen.poll() is None, "the crawl ended before its kill"
        kill(process)
        counts.append(len(corpus.articles()))
    corpus.run()
    assert len(set(counts)) > 10, "the kills hit the crawl at many stages"
    assert corpus.paths() == sorted(f"/news/{number}" for number in [*range(800), *range(1000, 1200)])
    assert len(corpus.files()) == 2 * 1000
    assert corpus.sql("select standing, version, count(*) from articles group by 1, 2") == [("current", 1, 1000)]


def test_a_limit_holds_across_a_kill(web, corpus):
    corpus.configure({"url": web.with_sitemap(web.publish(range(40))).url(), "limit": 20, "delay": 0.15})
    process = corpus.start()
    wait_until(lambda: len(corpus.articles()) >= 5)
    kill(process)
    corpus.run()
    assert len(corpus.articles()) == 20


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_crawl_that_is_stuck_everywhere(web, serve, corpus, stop):
    silent = serve()
    silent.otherwise = silent.silence
    (corpus.folder / "faulty.py").write_text(FAULTY_EXTRACTOR)
    web["/hang"], web["/drip"] = article("hang"), web.drip
    paths = web.publish(range(5))
    sites = web.with_feed([*paths, "/drip", "/hang"]), silent.url()
    corpus.configure(*sites, ArticleMasterExtractor=FAULTY, Scrapy={"DOWNLOAD_TIMEOUT": 600})
    process = corpus.start()
    wait_until((corpus.folder / "hanging").exists)
    workers = psutil.Process(process.popen.pid).children()
    os.killpg(process.popen.pid, stop)
    # The summary shows that it wound up in order, and was not cut off at the end of its grace.
    assert " new, 0 known" in process.finish(expect=130).out
    assert all(map(is_gone, workers))
    web["/drip"] = article("drip")
    corpus.configure(sites[0]).run()
    assert corpus.paths() == ["/drip", "/hang", *paths]


def test_a_stuck_worker_does_not_outlive_a_killed_crawl(web, corpus):
    (corpus.folder / "faulty.py").write_text(FAULTY_EXTRACTOR)
    web["/hang"] = article("hang")
    corpus.configure(web.with_feed(["/hang"]), ArticleMasterExtractor=FAULTY, Crawler={"extraction_timeout": 600})
    process = corpus.start()
    wait_until((corpus.folder / "hanging").exists)
    assert psutil.Process(process.popen.pid).children()
    kill(process)


def test_a_worker_that_crashes_or_overruns_costs_that_page_alone(web, corpus):
    (corpus.folder / "faulty.py").write_text(FAULTY_EXTRACTOR)
    web["/crash"], web["/hang"] = article("crash"), article("hang")
    paths = web.publish(range(6))
    url = web.with_feed([*paths[:2], "/crash", *paths[2:4], "/hang", *paths[4:]])
    run = corpus.configure(url, ArticleMasterExtractor=FAULTY, Crawler={"extraction_timeout": 5}).run()
    assert corpus.paths() == paths
    assert "/crash: worker failed: the worker crashed with status 3" in run.err
    assert "/hang: worker failed: the worker took over 5 seconds" in run.err


def test_articles_that_a_store_refused_arrive_once_on_a_later_run(web, corpus):
    (corpus.folder / "flaky.py").write_text(FLAKY_STORE)
    (corpus.folder / "down").touch()
    pipelines = ["HtmlFileStorage", "JsonFileStorage", "flaky.Store"]
    paths = web.publish(range(30))
    corpus.configure(web.with_feed(paths), Scrapy={"ITEM_PIPELINES": pipelines})
    assert "the server is down" in corpus.run(expect=1).err
    assert not corpus.files()
    (corpus.folder / "down").unlink()
    corpus.run()
    assert corpus.paths() == sorted(paths)


@pytest.mark.parametrize(("padding", "blamed"), [(600_000, "cannot write to"), (0, "cannot use the ledger")])
def test_a_full_disk_is_a_clear_error_and_loses_nothing(web, corpus, padding, blamed):
    paths = web.publish(range(12 if padding else 300), extra=f"<!-- {'x' * padding} -->")
    corpus.configure(web.with_feed(paths))
    run = corpus.run(expect=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)))
    assert blamed in run.err
    corpus.run()
    assert corpus.paths() == sorted(paths)
    assert len(corpus.files()) == 2 * len(paths)


def test_a_store_outage_is_one_warning_and_not_one_for_each_article(web, corpus):
    (corpus.folder / "data").mkdir()
    (corpus.folder / "data" / "html").write_text("a file in the way")
    files = {"local_data_directory": "data/%time_download(html)/%url_file_name.html"}
    run = corpus.configure(web.with_feed(web.publish(range(6))), Files=files).run(expect=1)
    assert "6 store failed" in run.out
    assert sum("WARNING" in line and "store failed" in line for line in run.err.splitlines()) == 1


def test_an_unusable_output_folder_stops_the_crawl_before_any_request(web, corpus):
    (corpus.folder / "data").write_text("a file in the way")
    run = corpus.configure(web.url()).run(expect=1)
    assert f"newscrawl: cannot write to {corpus.folder / 'data'}" in run.err
    assert not web.seen


def test_a_second_run_or_a_reset_on_a_busy_folder_says_so_and_does_no_harm(web, corpus):
    web["/slow"] = lambda _: web.closing.wait() and article("slow")
    first = corpus.configure(web.with_feed([*web.publish([1]), "/slow"])).start()
    wait_until(corpus.articles)
    assert "another newscrawl is already running" in corpus.run(expect=1).err
    assert "another newscrawl is already running" in corpus.run("reset", "--yes", expect=1).err
    web.closing.set()
    first.finish()
    assert corpus.paths() == ["/news/1", "/slow"]


def test_reset_asks_first_and_deletes_only_what_newscrawl_wrote(web, corpus):
    corpus.configure(web.with_feed(web.publish([1, 2]))).run()
    notes = corpus.files()[0].with_name("notes.html.txt")
    notes.write_text("mine")
    assert "nothing was deleted" in corpus.run("-reset-json", expect=1).err
    corpus.run("reset", stdin="no\n", expect=1)
    assert len(corpus.articles()) == 2
    assert "Deleted 2 articles" in corpus.run("-reset-json", stdin="yes\n").out
    assert corpus.files() == [notes]
    assert "2 new, 0 known" in corpus.run().out
    corpus.run("-reset-all", "-no-confirm")
    assert corpus.files() == [notes]


def test_a_newer_or_broken_ledger_is_refused_untouched(web, corpus):
    corpus.configure(web.with_feed(web.publish([1]))).run()
    corpus.sql("update newscrawl_ledger set version = 99")
    assert "written by a newer newscrawl" in corpus.run(expect=1).err
    (corpus.folder / "ledger.sqlite").write_text("not a database, " * 100)
    assert "cannot use the ledger" in corpus.run(expect=1).err
    assert len(corpus.articles()) == 1
