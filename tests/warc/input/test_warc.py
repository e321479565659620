"""`newscrawl warc`."""

import json
import re
import signal
from datetime import datetime

import pytest
from support.archives import WARC_AND_JSON, finished
from support.captures import packed, record, response, story
from support.command import wait_until
from support.pages import article, canonical, hub

from newscrawl.config.folder import load
from newscrawl.discovery.window import DateWindow
from newscrawl.warc.input.bookmarks import Bookmark
from newscrawl.warc.input.reading import MOST_OPEN_FILES
from newscrawl.warc.input.record_filter import RecordFilter

pytestmark = pytest.mark.slow

GATE = """
import asyncio, pathlib
from scrapy.exceptions import DropItem

class Gate:
    async def process_item(self, item):
        number = item.article.url.rpartition("/")[2]
        with open("seen.txt", "a") as seen:
            print(number, file=seen)
        while pathlib.Path(f"hold-{number}").exists():
            await asyncio.sleep(0.02)
        if pathlib.Path(f"fail-{number}").exists() or pathlib.Path("fail-all").exists():
            raise RuntimeError("no room")
        if number == "unwanted":
            raise DropItem("not for us")
        return item
"""


def written(corpus, name, *records):
    (path := corpus.home / name).write_bytes(packed(*records))
    return path


def gated(corpus, position=300):
    (corpus.folder / "mine.py").write_text(GATE)
    corpus.configure(Scrapy={"ITEM_PIPELINES": {"newscrawl.pipelines.JsonFileStorage": 200, "mine.Gate": position}})


def news(numbers):
    return sorted(f"/news/{number}" for number in numbers)


def test_every_record_meets_the_fate_that_a_crawl_would_give_it(corpus):
    at = "https://gazette.test".__add__
    file = written(
        corpus,
        "a.warc.gz",
        record(at("/news/1"), b"GET /news/1 HTTP/1.1\r\n\r\n", "request"),
        record("dns:gazette.test", b"192.0.2.1"),
        story(1),
        story(2, published="2009-01-01T09:00:00Z"),
        response(at("/"), hub(news(range(9)))),
        response(at("/gone"), "", "404 Not Found"),
        response(at("/moved"), "", "301 Moved", {"Location": "/"}),
        response(at("/data"), "{}", headers={"Content-Type": "application/json"}),
        response(at("/long"), article(7), headers={"Content-Length": 2**21}),
        b"junk\r\n",
        response("https://[gazette.test/", article(8)),
        story(3, "local.gazette.test"),
        story(4, "notgazette.test"),
        story(5, "gazette.test.example"),
    )
    # In a later file: of two copies that are on their way at once, either may be the one that is kept.
    later = written(corpus, "b.warc.gz", response(at("/amp/1"), article(1, head=canonical(at("/news/1")))))
    run = corpus.run_bare("warc", file, later, "-o", corpus.folder, "--host", "Gazette.test", "--since", "2024")

    stored = [(each["url"], each["site"], each["source_domain"], each["date_download"]) for each in corpus.articles()]
    assert stored == [
        (at("/news/1"), "gazette.test", "gazette.test", "2024-03-06 10:00:00"),
        ("https://local.gazette.test/news/3", "local.gazette.test", "local.gazette.test", "2024-03-06 10:00:00"),
    ]
    assert dict(corpus.sql("select url, reason from links where fate != 'stored'")) == {
        at("/amp/1"): "copy",
        at("/news/2"): "out of date range",
        at("/"): "not an article",
        at("/gone"): "HTTP error",
        at("/moved"): "ignored",
        at("/data"): "not HTML",
        at("/long"): "unreadable",
    }
    assert re.search(r"2 new, 0 known, 7 skipped \(2 off site.*4 failed \(3 unreadable.*2 of 2 files done", run.out)
    why = corpus.run("why", at("/news/2")).out
    assert all(each in why for each in ("in the WARC file a.warc.gz", "2024-03-06 10:00:00", "published 2009-01-01"))
    assert json.loads(corpus.run("report", "--json", "--site", "gazette.test").out)["total"]["stored"] == 1


def test_a_truncated_record_gives_its_article_and_says_if_that_is_partial(corpus):
    marked = {"fields": {"WARC-Truncated": "length"}, "headers": {"Content-Length": 2**21}}
    after, within = article(1).partition("</footer>")[0], article(2).rpartition("</p>")[0][:-30]
    one, two = "https://gazette.test/news/1", "https://gazette.test/news/2"
    records = response(one, after, **marked), response(two, within, **marked)
    corpus.run_bare("warc", written(corpus, "a.warc.gz", *records), "-o", corpus.folder)
    assert [(each["url"], each["is_partial"]) for each in corpus.articles()] == [(one, False), (two, True)]


def test_a_listed_site_lends_its_keys_and_other_hosts_get_the_defaults(corpus):
    entry = {"url": "https://gazette.test/", "name": "Gazette", "exclude": "/2$", "selectors": {"section": "nav a"}}
    corpus.configure(entry)
    file = written(corpus, "a.warc.gz", story(1, "www.gazette.test"), story(2), story(2, "post.test"))
    corpus.run("warc", file, "--listed")
    assert [(each["site"], each["section"]) for each in corpus.articles()] == [("Gazette", "Gazette")]
    corpus.run("warc", file)
    assert [(each["site"], each["section"]) for each in corpus.articles()] == [
        ("post.test", None),
        ("Gazette", "Gazette"),
    ]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://gazette.test/news/1", "whole"),
        ("https://gazette.test/sport/1", "sport"),
        ("https://gazette.test/sporty/1", "whole"),
        ("https://gazette.test/sport/darts/1", "whole"),
        ("https://a.b.gazette.test:8080/1", "whole"),
        ("https://m.local.gazette.test/1", "local"),
        ("https://www.mygazette.test/1", "mygazette.test"),
    ],
)
def test_the_nearest_entry_that_allows_a_url_applies_to_it(corpus, url, name):
    corpus.configure(
        {"url": "https://gazette.test/", "name": "whole"},
        {"url": "https://gazette.test/sport", "name": "sport", "exclude": "darts"},
        {"url": "https://local.gazette.test/feed", "name": "local"},
    )
    assert RecordFilter(load(corpus.folder), [], False, DateWindow()).site_of(url).name == name


def test_an_older_capture_never_replaces_a_newer_one(corpus):
    def seen(month, text):
        return story(1, date=f"2024-{month:02}-06T10:00:00Z", text=text)

    gone = response("https://gazette.test/news/1", "", "404 Not Found", date="2024-03-07T10:00:00Z")
    first = written(corpus, "a.warc.gz", seen(4, "A"), seen(5, "B"), seen(3, "C"), seen(8, "B"), gone)
    second = written(corpus, "b.warc.gz", seen(7, "D"), seen(9, "E"))
    run = corpus.configure().run("warc", first, second)
    versions = [(each["version"], each["date_download"][:7]) for each in corpus.articles()]
    assert versions == [(1, "2024-04"), (2, "2024-05"), (3, "2024-09")]
    assert "1 new, 3 known, 2 updated" in run.out


def test_captures_in_many_small_files_become_versions_in_their_order(corpus):
    days = [f"2024-03-{day}" for day in range(10, 30)]
    files = [written(corpus, f"{day}.warc.gz", story(1, date=f"{day}T10:00:00Z", text=day)) for day in days]
    assert "1 new, 0 known, 19 updated; 20 of 20 files done" in corpus.configure().run("warc", *files).out
    assert [each["date_download"][:10] for each in corpus.articles()] == days


def test_captures_and_crawls_share_articles_and_leave_each_other_alone(corpus, web):
    corpus.configure(web.with_feed(web.publish([1, 2])), Scrapy={"ITEM_PIPELINES": WARC_AND_JSON})
    broken = (response(web.url(path), "", "404 Not Found") for path in news([2, 3]))
    corpus.run("warc", written(corpus, "a.warc.gz", *broken))
    assert web.seen == []
    corpus.run("crawl")
    assert sorted(web.requested("/news")) == news([1, 2])

    old = written(corpus, "b.warc.gz", response(web.url("/news/1"), article(1, text="old")))
    assert "0 new, 1 known;" in corpus.run("warc", old).out
    corpus.run_bare("warc", corpus.folder / "warc", "-o", corpus.home / "again")
    again = [json.loads(path.read_bytes()) for path in (corpus.home / "again").rglob("*.json")]
    assert finished(corpus.folder)
    assert sorted(each["content_hash"] for each in again) == sorted(each["content_hash"] for each in corpus.articles())


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_run_stopped_in_two_of_three_files_goes_on_without_duplicates(corpus, stop, status):
    gated(corpus)
    files = [written(corpus, f"{each}.warc.gz", *map(story, range(10 * each, 10 * each + 10))) for each in (1, 2, 3)]
    holds = [corpus.home / f"hold-{number}" for number in (25, 39)]
    for hold in holds:
        hold.touch()
    process = corpus.start("warc", *files)
    wait_until(lambda: "1.warc.gz is done" in process.err)
    wait_until(lambda: corpus.sql("select count(*) from links where fate = 'stored'") == [(28,)])
    process.popen.send_signal(stop)
    process.finish(status)
    for path in (*holds, corpus.home / "seen.txt"):
        path.unlink()

    run = corpus.run("warc", *files)
    assert "1.warc.gz is already done" in run.err
    assert "3 of 3 files done (1 before this run)" in run.out
    assert corpus.paths() == news(range(10, 40))
    assert sorted((corpus.home / "seen.txt").read_text().split()) == ["25", "39"]


def test_a_kill_deep_in_a_file_does_not_start_it_again(corpus):
    gated(corpus)
    file = written(
        corpus, "a.warc.gz", *(response(f"https://gazette.test/{each}", hub([])) for each in range(50)), story(1)
    )
    (corpus.home / "hold-1").touch()
    process = corpus.start("warc", file)
    wait_until((corpus.home / "seen.txt").exists)
    wait_until(lambda: any('"records":50' in each for (each,) in corpus.sql("select record from sources")))
    process.popen.kill()
    process.finish(-9)
    (corpus.home / "hold-1").unlink()
    run = corpus.run("warc", file)
    assert "continues after record 50" in run.err
    assert "1 new, 0 known; 1 of 1 file done" in run.out


def test_a_file_is_done_only_once_every_store_has_its_articles(corpus):
    gated(corpus, position=100)
    file = written(corpus, "a.warc.gz", *map(story, [1, "unwanted", 2, 3]))
    (corpus.home / "fail-2").touch()
    assert "no room" in corpus.run("warc", file, expect=1).out
    assert corpus.paths() == news([1, 3])
    (corpus.home / "fail-2").unlink()
    assert "1 new, 1 known; 1 of 1" in corpus.run("warc", file).out
    assert corpus.paths() == news([1, 2, 3])


def test_a_store_that_keeps_failing_ends_the_run(corpus):
    gated(corpus)
    # Files whose pages are held fill every other place, so the last could begin only after the failure.
    held = [written(corpus, f"{each}.warc.gz", story(50, host=f"{each}.test")) for each in range(1, MOST_OPEN_FILES)]
    files = written(corpus, "a.warc.gz", *map(story, range(12))), *held, written(corpus, "b.warc.gz", story(99))
    for name in ("fail-all", "hold-50"):
        (corpus.home / name).touch()
    run = corpus.run("warc", *files, expect=1)
    assert "newscrawl: a pipeline raised RuntimeError: no room" in run.err
    assert f"0 of {len(files)} files done" in run.out
    assert "99" not in (corpus.home / "seen.txt").read_text()
    assert corpus.paths() == []


def test_a_ledger_that_refuses_writes_ends_the_run_with_one_line(corpus):
    corpus.configure().run("warc", written(corpus, "a.warc.gz", story(1)))
    corpus.sql("create trigger full before insert on links begin select raise(abort, 'disk full'); end")
    assert "cannot use the ledger" in corpus.run("warc", written(corpus, "b.warc.gz", story(2)), expect=1).err


def test_a_file_is_read_again_only_for_dates_that_it_has_articles_for(corpus):
    file = written(corpus, "a.warc.gz", story(1), story(2, published="2024-01-10T09:00:00Z"))
    corpus.configure().run("warc", file, "--since", "2024-03")
    assert "already done" in corpus.run("warc", file, "--since", "2024-02").err
    assert "1 new, 1 known" in corpus.run("warc", file, "--since", "2024-01").out


def test_a_bookmark_holds_until_the_window_reaches_the_nearest_date_turned_away():
    def days(first, last):
        return DateWindow(datetime(2024, 3, first), datetime(2024, 3, last))

    bookmark = Bookmark()
    for day in (2, 5, 3, 15, 28, 25, 27):
        bookmark = bookmark.missing(datetime(2024, 3, day), days(10, 20))
    assert [bookmark.holds_for(days(*each)) for each in ((6, 24), (5, 20), (10, 25))] == [True, False, False]


def test_a_file_that_is_no_warc_fails_alone(corpus):
    (bad := corpus.home / "bad.warc.gz").write_text("<Error/>")
    run = corpus.configure().run("warc", bad, written(corpus, "a.warc.gz", story(1)), expect=1)
    assert "failed: it is not a WARC file" in run.out
    assert corpus.paths() == news([1])


def test_the_pages_before_the_point_where_a_file_fails_are_stored(corpus):
    hopeless = record("dns:gazette.test", b"x" * 20_000, fields={"Content-Length": 10**12}) * 400
    (path := corpus.home / "a.warc").write_bytes(story(1) + story(2) + hopeless)
    assert "too many of its records" in corpus.configure().run("warc", path, expect=1).err
    assert corpus.paths() == news([1, 2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--host", "gazette.test/sport"], "is not a host"),
        (["--since", "2024", "--until", "2023"], "is after --until"),
        (["--listed"], "lists no site"),
        (["corpus"], "nor a folder with WARC files"),
    ],
)
def test_a_mistake_is_named(corpus, options, message):
    assert message in corpus.configure().run("warc", written(corpus, "a.warc.gz", story(1)), *options, expect=2).err
