import json
import sqlite3
import time
from contextlib import closing

import pytest
from support.command import wait_until
from support.pages import hub
from support.web import Answer


def status(corpus, expect):
    return {each["site"]: each for each in json.loads(corpus.run("status", "--json", expect=expect).out)}


def test_a_daemonized_site_repeats_and_another_runs_once(web, serve, corpus):
    once = serve()
    sites = {"url": web.with_feed(web.publish([1])), "daemonize": "1s"}, once.with_feed(once.publish([5]))
    process = corpus.configure(*sites).start()
    wait_until(lambda: len(corpus.articles()) == 2)
    web.with_feed(web.publish([1, 2]))
    wait_until(lambda: "1 new, 1 known" in process.err)
    assert "3 new, 0 known" in process.stop().out
    assert once.requested("/feed") == ["/feed"]
    assert web.requested("/news") == ["/news/1", "/news/2"]


def test_an_additional_rss_daemon_polls_the_feed_after_one_full_crawl(web, corpus):
    web.with_sitemap(web.publish([1, 2]))["/"] = hub([], feeds=[web.with_feed(["/news/2"])])
    process = corpus.configure({"url": web.url(), "crawler": "SitemapCrawler", "additional_rss_daemon": 1}).start()
    wait_until(lambda: len(corpus.articles()) == 2)
    web.with_feed(web.publish([2, 3]))
    wait_until(lambda: "feed: 1 new, 1 known" in process.err)
    process.stop()
    assert corpus.paths() == ["/news/1", "/news/2", "/news/3"]
    assert web.requested("/sitemap") == ["/sitemap.xml"]


def test_the_schedule_survives_a_restart_and_once_overrides_it(web, serve, corpus):
    quick = serve()
    hourly = {"url": web.with_feed(web.publish([1])), "daemonize": "1h"}
    corpus.configure(hourly).run("--once")
    process = corpus.configure(hourly, {"url": quick.with_feed([]), "daemonize": 0.5}).start()
    wait_until(lambda: len(quick.times("/feed")) >= 3)
    process.stop()
    assert len(web.times("/feed")) == 1
    corpus.run("--once")
    assert len(web.times("/feed")) == 2


def test_a_site_that_keeps_failing_rests_and_status_shows_it(web, corpus):
    web["/feed"] = Answer(status=500)
    site = {"url": web.url("/feed"), "name": "Gazette", "crawler": "RssCrawler", "daemonize": 3600}
    process = corpus.configure(site, Crawler={"daemon_retry": 0.0001, "daemon_failures_before_rest": 3}).start()
    wait_until(lambda: process.err.count("Gazette failed") == 3)
    process.stop()
    ((next_run,),) = corpus.sql("select next_run from sites")
    assert next_run > time.time() + 86000
    found = status(corpus, expect=1)["Gazette"]
    assert (found["state"], found["failures"], found["last_success"]) == ("failing", 3, None)
    assert "500" in corpus.run("status", expect=1).out
    web.with_feed(web.publish([1]))
    corpus.run("--once")
    assert status(corpus, expect=0)["Gazette"]["state"] == "ok"


def test_status_tells_a_site_that_never_ran_from_one_that_is_overdue(web, corpus):
    corpus.configure({"url": web.with_feed([]), "name": "Gazette", "daemonize": "15m"})
    assert status(corpus, expect=0)["Gazette"]["state"] == "not run yet"
    corpus.run("--once")
    corpus.sql("update sites set next_run = next_run - 3600")
    assert status(corpus, expect=1)["Gazette"]["state"] == "overdue"


def test_two_polls_that_share_no_item_are_reported_and_bring_the_next_one_forward(web, corpus):
    corpus.configure({"url": web.with_feed(web.publish(range(5))), "daemonize": 1000}).run("--once")
    web.with_feed(web.publish(range(4, 9)))
    assert "missed" not in corpus.run("--once").err
    web.with_feed(web.publish(range(12, 17)))
    assert "articles were missed" in corpus.run("--once").err
    ((wait,),) = corpus.sql("select next_run - last_run from sites")
    assert wait < 600


def test_edits_to_the_site_list_are_picked_up_and_a_broken_one_changes_nothing(web, serve, corpus):
    added = serve()
    process = corpus.configure({"url": web.with_feed(web.publish([1])), "daemonize": 0.3}).start()
    wait_until(corpus.articles)
    (corpus.folder / "input_data.hjson").write_text("{ base_urls: [ {")
    wait_until(lambda: "the old site list stays in use" in process.err)
    web.with_feed(web.publish([1, 2]))
    wait_until(lambda: len(corpus.articles()) == 2)
    url = added.with_feed([]).replace("127.0.0.1", "localhost")
    corpus.list_sites({"url": url, "daemonize": 0.3})
    wait_until(lambda: len(added.times("/feed")) >= 3)
    polls = len(web.seen)
    wait_until(lambda: len(added.times("/feed")) >= 6)
    assert len(web.seen) == polls
    process.stop()


def test_robots_txt_expires(web, corpus):
    site = {"url": web.with_feed(web.publish([1])), "daemonize": 0.3}
    process = corpus.configure(site, Crawler={"robots_expiry": 1}).start()
    wait_until(corpus.articles)
    web["/robots.txt"] = "User-agent: *\nDisallow: /"
    wait_until(lambda: "robots.txt disallows it" in process.err)
    assert len(web.times("/robots.txt")) >= 2
    process.stop()


def test_the_number_of_sites_in_progress_is_bounded(serve, corpus):
    sites = [serve() for _ in range(6)]
    for each in sites:
        each.otherwise = each.silence
    entries = [{"url": each.url(), "daemonize": 1 if number % 2 else None} for number, each in enumerate(sites)]
    bounds = {"number_of_parallel_crawlers": 2, "number_of_parallel_daemons": 1, "daemon_spread": 0}
    process = corpus.configure(*entries, Crawler=bounds).start()
    wait_until(lambda: sum(bool(each.seen) for each in sites) >= 3)
    time.sleep(0.5)
    process.stop()
    assert [bool(each.seen) for each in sites] == [True, True, True, False, False, False]


@pytest.mark.parametrize("step", ["insert", "update"], ids=["reserving", "confirming"])
def test_a_daemon_reports_a_ledger_that_refuses_writes_and_recovers_with_it(web, corpus, step):
    process = corpus.configure({"url": web.with_feed(web.publish([1])), "daemonize": 0.3}).start()
    wait_until(lambda: "1 new" in process.err)
    with closing(sqlite3.connect(corpus.folder / "ledger.sqlite", timeout=30)) as connection:
        connection.execute(f"create trigger refuse before {step} on articles begin select raise(abort, 'full'); end")
        web.with_feed(web.publish([1, 2]))
        wait_until(lambda: "ERROR" in process.err)
        assert "cannot use the ledger" in process.err
        assert next(iter(status(corpus, expect=1).values()))["last_success"]
        connection.execute("drop trigger refuse")
    wait_until(lambda: "1 new, 1 known" in process.err)
    process.stop()
    assert corpus.paths() == ["/news/1", "/news/2"]
