"""What the pages and the metrics say about a known corpus."""

from itertools import product

import pytest

pytestmark = pytest.mark.xdist_group("dashboard")

WALL = "https://gazette.example/wall"
ODD_VALUES = (
    "",
    " ",
    "0",
    "-1",
    "9" * 30,
    "١",
    "\0",
    "%",
    "*",
    '"',
    "a OR",
    "NEAR(a)",
    "http://[",
    "0001-01-01",
    "9999-12-31",
)


def test_the_overview_puts_the_failing_site_first(filled):
    page = filled.get("/")
    assert page.texts(".figures dt + dd") == ["51", "51", "1", "1"]
    assert page.texts(".state")[:3] == ["failing", "not listed", "ok"]
    assert page.texts(".chips a") == ["all 58", "not run yet 55", "not listed 1", "ok 1", "failing 1"]


def test_sites_are_filtered_sorted_and_paged(filled):
    def names(path="/", **values):
        return filled.get(path, **values).texts("th[scope=row] a")

    assert names(state="failing") == ["wire.example"]
    assert names(name="GAZ") == ["gazette.example"]
    assert names(sort="articles")[:2] == ["gazette.example", "wire.example"]
    (second,) = filled.get("/", name="idle").links("[rel=next]")
    assert names(second) == names(name="idle", page=999) == [f"idle-{number}.example" for number in range(50, 55)]


def test_a_site_shows_its_health_gap_and_failed_links(filled):
    page = filled.get("/site", name="gazette.example")
    assert "every 10 min" in page.texts(".fields dd")
    assert page.texts(".figures dt + dd")[:3] == ["47", "2", "1"]
    assert page.texts(".gaps li")[0].startswith("Gap 2024-03-11 to 2024-03-15")
    assert page.links(".url") == ["https://gazette.example/gone"]
    assert page.texts(".error") == ["HTTP error: 404 Not Found"]
    assert filled.get("/site", name="wire.example").texts(".notice b") == ["The last 3 runs failed:"]
    assert filled.get("/site", name="idle-00.example").texts(".state") == ["not run yet"]
    assert filled.get("/coverage").texts(".totals th a")[0] == "gazette.example"


@pytest.mark.parametrize(
    ("values", "total"),
    [
        ({"q": "tram"}, "46 articles"),
        ({"q": "tram -waits", "since": "2024-03-02", "until": "2024-03-03"}, "6 articles"),
        ({"q": "wall", "site": "wire.example"}, "1 article"),
        ({"q": "海堤"}, "1 article"),
        ({"q": "Two"}, "No article found"),
        ({"language": "ar"}, "1 article"),
        ({"site": "wire.example"}, "3 articles"),
        ({}, "51 articles"),
    ],
)
def test_search_obeys_each_filter(filled, values, total):
    assert filled.get("/search", **values).texts("h2") == [total]


@pytest.mark.parametrize(("path", "count"), [("/search?q=tram", 46), ("/search?site=gazette.example", 47)])
def test_the_result_pages_hold_every_article_once(filled, path, count):
    seen, following = [], [path]
    while following:
        page = filled.get(following[0])
        seen, following = seen + page.links(".headline"), page.links("[rel=next]")
    assert len(seen) == len(set(seen)) == count
    assert filled.get(filled.get(f"{path}&page=99").headers["Location"]).links(".headline") == seen[40:]


def test_with_no_words_the_latest_is_first_and_the_undated_last(filled):
    assert filled.get("/search", site="gazette.example").texts(".headline")[0] == "Story 2024-03-20-2"
    assert filled.get("/search", site="gazette.example", page=3).texts(".headline")[-1] == "Story undated"


def test_a_pasted_address_opens_its_article(filled):
    target = filled.get("/search", q="http://www.gazette.example/wall?utm_source=mail").headers["Location"]
    assert filled.get(target).texts("h1") == ["Storm breaches the wall"]


def test_an_article_shows_each_versions_changes_and_its_duplicates(filled):
    page = filled.get("/article", url=WALL)
    assert page.texts(".text p")[0] == "Four people were hurt."
    assert page.texts("del, ins, .unchanged") == ["Three", "Four", "4 unchanged paragraphs"]
    assert page.texts("#duplicates .headline") == ["Wall gives way"]
    earlier = filled.get("/article", url=WALL, version=2)
    assert earlier.texts("del, ins") == ["Two", "Three"]
    assert earlier.texts(".notice")[0].startswith("This is version 2 of 3")
    assert filled.get("/article", url=WALL, version=1).texts("#changes") == []


def test_metrics_parse_and_agree_with_the_ledger(filled, hostile):
    expected = {
        ("articles", "gazette.example"): 47,
        ("articles", hostile): 1,
        ("links_waiting", "gazette.example"): 1,
        ("links_failed", "gazette.example"): 1,
        ("links_dropped", "not an article"): 1,
        ("links_dropped", "timeout"): 0,
        ("sites", "not run yet"): 55,
        ("site_needs_attention", "wire.example"): 1,
        ("site_failures", "wire.example"): 3,
        ("site_last_success_timestamp_seconds", "gazette.example"): filled.last_run,
        ("site_last_success_timestamp_seconds", "wire.example"): None,
        ("site_next_run_timestamp_seconds", "gazette.example"): filled.last_run + 600,
    }
    metrics = filled.metrics()
    assert {name: metrics.get(name) for name in expected} == expected
    assert filled.get("/metrics").headers["Content-Type"].startswith("text/plain; version=0.0.4")


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/?page=two", 400, "“page” must be a whole number"),
        ("/?sort=size", 400, "“sort” must be one of: attention, name"),
        ("/search?since=soon", 400, "“since” must be a day"),
        ("/search?since=2024-03-02&until=2024-03-01", 400, "is after the last"),
        ("/search?language=english", 400, "“language” must be a code"),
        ("/search?q=tram&site=gazete.example", 400, "did you mean 'gazette.example'?"),
        (f"/search?q={'a' * 301}", 400, "at most 300 characters"),
        ("/site?name=nowhere", 404, "No site has this name"),
        ("/article?url=https://gazette.example/gone", 404, "No article is stored"),
        (f"/article?url={WALL}&version=4", 404, "no such version"),
        ("/data/../ledger.sqlite", 404, "not found"),
    ],
)
def test_a_bad_value_is_explained(filled, path, status, message):
    page = filled.get(path)
    assert page.status == status
    assert message in page.texts("main")[0]


def test_no_value_causes_a_server_error(filled):
    starts = {
        "/?": ("page", "sort", "state", "name", "path"),
        "/site?": ("name",),
        "/search?": ("q", "site", "language", "since", "until", "page"),
        "/search?since=2024-03-01&": ("until",),
        "/search?q=tram&until=2024-03-01&": ("since", "page"),
        "/article?": ("url",),
        f"/article?url={WALL}&": ("version",),
    }
    values = ["%ff%ed%a0%80", *("".join(f"%{byte:02x}" for byte in each.encode()) for each in ODD_VALUES)]
    paths = [f"{start}{name}={value}" for start, names in starts.items() for name, value in product(names, values)]
    assert [path for path in paths if filled.get(path).status >= 500] == []
