import re

from support.pages import article, canonical, hub
from support.web import Answer, redirect


def recursive(web, path="/", **keys):
    return {"url": web.url(path), "crawler": "RecursiveCrawler", **keys}


def test_recursion_starts_at_the_given_path_and_stays_on_the_site(web, serve, corpus):
    other = serve()
    web["/en/start"] = hub(["section", other.url("/news/5"), "/out", "mailto:desk@example.com", "/gone"])
    web["/en/section"] = hub(web.publish([1, 2]))
    web["/out"] = redirect(other.url("/news/6"))
    corpus.configure(recursive(web, "/en/start")).run()
    assert corpus.paths() == ["/news/1", "/news/2"]
    assert web.requested()[:2] == ["/robots.txt", "/en/start"]
    assert not other.seen


def test_a_site_that_has_moved_is_crawled_where_it_is_now(web, serve, corpus):
    old = serve()
    old["/"] = redirect(web.url(), 301)
    web["/"] = hub(web.publish([1]))
    corpus.configure(recursive(old)).run()
    assert corpus.paths() == ["/news/1"]


def test_include_limits_what_is_stored_and_not_the_way_there(web, corpus):
    web["/"], web["/section"] = hub(["/section"]), hub(web.publish([1, 2]))
    corpus.configure(recursive(web, include="/news/2$")).run()
    assert corpus.paths() == ["/news/2"]


def test_calendars_parameters_and_repeating_paths_are_left(web, corpus):
    def endless(handler):
        if found := re.fullmatch(r"/calendar/(\d+)", handler.path):
            return hub([f"/calendar/{int(found[1]) + step}" for step in (-1, 1)])
        if found := re.fullmatch(r"/search\?q=(\w*)", handler.path):
            return hub([f"/search?q={found[1]}{letter}" for letter in "ab"])
        if found := re.fullmatch(r"/story\?session=(\d+)", handler.path):
            return article("story", extra=f'<a href="/story?session={int(found[1]) + 1}">Reload</a>')
        return hub(["loop/"]) if "/loop/" in handler.path else Answer(status=404)

    web.otherwise = endless
    web["/"] = hub(["/calendar/2024", "/search?q=", "/loop/", "/story?session=1", *web.publish([1])])
    run = corpus.configure(recursive(web)).run()
    assert corpus.paths() == ["/news/1", "/story?session=1"]
    assert len(web.seen) < 200
    assert "trap" in run.out


def test_long_paging_and_wide_archives_that_lead_to_articles_are_no_trap(web, corpus):
    for page in range(45):
        web[f"/page/{page}"] = hub([*web.publish([page]), f"/page/{page + 1}"])
    for day in range(100, 180):
        web[f"/archive/{day}"] = hub(web.publish([day]))
    web["/"] = hub(["/page/0", *(f"/archive/{day}" for day in range(100, 180))])
    corpus.configure(recursive(web)).run()
    assert len(corpus.paths()) == 45 + 80


def test_recursive_sitemap_follows_the_links_of_listed_pages(web, corpus):
    web.publish([2])
    web["/"], web["/news/1"] = hub([]), article(1, extra='<a href="/news/2">Earlier</a>')
    corpus.configure({"url": web.with_sitemap(["/news/1"]).url(), "crawler": "RecursiveSitemapCrawler"}).run()
    assert corpus.paths() == ["/news/1", "/news/2"]


def test_a_rerun_revisits_hubs_and_follows_paging_only_while_it_brings_news(web, corpus):
    def paginate(numbers):
        for page, number in enumerate(numbers):
            web[f"/page/{page}"] = hub([*web.publish([number]), f"/page/{page + 1}"])
        web["/"] = hub(["/page/0"])

    paginate(range(10))
    corpus.configure(recursive(web)).run()
    web.seen.clear()
    paginate([21, 22, 23, 24, *range(10)])
    assert "4 new, 10 known" in corpus.run().out
    assert sorted(web.requested("/news")) == ["/news/21", "/news/22", "/news/23", "/news/24"]
    assert "/page/6" not in web.requested()


def test_tracking_fragments_redirects_and_canonical_copies_give_one_article(web, corpus):
    web["/news/1"] = web["/print/1"] = article(1, head=canonical(web.url("/news/1")))
    web["/short"] = redirect("/news/1")
    web["/forward"] = '<meta http-equiv="refresh" content="0; url=/news/1">'
    web["/"] = hub(["/news/1#top", "/news/1?utm_source=home", "/print/1", "/short", "/forward"])
    corpus.configure(recursive(web)).run()
    assert len(corpus.articles()) == 1
    assert not web.requested("/news/1?")


def test_a_wrong_canonical_merges_nothing(web, corpus):
    paths = [
        *web.publish([1, 2], head=canonical(web.url("/"))),
        *web.publish([3, 4], head=canonical(web.url("/news/1"))),
        *web.publish([5, 6], head=canonical(web.url("/section")), title="Daily briefing"),
    ]
    corpus.configure(web.with_feed(paths)).run()
    assert corpus.paths() == paths
