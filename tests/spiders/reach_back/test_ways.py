"""Which days the feeds and sitemaps cover, and which way is taken to the rest."""

from itertools import groupby

import pytest
from support.newspaper import Newspaper, day, numbered, path, paths, period, teasers
from support.pages import article, feed, sitemap
from support.web import Answer
from support.wordpress import WordPress

from newscrawl.discovery.formats import parse_listing

MONTH, WANTED = period(120, 149), paths(120, 149)


def with_sitemap(web, ages, dated=True):
    web["/sitemap.xml"] = sitemap((web.url(path(age)), str(day(age)) if dated else None) for age in ages)


@pytest.mark.parametrize("dated", [True, False])
def test_a_whole_sitemap_needs_no_other_way(web, corpus, dated):
    with_sitemap(web, Newspaper(web, days=160).with_sections().with_list(numbered()).ages, dated)
    assert "30 days covered" in corpus.configure(web.url()).run(*MONTH).out
    assert corpus.paths() == WANTED
    assert [each for each in web.requested() if each.endswith("/")] == ["/"]


@pytest.mark.parametrize(
    "listed",
    [range(135, 200), range(170, 200), range(3), range(0, 200, 2), [*range(60), *range(170, 200)]],
    ids=["stopped within", "stopped before", "three days", "every other story", "a hole"],
)
@pytest.mark.parametrize("dated", [True, False], ids=["dated", "undated"])
def test_what_a_sitemap_leaves_out_comes_from_the_lists(web, corpus, listed, dated):
    Newspaper(web).with_list(numbered(), dated=True)
    with_sitemap(web, listed, dated)
    assert "30 days covered" in corpus.configure(web.url()).run(*MONTH).out
    assert corpus.paths() == WANTED


def test_the_wordpress_api_fills_in_beside_a_short_sitemap(web, corpus):
    WordPress(web).publish(range(12))
    web["/news/new"] = article("new", published=f"{day(0)}T00:00:01Z")
    web.with_sitemap(["/news/new"])
    corpus.configure(web.url()).run()
    assert len(corpus.paths()) == 13


def test_a_site_on_wordpress_com_has_its_api_there():
    page = b'<html><head><meta name="generator" content="WordPress.com"></head></html>'
    (api,) = parse_listing(page, "https://harbour.example/").children
    assert api.url == "https://public-api.wordpress.com/wp/v2/sites/harbour.example/posts"


@pytest.mark.parametrize("is_declared", [True, False], ids=["rel=next", "paged"])
def test_a_paged_feed_outranks_the_lists(web, corpus, is_declared):
    paper = Newspaper(web)
    paper.head = '<link rel="alternate" type="application/rss+xml" href="/feed/">'
    paper.with_list(numbered())
    name = "seite" if is_declared else "paged"
    for number in range(1, 21):
        text = feed((web.url(path(age)), f"{day(age)}T00:00:01Z") for age in range(10 * number - 10, 10 * number))
        link = f'<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="/feed/?seite={number + 1}"/>'
        web[f"/feed/?{name}={number}" if number > 1 else "/feed/"] = text.replace(
            "<channel>", "<channel>" + link * is_declared
        )
    corpus.configure(web.url()).run(*MONTH)
    assert corpus.paths() == WANTED
    assert not web.requested("/page/")
    assert len(web.seen) <= 2 * len(WANTED)


@pytest.mark.parametrize(
    "form",
    [
        lambda date: f"/{date:%Y/%m}/",
        lambda date: f"/posts/{date.year}/{date:%b}/index.html",
        lambda date: f"/?m={date:%Y%m}",
        lambda date: f"/archiv/{date.day}.{date.month}.{date.year}",
        lambda date: f"/arsiv.php?yil={date.year}&ay={date.month}&gun={date.day}",
        lambda date: f"/news/{date}",
    ],
    ids=["months", "named months", "compact", "day first", "parameters", "days"],
)
def test_dated_pages_are_found_by_the_links_to_a_few(web, corpus, form):
    paper = Newspaper(web)
    pages = {url: list(ages) for url, ages in groupby(paper.ages, key=lambda age: form(day(age)))}
    for url, ages in pages.items():
        web[url] = paper.page(teasers(ages))
    links = "".join(
        f'<a href="{url}">{number}</a>' for number, url in enumerate(list(pages)[: 31 if len(pages) > 31 else 5])
    )
    paper.menu = '<a href="/arkiv">Arkiv</a>'
    web["/arkiv"] = paper.with_front().page(links)
    run = corpus.configure(web.url()).run(*MONTH)
    assert corpus.paths() == WANTED
    assert len(web.seen) <= 4 * len(WANTED)
    assert "30 days covered" in run.out


def test_a_month_that_is_only_a_calendar_leads_to_its_days(web, corpus):
    paper = Newspaper(web)
    months = {month: list(ages) for month, ages in groupby(paper.ages, key=lambda age: f"/{day(age):%Y/%m}")}
    for month, ages in months.items():
        web[month] = paper.page("".join(f'<a href="{month}/{day(age):%d}">{day(age).day}</a> ' for age in ages))
        web.routes |= {f"{month}/{day(age):%d}": paper.page(teasers([age])) for age in ages}
    paper.with_front("<select>" + "".join(f'<option value="{each}">{each}' for each in months) + "</select>")
    corpus.configure(web.url()).run(*MONTH)
    assert corpus.paths() == WANTED
    assert len(web.seen) <= 4 * len(WANTED)


def test_dated_pages_that_ignore_their_date_reach_nothing(web, corpus):
    paper = Newspaper(web).with_feed().with_front('<a href="/2021/01/">January</a><a href="/2021/02/">February</a>')
    web.otherwise = lambda handler: paper.page(teasers(range(8, 30))) if handler.path[1] == "2" else Answer(status=404)
    assert "30 not reached" in corpus.configure(web.url()).run(*MONTH).out


def test_recursion_comes_last_gets_past_the_feeds_stories_and_is_not_repeated(web, corpus):
    Newspaper(web, days=30).with_feed(range(8)).with_front()
    for age in range(29):
        older = f'<a href="{path(age + 1)}">Before</a>'
        web[path(age)] = article(age, published=f"{day(age)}T00:00:01Z", extra=older)
    run = corpus.configure(web.url()).run(*period(20, 24))
    assert "falling back to RecursiveCrawler" in run.err
    assert corpus.paths() == paths(20, 24)
    web.seen.clear()
    corpus.run(*period(20, 24))
    assert web.requested() == ["/robots.txt", "/", "/rss", "/sitemap.xml"]


def test_a_page_of_the_sites_own_menu_is_no_story_in_any_language(web, corpus):
    own = article("x", published=None, title="Tietosuoja", extra='<a href="/tietosuoja-seloste">Tietosuoja</a>')
    web["/tietosuoja-seloste"] = own
    corpus.configure(web.with_sitemap(["/tietosuoja-seloste", *web.publish([1], published=None)]).url()).run()
    assert corpus.paths() == ["/news/1"]


def test_check_gives_each_sources_days_and_the_plan_and_fetches_no_story(web, corpus):
    Newspaper(web).with_feed().with_list(numbered())
    with_sitemap(web, range(135, 200))
    dates = {"start_date": str(day(149)), "end_date": str(day(120))}
    printed = corpus.configure(web.url(), DateFilter=dates).run("check").out
    assert f"days in the feeds: {day(4)} to {day(0)}" in printed
    assert f"days in the sitemaps: {day(199)} to {day(135)}" in printed
    assert f"plan: {day(134)} to {day(120)} by the pages of {web.url()}, then links" in printed
    assert not set(web.requested()) & set(paths(0, 199))
    with_sitemap(web, range(200))
    assert "plan: the listings cover the period" in corpus.run("check").out
