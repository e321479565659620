"""Each site key reaches the digest that it declares, and an upgrade changes no digest."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
import trustme

from newscrawl.config.crawler_keys import keys_by_crawler
from newscrawl.config.digest_names import Digest, NoDigest
from newscrawl.config.digests import digests, extraction_digest
from newscrawl.config.folder import load
from newscrawl.config.settings import Settings
from newscrawl.config.site_entry import SiteEntry
from newscrawl.config.sites import build_sites
from newscrawl.errors import ConfigError

# Config files, with the digests that release b4bddcf gave each of their sites.
RELEASED = json.loads(Path(__file__).with_name("released_digests.json").read_text("utf-8"))
MODELS = {None: SiteEntry, **keys_by_crawler()}
KEYS = [(crawler, key) for crawler, model in MODELS.items() for key in model.model_fields]

AUTHORITY = trustme.CA()
URL = "https://example.com/"
ARCHIVE = {"archive_url_format": f"{URL}#year/#pagenum", "start_date": "2020-01-01"}
SLICES = dict.fromkeys(("article_url_format", "next_page_url_format", "article_date_format"), ".+")
TAGS = {"tags": {"set": {"title": {"inside": ".+"}}}}
# Entries to change a key in. Some keys need others beside them, and some rule others out.
ENTRIES = {
    "ArchiveCrawler": [ARCHIVE, ARCHIVE | SLICES | TAGS],
    "ListingCrawler": [{"container": "li", "fields": {"link": "a"}}],
}
# The first of these that a key takes is its new value, unless it has one in `VALUES`.
ANY_VALUES = (True, False, 7, "seven", {"seven": "seven"})
VALUES = {
    "url": "https://example.org/",
    "urls": [URL, f"{URL}more"],
    "crawler": "SitemapCrawler",
    "overwrite_heuristics": {"og_type": True},
    "pass_heuristics_condition": "not looks_like_article",
    "language": "de",
    "timezone": "Asia/Tokyo",
    "date_order": "MDY",
    "ca_file": "ca.pem",
    "method": "POST",
    "format": "xml",
    "encoding": "latin-1",
    "categories_in": "extras",
    "skip": {"position": 1},
    "archive_url_format": f"{URL}all/#year",
    "article_date_formatting": "%Y-%m-%d",
    "tags_keys": {"news": "set"},
    **TAGS,
    **dict.fromkeys(("start_date", "end_date", "date_first_article"), "2024-03-01"),
    **dict.fromkeys(("selectors", "fields"), {"title": "h2"}),  # noqa: RUF024 - never changed
    **dict.fromkeys(("preprocessor", "on_articles"), "json.loads"),
}


def declared(crawler, key):
    return [each for each in MODELS[crawler].model_fields[key].metadata if isinstance(each, Digest | NoDigest)]


def sites(folder, *entries):
    return build_sites([("entry", each) for each in entries], folder, Settings(), {})


def before_and_after(folder, crawler, key):
    """The sites of two entries that differ in `key`."""
    AUTHORITY.cert_pem.write_to_path(folder / "ca.pem")
    for keys in ENTRIES.get(crawler, [{}]):
        entry = {"url": URL, "crawler": crawler} | keys
        for value in [VALUES[key]] if key in VALUES else ANY_VALUES:
            with suppress(ConfigError):
                pair = sites(folder, entry), sites(folder, entry | {key: value})
                old, new = (getattr(each[0].keys if crawler else each[0].entry, key) for each in pair)
                if old != new:
                    return pair
    pytest.fail(f"add a value for {key} to VALUES")


def all_digests(site):
    return digests(site, Settings(), None) | {"extraction": extraction_digest(site, Settings())}


def test_every_site_key_declares_its_digests_or_why_it_has_none():
    def is_clear(marks):
        return {type(each) for each in marks} in ({Digest}, {NoDigest})

    assert [key for crawler, key in KEYS if not is_clear(declared(crawler, key))] == []


@pytest.mark.parametrize(("crawler", "key"), KEYS)
def test_an_edited_key_makes_another_site_and_changes_the_digests_that_it_declares(tmp_path, crawler, key):
    before, after = before_and_after(tmp_path, crawler, key)
    # By this a daemon notices the edit.
    assert before != after
    changed = {Digest(name) for name, _ in all_digests(before[0]).items() ^ all_digests(after[0]).items()}
    expected = {each for each in declared(crawler, key) if isinstance(each, Digest)}
    # The hosts that get a site's headers are part of its access.
    assert changed == expected | ({Digest.ACCESS} if key == "url" else set())


def test_entries_that_spell_the_same_values_differently_are_one_site(tmp_path):
    spelled_out = {"url": "example.com", "crawler": "AutoCrawler", "delay": 0.5, "keep_links": False, "daemonize": 60}
    assert [site.interval for site in sites(tmp_path, URL, spelled_out)] == [60]
    assert len(sites(tmp_path, URL, {"url": URL, "keep_links": True})) == 2


@pytest.mark.parametrize("name", RELEASED)
def test_the_digests_that_the_release_stored_keep_their_values(tmp_path, name):
    case = RELEASED[name]
    (tmp_path / "config.cfg").write_text(case["settings"], "utf-8")
    (tmp_path / "input_data.hjson").write_text(json.dumps({"base_urls": case["sites"]}))
    configuration = load(tmp_path)
    for site, expected in zip(configuration.read_sites(), case["digests"], strict=True):
        assert digests(site, configuration.settings, None).items() >= expected.items(), site.name
