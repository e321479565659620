"""Sites with bare links, short titles and addresses of their own making."""

from itertools import groupby

import pytest
from support.newspaper import day, period
from support.pages import article, feed, sitemap, sitemap_index
from support.web import Answer

from newscrawl.records import Locale
from newscrawl.spiders.reach_back.list_pages import TeaserParser

AGES, MONTH = range(130), period(70, 89)
NO_RECURSION = {"Crawler": {"fallbacks": {"AutoCrawler": None}}}


class PlainSite:
    """One story a day. Menus, teasers and buttons are all `<p><a>`."""

    def __init__(self, web, story="/a/{}", title="Story {}", menu=()):
        self.web, self.head, self._story, self._title = web, "", story, title
        self.menu = [("/", "Home"), ("/who", "Who"), ("/where", "Where"), ("/why", "Why"), *menu]
        for age in AGES:
            web[self.path(age)] = article(age, published=f"{day(age)}T00:00:01Z")
        self.serve("/", AGES[:8])

    def path(self, age):
        return self._story.format(200 - age, word="".join(chr(ord("k") + int(digit)) for digit in f"{age:03}"))

    def serve(self, url, ages=(), links=(), end=""):
        stories = [(self.path(age), self._title.format(200 - age)) for age in ages]
        body = "".join(f'<p><a href="{target}">{text}</a></p>' for target, text in [*self.menu, *stories, *links])
        self.web[url] = f"<html><head><title>Gazette</title>{self.head}</head><body>{body}{end}</body></html>"

    def with_list(self, address="/page/{}".format, ages=AGES, button='<p><a href="{}">Older</a></p>', size=8):
        """`address` gives that of each page but the first from its number."""
        for number, start in enumerate(range(0, len(ages), size), 1):
            onward = button.format(address(number + 1)) if ages[start + size :] else ""
            self.serve(address(number) if start else "/", ages[start : start + size], end=onward)
        return self

    def with_days(self):
        for age in AGES:
            self.serve(f"/{day(age):%Y/%m/%d}/", [age])
        return self

    def with_months(self, has_stories=True):
        months = {url: list(ages) for url, ages in groupby(AGES, key=lambda age: f"/{day(age):%Y/%m}/")}
        for (url, ages), before in zip(months.items(), [*list(months)[1:], None], strict=True):
            days = [(f"/{day(age):%Y/%m/%d}/", f"{day(age):%d %b %Y} (1 new story)") for age in ages]
            back = [(before, "«")] if before else []
            self.serve(url, *((ages, back) if has_stories else ((), days + back)))
        return list(months)

    def assert_month_is_sought(self, corpus, most_requests=80, **keys):
        run = corpus.configure({"url": self.web.url(), **keys}).run(*MONTH)
        assert corpus.paths() == sorted(map(self.path, range(70, 90)))
        assert len(self.web.seen) <= most_requests
        assert "20 days covered" in run.out


@pytest.mark.parametrize(
    ("story", "title"), [("/a/{}", "Story {}"), ("/show.php?id={}", "Flood"), ("/news/ferry-{word}", "Ferry late")]
)
def test_short_titles_at_short_addresses_are_stories(web, corpus, story, title):
    PlainSite(web, story, title).with_list().assert_month_is_sought(corpus)


@pytest.mark.parametrize(
    ("address", "button"),
    [
        ("/list/{}".format, '<p><a href="{}">Older</a></p>'),
        (lambda number: f"/list/{number * 2654435761:x}", '<p><a href="{}">Ältere Beiträge</a></p>'),
        (lambda number: f"/until/{day(8 * number - 8)}", '<p><a href="{}">Older stories</a></p>'),
        (lambda number: f"/part/{number * 2654435761:x}", '<button data-url="{}">Show more</button>'),
        ("/part?n={}".format, """<span onclick="load('{}')">Load more</span>"""),
        ("/part/{}.html".format, '<p><a href="{}">More stories</a></p>'),
    ],
    ids=["a number", "a token", "a date", "a button", "a script", "more"],
)
def test_a_list_goes_on_at_an_address_of_any_form(web, corpus, address, button):
    PlainSite(web).with_list(address, button=button).assert_month_is_sought(corpus)


@pytest.mark.parametrize("has_feed", [True, False])
def test_a_sitemap_that_stopped_is_not_current_for_want_of_teasers(web, corpus, has_feed):
    site = PlainSite(web)
    web["/sitemap.xml"] = sitemap((web.url(site.path(age)), str(day(age))) for age in AGES[95:])
    web["/rss"] = feed((web.url(site.path(age)), f"{day(age)}T00:00:01Z") for age in AGES[:5])
    site.head = '<link rel="alternate" type="application/rss+xml" href="/rss">' * has_feed
    site.serve("/", end='<div id="app"></div>')
    assert "20 not reached" in corpus.configure(web.url(), **NO_RECURSION).run(*MONTH).out


def test_a_bare_menu_does_not_hide_that_the_sitemap_stopped(web, corpus):
    site = PlainSite(web, title="The harbour has story number {}").with_list()
    web["/sitemap.xml"] = sitemap((web.url(site.path(age)), str(day(age))) for age in AGES[95:])
    site.assert_month_is_sought(corpus)


def test_a_sitemap_of_no_stories_covers_no_day(web, corpus):
    site = PlainSite(web, title="The harbour has story number {}").with_list()
    site.serve("/who")
    web.with_sitemap(["/", "/who"])
    site.assert_month_is_sought(corpus)


@pytest.mark.parametrize("has_stories", [True, False], ids=["months", "calendars"])
def test_one_link_to_this_month_leads_to_the_others(web, corpus, has_stories):
    site = PlainSite(web, menu=[(f"/{day(0):%Y/%m}/", "Browse")]).with_days()
    site.with_months(has_stories)
    site.assert_month_is_sought(corpus, 100)


def test_an_archive_by_another_name_is_found(web, corpus):
    site = PlainSite(web, menu=[("/back-issues", "Back issues")])
    site.serve("/back-issues", links=[(url, url) for url in site.with_months()])
    site.assert_month_is_sought(corpus, 100)


def test_an_index_of_years_is_read_past_a_year_that_has_just_begun(web, corpus):
    site = PlainSite(web, menu=[("/archive", "Archive")])
    months = [(url, url) for url in site.with_months()]
    site.serve("/archive", links=[("/new/", "2031"), ("/old/", "2030")])
    site.serve("/new/", links=months[:1])
    site.serve("/old/", links=months[1:])
    site.assert_month_is_sought(corpus, 100)


def test_a_list_with_the_oldest_first_is_read_whole(web, corpus):
    site = PlainSite(web, title="The harbour has story number {}")
    site.with_list(ages=AGES[::-1], size=3, button='<p><a href="{}">Next</a></p>')
    site.assert_month_is_sought(corpus, 200)


def test_one_long_page_covers_no_day_before_its_last_story(web, corpus):
    site = PlainSite(web, title="The harbour has story number {}", menu=[("/latest", "Latest")])
    site.serve("/latest", AGES[:60])
    assert "20 not reached" in corpus.configure(web.url(), **NO_RECURSION).run(*MONTH).out


def test_a_list_that_robots_txt_cuts_covers_no_day_beyond(web, corpus):
    PlainSite(web, menu=[("/latest", "Latest")]).with_list().serve("/latest", AGES[:8], [("/page/2", "Older")])
    web["/robots.txt"] = "User-agent: *\nDisallow: /page/"
    assert "20 not reached" in corpus.configure(web.url()).run(*MONTH).out
    assert not web.requested("/page/")


def test_a_menus_page_that_is_down_fails_the_site_but_keeps_no_story_back(web, corpus):
    site = PlainSite(web).with_list()
    web["/who"] = Answer(status=500)
    assert "/who" in corpus.configure(web.url()).run(*MONTH, expect=1).err
    assert corpus.paths() == sorted(map(site.path, range(70, 90)))
    site.serve("/who")
    assert "20 days covered" in corpus.run(*MONTH).out


def test_stories_that_include_leaves_out_date_no_page_and_end_no_walk(web, corpus):
    site = PlainSite(web).with_list()
    corpus.configure({"url": web.url(), "include": [r"/a/\d*0$"]})
    corpus.run(*period(20, 39))
    assert "not reached" not in corpus.run(*MONTH).out.lower()
    assert corpus.paths() == sorted(map(site.path, [20, 30, 70, 80]))


@pytest.mark.parametrize("old", ["stories", "pages"])
def test_a_sitemap_of_two_days_does_not_vouch_for_the_time_since_an_old_one(web, corpus, old):
    site = PlainSite(web, title="The harbour has story number {}").with_list()
    web["/new.xml"] = sitemap((web.url(site.path(age)), str(day(age))) for age in AGES[:3])
    entries = {"stories": [(site.path(age), age) for age in AGES[95:]], "pages": [("/who", 900), ("/why", 700)]}
    web["/old.xml"] = sitemap((web.url(path), str(day(age))) for path, age in entries[old])
    web["/sitemap.xml"] = sitemap_index([web.url("/new.xml"), web.url("/old.xml")])
    site.assert_month_is_sought(corpus)


@pytest.mark.parametrize("past_the_end", ["absent", "the last page again"])
def test_lists_of_the_last_few_months_cover_no_earlier_day(web, corpus, past_the_end):
    PlainSite(web, title="The harbour has story number {}").with_list(ages=AGES[:45])
    if past_the_end != "absent":
        absent = web.otherwise
        web.otherwise = lambda handler: web.routes["/page/6"] if "/page/" in handler.path else absent
    assert "20 not reached" in corpus.configure(web.url(), **NO_RECURSION).run(*MONTH).out
    assert len(web.requested("/page/")) <= 12


def test_a_period_that_begins_just_before_the_site_needs_no_recursion(web, corpus):
    site = PlainSite(web).with_list()
    assert "RecursiveCrawler" not in corpus.configure(web.url()).run(*period(120, 132)).err
    assert corpus.paths() == sorted(map(site.path, AGES[120:]))


def test_each_sections_dated_pages_are_read(web, corpus):
    site = PlainSite(web, title="The harbour has story number {}", menu=[("/archive", "Archive")])
    pages = {}
    for age in AGES:
        pages.setdefault(f"/{('news', 'sport')[age % 2]}/{day(age):%Y/%Y-%m}", []).append(age)
    for url, ages in pages.items():
        site.serve(url, ages)
    site.serve("/archive", links=[(url, url[-7:]) for url in pages])
    site.assert_month_is_sought(corpus, 100)


def test_a_section_may_have_a_subdomain():
    hosts = ["sport.gazette.example", "m.gazette.example", "www.gazette.example", "other.example"]
    page = "<html><nav>" + "".join(f'<a href="https://{host}/">Go</a>' for host in hosts)
    parsed = TeaserParser("gazette.example", Locale())(page.encode(), "https://gazette.example/en/", None)
    assert parsed.menu == ["https://sport.gazette.example/"]


def test_a_headline_about_older_people_is_no_next_page():
    links = [("/n/7", "Ferry late"), ("/n/8", "Older voters rally"), ("/n/9", "Mill sold")]
    page = "<html>" + "".join(f'<p><a href="{url}">{text}</a>' for url, text in links)
    parsed = TeaserParser("gazette.example", Locale())(page.encode(), "https://gazette.example/", None)
    assert (parsed.next_url, len(parsed.urls)) == (None, 3)
