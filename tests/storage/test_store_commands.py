"""Crawling into stores, `sync` and `reset`, with the real command."""

import sys

import pytest
from support.pages import article
from support.servers import PASSWORD, free_port

from newscrawl.config.folder import load
from newscrawl.corpus.index import INDEX_FILE
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.reset import Reset
from newscrawl.corpus.search import search
from newscrawl.corpus.selection import Selection
from newscrawl.corpus.sync import sync
from newscrawl.errors import ConfigError, StoreError
from newscrawl.ledger.opening import existing_ledger
from newscrawl.storage import refill
from newscrawl.storage.lookup import make_store

FILES = ["HtmlFileStorage", "JsonFileStorage"]
ON_REDIS = pytest.mark.xdist_group("redis")


def configure(corpus, web, *stores, **sections):
    """Each crawl reads both articles again."""
    crawler = {"hours_to_pass_for_redownload_by_rss_crawler": 0}
    scrapy = {"ITEM_PIPELINES": list(stores), "LOG_LEVEL": "DEBUG"}
    return corpus.configure(web.with_feed(["/news/1", "/news/2"]), Crawler=crawler, Scrapy=scrapy, **sections)


def crawl_three_versions(corpus, web):
    web.publish([1, 2])
    corpus.run()
    web["/news/1"] = article(1, text="corrected")
    assert "1 updated" in corpus.run().out


def held(bench):
    return sorted(bench.held(), key=lambda each: (each["url"], each["version"]))


def reset(corpus, *words):
    return Reset(load(corpus.folder), words).carry_out()


def synced(corpus, *words):
    return [str(filled) for _, filled in sync(load(corpus.folder), words)]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(each, marks=pytest.mark.xdist_group(each))
        for each in ("mysql", "postgresql", "elasticsearch", "redis")
    ],
)
def test_a_server_holds_what_the_json_files_hold_and_is_refilled_after_its_reset(name, bench, web, corpus):
    server = bench.server
    sections = {server.section_name: bench.section | {server.password_key: "${STORE_PASSWORD}"}}
    configure(corpus, web, *FILES, server.pipeline, **sections)
    env = {"STORE_PASSWORD": PASSWORD}
    web.publish([1, 2])
    runs = [corpus.run(env=env)]
    assert len(held(bench)) == 2
    assert held(bench) == corpus.articles()

    runs.append(corpus.run(f"-reset-{name}", stdin="yes\n", env=env))
    assert f"{server.port}" in runs[-1].err
    assert (held(bench), len(corpus.files())) == ([], 4)

    web["/news/1"] = article(1, text="corrected")
    runs.append(corpus.run(env=env))
    assert (bench.versions(), bench.versions(archive=True)) == ([("1", 2), ("2", 1)], [("1", 1)])
    assert held(bench) == corpus.articles()
    assert not any(PASSWORD in run.out + run.err for run in runs)


@ON_REDIS
def test_sync_fills_new_stores_with_every_confirmed_version(bench, web, corpus, monkeypatch):
    crawl_three_versions(configure(corpus, web, "HtmlFileStorage"), web)
    configure(corpus, web, *FILES, "RedisStorage", **bench.sections)
    assert corpus.run("sync").out.count(": 3 versions synced\n") == 3
    assert (bench.versions(), bench.versions(archive=True)) == ([("1", 2), ("2", 1)], [("1", 1)])
    assert held(bench) == corpus.articles()

    monkeypatch.setattr(refill, "VERSIONS_PER_BATCH", 1)
    corpus.sql("update articles set standing = 'pending' where version = 2")
    assert synced(corpus, "redis") == ["2 versions synced"]
    assert held(bench) == corpus.articles()


@ON_REDIS
def test_html_and_warc_refill_each_other_and_reset_all_leaves_nothing(bench, web, corpus):
    crawl_three_versions(configure(corpus, web, *FILES, "RedisStorage", **bench.sections), web)
    before = {path: path.read_bytes() for path in corpus.files()}
    configure(corpus, web, *FILES, "WarcStorage", "RedisStorage", **bench.sections)
    assert synced(corpus, "warc") == ["3 versions synced"]
    reset(corpus, "files")
    assert (corpus.files(), len(held(bench))) == ([], 3)
    assert "0 new" in corpus.run().out
    assert {path: path.read_bytes() for path in corpus.files()} == before

    reset(corpus, "html", "warc")
    assert len(corpus.files()) == 3
    assert synced(corpus, "html") == ["0 versions synced; 3 left out, as their page is saved nowhere"]

    corpus.run()
    with existing_ledger(load(corpus.folder)) as ledger:
        search(Index(ledger), "harbour", Selection())
    derived = [corpus.folder / INDEX_FILE, *corpus.folder.rglob("*.warc.gz")]
    assert [path.exists() for path in derived] == [True, True]
    assert "starts from nothing" in corpus.run("-reset-all", "-no-confirm").err
    assert (corpus.files(), held(bench), [path for path in derived if path.exists()]) == ([], [], [])
    assert "2 new" in corpus.run().out
    assert (bench.versions(), bench.versions(archive=True)) == ([("1", 1), ("2", 1)], [])


@ON_REDIS
def test_the_ledger_forgets_only_when_nothing_holds_the_articles(bench, web, corpus):
    web.publish([1, 2])
    configure(corpus, web, *FILES, "RedisStorage", **bench.sections).run()
    configure(corpus, web, *FILES, "RedisStorage", Redis=bench.section | {"port": free_port()})
    with pytest.raises(StoreError):
        reset(corpus)
    assert len(corpus.files()) == 4

    configure(corpus, web, "RedisStorage", **bench.sections)
    reset(corpus, "redis")
    assert corpus.sql("select count(*) from articles") == [(2,)]
    reset(corpus, "files")
    assert (corpus.files(), synced(corpus)) == ([], ["2 versions synced"])
    reset(corpus, "redis")
    assert (held(bench), corpus.sql("select count(*) from articles")) == ([], [(0,)])


def test_a_corpus_that_is_only_in_the_ledger_survives_the_reset_of_another_store(web, corpus):
    web.publish([1, 2])
    configure(corpus, web).run()
    reset(corpus, "warc")
    assert corpus.sql("select count(*) from articles") == [(2,)]
    reset(corpus)
    assert corpus.sql("select count(*) from articles") == [(0,)]


@pytest.mark.xdist_group("postgresql")
def test_an_article_that_one_store_refuses_is_written_again_later_without_a_duplicate(bench, web, corpus):
    bench.open().server.sql(bench.section, "ALTER TABLE CurrentVersions ADD CONSTRAINT no CHECK (title !~ 'number 1')")
    web.publish([1, 2])
    configure(corpus, web, *FILES, "PostgresqlStorage", **bench.sections)
    assert "refused the article" in corpus.run(expect=1).err
    assert bench.versions() == [("2", 1)]
    bench.server.sql(bench.section, "ALTER TABLE CurrentVersions DROP CONSTRAINT no")
    corpus.run()
    assert bench.versions() == [("1", 1), ("2", 1)]
    assert held(bench) == corpus.articles()

    reset(corpus, "postgresql")
    bench.server.sql(bench.section, "ALTER TABLE CurrentVersions ADD CHECK (title !~ 'number 1')")
    assert "1 version synced; 1 refused" in corpus.run("sync", "postgresql", expect=1).out


def test_an_unusable_store_stops_the_crawl_with_one_line_before_any_request(web, corpus):
    port = free_port()
    corpus.configure(web.url(), Scrapy={"ITEM_PIPELINES": ["MySQLStorage"]}, MySQL={"host": "127.0.0.1", "port": port})
    _, complaint = corpus.run(expect=1).err.splitlines()
    assert complaint.startswith(f"newscrawl: cannot use MySQL at 127.0.0.1:{port}")
    assert not web.seen


@pytest.mark.parametrize(
    ("store", "module", "extra"), [("RedisStorage", "redis", "redis"), ("PostgresqlStorage", "psycopg", "postgresql")]
)
def test_a_missing_client_library_names_its_extra(corpus, monkeypatch, store, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ConfigError, match=rf"pip install 'newscrawl\[{extra}\]'"):
        make_store(store, load(corpus.folder))


@pytest.mark.parametrize(("host", "why"), [("127.0.0.1:3306", "the port and login have"), ("127.0..1", "not a host")])
def test_a_mistaken_host_is_explained(corpus, web, host, why):
    with pytest.raises(ConfigError, match=why):
        load(corpus.configure(web.url(), MySQL={"host": host}).folder)


def test_mistakes_on_the_command_line_are_explained(corpus):
    with pytest.raises(ConfigError, match="did you mean 'postgresql'"):
        reset(corpus, "postgres")
    with pytest.raises(ConfigError, match="nothing has been crawled"):
        synced(corpus)
