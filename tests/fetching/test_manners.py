"""These tests check only that a wait was long enough, which no slow machine can spoil."""

import threading
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from support.command import wait_until
from support.pages import article, hub
from support.web import Answer, redirect


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


def test_by_default_requests_are_honest_and_half_a_second_apart_across_entries(web, corpus):
    web["/other"] = article("other")
    corpus.list_sites(web.with_feed(web.publish(range(4))), {"url": web.url("/other"), "crawler": "Download"})
    corpus.run()
    assert len(corpus.articles()) == 5
    assert web.seen[-1].at - web.seen[0].at > 0.5 * (len(web.seen) - 2)
    assert all(each.headers["User-Agent"].startswith("newscrawl/") for each in web.seen)


def test_at_most_two_requests_reach_a_host_at_once(web, corpus):
    open_requests, most = set(), []

    def slowly(handler):
        open_requests.add(threading.get_ident())
        time.sleep(0.2)
        most.append(len(open_requests))
        open_requests.remove(threading.get_ident())
        return article(handler.path)

    paths = [f"/news/{number}" for number in range(8)]
    web.routes |= dict.fromkeys(paths, slowly)
    corpus.configure(web.with_feed(paths[:4]), {"url": list(map(web.url, paths[4:]))}).run()
    assert max(most) == 2


def test_robots_txt_is_obeyed_also_after_a_redirect_and_asked_again_on_the_next_run(web, corpus):
    web["/robots.txt"] = "\ufeffUser-agent: newscrawl\nDisallow: /news/2\n\nUser-agent: *\nDisallow: /"
    web["/moved"] = redirect("/news/2")
    run = corpus.configure(web.with_feed([*web.publish([1, 2]), "/moved"])).run()
    assert web.requested("/news") == ["/news/1"]
    assert "2 robots.txt" in run.out
    web["/robots.txt"] = ""
    corpus.run()
    assert corpus.paths() == ["/news/1", "/news/2"]


@pytest.mark.parametrize(("status", "is_crawled"), [(403, True), (404, True), (429, False), (503, False)])
def test_a_missing_robots_txt_allows_all_and_an_unreachable_one_nothing(web, corpus, status, is_crawled):
    web["/robots.txt"] = Answer("User-agent: *\nDisallow: /" if is_crawled else "", status)
    corpus.configure(web.with_feed(web.publish([1]))).run(expect=0 if is_crawled else 1)
    assert web.requested() == (["/robots.txt", "/feed", "/news/1"] if is_crawled else ["/robots.txt"])


def test_robots_txt_can_be_switched_off(web, corpus):
    web["/robots.txt"] = "User-agent: *\nDisallow: /"
    corpus.configure(web.with_feed(web.publish([1])))
    assert "robots.txt disallows it" in corpus.run(expect=1).err
    corpus.configure(web.url("/feed"), Scrapy={"ROBOTSTXT_OBEY": False}).run()
    assert corpus.paths() == ["/news/1"]


def test_crawl_delay_outranks_a_shorter_configured_delay(web, corpus):
    web["/robots.txt"] = "User-agent: *\nCrawl-delay: 1"
    corpus.configure(web.with_feed(web.publish([1, 2]))).run()
    assert len(web.seen) == 4
    assert min(gaps(each.at for each in web.seen)) >= 1


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_pauses_the_whole_host(web, corpus, status):
    paths = web.publish([1, 2, 3])
    web["/news/1"] = [Answer(status=status, headers={"Retry-After": "2"}), article(1)]
    corpus.configure(web.with_feed(paths), Scrapy={"RETRY_TIMES": 2, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}).run()
    refused, *later = [each.at for each in web.seen if each.path.startswith("/news")]
    assert len(later) == 3
    assert min(later) - refused >= 2
    assert corpus.paths() == paths


def test_a_long_retry_after_ends_the_run_and_binds_the_next(web, corpus):
    paths = web.publish([1, 2])
    web["/news/1"] = [
        Answer(status=429, headers={"Retry-After": formatdate(time.time() + 3600, usegmt=True)}),
        article(1),
    ]
    corpus.configure(web.with_feed(paths), Scrapy={"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert "asked for a pause until" in corpus.run(expect=1).err
    web.seen.clear()
    corpus.run(expect=1)
    assert not web.seen
    corpus.sql("delete from pauses")
    corpus.run()
    assert corpus.paths() == paths


def test_a_struggling_host_is_given_more_and_more_time(web, corpus):
    web["/news/1"] = [*[Answer(status=502)] * 3, article(1)]
    corpus.configure(web.with_feed(["/news/1"]), Scrapy={"RETRY_TIMES": 3}).run()
    first, second, third = gaps(web.times("/news/1"))
    assert (first >= 0.25, second >= 0.5, third >= 1) == (True, True, True)
    assert corpus.paths() == ["/news/1"]


def test_silent_hosts_hold_up_neither_other_sites_nor_other_links_of_a_feed(web, serve, corpus):
    silent = [serve() for _ in range(20)]
    for each in silent:
        each.otherwise = each.silence
    urls = [*(silent[0].url(f"/{number}") for number in range(30)), *map(web.url, web.publish(range(10)))]
    corpus.configure(*(each.url() for each in silent), {"url": urls}, Scrapy={"DOWNLOAD_TIMEOUT": 600})
    process = corpus.start()
    wait_until(lambda: len(corpus.articles()) == 10)
    assert all(each.requested() == ["/robots.txt"] for each in silent)
    process.stop()


def test_sites_that_refuse_us_or_are_down_are_reported_and_the_rest_are_crawled(web, serve, corpus):
    refusing, listed, dead = serve(), serve(), serve()
    refusing.otherwise = listed.otherwise = Answer(status=403)
    dead.close()
    sites = refusing.url(), listed.with_feed(["/news/1", "/news/2"]), dead.url(), web.with_feed(web.publish([1]))
    run = corpus.configure(*sites).run(expect=1)
    assert corpus.paths() == ["/news/1"]
    assert "403 Forbidden (the site refused us)" in run.out
    assert "connection refused" in run.out
    assert "3 of 4 sites failed" in run.out


def test_every_kind_of_request_carries_the_configured_agent(web, serve, corpus):
    def only_for_us(answer):
        return lambda handler: answer if handler.headers["User-Agent"] == "mine/1.0" else Answer(status=403)

    web.with_sitemap(web.publish([1]))["/"] = hub([], feeds=[web.with_feed(web.publish([2]))])
    web.routes = {path: only_for_us(answer) for path, answer in web.routes.items()}
    refusing = serve()
    refusing.otherwise = Answer(status=403)
    run = corpus.configure(web.url(), refusing.url(), Scrapy={"USER_AGENT": "mine/1.0"}).run(expect=1)
    assert corpus.paths() == ["/news/1", "/news/2"]
    assert {each.status for each in web.seen} == {200}
    assert "the site refused us" in run.out
