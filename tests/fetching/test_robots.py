"""How a robots.txt is read, by the sections of RFC 9309."""

import asyncio

import pytest

from newscrawl.fetching.reply import Reply
from newscrawl.fetching.robots import LARGEST_READ, RobotsCache
from newscrawl.urls import absolute

ROOT = "https://gazette.example/"
AGENT = "newscrawl/1.0 (news crawler)"


def rules(text):
    async def get(url):
        return Reply(url, 200, {}, text.encode())

    return asyncio.run(RobotsCache(60).rules(ROOT, get))


@pytest.mark.parametrize(
    ("lines", "path", "is_allowed"),
    [
        ("Disallow: /a\nAllow: /a", "/a", True),
        ("Allow: /a/\nDisallow: /a/b", "/a/b", False),
        ("Disallow: /a", "/A", True),
        ("Disallow: /*.gif$", "/a/b.gif", False),
        ("Disallow: /*.gif$", "/a/b.gif?c", True),
        ("Dissallow /a", "/a", False),
        ("Disallow: /ツ", "/%E3%83%84", False),
        ("Disallow: /%62%61%7A", "/baz", False),
        ("Disallow: /a-%2A", "/a-*", False),
        ("Disallow: /a?to=https://b.example", "/a?to=https%3A%2F%2Fb.example", False),
        ("Disallow: /a?to=https%3A%2F%2Fb.example", "/a?to=https://b.example", False),
        ("Disallow: /*%2F", "/a/b", True),
        ("Disallow: /a # once also\u2028Disallow: /b", "/b", True),
        ("Disallow: /a\rUser-agent: *\rDisallow: /b", "/b", False),
        ("Disallow: /\nUser-agent: NewsCrawl/2\nDisallow:", "/a", True),
    ],
)
def test_the_longest_matching_rule_decides(lines, path, is_allowed):
    assert rules(f"\ufeffUser-agent: *\n{lines}").allows(absolute(path, ROOT), AGENT) == is_allowed


@pytest.mark.parametrize("record", ["Crawl-delay: 2", "Content-Signal: search=yes", "Sitemap: /a.xml"])
def test_another_record_does_not_part_a_group_from_its_rules(record):
    assert not rules(f"User-agent: newscrawl\n{record}\nUser-agent: other\nDisallow: /").allows(ROOT, AGENT)


def test_a_delay_binds_only_the_agents_above_it():
    assert rules("User-agent: *\nCrawl-delay: 2\n\nUser-agent: other\nCrawl-delay: 900").crawl_delay(AGENT) == 2


def test_an_agent_in_a_browsers_form_goes_by_its_own_name():
    text = "User-agent: Mozilla\nUser-agent: university\nAllow: /\nUser-agent: bot\nDisallow: /"
    assert not rules(text).allows(ROOT, "Mozilla/5.0 (compatible; bot/1.0; +https://university.example/)")


def test_a_rule_that_the_size_limit_cuts_is_left_out():
    start, cut = "User-agent: *\nDisallow: /a\n#", "\nDisallow: /"
    found = rules(start.ljust(LARGEST_READ - len(cut)) + cut + "private\n")
    assert [found.allows(ROOT + path, AGENT) for path in ("a", "b")] == [False, True]


def test_a_low_limit_for_pages_does_not_keep_the_file_from_being_read(web, corpus):
    web["/robots.txt"] = "#" * 400_000 + "\nUser-agent: *\nDisallow: /news/2"
    corpus.configure(web.with_feed(web.publish([1, 2])), Scrapy={"DOWNLOAD_MAXSIZE": 100_000}).run()
    assert corpus.paths() == ["/news/1"]
