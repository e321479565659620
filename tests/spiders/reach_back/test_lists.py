"""A past period from a front page or sections that go on over further pages."""

from collections import Counter

import pytest
from support.command import wait_until
from support.newspaper import PAGE_SIZE, Newspaper, by_cursor, day, numbered, path, paths, period, teasers
from support.pages import article, headline
from support.web import Answer, redirect

MONTH, WANTED = period(120, 149), paths(120, 149)


def crawl(corpus, web, *options, **keys):
    web.seen.clear()
    return corpus.configure({"url": web.url(), **keys}).run(*options)


@pytest.mark.parametrize("dated", [True, False], ids=["dated teasers", "undated teasers"])
@pytest.mark.parametrize("address", [numbered(), by_cursor], ids=["numbers", "cursors"])
def test_the_period_is_sought_and_a_rerun_costs_a_few_requests(web, corpus, address, dated):
    Newspaper(web).with_feed().with_list(address, dated=dated)
    run = crawl(corpus, web, *MONTH)
    assert corpus.paths() == WANTED
    assert len(web.seen) <= 3 * len(WANTED)
    assert [url for url, count in Counter(web.requested()).items() if count > 1] == []
    assert "30 days covered" in run.out
    crawl(corpus, web, *MONTH)
    assert web.requested() == ["/robots.txt", "/", "/rss", "/sitemap.xml"]


def test_a_far_page_is_jumped_to(web, corpus):
    Newspaper(web, days=2000).with_list(numbered())
    crawl(corpus, web, *period(1500, 1509))
    assert corpus.paths() == paths(1500, 1509)
    assert len(web.requested("/page/")) <= 12


def test_wider_dates_go_on_from_the_bookmark(web, corpus):
    Newspaper(web).with_list(by_cursor, dated=True)
    crawl(corpus, web, *MONTH)
    crawl(corpus, web, *period(120, 169))
    assert corpus.paths() == paths(120, 169)
    assert len(web.requested("/?before")) <= 6


def test_with_no_start_the_whole_past_comes_newest_first_and_a_limit_takes_it_in_steps(web, corpus):
    Newspaper(web, days=60).with_feed().with_list(numbered())
    crawl(corpus, web, "--limit", "20")
    assert len(corpus.paths()) == 20
    assert set(paths(0, 15)) < set(corpus.paths())
    assert "RecursiveCrawler" not in crawl(corpus, web).out
    assert corpus.paths() == paths(0, 59)


def test_a_feed_given_as_the_url_means_that_feed_alone(web, corpus):
    Newspaper(web, days=30).with_feed().with_list(numbered())
    corpus.configure(web.url("/rss")).run()
    assert corpus.paths() == paths(0, 4)


def test_sections_are_walked_only_if_the_front_pages_list_lacks_their_stories(web, corpus):
    paper = Newspaper(web).with_sections()
    paper.with_list(numbered(), [age for age in paper.ages if "/sport/" not in path(age)])
    crawl(corpus, web, *MONTH)
    assert corpus.paths() == WANTED
    assert web.requested("/sport/page")
    assert not web.requested("/harbour/page")


def test_all_sections_are_walked_when_the_front_page_does_not_go_on(web, corpus):
    Newspaper(web).with_sections().with_front()
    run = crawl(corpus, web, *MONTH)
    assert corpus.paths() == WANTED
    assert len(web.seen) <= 4 * len(WANTED)
    assert "30 days covered" in run.out


def _as_html(ages, query):
    return teasers(ages[int(query["offset"]) :][:PAGE_SIZE])


def _as_html_in_json(ages, query):
    rest = ages[(int(query["page"]) - 1) * PAGE_SIZE :]
    return {"data": {"html": teasers(rest[:PAGE_SIZE]), "has_more": len(rest) > PAGE_SIZE}}


def _as_objects(ages, query):
    rest = ages[int(query["cursor"][1:]) :]
    stories = [{"title": headline(age), "url": path(age), "author": {"url": "/kim"}} for age in rest[:PAGE_SIZE]]
    return {"items": stories, "meta": {"nextCursor": f"k{rest[PAGE_SIZE]}" if len(rest) > PAGE_SIZE else None}}


@pytest.mark.parametrize(
    ("button", "answer"),
    [
        (f'data-url="/more?offset={PAGE_SIZE}"', _as_html),
        ('data-url="/more" data-page="1"', _as_html_in_json),
        (f'hx-get="/more?cursor=k{PAGE_SIZE}"', _as_objects),
    ],
    ids=["HTML", "HTML in JSON", "JSON"],
)
@pytest.mark.parametrize("dates", [period(40, 59), ()], ids=["a period", "no dates"])
def test_a_load_more_button_is_worked(web, corpus, button, answer, dates):
    paper = Newspaper(web, days=70).with_front(f"<button {button}>Carica altri</button>")
    paper.with_endpoint(lambda query: answer(paper.ages, query))
    crawl(corpus, web, *dates)
    assert corpus.paths() == (paths(40, 59) if dates else paths(0, 69))


@pytest.mark.parametrize("first", [2, PAGE_SIZE], ids=["a page", "an offset"])
def test_a_buttons_number_is_counted_on_though_it_has_no_name(web, corpus, first):
    paper = Newspaper(web, days=70).with_front(f'<a href="#" data-href="/api/latest/{first}">Mehr laden</a>')
    for number in range(first, 70):
        start = (number - 1) * PAGE_SIZE if first == 2 else number
        web[f"/api/latest/{number}"] = teasers(paper.ages[start : start + PAGE_SIZE])
    crawl(corpus, web, *period(40, 59))
    assert corpus.paths() == paths(40, 59)


def test_pinned_redated_and_deleted_stories_mislead_no_walk(web, corpus):
    paper = Newspaper(web)
    paper.with_list(numbered(), [199, *paper.ages[:134], 198, *paper.ages[134:198]])
    # Each is the last on its page, by which that page is dated.
    paper.publish(126, dated=2)
    del web.routes[path(141)]
    crawl(corpus, web, *MONTH)
    assert corpus.paths() == sorted(set(WANTED) - {path(126), path(141)})


def test_teasers_that_all_show_today_are_not_believed(web, corpus):
    Newspaper(web).with_list(numbered(), dated=True)
    for url, page in web.routes.items():
        if "<time" in page:
            web[url] = "".join(
                part if not at else f'<time datetime="{day(0)}' + part[10:]
                for at, part in enumerate(page.split('<time datetime="'))
            )
    crawl(corpus, web, *MONTH)
    assert corpus.paths() == WANTED


@pytest.mark.parametrize("beyond", ["absent", "the front page", "the first page again", "the last page again"])
def test_the_days_past_a_list_that_is_cut_short_are_named(web, corpus, beyond):
    Newspaper(web).with_list(numbered(), most_pages=17)
    web.otherwise = lambda handler: (
        Answer(status=404)
        if beyond == "absent" or "/page/" not in handler.path
        else {"the front page": redirect("/"), "the first page again": web.routes["/"]}.get(
            beyond, web.routes["/page/17/"]
        )
    )
    run = corpus.configure(web.url(), Crawler={"fallbacks": {"AutoCrawler": None}}).run(*MONTH)
    assert set(paths(120, 135)) <= set(corpus.paths())
    assert f"Not reached by any source: {day(149)} to {day(135)}" in run.out


def test_a_page_that_is_down_fails_the_site_and_the_next_run_finishes(web, corpus):
    Newspaper(web).with_list(numbered())
    web["/page/18/"] = [Answer(status=503), web.routes["/page/18/"]]
    assert "/page/18/" in corpus.configure(web.url()).run(*MONTH, expect=1).err
    assert "30 days covered" in corpus.run(*MONTH).out
    assert corpus.paths() == WANTED


def test_a_kill_in_the_walk_loses_nothing_and_repeats_little(web, corpus):
    Newspaper(web).with_list(by_cursor)
    stuck = by_cursor(18, list(range(17 * PAGE_SIZE)))
    web[stuck] = [web.silence, web.routes[stuck]]
    process = corpus.configure(web.url()).start(*MONTH)
    wait_until(lambda: web.requested(stuck))
    process.popen.kill()
    process.popen.wait()
    crawl(corpus, web, *MONTH)
    assert corpus.paths() == WANTED
    assert len(web.requested("/?before")) <= 8


def test_a_site_with_no_feed_is_topped_up_from_its_first_pages(web, corpus):
    paper = Newspaper(web, days=100).with_list(numbered(), list(range(3, 100)))
    crawl(corpus, web, "--since", str(day(50)))
    web["/new/story-of-the-hour"] = article("new", published=f"{day(0)}T00:00:02Z")
    paper.with_list(numbered(), list(range(3, 100)))
    web["/"] = web.routes["/"].replace(
        "<div>", '<div><article><h2><a href="/new/story-of-the-hour">News of the hour is here</a></h2></article>', 1
    )
    assert "1 new" in crawl(corpus, web, "--since", str(day(50))).out
    assert web.requested("/page/") == ["/page/2/"]


def test_a_described_listing_is_paged_too_unless_it_has_an_amount(web, corpus):
    Newspaper(web).with_list(numbered())
    keys = {"crawler": "ListingCrawler", "container": "article", "fields": {"link": "h2 a"}}
    crawl(corpus, web, amount=3, **keys)
    assert corpus.paths() == paths(0, 2)
    assert "30 days covered" in crawl(corpus, web, *MONTH, **keys).out
    assert corpus.paths() == sorted([*WANTED, *paths(0, 2)])
