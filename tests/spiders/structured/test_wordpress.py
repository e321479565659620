"""`WordPressCrawler`, against a stand-in for the REST API."""

import threading
from datetime import UTC, datetime, timedelta

from support.command import wait_until
from support.pages import headline, sentences
from support.web import Answer
from support.wordpress import FIRST_DAY, WordPress

from newscrawl.discovery.entry_layout import EntryLayout
from newscrawl.discovery.window import DateWindow
from newscrawl.spiders.structured.wordpress_api import PostsQuery, Span
from newscrawl.spiders.structured.wordpress_crawler import MOST_DATE_RANGES, Backlog


def site(web, **keys):
    return {"url": web.url(), "crawler": "WordPressCrawler", "store_content": True, "per_page": 10} | keys


def numbers(corpus):
    return sorted(int(path.removeprefix("/news/")) for path in corpus.paths())


def test_every_post_is_stored_whole_and_a_rerun_asks_only_for_what_is_new(web, corpus):
    blog = WordPress(web)
    blog.publish(range(35))
    corpus.configure(site(web)).run()
    assert numbers(corpus) == list(range(35))
    assert web.requested("/news") == []
    expected = {
        "title": f"{headline(0)} – now",
        "maintext": f"{sentences(0, 2)}\nPlan",
        "description": "In brief.",
        "authors": ["Ada Reyes"],
        "categories": ["Ports & ships"],
        "tags": ["ferry"],
        "image_url": web.url("/0.jpg"),
        "date_publish": "2024-03-01 09:00:00",
        "date_publish_utc": "2024-03-01 07:00:00",
        "language": "en",
    }
    assert {name: corpus.articles()[0][name] for name in expected} == expected

    web.seen.clear()
    corpus.run()
    assert len(web.requested("/wp-json")) == 2 == len(web.requested()) - len(web.requested("/robots"))

    later = FIRST_DAY + timedelta(days=30)
    blog.publish(range(100, 125))
    blog.publish([200], date=FIRST_DAY - timedelta(days=400), modified=later)
    blog.publish([201], date=later, modified=FIRST_DAY)
    blog.publish([3], modified=later, text="corrected")
    corpus.run()
    assert numbers(corpus) == sorted([*range(35), *range(100, 125), 200, 201, 3])
    # The start page, the endpoint, the place in the API, the reach and its review, however many pages there were.
    assert corpus.sql("select count(*) from sources") == [(5,)]


def test_a_limit_takes_the_newest_and_later_runs_go_on_from_there(web, corpus):
    blog = WordPress(web)
    blog.publish(range(160))
    corpus.configure(site(web)).run("--limit", 5)
    assert numbers(corpus) == list(range(155, 160))
    asked = [query["before"] for query in blog.queries if "before" in query]
    assert min(asked) > (FIRST_DAY + timedelta(hours=30)).isoformat()
    blog.publish(range(160, 175))
    blog.queries.clear()
    corpus.run()
    assert numbers(corpus) == list(range(175))
    assert set(asked).isdisjoint(query.get("before") for query in blog.queries)


def test_an_edit_is_not_lost_while_its_post_waits_in_the_queue(web, corpus):
    blog = WordPress(web)
    blog.publish(range(3))
    corpus.configure(site(web)).run("--limit", 1)
    blog.publish([0], modified=FIRST_DAY + timedelta(days=1), text="corrected")
    corpus.run()
    assert corpus.articles()[0]["maintext"].startswith(sentences("corrected", 2))


def test_a_kill_or_a_refusal_during_paging_loses_nothing_though_posts_are_deleted(web, corpus):
    blog, released = WordPress(web), threading.Event()
    blog.publish(range(60))
    blog.before_answer = lambda: len(blog.queries) == 4 and released.wait() and None
    process = corpus.configure(site(web)).start()
    wait_until(lambda: len(blog.queries) == 4)
    process.popen.kill()
    process.popen.wait()
    released.set()
    del blog.posts[59], blog.posts[58]
    blog.before_answer = lambda: len(blog.queries) == 8 and Answer("Too fast", 403)
    assert "403" in corpus.run(expect=1).err
    corpus.run()
    assert numbers(corpus) == list(range(60))


def test_more_than_a_page_of_posts_in_one_second_is_read_completely(web, corpus):
    blog = WordPress(web)
    blog.publish([*range(5), *range(50, 57)])
    blog.publish(range(10, 44), date=FIRST_DAY + timedelta(hours=20))
    corpus.configure(site(web)).run()
    assert numbers(corpus) == sorted(blog.posts)


def test_a_server_that_does_not_page_is_named_and_not_asked_for_ever(serve, corpus):
    by_time, by_offset = blogs = WordPress(serve(), ignores=["before"]), WordPress(serve(), ignores=["offset"])
    by_time.publish(range(30))
    by_offset.publish(range(30), date=FIRST_DAY)
    errors = corpus.configure(*(site(blog.web) for blog in blogs)).run().err.splitlines()
    for blog in blogs:
        assert any(blog.web.host in line and "does not page by date" in line for line in errors)
        assert len(blog.queries) <= 5


def test_the_server_applies_filters_and_dates_on_a_site_without_pretty_permalinks(web, corpus):
    blog = WordPress(web, pretty=False, advertised=False)
    blog.publish(range(100))
    keys = {"filters": {"categories": [3], "sticky": False}, "start_date": "2024-03-02", "end_date": "2024-03-02"}
    run = corpus.configure(site(web, store_content=False, **keys)).run()
    assert "404 Not Found" not in run.err
    wanted = list(range(16, 39, 2))
    assert numbers(corpus) == wanted == sorted(int(path[6:]) for path in web.requested("/news"))
    assert corpus.sql("select count(*) from links") == [(len(wanted),)]
    assert {query["sticky"] for query in blog.queries} == {"false"}
    first = corpus.articles()[0]
    assert (first["title"], first["categories"]) == (headline(16), ["Ports & ships"])
    assert (first["date_publish"], first["date_source"]) == ("2024-03-02 01:00:00", "listing")
    corpus.run("--since", "2024-03-01")
    assert numbers(corpus) == list(range(0, 39, 2))


def test_amount_takes_only_the_latest_posts_across_pages(web, corpus):
    WordPress(web).publish(range(40))
    corpus.configure(site(web, amount=15)).run()
    assert numbers(corpus) == list(range(25, 40))
    assert corpus.sql("select count(*) from sources") == [(4,)]


def test_auto_uses_an_advertised_api_only_where_there_is_no_sitemap(web, serve, corpus):
    mapped = serve()
    blogs = WordPress(web, pretty=False), WordPress(mapped.with_sitemap(["/news/7"]))
    blogs[0].publish([1, 2])
    blogs[1].publish([7, 8])
    corpus.configure(web.url(), mapped.url()).run()
    assert numbers(corpus) == [1, 2, 7]
    assert blogs[1].queries == []


def test_a_closed_api_fails_its_site_and_auto_falls_back_to_recursion(web, corpus):
    blog = WordPress(web)
    blog.publish([1])
    blog.home += '<a href="/news/1">More</a>'
    blog.before_answer = lambda: Answer('{"code": "rest_not_logged_in"}', 401)
    run = corpus.configure(site(web, name="api"), web.url()).run(expect=1)
    assert "no WordPress API found" in run.err
    assert "401" in run.err
    assert numbers(corpus) == [1]


def test_a_poll_asks_again_for_the_last_hours_and_never_for_what_is_settled():
    now = datetime(2024, 3, 5, 12, 20, tzinfo=UTC)
    assert Span("date").renewed(now - timedelta(minutes=5), now).after == datetime(2024, 3, 5, 10)
    assert Span("date").renewed(now + timedelta(days=9), now).after == datetime(2024, 3, 5, 10)
    assert Span("date").renewed(now - timedelta(days=1), now).after == datetime(2024, 3, 4, 12, 20)


def test_only_the_latest_date_ranges_keep_their_place():
    starts = (FIRST_DAY + timedelta(days=number) for number in range(MOST_DATE_RANGES + 1))
    first, *others = (PostsQuery("https://blog.example/", {}, DateWindow(start), 10, EntryLayout()) for start in starts)
    backlog, spans = Backlog(), [Span("date", before=FIRST_DAY)]
    for query in (first, *others):
        backlog = backlog.updated(query, spans)
    assert [backlog.of(query) for query in (first, *others)] == [[], *[spans] * MOST_DATE_RANGES]


def test_a_server_that_lists_the_oldest_first_is_named_and_the_run_ends(web, corpus):
    blog = WordPress(web)
    blog.publish(range(30))
    blog.is_newest_first = False
    assert "does not page by date" in corpus.configure(site(web)).run().err


def test_an_endpoint_pasted_from_the_browser_keeps_its_filters_and_loses_its_paging(web, corpus):
    WordPress(web).publish(range(24))
    corpus.configure(web.url("/wp-json/wp/v2/posts?categories=3&order=asc&offset=5")).run()
    assert numbers(corpus) == list(range(0, 24, 2))


def test_an_api_that_only_a_header_names_is_found(web, corpus):
    WordPress(web, advertised=False).publish([1, 2])
    # Names that differ in case make two headers of one name.
    links = {"Link": f'<{web.url("/wp-json/")}>; rel="https://api.w.org/"', "link": "</?p=1>; rel=shortlink"}
    web["/"] = Answer("<!doctype html>", headers=links)
    corpus.configure(web.url()).run()
    assert numbers(corpus) == [1, 2]


def test_a_post_behind_a_password_is_flagged(web, corpus):
    blog = WordPress(web)
    blog.publish([1, 2])
    blog.protected = {2}
    corpus.configure(site(web)).run()
    assert [(each["paywalled"], bool(each["maintext"])) for each in corpus.articles()] == [(False, True), (True, False)]
