"""The real command, against a real pywb."""

import pytest
from support.notices import notice
from support.pages import article, headline, hub
from support.web import Answer, redirect
from support.web_archives import Captured, paths, reached, stories

import newscrawl

pytestmark = [pytest.mark.usefixtures("archives"), pytest.mark.xdist_group("pywb")]

MARCH = ("--since", "2024-03-01", "--until", "2024-03-31")
NOT_FOUND = notice("Page not found", "The page you are looking for does not exist.")


def test_deleted_stories_come_from_their_earliest_good_capture_and_the_rest_from_the_site(web, corpus, pywb):
    web.with_sitemap([*web.publish([1]), "/news/2"]).publish([3])
    web["/"], web["/news/5"], web["/news/6"] = hub(["/news/1"]), NOT_FOUND, redirect("/")
    collection = pywb.collection(
        [
            *stories(web, [1, 3], text="an older text"),
            *stories(web, [2, 5, 6]),
            Captured(web.url("/news/4"), "Not yet", "2024-03-03", 404),
            Captured(web.url("/news/4"), notice("Just a moment", "Verify you are human."), "2024-03-05"),
            *stories(web, [4], "2024-03-09"),
            *stories(web, [4], "2024-05-01", text="a later text"),
            Captured(web.url("/news/7"), "", status=301, headers={"Location": web.url("/elsewhere")}),
            *(Captured(web.url(path), hub([])) for path in ("/", "/news/", "/tag/ferry/", "/news/2/amp", "/page/2/")),
            Captured(web.url("/logo"), "PNG", headers={"Content-Type": "image/png"}),
        ]
    )
    corpus.configure().run("crawl", web.url(), "--web-archive", collection, *MARCH)

    stored = corpus.articles()
    assert corpus.paths() == paths(range(1, 7))
    assert [bool(each["archive_url"]) for each in stored] == [False, True, False, True, True, True]
    assert stored[3]["archive_url"] == f"{collection}20240309100000id_/{web.url('/news/4')}"
    assert (stored[3]["date_download"], stored[3]["title"]) == ("2024-03-09 10:00:00", headline(4))
    assert sorted(web.requested("/news")) == paths(range(1, 7))
    assert not {"/tag/ferry/", "/logo", "/elsewhere"} & set(web.requested())

    web.seen.clear()
    corpus.run("crawl", web.url(), "--web-archive", collection, *MARCH)
    corpus.run("reextract")
    assert (web.requested("/news"), corpus.articles()) == ([], stored)


def test_a_site_that_is_gone_ends_well_and_gains_what_its_collection_gains(gone, corpus, pywb):
    collection = pywb.collection(stories(gone, range(3)))
    run = corpus.configure({"url": gone.url(), "web_archive": [collection]}).run("crawl", *MARCH)
    assert "is gone, and its articles come from web archives" in run.err
    assert (corpus.paths(), reached(corpus)) == (paths(range(3)), ["2024-03-05"])

    pywb.add(collection, stories(gone, [3], "2024-03-12", published="2024-03-11"))
    corpus.run("crawl", *MARCH)
    corpus.run("crawl", *MARCH)
    corpus.run("status")
    assert (corpus.paths(), reached(corpus)) == (paths(range(4)), ["2024-03-05 to 2024-03-11"])


def test_a_blocked_page_is_taken_from_no_other_collection_and_not_asked_for_again(gone, corpus, pywb):
    captures = stories(gone, [1, 2, 3])
    first = pywb.collection(captures, blocked=[gone.url("/news/2")], excluded=[gone.url("/news/3")])
    corpus.configure({"url": gone.url(), "web_archive": [first, pywb.collection(stories(gone, [2], "2024-04-01"))]})
    corpus.run()
    assert corpus.paths() == paths([1])
    assert "excludes it" in corpus.run("why", gone.url("/news/2")).out
    assert corpus.sql("select fate from links where url like '%/2'") == [("failed",)]


def test_a_collection_that_does_not_exist_fails_the_site_by_name(web, corpus, pywb):
    missing = f"http://127.0.0.1:{pywb.port}/missing/"
    web.with_sitemap(web.publish([1]))
    run = corpus.configure({"url": web.url(), "web_archive": missing}).run(expect=1)
    assert f"{missing}: 404" in run.err
    assert corpus.paths() == paths([1])


def test_the_library_takes_web_archive(web, pywb, quick):
    web["/"], web["/news/2"] = hub(["/news/2"]), article(2)
    web.otherwise = Answer("Gone", 410)
    collection = pywb.collection(stories(web, [1, 2]))
    found = sorted(newscrawl.crawl(web.url(), web_archive=[collection], config=quick), key=lambda each: each.url)
    assert [each.archive_url for each in found] == [f"{collection}20240306100000id_/{web.url('/news/1')}", None]
