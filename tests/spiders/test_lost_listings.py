"""A site fails while a listing that used to deliver is something else, and is well if the listing has only moved."""

import gzip
import json

import pytest
from support.pages import article, feed, hub, sitemap, sitemap_index
from support.web import Answer, redirect
from support.wordpress import WordPress

CHECK = "<!doctype html><title>Einen Moment bitte</title><p>Bestätigen Sie, dass Sie ein Mensch sind."
PARKED = article("parked", title="Ce domaine est à vendre")


def stories(web, numbers):
    """With texts of their own, or two sites would be taken for copies of each other."""
    return [path for number in numbers for path in web.publish([number], text=f"{web.host} {number}")]


def given_feed(web):
    return {"url": web.with_feed(stories(web, [1]))}


def found_feed(web):
    web["/"] = hub([], feeds=[web.with_feed(stories(web, [1]))])
    return {"url": web.url()}


def given_sitemap(web):
    return {"url": web.with_sitemap(stories(web, [1])).url("/sitemap.xml")}


def declared_sitemap(web):
    web["/"], web["/robots.txt"] = hub([]), f"Sitemap: {web.url('/maps/all.xml')}"
    web["/maps/all.xml"] = sitemap(map(web.url, stories(web, [1])))
    return {"url": web.url()}


def guessed_sitemap(web):
    web["/"], web["/wp-sitemap.xml"] = hub([]), sitemap(map(web.url, stories(web, [1])))
    return {"url": web.url()}


def api(web):
    WordPress(web, pretty=False).publish([1])
    web["/news/1"] = article(web.host)
    return {"url": web.url()}


def described(web):
    web["/list"] = hub(stories(web, [1]))
    return {"url": web.url("/list"), "container": "li", "fields": {"link": "a"}}


SETUPS = [
    *((each, None) for each in (given_feed, found_feed, given_sitemap, declared_sitemap, guessed_sitemap, api)),
    *((each, "RssCrawler") for each in (given_feed, found_feed)),
    *((each, "SitemapCrawler") for each in (given_sitemap, declared_sitemap)),
    (api, "WordPressCrawler"),
    (described, "ListingCrawler"),
]


def errors(corpus):
    return [error for (error,) in corpus.sql("select last_error from sites")]


@pytest.mark.parametrize(
    ("wall", "named"),
    [
        (CHECK, "Einen Moment bitte"),
        (PARKED, "Ce domaine est à vendre"),
        ("", "the answer is empty"),
        (lambda handler: PARKED if handler.path == "/" else redirect("/"), "redirects to the front page"),
        (Answer(status=403), "403"),
        (Answer(status=410), "410"),
    ],
    ids=["check", "parked", "empty", "redirect", "403", "410"],
)
def test_a_site_that_turns_into_something_else_fails_until_it_is_back(serve, corpus, wall, named):
    webs = [serve() for _ in SETUPS]
    sites = [setup(web) | {"crawler": crawler} for web, (setup, crawler) in zip(webs, SETUPS, strict=True)]
    corpus.configure(*sites).run()
    before = [(web.routes, web.otherwise) for web in webs]
    for web in webs:
        web.routes, web.otherwise = {}, wall
    for _ in range(2):
        assert "falling back" not in corpus.run(expect=1).err
        assert [error for error in errors(corpus) if named not in (error or "")] == []
    corpus.run("status", expect=1)
    for web, (routes, otherwise) in zip(webs, before, strict=True):
        web.routes, web.otherwise = routes, otherwise
    corpus.run()
    assert corpus.paths() == ["/news/1"] * len(SETUPS)


def test_listings_that_move_are_followed(serve, corpus):
    webs = by_page, by_redirect, by_robots, by_robots_too, by_api = [serve() for _ in range(5)]
    setups = found_feed, given_feed, declared_sitemap, given_sitemap, api
    sites = [setup(web) for setup, web in zip(setups, webs, strict=True)]
    corpus.configure(*sites[:-1], sites[-1] | {"crawler": "WordPressCrawler"}).run()
    for web in by_page, by_redirect:
        web["/"], web["/feed"] = hub([], feeds=["/new"]), redirect("/")
        web["/new"] = feed(map(web.url, stories(web, [2])))
    for web in by_robots, by_robots_too:
        web.routes = {"/": hub([]), "/sitemap.xml": redirect("/"), "/robots.txt": f"Sitemap: {web.url('/new')}"}
        web["/new"] = sitemap(map(web.url, stories(web, [2])))
    WordPress(by_api).publish([2])
    stories(by_api, [2])
    by_api.otherwise = lambda handler, answer=by_api.otherwise: (
        CHECK if "rest_route" in handler.path else answer(handler)
    )
    corpus.run()
    corpus.run()
    assert corpus.paths() == ["/news/1"] * 5 + ["/news/2"] * 5


def test_one_of_several_listings_may_go_but_not_be_blocked(web, corpus):
    web["/"], web["/sport"] = hub([], feeds=["/feed", "/sport"]), feed(map(web.url, stories(web, [2])))
    web.with_sitemap(stories(web, [3])).with_feed(stories(web, [1]))
    corpus.configure(web.url()).run()
    web["/sport"] = CHECK
    assert "earlier runs could read this feed" in corpus.run(expect=1).err
    del web.routes["/sport"]
    corpus.run()
    web["/"], web["/feed"] = hub([]), hub([])
    corpus.run()
    web.seen.clear()
    corpus.run()
    assert not web.requested("/feed")


def test_a_known_feed_is_read_while_only_the_front_page_is_a_wall(web, corpus):
    corpus.configure(found_feed(web)).run()
    web["/"] = CHECK
    web.with_feed(stories(web, [1, 2]))
    corpus.run()
    assert corpus.paths() == ["/news/1", "/news/2"]


def test_a_parked_domains_own_sitemap_replaces_no_listing(serve, corpus):
    def usual_sitemap(web):
        return {"url": web.with_sitemap(stories(web, [1, 2])).url()}

    sites = {web: setup(web) for setup in (found_feed, declared_sitemap, usual_sitemap) for web in [serve()]}
    corpus.configure(*sites.values()).run()
    for web in sites:
        web.routes, web.otherwise = {}, CHECK
        web.with_sitemap(["/lander"])
    for _ in range(2):
        corpus.run(expect=1)
        assert ["earlier runs could read" in error for error in errors(corpus)] == [True] * 3


def test_a_feed_that_runs_empty_is_well_and_starts_no_walk(web, corpus):
    corpus.configure(found_feed(web)).run()
    web["/"] = hub(stories(web, [2]), feeds=[web.with_feed([])])
    corpus.run()
    corpus.run()
    assert corpus.paths() == ["/news/1"]


def test_new_addresses_under_the_same_guids_are_no_gap(web, corpus):
    def list_as(path):
        web[path] = article(1)
        web["/feed"] = feed([web.url(path)]).replace("<item>", '<item><guid isPermaLink="false">7</guid>')

    list_as("/old-slug")
    corpus.configure(web.url("/feed")).run()
    list_as("/new-slug")
    assert "shares no item" not in corpus.run().err


def json_feed(urls):
    return json.dumps({"version": "https://jsonfeed.org/version/1", "items": [{"url": url} for url in urls]})


def test_a_listing_that_is_cut_off_gives_what_it_has_and_fails_until_it_is_whole(serve, corpus):
    def index(urls):
        for url in urls:
            web[f"{url.removeprefix(web.root)}.xml"] = sitemap([url])
        return sitemap_index(f"{url}.xml" for url in urls)

    wholes = {}
    for write in (sitemap, index, feed, json_feed, lambda urls: gzip.compress(sitemap(urls).encode(), 0)):
        web = serve()
        wholes[web] = whole = write([web.url(path) for path in stories(web, range(4))])
        web["/"], web["/robots.txt"], web.sends_etags = hub([]), "Sitemap: /list", True
        web["/list"] = whole[: whole.rindex("news/3" if isinstance(whole, str) else b"news/3")]
    corpus.configure(*(web.url() for web in wholes))
    for _ in range(2):
        corpus.run(expect=1)
        assert ["is cut off" in error for error in errors(corpus)] == [True] * 5
    assert corpus.paths() == sorted(["/news/0", "/news/1", "/news/2"] * 5)
    for web, whole in wholes.items():
        web["/list"] = whole
    corpus.run()
    assert len(corpus.paths()) == 20
