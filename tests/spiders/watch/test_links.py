import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newscrawl.config.digests import digests
from newscrawl.config.settings import Settings
from newscrawl.config.site import build_site
from newscrawl.config.site_entry import SiteEntry
from newscrawl.spiders.watch.parsing import UrlPatterns, WatchParser, urls_in
from newscrawl.urls import normalise

HOME = "https://gazette.example"
PAGE = f"{HOME}/local/"


def links(text, wanted=(), live=(), encoding=None):
    body = text.encode(encoding or "utf-8")
    return WatchParser(UrlPatterns(wanted), UrlPatterns(live))(body, PAGE, encoding).links


def paths(*arguments, **options):
    return [each.url.removeprefix(HOME) for each in links(*arguments, **options)]


def site(**entry):
    return build_site(SiteEntry.parse(entry), Settings())


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ('<a href="story.html#top">', "/local/story.html"),
        ("<A HREF='../story'>", "/story"),
        ("<a href=/story class=x>", "/story"),
        ('<a href="//gazette.example/it\'s here">', "/it's%20here"),
        ('<a href="?id=1&amp;copy=2&reg=3&utm_source=x">', "/local/?id=1&copy=2&reg=3"),
        ('<base href="/sport/"><a href="story">', "/sport/story"),
        ('<div data-url="/story">', "/story"),
        ("<b onclick=\"go('/story')\">", "/story"),
        (f"<link>{HOME}/story?a=1&amp;b=2</link>", "/story?a=1&b=2"),
        ("<link>\n  /story\n</link>", "/story"),
        (f"<link><![CDATA[{HOME}/story]]></link>", "/story"),
        (f"<guid><![CDATA[{HOME}/story]]></guid>", "/story"),
        ("<description>&lt;a href=&quot;/story?a=1&amp;amp;b=2&quot;&gt;</description>", "/story?a=1&b=2"),
        (r'{"url":"https:\/\/gazette.example\/story?a=1\u0026b=2"}', "/story?a=1&b=2"),
        (r'{"url":"\/wave\ud83c\udf0a"}', "/wave%F0%9F%8C%8A"),
        (r'{"html":"<a href=\"\/story\">"}', "/story"),
        (f"<description>&lt;a href=&#39;{HOME}/story&#39;&gt;</description>", "/story"),
        (f"Read it ({HOME}/story).", "/story"),
        (f"[Mercury]({HOME}/mercury_(planet)), and more", "/mercury_(planet)"),
        (f"See {HOME}/mercury_(planet).", "/mercury_(planet)"),
        (f"{HOME}/story\r\n", "/story"),
    ],
)
def test_a_link_is_found_in_any_markup(markup, path):
    assert paths(markup) == [path]


def test_what_is_no_page_is_left_out():
    markup = f"""<rss xmlns:g="{HOME}/ns"><a href="mailto:a@gazette.example"><a href="javascript:go()"><a href="#top">
        <a href="file:///etc/passwd"><script src="/app.js?v=1"></script><a href="/{{{{ slug }}}}">
        <br class="a"/><i x="b">"""
    assert paths(markup, wanted=(".",)) == []


def test_without_a_regex_only_the_pages_own_host_counts():
    markup = '<a href="/a"><a href="https://sport.gazette.example/b"><a href="https://other.example/c">'
    assert paths(markup) == ["/a", "https://sport.gazette.example/b"]
    assert paths(markup, wanted=("other", "/a$")) == ["/a", "https://other.example/c"]


def test_patterns_ignore_case_and_see_both_spellings_of_a_url():
    markup = '<a href="/Новости/1"><a href="/спорт/2"><a href="/x/3">'
    found = links(markup, wanted=("/новости/", "/%d1%81%d0%bf"), live=("/СПОРТ/",), encoding="cp1251")
    assert [(each.url[-1], each.is_live) for each in found] == [("1", False), ("2", True)]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"\"'<>/\\&;[]() %#", "href=", "http://", "<link>", "\\ud800", "&#0;", "a", "é"])))
def test_any_text_gives_only_normalised_urls(pieces):
    assert all(normalise(url) == url for url in urls_in("".join(pieces), PAGE))


def test_the_keys_imply_the_crawler_the_url_and_the_interval():
    watched = site(urls=[PAGE, f"{HOME}/feed"], refresh="5m", regex="/news/", version=20240305.01)
    assert (watched.crawlers, watched.urls, watched.interval) == (("WatchCrawler",), (PAGE, f"{HOME}/feed"), 300)
    assert (watched.keys.regex, watched.keys.version) == (("/news/",), "20240305.01")


@pytest.mark.parametrize("keys", [{"urls": ["news"]}, {"refresh": 0}, {"regex": ["("]}, {"liveregex": 3}])
def test_a_bad_key_is_named(keys):
    with pytest.raises(ValueError, match=f"WatchKeys\n{next(iter(keys))}"):
        site(**{"urls": [PAGE]} | keys)


def test_only_a_change_of_what_is_taken_clears_the_queue():
    def source(**keys):
        return digests(site(**{"urls": [PAGE], "regex": "a"} | keys), Settings(), None)["source"]

    assert source() == source(refresh=60, version=2, videoregex="v", urls=[PAGE, f"{HOME}/feed"])
    assert len({source(), source(regex="b"), source(liveregex="l")}) == 3


def test_a_password_in_urls_does_not_travel_to_workers():
    keys = site(urls=["https://ann:hunter2@gazette.example/"], regex="a").keys
    assert b"hunter2" not in pickle.dumps(keys) + repr(keys).encode()
    assert keys.urls
