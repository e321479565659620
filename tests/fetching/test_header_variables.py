"""`${NAME}` in a site's headers."""

import gzip

import pytest
from support.archives import ONLY_WARC
from support.captures import packed, story

from newscrawl.config.digests import digests
from newscrawl.config.folder import load
from newscrawl.errors import ConfigError

SECRET = "s3cr3t-t0ken"
HEADERS = {"Authorization": "Bearer ${GAZETTE_TOKEN}", "Cookie": "price=$5; id=${GAZETTE_TOKEN}"}


def read(corpus, **entry):
    configuration = load(corpus.configure({"url": "https://gazette.test/", **entry}).folder)
    return configuration.read_sites()[0], configuration.settings


def test_the_value_is_sent_and_neither_logged_nor_stored(web, corpus):
    site = {"url": web.with_feed(web.publish([1])), "headers": HEADERS}
    corpus.configure(site, Scrapy={"LOG_LEVEL": "DEBUG", "ITEM_PIPELINES": ONLY_WARC})
    run = corpus.run(env={"GAZETTE_TOKEN": f"{SECRET}\n"})
    sent = {(each.headers["Authorization"], each.headers["Cookie"]) for each in web.seen}
    assert sent == {(f"Bearer {SECRET}", f"price=$5; id={SECRET}")}
    files = [path for path in corpus.folder.rglob("*") if path.is_file()]
    written = [gzip.decompress(each.read_bytes()) if each.suffix == ".gz" else each.read_bytes() for each in files]
    assert not any(SECRET.encode() in each for each in [*written, run.out.encode(), run.err.encode()])


def test_an_unset_variable_stops_only_the_commands_that_make_requests(web, corpus):
    (file := corpus.home / "a.warc.gz").write_bytes(packed(story(1)))
    corpus.configure({"url": web.url(), "headers": HEADERS})
    for command in (["warc", file], ["export", corpus.home / "all.jsonl"], ["search", "harbour"], ["status"]):
        assert "GAZETTE_TOKEN" not in corpus.run(*command).err
    for command, status in ((["crawl"], 2), (["check"], 1), (["extract", web.url("/news/1")], 2)):
        run = corpus.run(*command, expect=status)
        assert "headers: Authorization: the environment variable GAZETTE_TOKEN is not set" in run.out + run.err
    assert web.seen == []


def test_a_value_cannot_add_a_header(corpus, monkeypatch):
    monkeypatch.setenv("GAZETTE_TOKEN", f"{SECRET}\r\nHost: elsewhere")
    with pytest.raises(ConfigError, match="holds a line break") as raised:
        read(corpus, headers=HEADERS)[0].check_headers()
    assert SECRET not in str(raised.value)


def test_a_new_value_counts_as_changed_headers(corpus, monkeypatch):
    monkeypatch.setenv("GAZETTE_TOKEN", "one")
    before = digests(*read(corpus, headers=HEADERS), None)
    monkeypatch.setenv("GAZETTE_TOKEN", "two")
    after = digests(*read(corpus, headers=HEADERS), None)
    assert {part: len(after[part]) for part in before if before[part] != after[part]} == {"access": 4, "headers": 4}


def test_a_list_that_gains_a_host_has_the_same_headers(corpus):
    lists = (["https://a.test/1", "https://a.test/2"], ["https://a.test/1", "https://b.test/1"])
    assert len({digests(*read(corpus, url=urls, headers={"Cookie": "a"}), None)["headers"] for urls in lists}) == 1
