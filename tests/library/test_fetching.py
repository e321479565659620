"""`from_url`, `from_urls`, `from_file` and `discover`."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from itertools import pairwise

import pytest
from support.pages import article, feed, headline, hub, sitemap, sitemap_index
from support.web import Answer, redirect

from newscrawl import (
    ConfigError,
    FetchError,
    NewscrawlError,
    NewsPlease,
    Reason,
    discover,
    from_file,
    from_html,
    from_url,
    from_urls,
)

pytestmark = pytest.mark.xdist_group("library")


def test_from_url_gives_what_from_html_does(web, quick):
    web["/old"], page = redirect("/news/1?utm_source=x"), article(1)
    web["/news/1?utm_source=x"] = page
    found = from_url(web.url("/old"), keywords=True, summary=True, config=quick)
    assert found == from_html(page, web.url("/news/1"), found.date_download, keywords=True, summary=True)
    assert from_url(web.url("/old"), config=quick).keywords == []


def test_from_url_raises_with_the_status_and_reason(web, quick):
    with pytest.raises(FetchError, match="404 Not Found") as raised:
        from_url(web.url("/gone").replace("//", "//ann:secret@"), config=quick)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.url, error.status, error.reason) == (web.url("/gone"), 404, Reason.STATUS)
    assert "secret" not in repr(error)


def test_from_urls_accounts_for_every_url_in_order(web, serve, quick):
    private = serve("127.0.0.2")
    web["/robots.txt"] = "User-agent: *\nDisallow: /private"
    web["/report.pdf"] = Answer("%PDF", content_type="application/pdf")
    web["/busy"], web["/inward"] = Answer(status=503), redirect(private.url("/admin"))
    expected = {
        web.url("/private"): (Reason.ROBOTS, None, False),
        web.url("/report.pdf"): (Reason.NOT_HTML, 200, False),
        web.url("/busy"): (Reason.STATUS, 503, True),
        web.url("/inward"): (Reason.PRIVATE_ADDRESS, None, False),
        "file:///etc/hostname": (Reason.IGNORED, None, False),
        "": (Reason.IGNORED, None, False),
    }
    good = web.url(*web.publish([1]))
    results = from_urls(iter([good, *expected, good]), config=quick)
    assert list(results) == [good, *expected]
    assert results.pop(good).title == headline(1)
    assert {url: (each.reason, each.status, each.is_temporary) for url, each in results.items()} == expected
    assert (web.requested("/private"), web.requested("/news"), private.seen) == ([], ["/news/1"], [])


def test_a_private_host_is_trusted_only_by_the_call_that_names_it(web, serve, quick):
    private = serve("127.0.0.2")
    web["/inward"] = redirect(url := private.url(*private.publish([1])))
    assert from_url(url, config=quick).title == headline(1)
    with pytest.raises(FetchError, match="private address"):
        from_url(web.url("/inward"), config=quick)


def test_calls_in_a_loop_and_from_threads_share_the_host_s_manners(web, quick):
    urls = [web.url(path) for path in web.publish(range(6))]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda url: from_url(url, delay=0.2, config=quick), urls))
    assert [each.title for each in found] == [headline(number) for number in range(6)]
    assert web.requested("/robots.txt") == ["/robots.txt"]
    assert min(later.at - earlier.at for earlier, later in pairwise(web.seen)) > 0.1


def test_a_host_that_asked_for_a_long_pause_is_left_alone_by_later_calls(web, quick):
    web["/busy"] = Answer(status=429, headers={"Retry-After": "3600"})
    assert from_urls([web.url("/busy")], config=quick)[web.url("/busy")].status == 429
    with pytest.raises(FetchError, match="host unavailable"):
        from_url(web.url(*web.publish([1])), config=quick)
    assert web.requested("/news") == []


def test_one_thread_s_slow_host_does_not_hold_up_another(web, serve, quick):
    slow, is_released = serve(), threading.Event()
    slow["/1"] = lambda _: is_released.wait(20) and article(1)
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(from_url, slow.url("/1"), config=quick)
        assert from_url(web.url(*web.publish([2])), config=quick).title == headline(2)
        assert not waiting.done()
        is_released.set()
        assert waiting.result().title == headline(1)


@pytest.mark.parametrize("silent", ["/news/1", "/robots.txt"])
def test_the_timeout_holds_for_every_request(web, quick, silent):
    web[silent] = web.silence
    with pytest.raises(FetchError, match=r"within 0\.2 seconds"):
        from_url(web.url("/news/1"), timeout=0.2, config=quick)


def test_headers_are_for_their_own_call_and_host(web, serve, quick):
    other = serve()
    web["/away"] = redirect(other.url(*other.publish([1])))
    NewsPlease.from_url(web.url("/away"), {"headers": {"x-key": "1"}, "timeout": (3, 10)}, False, config=quick)
    from_url(web.url("/away"), config=quick)
    assert [each.headers["X-Key"] for each in web.seen if each.path == "/away"] == ["1", None]
    assert {each.headers["X-Key"] for each in other.seen} == {None}


def test_from_file_reads_a_url_a_line(web, quick, tmp_path):
    one, two = map(web.url, web.publish([1, 2]))
    (tmp_path / "urls.txt").write_text(f"{one}\r\n\n# later\n  {two}  ", "utf-8-sig")
    results = from_file(tmp_path / "urls.txt", config=quick)
    assert {url: each.title for url, each in results.items()} == {one: headline(1), two: headline(2)}


def test_a_config_folder_lends_its_settings_and_stores_nothing(web, corpus):
    corpus.configure(Scrapy={"USER_AGENT": "Mine"}, ArticleMasterExtractor={"keywords": True})
    assert from_url(web.url(*web.publish([1])), config=corpus.folder).keywords
    assert {each.headers["User-Agent"] for each in web.seen} == {"Mine"}
    assert sorted(path.name for path in corpus.folder.iterdir()) == ["config.cfg", "input_data.hjson"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"header": {}}, TypeError, "did you mean 'headers'"),
        ({"headers": {"A": "1\r\nB: 2"}}, ConfigError, "line break"),
        ({"extractors": [lambda document: None]}, ConfigError, "dotted path"),
        ({"timeout": 0}, ConfigError, "above 0"),
        ({"language": "German"}, ConfigError, "not a language code"),
        ({"extractors": "readability"}, ConfigError, "did you mean 'readability_extractor'"),
        ({"request_args": {"verify": False}}, ConfigError, "not verify"),
        ({"config": {"Scrapy": {"DOWNLOAD_DELAY": "soon"}}}, ConfigError, r"\[Scrapy\] DOWNLOAD_DELAY"),
        ({"config": "no-such-folder"}, ConfigError, "does not exist"),
    ],
)
def test_a_bad_argument_is_named_before_any_request(web, quick, arguments, error, message):
    with pytest.raises(error, match=message):
        from_urls([web.url()], **{"config": quick} | arguments)
    assert web.seen == []


def test_discover_yields_feeds_and_sitemaps_links_once_each_and_downloads_none(web, quick):
    web["/"] = hub([], feeds=["/feed"])
    web["/feed"] = feed([(web.url("/news/1"), "Tue, 05 Mar 2024 08:00:00 GMT")])
    web.with_sitemap(web.publish([1, 2]))
    for _ in range(2):
        assert [(each.url, each.title, each.published) for each in discover(web.url(), config=quick)] == [
            (web.url("/news/1"), "Feed title", datetime(2024, 3, 5, 8, tzinfo=UTC)),
            (web.url("/news/2"), None, None),
        ]
    assert web.requested("/news/") == []


def test_discover_keeps_to_dates_rules_and_limit(web, quick):
    web["/feed"] = feed((web.url(f"/news/{day}"), f"{day} Mar 2024 08:00:00 GMT") for day in range(1, 10))

    def days(**options):
        return [int(each.url[-1]) for each in discover(web.url("/feed"), config=quick, **options)]

    assert days(since="2024-03-03", until=date(2024, 3, 6), exclude="/4$") == [3, 5, 6]
    assert days(include=["/[789]$"], limit=2) == [7, 8]


def test_discover_takes_the_teasers_of_a_site_that_lists_nothing(web, quick):
    menu = '<nav><a href="/everything-about-our-paper">Everything about our paper</a></nav><a href="/sport">Sport</a>'
    web["/"] = hub(["/news/1", "https://elsewhere.example/news/2"]) + menu + '<a href="/a-plan-for-the-mill"><img></a>'
    assert [(each.url, each.title) for each in discover(web.url(), config=quick)] == [
        (web.url("/news/1"), "More from the harbour"),
        (web.url("/a-plan-for-the-mill"), None),
    ]
    assert web.requested("/news/") == []


def test_discover_reads_no_further_than_its_caller_who_may_fetch_meanwhile(web, quick):
    web["/index.xml"] = sitemap_index(web.url(f"/part-{number}.xml") for number in range(60))
    for number, path in enumerate(web.publish(range(60))):
        web[f"/part-{number}.xml"] = sitemap([web.url(path)])
    links = discover(web.url("/index.xml"), config=quick)
    first = next(links)
    for _ in range(20):
        assert from_url(first.url, config=quick).url == first.url
    assert len(web.requested("/part-")) < 15
    assert len(list(links)) == 59


def test_discover_raises_for_a_site_that_cannot_be_read(web, quick):
    with pytest.raises(FetchError, match="404"):
        list(discover(web.url(), config=quick))
    with pytest.raises(NewscrawlError, match="no feed found"):
        list(discover(web.url(), crawler="RssCrawler", config=quick))


def test_a_url_among_the_site_keys_does_not_replace_the_one_given(web, quick):
    feed = web.with_feed(["/news/1"])
    assert [link.url for link in discover(feed, site={"url": web.url("/other")}, config=quick)] == [web.url("/news/1")]
