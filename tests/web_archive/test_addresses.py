"""What is decided without a request: the key's value, the flag, an index's rows and its addresses."""

import json
from pathlib import Path

import pytest

from newscrawl.cli.crawling import _archives_and_sites
from newscrawl.config.settings import Settings
from newscrawl.config.sites import build_sites
from newscrawl.errors import ConfigError
from newscrawl.web_archive import dialects
from newscrawl.web_archive.addresses import possible_stories

COLLECTION = "http://localhost:8080/news/"
STORIES = [
    "/2024/03/05/ferry/",
    "/hello/",
    "/archives/1234",
    "/?p=12",
    "/index.php?id=12",
    "/view-story.php?name=ferry",
    "/category/the-harbour-board-approves-a-new-ferry",
    "/politics/new-ferry-approved/",
    "/politics/only-the-copy-was-captured/amp/",
    "/story/2024",
    "/%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8/%D0%BF%D0%B0%D1%80%D0%BE%D0%BC",
]
OTHERS = [
    *("/", "/en/", "/politics/", "/2024/03/", "/tag/ferry/", "/author/ann-lee/", "/page/7/", "/politics/page/2"),
    *("/feed/", "/sitemap.xml", "/about", "/?s=ferry", "/wp-login.php", "/hello/embed/", "/hello/?replytocom=5"),
    *("/politics/new-ferry-approved/amp/", "/politics/new-ferry-approved/?share=mail", "/archive/2024-03-05"),
]


def archives_of(typed, **overrides):
    entries = [("entry", {"url": "https://gazette.test/", "web_archive": typed})]
    return build_sites(entries, Path(), Settings(), overrides)[0].entry.web_archive


def test_only_what_plainly_is_no_story_is_left_out():
    kept = possible_stories([f"https://gazette.test{path}" for path in (*STORIES, *OTHERS)])
    assert [url.removeprefix("https://gazette.test") for url in kept] == STORIES


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        (True, ("wayback", "commoncrawl")),
        (False, ()),
        ("Common-Crawl", ("commoncrawl",)),
        ("wayback, http://localhost:8080/news", ("wayback", COLLECTION)),
        ([f"{COLLECTION}cdx", COLLECTION], (COLLECTION,)),
    ],
)
def test_the_key_is_read_as_users_write_it(typed, names):
    assert archives_of(typed) == names


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["waybak"], "did you mean 'wayback'"),
        (["https://web.archive.org/web/"], 'write "wayback"'),
        (["http://ann:secret@localhost/news/"], "cannot hold a login"),
        (["file:///news"], "whole address"),
        (3, "expected true, or a list"),
    ],
)
def test_a_wrong_value_is_explained(typed, message):
    with pytest.raises(ConfigError, match=message) as error:
        archives_of(typed)
    assert "secret" not in str(error.value)


def test_the_bare_flag_leaves_a_site_its_own_archives():
    assert archives_of([COLLECTION], web_archive=True) == (COLLECTION,)
    assert archives_of([COLLECTION], web_archive=("wayback",)) == ("wayback",)


@pytest.mark.parametrize("word", ["https://gazette.test/", "gazette.test", "https://gazette.test/feed", "urls.txt"])
def test_a_site_after_the_bare_flag_is_still_a_site(word):
    assert _archives_and_sites([word]) == (True, [word])


@pytest.mark.parametrize("url", [COLLECTION, "http://localhost:8080/wb/", "http://localhost:8080/news-202403/"])
def test_a_collection_after_the_flag_is_the_only_archive(url):
    assert _archives_and_sites([url]) == ((url,), [])


def test_a_pywb_answer_that_was_cut_at_its_limit_is_asked_for_in_parts(monkeypatch):
    monkeypatch.setattr(dialects, "MOST_PYWB_ROWS", 4)
    rows = [
        {"url": f"https://gazette.test/{n}", "timestamp": f"202403{1 + n * 7 % 9:02}100000", "mime": "text/html"}
        for n in range(20)
    ]
    queries, found = [f"{COLLECTION}cdx?url=gazette.test"], set()
    while queries:
        asked = dialects.parameters_of(query := queries.pop())
        own = [each for each in rows if asked.get("from", "0") <= each["timestamp"] <= asked.get("to", "9")]
        page = dialects.parse_pywb("\n".join(map(json.dumps, own[:4])).encode(), query)
        queries += page.queries
        found |= {each.url for each in page.captures}
    assert found == {each["url"] for each in rows}


def test_rows_that_are_no_captures_are_passed_over():
    good = ["20240306100000", "http://gazette.test:80/a"]
    rows = [["timestamp", "original"], ["20240306100000", "http://a b/"], ["20241399100000", good[1]], good]
    page = dialects.parse_wayback(json.dumps(rows).encode(), "https://archive.test/cdx?page=0")
    assert [each.url for each in page.captures] == ["http://gazette.test/a"]
