"""The tools as a user meets them: the real command, on what a real crawl stored."""

import json
import re
import threading

import pytest
from support.command import PATIENCE, wait_until
from support.pages import article
from support.web import redirect

from newscrawl.corpus.index import INDEX_FILE
from newscrawl.drops import Drop, Reason
from newscrawl.errors import ConfigError, NewscrawlError

ESCAPES = "\x1b]0;owned\x07\x1b[2J\x9b2J\r\u202e[bold]"


def test_why_and_history_follow_each_link(corpus, web, shelf):
    web.publish([1, 2])
    web.publish([3], published="2019-05-01T09:00:00+01:00")
    web["/moved"] = redirect("/news/2")
    feed = web.with_feed(["/news/1", "/moved", "/news/3", "/news/gone"])
    corpus.configure(feed)
    corpus.run("--since", "2024")

    def why(path):
        return " ".join(shelf.run("why", web.url(path)).stdout.split())

    stored = corpus.run("why", web.url("/news/1?utm_source=mail#top")).out
    assert f"in the feed {feed}" in stored
    assert "Harbour report number 1 is out" in stored
    assert "Outcome: skipped Reason: out of date range: published 2019-05-01 09:00:00+01:00, before 2024" in why(
        "/news/3"
    )
    assert re.search("Outcome: failed for now Reason: HTTP error: .*404", why("/news/gone"))
    assert f"Under: {web.url('/news/2')}" in why("/moved")
    assert f"in the feed {feed}" in why("/news/2")
    assert re.search("Never found.* Crawler: AutoCrawler Last run: 20", why("/news/9"))
    assert json.loads(shelf.run("why", web.url("/news/3"), "--json").stdout)["sightings"][0]["reason"] == Reason.DATE

    first = corpus.articles()[0]
    revised = shelf.article(text=first["maintext"] + " Corrected.", title=first["title"].replace("is out", "is late"))
    revised.url, revised.site = first["url"], first["site"]
    shelf.store([revised])
    history = corpus.run("history", web.url("/news/1")).out
    assert "Harbour report number 1 is [-out-]{+late+}" in history
    assert "{+ Corrected.+}" in history
    assert [each["version"] for each in json.loads(shelf.run("history", first["url"], "--json").stdout)] == [1, 2]
    with pytest.raises(NewscrawlError, match="no article is stored"):
        shelf.run("history", web.url("/news/3"))
    with pytest.raises(ConfigError, match="not a web address"):
        shelf.run("why", "ftp://files.example/")


def test_why_finds_a_named_site_by_its_host(corpus, web):
    def sites_for(url):
        return [each["site"] for each in json.loads(corpus.run("why", url, "--json").out)["neighbours"]]

    corpus.configure({"url": web.with_feed(web.publish([1])), "name": "The Gazette"}).run()
    assert sites_for("https://elsewhere.example/news/9") == []
    corpus.sql("UPDATE sites SET host = NULL, run_day = NULL")  # As 0.1.0 left it.
    assert sites_for(web.url("/news/9")) == ["The Gazette"]
    corpus.run()
    corpus.list_sites()
    assert sites_for(web.url("/news/9")) == ["The Gazette"]


def test_the_tools_work_during_a_crawl_and_reset_discards_the_index(corpus, web):
    may_answer = threading.Event()
    web["/news/late"] = lambda _: may_answer.wait(4 * PATIENCE) and article("late")
    feed = web.with_feed([*web.publish([1, 2]), "/news/late"])
    # However slow the machine, the crawl must not give up on the page that holds it open.
    crawl = corpus.configure(feed, Scrapy={"DOWNLOAD_TIMEOUT": 4 * PATIENCE}).start()

    def is_waiting_for_the_last():
        assert crawl.popen.poll() is None, crawl.err
        return web.requested("/news/late") and corpus.sql("SELECT count(visited_at) FROM links") == [(2,)]

    wait_until(is_waiting_for_the_last)
    assert len(corpus.articles()) == 2, crawl.err
    tools = [corpus.start("search", "harbour", "--json"), corpus.start("report", "--json")]
    found, report = (json.loads(each.finish().out) for each in tools)
    assert (found["total"], report["total"]["stored"], report["total"]["waiting"]) == (2, 2, 1)
    may_answer.set()
    crawl.finish()
    assert corpus.run("search", "harbour", "report", "late").out.startswith("Harbour report number late is out\n")
    corpus.run("reset", "--yes")
    assert not (corpus.folder / INDEX_FILE).exists()


def test_a_folder_with_no_crawl_is_one_line_and_stays_empty(corpus):
    assert corpus.run("report", expect=2).err.startswith("newscrawl: nothing has been crawled into")
    assert list(corpus.folder.iterdir()) == []


def test_crawled_text_cannot_steer_the_terminal(shelf):
    body = " ".join(f"ferry{number}" for number in range(100))
    shelf.add("a", f"ferry {body}", title=ESCAPES)
    shelf.add("a", f"ferry {ESCAPES} {body}", title=f"{ESCAPES} again {ESCAPES}", localpath=ESCAPES)
    shelf.add("b", body, site=f"blatt.example/{ESCAPES}", title=ESCAPES)
    shelf.meet("gone", Drop(Reason.STATUS, ESCAPES))
    for command in ("search ferry", "why gazette.example/a", "history gazette.example/a", "report", "duplicates"):
        printed = re.sub(r"\x1b\[\d+m", "", shelf.run(*command.split()).stdout_bytes.decode())
        assert "owned" in printed
        assert "[bold]" in printed
        assert printed.replace("\n", "").isprintable(), command


def test_reextract_gives_keywords_to_a_site_that_left_the_list(corpus, web, shelf):
    corpus.configure(web.with_feed(web.publish([1]))).run()
    corpus.configure(web.url("/elsewhere"), ArticleMasterExtractor={"keywords": True, "summary": True})
    assert shelf.run("reextract").stdout.startswith("1 changed")
    assert [(bool(each["keywords"]), bool(each["summary"])) for each in corpus.articles()] == [(True, True)]
