import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newscrawl.config.folder import load
from newscrawl.config.site_list import parse_site_list
from newscrawl.config.yaml_file import read_yaml
from newscrawl.importers.site_list import SiteListBuilder, as_hjson
from newscrawl.spiders.watch.parsing import UrlPatterns

SERVICE = (
    "refresh = 900\nversion = 20240305.10\nurls = ['https://gazette.example/feed']\nregex = [r'gazette\\.example']\n"
)
OPML = """<?xml version="1.0" encoding="{}"?><opml version="2.0"><body><outline text="Local">
  <outline text="Café #1," xmlUrl="https://gazette.example/rss?a=1&b=2&amp;c=3" htmlUrl="https://gazette.example/"/>
  <outline text="Her&#97;ld&nbsp;" xmlurl="feed://herald.example/atom"/></outline>
  <outline text="Post" type="link" url="https://post.example/"/>
  <outline text="More" type="include" url="https://post.example/more"/><outline text="Note"/></body></opml>"""


@pytest.fixture
def imported(tmp_path):
    """Imports a folder with the given files. Gives the sites as a crawl loads them, and the remarks."""

    def run(files, named=None):
        for name, content in files.items():
            (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        sites = SiteListBuilder()
        remarks = "\n".join(sites.take_in(tmp_path / "in" / (named or "")))
        (tmp_path / "input_data.hjson").write_text(str(sites), encoding="utf-8")
        return load(tmp_path).read_sites(required=False), remarks

    return run


def test_a_service_file_keeps_its_meaning(imported):
    text = SERVICE + "videoregex = ['/clips/']\nliveregex = []\nwikidata = u'Q123'\n"
    (site,), remarks = imported({"web__gazette_example.py": text.replace("\n", "\r\n"), "__init__.py": ""})
    assert (site.name, site.crawlers, site.interval) == ("gazette_example", ("WatchCrawler",), 900)
    assert (site.urls, site.keys.regex) == (("https://gazette.example/feed",), (r"gazette\.example",))
    assert (site.extraction.wikidata, site.keys.version, remarks) == ("Q123", "20240305.10", "")

    urls = [f"https://live.example.tv/{path}" for path in ("clips/1", "video/2", "covid", "a-live-blog", "liverpool")]
    assert UrlPatterns(site.keys.videoregex).matching(urls) == set(urls[:2])
    assert UrlPatterns(site.keys.liveregex).matching(urls) == {urls[3]}


@pytest.mark.parametrize(("refresh", "seconds"), [(1, 5), (4, 300), (11, 172800), (12, 12), (30, 30)])
def test_refresh_is_a_code_up_to_eleven_and_seconds_above(imported, refresh, seconds):
    assert imported({"web__a.py": f"{SERVICE}refresh = {refresh}"})[0][0].interval == seconds


def test_a_missing_comma_is_supplied_but_a_long_string_stays_whole(imported):
    urls = "urls = ['http://a.example/' # é\n 'http://b.example/' 'x y', 'http://c.example/web/http://d.example/']\n"
    (site,), remarks = imported({"web_a.py": urls + "regex = ['^a\\.' '^b' '/news']"})
    assert site.urls == ("http://a.example/", "http://b.example/x%20y", "http://c.example/web/http://d.example/")
    assert site.keys.regex == ("^a\\.", "^b/news")
    assert "line 2: the comma" in remarks
    assert "line 3: this text is joined" in remarks


def test_a_service_file_is_never_run(imported, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    (site,), remarks = imported({"web__a.py": f"{SERVICE}{code}\nwikidata = {code}\ncolour = 1"})
    assert not (tmp_path / "ran").exists()
    assert site.extraction.wikidata is None
    assert all(part in remarks for part in ("line 5: this is code", "line 6: wikidata is computed", "line 7: colour"))


def test_a_bad_url_or_pattern_costs_only_itself(imported):
    (site,), remarks = imported({"a.py": "urls = ['ftp://a.example/', 'http://a.example/', None]\nregex = ['(', 'a']"})
    assert (site.urls, site.keys.regex) == (("http://a.example/",), ("a",))
    assert all(part in remarks for part in ("item 1: urls", "item 3: urls", "item 1: regex"))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("bad.py", "urls = [", "never closed"),
        ("bad.py", "print 'hello'", "not a Python module"),
        ("bad.py", "urls = " + "-" * 100_000 + "1", "nested too deeply"),
        ("bad.py", b"urls = 1\n\n\n'\xff'", "line 4 is not UTF-8"),
        ("bad.py", "regex = ['a']", "has no urls"),
        ("bad.py", SERVICE + "regex = []", "has no regex"),
        ("bad.py", SERVICE + "refresh = 'often'", "'often' is not a time"),
        ("bad.py", SERVICE + "wikidata = {(1, 2): 3}", "wikidata: expected text"),
        ("bad.opml", "<opml><body>", "not well-formed"),
        ("bad.xml", "<rss/>", "not OPML"),
        ("bad.csv", "https://gazette.example/,Gazette", "no column headed url"),
        ("bad.csv", "url,URL\na.example,b.example", "two columns headed url"),
        ("bad.txt", "Dear reader,\nhello", "holds no web address"),
        ("bad.js", "module.exports = {}", "is JavaScript"),
        ("bad.json", "{", ""),
        ("bad.yaml", "a: [", ""),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unusable_file_is_named_and_the_rest_is_imported(imported, name, content, reason):
    sites, remarks = imported({name: content, "deep/er/web__good.py": SERVICE})
    assert [site.name for site in sites] == ["good"]
    assert name in remarks
    assert reason in remarks


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_opml_gives_feeds_and_pages_at_any_depth(imported, encoding):
    sites, remarks = imported({"feeds.opml": OPML.format(encoding).encode(encoding)})
    assert [(site.name, site.url, site.crawlers[0]) for site in sites] == [
        ("Café #1,", "https://gazette.example/rss?a=1&b=2&c=3", "RssCrawler"),
        ("Herald", "https://herald.example/atom", "RssCrawler"),
        ("Post", "https://post.example/", "AutoCrawler"),
    ]
    assert [line.split(": ")[1][:8] for line in remarks.splitlines()] == ["More is ", "Note has"]


def test_opml_reads_no_other_file(imported, tmp_path):
    (tmp_path / "more.xml").write_text('<outline xmlUrl="https://other.example/"/>')
    text = f'<!DOCTYPE opml [<!ENTITY more SYSTEM "{tmp_path}/more.xml">]><opml>&more;<outline url="a.example"/></opml>'
    assert [site.name for site in imported({"feeds.opml": text})[0]] == ["a.example"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_spreadsheets_columns_become_site_keys(imported, delimiter):
    rows = [
        "\ufeffOur sites|||",
        "URL|Name|Start date|Notes",
        'https://gazette.example/|"Gazette, The"|2024-03-01|daily',
        "|||",
        "herald.example",
        "https://post.example/|Post|2024|a|b",
    ]
    sites, remarks = imported({"sites.csv": "\r\n".join(rows).replace("|", delimiter)})
    assert [(site.url, site.name, site.window.start and site.window.start.month) for site in sites] == [
        ("https://gazette.example/", "Gazette, The", 3),
        ("https://herald.example/", "herald.example", None),
    ]
    assert all(part in remarks for part in ("column Notes", "row 6 has more cells"))


def test_a_url_list_skips_comments_and_names_other_lines(imported):
    text = (
        "\ufeff# Mine\nSites\n\ngazette.example  # daily\nhttp://herald.example/a#b\nlocalhost:8000\ngazette.example\n"
    )
    sites, remarks = imported({"sites.txt": text})
    assert [site.url for site in sites] == [
        "https://gazette.example/",
        "http://herald.example/a",
        "http://localhost:8000/",
    ]
    assert "line 2 is not" in remarks
    assert "listed already" in remarks


@pytest.mark.parametrize(
    ("content", "crawler"),
    [
        (SERVICE, "WatchCrawler"),
        (OPML.format("utf-8"), "RssCrawler"),
        (json.dumps({"name": "gazette", "type": "rss", "url": "https://gazette.example/rss"}), "RssCrawler"),
        ("gazette.example", "AutoCrawler"),
    ],
)
def test_a_file_with_no_known_extension_is_told_by_its_content(imported, content, crawler):
    assert imported({"sites": content}, named="sites")[0][0].crawlers[0] == crawler


def test_names_are_made_unique(imported):
    services = {f"{folder}/a.example.py": SERVICE.replace("feed", folder) for folder in "bc"}
    sites, _ = imported({"a.txt": "a.example", **services, "d/a.example #2.py": SERVICE})
    assert [site.name for site in sites] == ["a.example", "a.example #2", "a.example #3", "a.example #2 #2"]


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.text(),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
        max_leaves=8,
    )
)
def test_what_is_printed_reads_back_unchanged(value):
    assert parse_site_list(as_hjson({"base_urls": [value]})) == [value]


def test_the_command_prints_only_the_site_list_in_utf_8_whatever_the_locale(corpus):
    (corpus.home / "feeds.opml").write_text(OPML.format("utf-8").replace("Note", "No\x9bte"), encoding="utf-8")
    run = corpus.run_bare("import", "feeds.opml", env={"PYTHONIOENCODING": "ascii"})
    assert [entry["name"] for entry in parse_site_list(run.out)] == ["Café #1,", "Herald", "Post"]
    assert run.err.endswith("No te has no address\nImported 3 sites\n")


def test_the_command_fails_when_it_finds_no_site(corpus):
    run = corpus.run_bare("import", corpus.folder, expect=2)
    assert (run.out, run.err) == ("", "newscrawl: found no site to import\n")


@pytest.mark.parametrize(
    "total", ["Total", "Summe", "合計", "=SUM(B2:B3)", "2", "1.234", "12.5", '"1,234"', "Total: 2"]
)
@pytest.mark.parametrize(
    "table", ["url,Notes\na.example,1\n{},1", "name;url\nA;a.example\nAll;{}", "url\na.example\n{}"]
)
def test_a_total_row_is_no_site(imported, table, total):
    sites, remarks = imported({"sites.csv": table.format(total)})
    assert [site.url for site in sites] == ["https://a.example/"]
    assert " 3 " in remarks


def test_the_articles_of_a_list_are_downloaded_and_its_sites_are_crawled(imported):
    articles = ["https://a.example/2024/03/05/bridge", "https://a.example/about", "https://a.example/?p=7"]
    others = ["https://a.example/", "https://a.example/rss/1234567", "https://b.example/sport"]
    sites, _ = imported({"urls.txt": "\n".join(articles + others)})
    assert [(site.urls, site.crawlers[0]) for site in sites] == [
        (tuple(articles), "Download"),
        *(((url,), "AutoCrawler") for url in others),
    ]


def nested_aliases(level):
    return "a0: &a0 {x: y}\n" + "".join(f"a{n + 1}: &a{n + 1} {level.format(f'*a{n}, ' * 9)}\n" for n in range(12))


@pytest.mark.parametrize("text", [nested_aliases("[{}]"), nested_aliases("{{<<: [{}]}}"), "a: &a [*a]"])
def test_yaml_that_swells_through_its_aliases_is_refused(imported, text):
    sites, remarks = imported({"crawl.yaml": text})
    assert not sites
    assert "its aliases (*name) contain themselves or repeat more than 1,000,000" in remarks


def test_ordinary_yaml_anchors_work(tmp_path):
    (path := tmp_path / "a.yaml").write_text("a: &a {x: 1}\nb: {<<: *a, y: 2}\nc: [*a, *a]")
    assert read_yaml(path) == {"a": {"x": 1}, "b": {"x": 1, "y": 2}, "c": [{"x": 1}] * 2}
