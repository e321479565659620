"""Dates that listings and addresses claim, and that the pages contradict."""

import pytest
from support.newspaper import Newspaper, day, path, paths, period
from support.pages import article, feed, sitemap, sitemap_index

MONTH, WANTED = period(20, 29), paths(20, 29)


def entries(web, ages, shown=lambda age: age):
    return [(web.url(path(age)), None if shown is None else str(day(shown(age)))) for age in ages]


@pytest.mark.parametrize(
    "shown",
    [lambda _: 900, lambda age: age + 365, lambda age: age if age % 3 else 900],
    ids=["stuck", "a year off", "some"],
)
def test_a_stale_lastmod_loses_nothing_and_is_not_believed_again(web, corpus, shown):
    ages = Newspaper(web, days=60).ages
    web["/sitemap.xml"] = sitemap(entries(web, [age for age in ages if age != 24], shown))
    run = corpus.configure(web.url("/sitemap.xml")).run(*MONTH)
    assert 'the pages contradict "last changed' in run.err
    assert "50 out of date range" in run.out
    web["/sitemap.xml"] = sitemap(entries(web, ages, shown))
    corpus.run(*MONTH)
    assert corpus.paths() == WANTED


@pytest.mark.parametrize("shown", [lambda age: age, lambda _: 900, None], ids=["true", "stale too", "undated"])
def test_a_stale_lastmod_in_an_index_loses_nothing(web, corpus, shown):
    Newspaper(web, days=60)
    web.routes |= {
        f"/posts-{part}.xml": sitemap(entries(web, range(20 * part, 20 * part + 20), shown)) for part in range(3)
    }
    web["/sitemap.xml"] = sitemap_index((web.url(f"/posts-{part}.xml"), str(day(900))) for part in range(3))
    corpus.configure(web.url("/sitemap.xml")).run(*MONTH)
    assert corpus.paths() == WANTED


def test_an_index_that_dates_its_sitemaps_by_their_first_story_loses_nothing(web, corpus):
    Newspaper(web, days=60)
    parts = {"/posts-1.xml": range(25, 60), "/posts-2.xml": range(25)}
    web.routes |= {url: sitemap(entries(web, ages)) for url, ages in parts.items()}
    web["/sitemap.xml"] = sitemap_index((web.url(url), str(day(ages[-1]))) for url, ages in parts.items())
    corpus.configure(web.url("/sitemap.xml")).run(*MONTH)
    assert corpus.paths() == WANTED


def test_a_feed_that_stamps_everything_with_today_loses_nothing(web, corpus):
    web["/rss"] = feed(entries(web, Newspaper(web, days=40).ages, lambda _: 0))
    corpus.configure(web.url("/rss")).run(*MONTH)
    assert corpus.paths() == WANTED


@pytest.mark.parametrize("misdated", [range(40), range(22, 26)], ids=["all", "a series"])
def test_an_old_month_in_a_later_storys_address_loses_nothing(web, corpus, misdated):
    urls = [f"/{'2019/10' if age in misdated else f'{day(age):%Y/%m}'}/harbour-story-{age}" for age in range(40)]
    web.routes |= {url: article(age, published=f"{day(age)}T00:00:01Z") for age, url in enumerate(urls)}
    corpus.configure(web.with_sitemap(urls).url("/sitemap.xml")).run(*MONTH)
    assert corpus.paths() == sorted(urls[20:30])


def test_true_hints_cost_a_few_samples_once_and_one_misread_page_does_not_undo_them(web, corpus):
    paper = Newspaper(web, days=150)
    paper.publish(149, dated=1)
    web["/sitemap.xml"] = sitemap(entries(web, paper.ages[100:]))
    corpus.configure(web.url("/sitemap.xml")).run(*MONTH)
    assert 1 <= len(set(web.requested()) & set(paths(100, 149))) <= 6
    web.seen.clear()
    corpus.run(*period(20, 30))
    assert web.requested() == ["/robots.txt", "/sitemap.xml"]
