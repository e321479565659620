"""When a capture is used in place of the live page, and when it is not."""

import os

import pytest
from support.archives import WARC_AND_JSON
from support.notices import LOCKED, WITHDRAWN, notice
from support.pages import article, headline, hub, sentences
from support.web import Answer, redirect
from support.web_archives import Captured, paths, stories

PARKED = notice("This domain is for sale", "Make an offer today, and own a name that your customers will remember.", "")
REFUSALS = {
    "401": Answer("", 401),
    "403": Answer("", 403),
    "451": Answer("", 451),
    "503": Answer("", 503),
    "robot check": notice("Just a moment", "Verify you are human."),
    "denial": notice("Access denied", "Your request was blocked."),
    "region": notice("Sorry", "This content is not available in your country."),
    "sign-in": notice("Sign in", "Sign in to read on."),
    "consent": notice("Your privacy", "We use cookies, as do our partners. Accept them to go on."),
    "paywall": f"<html><head>{LOCKED}</head><body><h1>Subscribers only</h1></body></html>",
}


def site(web, **keys):
    return {"url": web.url(), "web_archive": ["wayback"], **keys}


def test_no_archive_is_asked_until_the_key_is_on_and_then_failed_links_are_recovered(web, corpus, archives):
    wayback, common_crawl = archives
    web.with_sitemap([*web.publish([1]), *paths([2, 3, 4])])
    web["/news/3"], web["/news/4"] = Answer("", 410), notice("Page not found", "It is not here.")
    wayback.captures, common_crawl.captures = stories(web, [2, 3]), stories(web, [4])
    corpus.configure(web.url())
    for _ in range(3):
        corpus.run()
    assert (corpus.paths(), wayback.web.seen, common_crawl.web.seen) == (paths([1]), [], [])

    corpus.run("crawl", "--web-archive")
    assert corpus.paths() == paths([1, 2, 3, 4])
    assert wayback.web.requested("/robots") == common_crawl.web.requested("/robots") == []


def test_what_the_site_refuses_or_disallows_is_not_taken_from_an_archive(web, corpus, wayback):
    web.with_sitemap(web.publish(["live"]))
    web["/robots.txt"] = f"User-agent: *\nDisallow: /news/closed\nSitemap: {web.url('/sitemap.xml')}"
    for number, answer in enumerate(REFUSALS.values()):
        web[f"/news/{number}"] = answer
    wayback.captures = stories(web, [*range(len(REFUSALS)), "closed", "deleted"])
    corpus.configure(site(web)).run()
    assert corpus.paths() == paths(["deleted", "live"])
    assert wayback.web.requested("/web/") == [f"/web/20240306100000id_/{web.url('/news/deleted')}"]


def test_a_takedown_notice_in_unknown_words_gives_way_to_the_capture(web, corpus, wayback):
    web.with_sitemap([*web.publish([0]), "/privacy-policy"])
    web["/news/1"] = web["/privacy-policy"] = notice("Juttu poistettu", WITHDRAWN)
    wayback.captures = [*stories(web, [1]), Captured(web.url("/privacy-policy"), article(2))]
    corpus.configure(site(web)).run()
    assert [each["title"] for each in corpus.articles()] == [headline(0), headline(1)]


@pytest.mark.parametrize("parking", ["page", "long page", "script", "redirect", "nothing"])
@pytest.mark.parametrize("was_crawled", [False, True])
def test_a_parked_domain_ends_well(web, serve, corpus, wayback, parking, was_crawled):
    if was_crawled:
        corpus.configure(web.with_sitemap(web.publish([0])).url()).run()
        web.routes.clear()
    (broker := serve()).otherwise = PARKED
    web.otherwise = {
        "page": PARKED,
        "long page": notice("Best casino offers", sentences("casino", 30)),
        "script": '<html><head><script src="/lander.js"></script></head><body></body></html>',
        "redirect": redirect(broker.url("/offer")),
        "nothing": Answer("No such site", 404),
    }[parking]
    wayback.captures = stories(web, range(8))
    corpus.configure(site(web)).run()
    web.seen.clear()
    corpus.run()
    assert [each["title"] for each in corpus.articles() if "/news/" in each["url"]] == list(map(headline, range(8)))
    assert web.requested("/news/") == []


def test_a_broken_sitemap_still_fails_a_site_that_an_archive_has_delivered(web, corpus, wayback):
    web.with_sitemap(web.publish([1]))["/"] = hub(["/news/1"])
    wayback.captures = stories(web, [2])
    corpus.configure(site(web)).run()
    web["/sitemap.xml"] = Answer("", 403)
    wayback.captures += stories(web, [3])
    assert "sitemap.xml" in corpus.run(expect=1).err
    assert corpus.paths() == paths([1, 2, 3])


def test_a_site_that_is_down_is_not_taken_for_gone(web, corpus, wayback):
    web.otherwise = Answer("", 503)
    wayback.captures = stories(web, [1])
    assert "503" in corpus.configure(site(web)).run(expect=1).err
    assert wayback.web.seen == []


def test_a_gone_site_that_no_archive_has_fails(gone, corpus, wayback):
    run = corpus.configure(site(gone)).run(expect=1)
    assert "connection refused" in run.err
    assert "no web archive gave an article" in run.err


def test_a_name_that_does_not_resolve_is_gone(corpus, wayback, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import socket\n"
        "real = socket.getaddrinfo\n"
        "def only_loopback(name, *rest, **options):\n"
        "    if name != '127.0.0.1':\n"
        "        raise socket.gaierror(socket.EAI_NONAME, 'Name or service not known')\n"
        "    return real(name, *rest, **options)\n"
        "socket.getaddrinfo = only_loopback\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    wayback.captures = [Captured("http://www.gazette.test:80/news/1?utm_source=x", article(1))]
    corpus.configure(
        {"url": "https://gazette.test/", "web_archive": "wayback"}, Crawler={"allow_private_hosts": "127.0.0.1"}
    )
    corpus.run(env={"PYTHONPATH": os.environ["PYTHONPATH"]})
    assert [each["url"] for each in corpus.articles()] == ["https://gazette.test/news/1"]


def test_a_sites_headers_and_cookies_go_to_no_archive(web, corpus, archives):
    web.with_sitemap(web.publish([1]))["/"] = Answer(hub(["/news/1"]), headers={"Set-Cookie": "session=secret; Path=/"})
    archives[0].captures, archives[1].captures = stories(web, [2]), stories(web, [3])
    corpus.configure(site(web, web_archive=True, headers={"X-Token": "secret", "User-Agent": "secret"})).run()
    assert corpus.paths() == paths([1, 2, 3])
    assert web.seen[-1].headers["Cookie"] == "session=secret"
    assert [each.path for archive in archives for each in archive.web.seen if "secret" in str(each.headers)] == []


def test_a_capture_under_an_old_address_leaves_the_live_article_alone(web, corpus, wayback):
    corpus.configure(web.with_sitemap(web.publish([1])).url()).run()
    before = corpus.articles()
    older = article(1).replace(
        "</article>", "<p>An earlier version named the wrong street, and the wrong day.</p></article>"
    )
    wayback.captures = [Captured(web.url("/old/harbour-report-1"), older)]
    corpus.configure(site(web)).run()
    assert wayback.web.requested("/web/")
    assert corpus.articles() == before


def test_an_article_that_turns_up_live_takes_the_place_of_its_capture(web, corpus, wayback):
    web.with_sitemap(web.publish([0]))
    wayback.captures = [Captured(web.url("/old/harbour-report-1"), article(1))]
    corpus.configure(site(web)).run()
    web.with_sitemap(web.publish([0, 1]))
    corpus.run()
    assert [(each["url"], each["archive_url"]) for each in corpus.exported()] == [
        (web.url(path), None) for path in paths([0, 1])
    ]


@pytest.mark.parametrize("given", ["feed", "articles"])
def test_a_feed_or_a_list_stands_for_its_own_links(web, corpus, archives, given):
    wayback, common_crawl = archives
    listed = [*web.publish([1]), *paths([2, 3])]
    wayback.captures, common_crawl.captures = stories(web, [2, 4]), stories(web, [3, 5])
    url = web.with_feed(listed) if given == "feed" else list(map(web.url, listed))
    corpus.configure({"url": url, "web_archive": True}).run()
    assert corpus.paths() == paths([1, 2, 3])
    assert [path for each in archives for path in each.web.requested() if "matchType" in path] == []


def test_a_limit_counts_captures_and_the_next_run_goes_on(gone, corpus, wayback):
    wayback.captures = stories(gone, range(5))
    corpus.configure(site(gone, limit=3), Scrapy={"ITEM_PIPELINES": WARC_AND_JSON}).run()
    assert len(corpus.articles()) == len(wayback.web.requested("/web/")) == 3
    corpus.run()
    corpus.run("reextract")
    assert corpus.paths() == paths(range(5))
    assert all(each["archive_url"] for each in corpus.exported())


def test_links_and_captures_are_kept_in_every_kind_of_ledger(web, corpus, wayback, fleet_section):
    corpus.sections["Fleet"] = fleet_section
    web.with_sitemap([*web.publish([1]), "/news/2"])
    wayback.captures = stories(web, [1, 2, 3])
    corpus.configure(site(web, since="2024-03-01", until="2024-03-31")).run()
    assert corpus.paths() == paths([1, 2, 3])
