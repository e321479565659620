"""`ArchiveCrawler`, through the real command."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from support.command import wait_until
from support.dated_archive import archive_page, days, old_favourites, picked_page, stories
from support.pages import article, headline
from support.web import Answer, redirect

TAGS = {"common": {"article_begin_mark": "<doc>\n", "article_end_mark": "</doc>\n"}}
TAGS["gazette"] = {"title": {"open": "<h1>", "inside": ".*?", "close": "</h1>"}}


def daily(web, first="2024-03-01", last="2024-03-03", path="/archive/#year-#month-#day", **keys):
    return {"archive_url_format": web.url(path), "start_date": first, "end_date": last} | keys


def stored_days(corpus):
    return {urlsplit(each["url"]).path: (each["date_publish"] or "")[:10] for each in corpus.articles()}


def kill(process):
    assert process.popen.poll() is None, "the crawl ended before its kill"
    process.popen.kill()
    process.popen.wait()


def test_a_year_with_paging_survives_kills_and_a_rerun_fetches_no_finished_day(web, corpus):
    year, expected = days("2024-01-01", 366), {}
    most_read = [*old_favourites(web), "/news/200x0"]
    web.otherwise = lambda handler: (
        Answer("Not found", 404) if "p=" not in handler.path else archive_page([], most_read)
    )
    for number, day in enumerate(year):
        if number % 30 == 7:
            web[f"/archive/{day:%Y/%m/%d}?p="] = Answer("Not found", 404)
            continue
        paths = stories(web, day, 3 if number % 5 == 0 else 1)
        expected |= dict.fromkeys(paths, day.isoformat())
        for page, path in enumerate(paths, 1):
            web[f"/archive/{day:%Y/%m/%d}?p={page if page > 1 else ''}"] = archive_page([path], most_read)
    keys = {"min_pagenum": 2, "tags": TAGS, "output_file": "year.txt"}
    corpus.configure(daily(web, "2024-01-01", "2024-12-31", "/archive/#year/#month/#day?p=#pagenum", **keys))
    for page in ("2024/02/05?p=2", "2024/06/09?p=3", "2024/11/01?p="):
        process = corpus.start()
        wait_until(lambda: web.times(f"/archive/{page}"))  # noqa: B023
        kill(process)
    corpus.run()

    assert stored_days(corpus) == expected
    assert len(corpus.articles()) == len(expected) == 502
    assert {each["date_source"] for each in corpus.articles()} == {"archive"}
    assert web.requested("/old") == web.requested("/about") == []
    # Only the day that each kill cut short, and the two read ahead of it, may have been asked for again.
    assert len({path[:19] for path, times in Counter(web.requested("/archive")).items() if times > 1}) <= 9
    tagged = corpus.folder / "year.txt"
    documents = [f"<doc>\n<title>\n{headline(path[6:])} </title>\n" for path in expected]
    assert sorted(tagged.read_text().split("</doc>\n")) == ["", *sorted(documents)]

    written = tagged.stat().st_mtime_ns
    web.seen.clear()
    corpus.run()
    assert web.requested("/archive") == web.requested("/news") == []
    assert tagged.stat().st_mtime_ns == written


def test_the_template_alone_finds_the_articles_and_the_next_pages(web, corpus):
    first, second, third, fourth = web.publish("abcd", published=None)
    onward = '<a href="/archive/2024-02-28?page=2">2</a><a rel="next" href="/archive/2024-02-29">Next day</a>'
    web["/archive/2024-02-28"] = archive_page([first], extra=onward)
    web["/archive/2024-02-28?page=2"] = archive_page([second, first], extra=onward)
    web["/archive/2024-02-29"] = archive_page([third])
    web["/archive/2024-03-01"] = archive_page([fourth])
    corpus.configure(daily(web, "2024-02-28", "2024-02-29")).run()
    assert stored_days(corpus) == {first: "2024-02-28", second: "2024-02-28", third: "2024-02-29"}
    assert sorted(web.requested("/a")) == ["/archive/2024-02-28", "/archive/2024-02-28?page=2", "/archive/2024-02-29"]


def test_today_is_read_again_with_what_earlier_runs_learned_of_the_boxes(web, corpus):
    zone = "Etc/GMT" + f"{datetime.now(UTC).hour - 12:+}"
    today, box = datetime.now(UTC).date(), old_favourites(web)
    web[f"/archive/{today - timedelta(days=1)}"] = archive_page(web.publish("a", published=None), box)
    web[f"/archive/{today}"] = archive_page(web.publish("b", published=None), box)
    corpus.configure(daily(web, str(today), None, timezone=zone)).run()
    assert corpus.paths() == ["/news/b"]
    web[f"/archive/{today}"] = archive_page(web.publish("cb", published=None), box)
    web.seen.clear()
    corpus.run()
    assert sorted(web.requested()) == [f"/archive/{today}", "/news/c", "/robots.txt"]


def test_ways_of_paging(serve, corpus):
    """Each site lists a, b and c, and has a page that must not be asked for."""
    sites = {}

    def site(name, pages, path="/list/#pagenum", **keys):
        web = sites[name] = serve()
        web.publish("abcz", text=name)
        for address, page in pages.items():
            web[address] = (
                picked_page([f"/news/{each}" for each in page[0]], *page[1:]) if type(page) is tuple else page
            )
        return {"name": name, "archive_url_format": web.url(path), "article_url_selector": "a.story"} | keys

    a, b, c, z = ("a",), ("b",), ("c",), ("z",)
    linked = {
        "/list/": ("a", "<p><a href='x?y=1&amp;copy=2'>On</a>"),
        "/list/x?y=1&copy=2": ("", "<p><a href='w'>On</a>"),
    }
    linked |= {"/list/w": ("bc", "<p><a href='/list/'>On</a>"), "/list/1": z}
    front = {"/page/1": redirect("/"), "/": a, "/page/2": ("bc",), "/page/4": z}
    chain = {"/list/": ("ab", "<p><a href='x'>On</a>"), "/list/x": ("c", "<p><a href='y'>On</a>"), "/list/y": z}
    corpus.configure(
        site("one repeats none", {"/list/": a, "/list/1": a, "/list/2": b, "/list/3": c, "/list/5": z}),
        site("from zero", {"/list/0": a, "/list/1": b, "/list/2": c, "/list/3": ("",), "/list/4": z}, min_pagenum=0),
        site("last repeats", {"/list/": ("ab",), "/list/2": c, "/list/3": c, "/list/4": z}, min_pagenum=2),
        site("bounded", {"/list/": a, "/list/2": b, "/list/3": c, "/list/4": z}, min_pagenum=2, max_pagenum=4),
        site("numbered only", {"/list/": z, "/list/5": ("abc",)}, min_pagenum=5, request_unnumbered_page=False),
        site("from the front page", front, "/page/#pagenum"),
        site("linked and bounded", chain, next_page_selector="p", max_pagenum=3),
        site("by selector", linked, next_page_selector="p"),
        site("by regex", linked, before_next_page_url="href='", next_page_url_format="[^']+", after_next_page_url="'"),
        site(
            "none",
            {"/list": ("abc", '<a href="/list?page=2">2</a>'), "/list?page=2": z},
            "/list",
            next_url_by_regex=False,
        ),
    ).run()
    found = {name: sorted(web.requested("/news")) for name, web in sites.items()}
    assert found == {name: ["/news/a", "/news/b", "/news/c"] for name in sites}
    assert [name for name, web in sites.items() if len(set(web.requested())) < len(web.seen)] == []


def test_months_in_reverse_from_the_first_article_lend_no_day(web, corpus):
    for month in (1, 2, 3, 4):
        web[f"/2024/0{month}/"] = picked_page(web.publish([month], published=None))
    keys = {"go_reverse_in_archive": True, "date_first_article": "2024-02-20", "article_url_selector": "h2"}
    corpus.configure(daily(web, "2023-01-01", "2024-04-02", "/#year/#month/", ignore_archive_cache=True, **keys)).run()
    assert stored_days(corpus) == {"/news/2": "", "/news/3": "", "/news/4": ""}
    corpus.run()
    assert web.requested("/20") == ["/2024/04/", "/2024/03/", "/2024/02/"] * 2


def test_the_threshold_ends_paging_only_after_a_whole_walk(web, corpus):
    def list_up_to(newest):
        paths = web.publish(range(newest, 0, -1))
        for page in range(newest // 2):
            web[f"/all/{page + 1}"] = picked_page(paths[2 * page : 2 * page + 2])
        web.seen.clear()

    list_up_to(8)
    web["/all/3"] = [Answer("Busy", 503), web.routes["/all/3"]]
    keys = {"article_url_selector": ".story", "new_article_url_threshold": 0, "request_unnumbered_page": False}
    corpus.configure({"archive_url_format": web.url("/all/#pagenum")} | keys)
    errors = corpus.run(expect=1).err
    assert "/all/3: HTTP error: 503" in errors
    assert "no archive page" not in errors
    assert len(corpus.articles()) == 4
    corpus.run()
    assert len(corpus.articles()) == 8
    list_up_to(10)
    corpus.run()
    assert web.requested("/all") == ["/all/1", "/all/2"]
    assert len(corpus.articles()) == 10


def test_a_missing_day_is_no_failure_but_a_refused_one_is_and_is_asked_for_again(web, corpus):
    pages = {day: picked_page(web.publish([day], published=None)) for day in (2, 3, 9)}
    web["/archive/2024-03-02"] = pages[2]
    web["/archive/2024-03-03"] = [Answer("No", 403), pages[3]]
    web["/archive/2024-03-04"], web["/latest"] = redirect("/latest"), pages[9]
    web["/archive/2024-03-05"], web["/"] = redirect("/"), picked_page(web.publish(["front"]))
    web["/archive/2024-03-01"] = redirect("/archive/2024-03-02")
    web["/archive/2024-03-06"], web["/archive/2025-01-01"] = redirect("/archive/2025-01-01"), web.routes["/"]
    corpus.configure(daily(web, last="2024-03-06", article_url_selector="h2"))
    assert "2024-03-03: HTTP error: 403" in corpus.run(expect=1).err
    web.seen.clear()
    corpus.run()
    assert web.requested("/archive") == ["/archive/2024-03-03"]
    assert stored_days(corpus) == {"/news/2": "2024-03-02", "/news/3": "2024-03-03", "/news/9": ""}


def test_a_picked_link_that_every_day_lists_gets_no_day(web, corpus):
    latest = web.publish(["latest"], published=None)
    web.otherwise = picked_page(latest)
    web["/archive/2024-03-02"] = picked_page([*web.publish([2], published=None), *latest])
    corpus.configure(daily(web, article_url_selector="h2")).run()
    assert stored_days(corpus) == {"/news/2": "2024-03-02", "/news/latest": ""}


def test_new_tags_reach_the_corpus_file_by_reextraction_and_have_nothing_fetched_again(web, corpus):
    web["/2024"] = picked_page(web.publish("a"))
    entry = daily(web, path="/#year", last="2024-12-31", name="gazette", article_url_selector="h2")
    corpus.configure(entry).run()
    corpus.configure(entry | {"tags": TAGS}).run("reextract")
    corpus.run()
    assert (corpus.folder / "gazette.tagged.txt").read_text() == f"<doc>\n<title>\n{headline('a')} </title>\n</doc>\n"
    assert web.requested("/news") + web.requested("/20") == ["/news/a", "/2024"]


def test_a_template_or_pattern_that_never_works_fails_on_every_run(serve, corpus):
    absent, unmatched = serve(), serve()
    unmatched.otherwise = picked_page(["/news/1"])
    corpus.configure(daily(absent, last="2024-05-01"), daily(unmatched, article_url_format="/stories/[0-9]+"))
    for _ in range(2):
        errors = corpus.run(expect=1).err
        assert f"no archive page could be read, such as {absent.url('/archive/2024-03-01')}" in errors
        assert "60 archive pages in a row are absent" in errors
        assert "no archive page lists an article" in errors


def test_a_slow_regex_fails_its_site_and_not_the_crawl(serve, corpus):
    slow, bait = "(a|aa|aaa)+b\\d", f"<!-- {'a' * 200}cb -->"
    for_links, for_tags, healthy = serve(), serve(), serve()
    # To give each of a hundred pages its time would outlast the test's patience.
    for web, count in ((for_links, 3), (for_tags, 100), (healthy, 3)):
        web["/all"] = picked_page([f"/news/{number}" for number in range(count)], bait)
        for number in range(count):
            web[f"/news/{number}"] = article(number, extra=bait)
    run = corpus.configure(
        {"archive_url_format": for_links.url("/all"), "article_url_format": slow},
        {"archive_url_format": for_tags.url("/all"), "tags": {"set": {"body": {"inside": slow}}}},
        {"archive_url_format": healthy.url("/all")},
    ).run(expect=1)
    assert len([line for line in run.err.splitlines() if "slow regex" in line and "(a|aa|aaa)+" in line]) >= 2
    assert [each["url"] for each in corpus.articles()] == [healthy.url(f"/news/{number}") for number in range(3)]


def test_check_shows_the_first_pages_and_writes_no_corpus_file(web, corpus):
    web.otherwise = lambda handler: picked_page([f"/news{handler.path}"])
    (corpus.folder / "tags.yaml").write_text("gazette: {title: {open: <h1>, inside: '.*?', close: </h1>}}")
    run = corpus.configure(daily(web, last="2024-12-31", tags="tags.yaml")).run("check")
    assert f"archive page: {web.url('/archive/2024-03-01')} (1 link)" in run.out
    assert len(web.seen) < 20
    assert list(corpus.folder.glob("*.txt")) == []
