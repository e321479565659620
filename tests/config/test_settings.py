from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newscrawl.config.folder import load
from newscrawl.config.ini import parse_ini
from newscrawl.errors import ConfigError
from newscrawl.storage.sql_sections import MySQLSection

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "config.cfg").write_bytes(text.encode(encoding))
        return load(tmp_path).settings

    return read


def test_every_section_and_key_is_optional(read, tmp_path):
    assert load(tmp_path).settings == read("") == read("[Crawler]\ndefault =\n[Scrapy]\nLOG_FILE = None")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_in_any_letter_case_means_the_same(read, encoding):
    clean = read("[Crawler]\ndefault = RssCrawler\nsitemap_allow_subdomains = False\n[Scrapy]\nUSER_AGENT = 'Zoë'")
    typed = "[crawler] \r\n  DEFAULT:\xa0rsscrawler ; why\r\nSitemap-Allow-Subdomains=false\r\n"
    typed += "[SCRAPY]\r\nuser_agent = Zoë\r\n"
    assert read(typed, encoding) == clean


def test_dicts_and_lists_span_lines_indented_or_not_with_comments(read):
    found = read(
        "[Crawler]\nfallbacks = {  # the chain }\n'RssCrawler': 'Download',\n\n# a note\nDownload: null\n}\n"
        "sitemap_patterns =\n  a.xml  # first\n  b.xml\n"
        "[ArticleMasterExtractor]\nextractors = [\ndate_extractor,\n'newspaper_extractor']\n"
        "[Scrapy]\nLOG_FORMAT = [%(name)s] 100% %(message)s # trailing\nAUTOTHROTTLE_ENABLED = 'false'\nmy_key = 1.5"
    )
    assert found.crawler.chain("RssCrawler") == ("RssCrawler", "Download")
    assert found.crawler.sitemap_patterns == ("a.xml", "b.xml")
    assert found.article_master_extractor.extractors == ("date_extractor", "newspaper_extractor")
    assert found.scrapy.LOG_FORMAT == "[%(name)s] 100% %(message)s"
    assert found.scrapy.model_extra == {"AUTOTHROTTLE_ENABLED": False, "MY_KEY": 1.5}


@pytest.mark.parametrize(
    "typed", ["123456", "007", "1e5", "1_000", "12.50", "12#34", "#abc", "true", "1,2", "{a", "(x)"]
)
def test_a_password_is_the_text_that_was_typed(read, typed):
    found = read(f"[MySQL]\npassword = {typed}  # secret\nport = 3307").section(MySQLSection)
    assert (found.password.get_secret_value(), found.port) == (typed, 3307)


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("2024-02-05", datetime(2024, 2, 5), datetime(2024, 2, 5, 23, 59, 59, 999999)),
        ("'2024/2/5'", datetime(2024, 2, 5), datetime(2024, 2, 5, 23, 59, 59, 999999)),
        ("20240205", datetime(2024, 2, 5), datetime(2024, 2, 5, 23, 59, 59, 999999)),
        ("25.02.2024", datetime(2024, 2, 25), datetime(2024, 2, 25, 23, 59, 59, 999999)),
        ("2023-02", datetime(2023, 2, 1), datetime(2023, 2, 28, 23, 59, 59, 999999)),
        ("2024", datetime(2024, 1, 1), datetime(2024, 12, 31, 23, 59, 59, 999999)),
        ("2024-02-05 18:30:00", datetime(2024, 2, 5, 18, 30), datetime(2024, 2, 5, 18, 30)),
    ],
)
def test_an_end_date_takes_in_all_that_it_leaves_unsaid(read, typed, start, end):
    found = read(f"[DateFilter]\nstart_date = {typed}\nend_date = {typed}").date_filter
    assert (found.start_date, found.end_date) == (start, end)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[Crawlr]", "unknown section 'Crawlr'; did you mean 'Crawler'?"),
        ("[Crawler]\nfalbacks = {}", "[Crawler]: unknown key 'falbacks'; did you mean 'fallbacks'?"),
        ("[Crawler]\ndefault = SitemapCrawer", "[Crawler] default: unknown crawler 'SitemapCrawer'; did you mean"),
        ("[Crawler]\ndefault = no.Such", "cannot import the crawler 'no.Such'"),
        ("[Crawler]\nfallbacks = {RssCrawler: Download, Download: RssCrawler}", "is a cycle"),
        ("[Crawler]\nfallbacks = {'RssCrawler': None\nworkers = 2", "is a bracket, quote or comma missing?"),
        ("[Crawler]\nworkers = many", "[Crawler] workers: expected a whole number"),
        ("[Crawler]\nworkers = 1\nworkers = 2", "line 3: workers is already set on line 2"),
        ("[Crawler]\nignore_regex = *.pdf", "is not a regular expression"),
        ("[Crawler]\nignore_regex = '\\bads'", "write each backslash twice"),
        ("[Heuristics]\nenabled_heuristics = {'og_typ': True}", "did you mean 'og_type'?"),
        ("[Files]\nlocal_data_directory = %domian/x.html", "did you mean"),
        ("[DateFilter]\nend_date = 01/02/2024", "ambiguous; write 2024-01-02 or 2024-02-01"),
        ("[DateFilter]\nend_date = 2024-02-30", "is not a date"),
        ("[DateFilter]\nend_date = 2024-13-01", "is not a date"),
        ("[DateFilter]\nstrict_mode = maybe", "expected True or False"),
        ("[Scrapy]\nDOWNLOAD_DELAY = 0,5", "DOWNLOAD_DELAY"),
        ("[Scrapy]\nITEM_PIPELINES = {'newscrawl.pipelines.JsonStorage': 1}", "did you mean 'JsonFileStorage'?"),
        (
            "[Scrapy]\nITEM_PIPELINES = {JsonFileStorage: 1, DateFilter: 2}",
            "DateFilter must run before JsonFileStorage",
        ),
        ("default = Download", "line 1: default needs a section above it"),
    ],
)
def test_a_mistake_names_the_file_the_entry_and_the_fix(read, tmp_path, text, complaint):
    with pytest.raises(ConfigError) as raised:
        read(text)
    assert str(raised.value).startswith(str(tmp_path / "config.cfg"))
    assert complaint in str(raised.value)


def test_an_error_never_repeats_a_password(read):
    with pytest.raises(ConfigError, match="line 2") as raised:
        read("[MySQL]\npassword hunter2")
    assert "hunter2" not in str(raised.value)


def test_another_encoding_is_named_as_the_cause(read):
    with pytest.raises(ConfigError, match="line 2 is not UTF-8"):
        read("[Scrapy]\nUSER_AGENT = Zoë", "cp1252")


_scalars = st.none() | st.booleans() | st.integers() | st.text()
_literals = st.recursive(_scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)


@seeded
@given(_literals, st.sampled_from(["", "  # note", "\n\n; note"]))
def test_any_literal_is_read_back_as_it_was_written(value, comment):
    section = parse_ini(f"[Scrapy]\nKEY = {value!r}{comment}\nNEXT = 1")["Scrapy"]
    assert (section["KEY"].literal, section["NEXT"].literal) == (value, 1)


_pieces = [
    *"[]{}()'\"#;=:,\\% \n\0é1",
    "[Crawler]\n",
    "[DateFilter]\n",
    "fallbacks = ",
    "end_date = ",
    "workers = ",
    "2024",
]


@seeded
@given(st.lists(st.sampled_from(_pieces), max_size=25).map("".join))
def test_any_text_gives_settings_or_a_message_that_names_the_file(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "config.cfg"
    path.write_text(text, encoding="utf-8")
    try:
        outcome = load(path.parent).settings.crawler.default
    except ConfigError as error:
        outcome = str(error)
    assert outcome == "AutoCrawler" or outcome.startswith(f"{path}:")
