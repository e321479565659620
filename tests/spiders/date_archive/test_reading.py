"""The parts of archive crawling that need no server."""

import re
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from support.dated_archive import links
from support.pages import article

from newscrawl.config.settings import Settings
from newscrawl.config.sites import build_sites
from newscrawl.errors import ConfigError
from newscrawl.extraction.page import extract_page
from newscrawl.records import Page
from newscrawl.spiders.date_archive.keys import ArchiveKeys
from newscrawl.spiders.date_archive.parsing import ArchivePageParser
from newscrawl.spiders.date_archive.regex_slices import RegexSlice
from newscrawl.spiders.date_archive.repeated_links import RepeatedLinks
from newscrawl.spiders.date_archive.templates import ArchiveTemplate, Period

ROOT = "https://gazette.example"
TEMPLATE = f"{ROOT}/#year/#month/#day/"
DAY = f"{ROOT}/2024/03/05/"
TITLE = {"open": "<h1>", "inside": ".*?", "close": "</h1>"}


def site(**keys):
    entry = {"archive_url_format": TEMPLATE, "date_first_article": "2024-01-01"} | keys
    return build_sites([("entry", entry)], Path(), Settings(), {})[0]


def read(html, **keys):
    return extract_page(Page(f"{ROOT}/news/1", html.encode()), site(**keys).extraction_options()).article


def parsed(html, url=DAY):
    _, listing = ArchivePageParser(ArchiveTemplate(TEMPLATE), None, None, True, DAY).parse(html.encode(), url, None)
    return [[link.url.removeprefix(ROOT) for link in each] for each in (listing.links, listing.children)]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/#year#month#day", ["/20231231", "/20240101"]),
        ("/#month-#year?p=#pagenum", ["/12-2023?p=", "/01-2024?p="]),
        ("/#year", ["/2023", "/2024"]),
    ],
)
def test_the_finest_placeholder_sets_the_period(path, expected):
    template = ArchiveTemplate(path, ROOT)
    periods = template.periods(date(2023, 12, 31), date(2024, 1, 1))
    assert [template.url(each) for each in periods] == [ROOT + each for each in expected]


@pytest.mark.parametrize(
    ("hour", "zone", "is_over"), [(12, None, False), (13, None, True), (0, "UTC", False), (0, "Asia/Tokyo", True)]
)
def test_a_day_is_over_an_hour_after_its_end_in_the_sites_zone_or_else_in_all(hour, zone, is_over):
    day = Period(date(2024, 3, 5), date(2024, 3, 5))
    assert day.was_over_at(datetime(2024, 3, 6, hour, tzinfo=UTC).timestamp(), zone) is is_over


@pytest.mark.parametrize(
    ("cut", "text", "expected"),
    [
        (RegexSlice("<a>|<b>", "(x|y)z", "<"), "<a>xz<b>yz<c>xz<", ["xz", "yz"]),
        (RegexSlice("=([\"'])", ".*?", r"\1"), 'a=\'x"y\' b="z"', ['x"y', "z"]),
        (RegexSlice(r"<(\w+) id=", r"\d+", r" (\w+)>", r"/\1/", r".\1"), "<news id=7 html>", ["/news/7.html"]),
        (RegexSlice("(?i)<p>", "(?s).*?", "</p>"), "<P>a\nb</P>", ["a\nb"]),
    ],
)
def test_groups_and_flags_in_a_cut_keep_their_meaning(cut, text, expected):
    assert cut.every(text) == expected


def test_found_links_leave_out_margins_other_sites_and_the_archives_own_pages():
    own = ["/2024/03/05/bridge-opens", "https://sport.gazette.example/final"]
    others = [
        "/",
        "#top",
        "/2024/03/04",
        "/2024/03/05/page/2",
        "https://ads.example/x",
        "/login?to=%2F2024%2F03%2F05%2F",
    ]
    html = (
        f'<body class="trending"><header>{links(["/a"])}</header><nav>{links(["/b"])}</nav><div class="sidebar"><main>'
        f"<article><header>{links(own)}</header></article>{links(others)}</main></div>"
        f'<div class="box MostRead">{links(["/c"])}</div><aside>{links(["/d"])}</aside>'
    )
    assert parsed(html)[0] == own


@pytest.mark.parametrize(
    ("html", "url", "expected"),
    [
        (links(["page/3/", "page/2/"]), DAY, ["/2024/03/05/page/2/"]),
        (links(["?page=1", "?page=3"]), f"{DAY}?page=2", ["/2024/03/05/?page=3"]),
        ('<link rel="next" href="?after=x7">', DAY, ["/2024/03/05/?after=x7"]),
        ('<link rel="next" href="/2024/03/06/">' + links(["story-2", "?id=2"]), DAY, []),
    ],
)
def test_a_next_page_is_guessed_only_within_the_period(html, url, expected):
    assert parsed(html, url)[1] == expected


def test_a_link_on_every_page_belongs_to_the_day_that_has_it_once_more():
    pages = [["menu", "hit", "a", "both"], ["menu", "hit", "both", "hit"], ["menu", "hit", "c"]]
    periods = [Period(date(2024, 3, day), date(2024, 3, day)) for day in (1, 2, 3)]
    repeated_links = RepeatedLinks(None)
    for period, page in zip(periods, pages, strict=True):
        repeated_links.observe(period, page)
    assert list(map(repeated_links.own_links, periods, pages)) == [["a", "both"], ["hit", "both"], ["c"]]


@pytest.mark.parametrize(
    ("shown", "formatting", "expected"),
    [
        ("04|02|24 18h30", "%d|%m|%y %Hh%M", "2024-02-04T18:30:00"),
        ("2024. február 4.", "%Y. %B %d.", "2024-02-04T00:00:00"),
        ("4 February 2024", "", "2024-02-04T00:00:00"),
        ("05|03|24", "%d|%m|%y", "2024-03-05T09:00:00+01:00"),
        ("5 March 2024", "", "2024-03-05T09:00:00+01:00"),
        ("soon", "%d|%m|%y", "2024-03-05T09:00:00+01:00"),
    ],
)
def test_the_date_pattern_outranks_the_extractor_unless_it_says_less(shown, formatting, expected):
    keys = {"before_article_date": "<!--", "article_date_format": ".*?", "after_article_date": "-->"}
    found = read(article(1, extra=f"<!--{shown}-->"), article_date_formatting=formatting, **keys)
    assert found.date_publish.isoformat() == expected


def test_marks_inside_a_field_are_rewritten_too():
    tags = {"set": {"p": {"open": "<p>", "inside": ".*", "close": "</p>"}, "title": TITLE, "unused": {"inside": ""}}}
    found = read("<p>One</p><p>Two</p>", tags=tags)
    assert found.extras["tagged"] == "<article>\n<p>\nOne </p>\n<p>\nTwo </p>\n</article>\n"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"archive_url_format": f"{ROOT}/#yaer"}, "holds a # that is none of"),
        ({"archive_url_format": "gazette/#year"}, "is not a web address"),
        ({"archive_url_format": "https://me:secret@gazette.example/#year"}, "holds a password"),
        ({"archive_url_format": "/#year"}, "url: is missing"),
        ({"date_first_article": None}, "set date_first_article or start_date"),
        ({"archive_url_format": f"{ROOT}/{{year}}/{{month}}"}, "the placeholders are #year"),
        ({"archive_url_format": f"{ROOT}/%Y/%m/%d"}, "holds %Y"),
        ({"archive_url_format": f"{ROOT}/2024/#month/#day", "end_date": "2025-01-01"}, "has no #year"),
        ({"archive_url_format": f"{ROOT}/#year/03/#day", "end_date": "2024-03-31"}, "has no #month"),
        ({"min_pagenum": 5, "max_pagenum": 2}, "below min_pagenum"),
        ({"tags": {"title": TITLE}}, "put it in a named set"),
        ({"archive_page_urls_by_id": True}, "archive_page_urls_by_date must be true"),
        ({"next_url_by_regex": True}, "needs next_page_url_format"),
        ({"next_url_by_pagenum": True}, "needs #pagenum"),
        ({"before_article_url": "href="}, "article_url_format is missing"),
        ({"article_url_format": "x", "before_article_url_repl": r"\1"}, "cannot use the replacement"),
        ({"article_url_format": "\bx"}, "write each backslash twice"),
        ({"article_url_format": "x", "article_url_selector": "a"}, "not both"),
        ({"article_url_selector": "a["}, "is not a CSS selector"),
        ({"article_date_formatting": "%d.%m."}, "lacks the year, month or day"),
        ({"article_date_formatting": "%d %d"}, "is not a format for strptime"),
        ({"output_file": "x.txt"}, "need tags"),
        ({"tags": "nowhere.yaml"}, "there is no such file"),
        ({"tags": {"a": {"title": TITLE}, "b": {"title": TITLE}}}, "tags_keys must choose"),
        ({"tags": {"a": {"title": {"open": "<h1>"}}}}, "title inside: is missing"),
        ({"tags": {"a": {}, "common": {"general_cleaning_rules": {"ads": "("}}}}, "ads: is not a regular expression"),
        ({"tags": {"a": {}, "common": {"general_cleaning_rules": {"ad_repl": ""}}}}, "has no rule ad"),
    ],
)
def test_a_mistake_in_the_keys_is_named(keys, message):
    with pytest.raises(ConfigError, match=message) as raised:
        site(**keys)
    assert "secret" not in str(raised.value)


def test_a_template_may_fix_the_year_that_the_dates_keep_to():
    assert site(archive_url_format=f"{ROOT}/2024/#month/#day", end_date="2024-12-31").crawlers == ("ArchiveCrawler",)


@pytest.mark.parametrize(
    ("path", "expected"),
    [("/2024/03/06/", True), ("/2023/3/5/page/2", True), ("/2024/3/5", False), ("/2024/03/05/?p=2", False)],
)
def test_an_address_is_known_for_another_periods(path, expected):
    day = date(2024, 3, 5)
    assert ArchiveTemplate(TEMPLATE).is_of_another_period(ROOT + path, Period(day, day)) is expected


def test_every_key_is_documented():
    text = (Path(__file__).parents[3] / "docs" / "archives.md").read_text()
    assert [name for name in ArchiveKeys.model_fields if not re.search(f"`{name}`", text)] == []
