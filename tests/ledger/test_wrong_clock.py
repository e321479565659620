"""A run with the clock ahead holds no work back once the clock is right."""

import os

import pytest
from support.command import wait_until
from support.pages import article, hub, sitemap
from support.web import Answer

from newscrawl.times import DAY

SHIFTED_CLOCK = """
import os, time
real = time.time
time.time = lambda: real() + {} * os.path.exists(os.path.join(os.path.dirname(__file__), "ahead"))
"""


@pytest.fixture(params=[365 * DAY, 2 * DAY], ids=["a year", "two days"])
def ahead(request, corpus):
    """The environment of a process whose clock is ahead for as long as the file `ahead` exists."""
    (corpus.home / "sitecustomize.py").write_text(SHIFTED_CLOCK.format(request.param))
    (corpus.home / "ahead").touch()
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(corpus.home), os.environ.get("PYTHONPATH")]))}


def test_a_daemon_polls_again_and_until_then_the_site_is_not_ok(web, corpus, ahead):
    corpus.configure({"url": web.with_feed(web.publish([1])), "daemonize": "1h"}).run("--once", env=ahead)
    assert "overdue" in corpus.run("status", expect=1).out
    web.with_feed(web.publish([1, 2]))
    process = corpus.start()
    wait_until(lambda: "1 new, 1 known" in process.err)
    assert "the clock was or is wrong" in process.stop().err
    corpus.run("status")


def test_retries_rechecks_pauses_and_resting_listings_are_due_again(web, serve, corpus, ahead):
    busy, bare = serve(), serve()
    web.with_feed(web.publish([1, 2]))
    web["/news/2"] = [Answer(status=500), web.routes["/news/2"]]
    busy.with_feed(busy.publish([3]))
    busy["/feed"] = [Answer(status=429, headers={"Retry-After": "1"}), busy.routes["/feed"]]
    bare["/"] = hub([])
    sites = web.url("/feed"), busy.url("/feed"), {"url": bare.url(), "crawler": "SitemapCrawler"}
    corpus.configure(*sites).run(env=ahead, expect=1)
    web["/news/1"] = article(1, text="corrected")
    bare["/wp-sitemap.xml"] = sitemap(map(bare.url, bare.publish([4])))
    web.seen.clear()
    corpus.run()
    assert sorted(web.requested("/news")) == ["/news/1", "/news/2"]
    assert set(corpus.paths()) == {"/news/1", "/news/2", "/news/3", "/news/4"}


def test_an_archive_period_that_was_walked_in_the_future_is_walked_again(web, corpus, ahead):
    web["/archive/2024-03-05"] = hub(web.publish([1]))
    days = {"start_date": "2024-03-05", "end_date": "2024-03-05", "article_url_selector": "li a"}
    corpus.configure({"url": web.url(), "archive_url_format": web.url("/archive/#year-#month-#day"), **days})
    corpus.run(env=ahead)
    web["/archive/2024-03-05"] = hub(web.publish([1, 2]))
    corpus.run()
    assert corpus.paths() == ["/news/1", "/news/2"]


def test_a_running_daemon_notices_that_the_clock_is_set_back(web, corpus, ahead):
    process = corpus.configure({"url": web.with_feed(web.publish([1])), "daemonize": "1h"}).start(env=ahead)
    wait_until(lambda: "1 new, 0 known" in process.err)
    web.with_feed(web.publish([1, 2]))
    (corpus.home / "ahead").unlink()
    wait_until(lambda: "1 new, 1 known" in process.err)
    process.stop()
    corpus.run("status")
