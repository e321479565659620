"""A user's own store in `ITEM_PIPELINES`, with the manual's example and the real command."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.pages import article

from newscrawl.config.folder import load
from newscrawl.errors import ConfigError

MANUAL = (Path(__file__).parents[2] / "docs" / "stores.md").read_text()
EXAMPLE = re.search(r"## Your own store.*?```python\n(.*?)```", MANUAL, re.DOTALL)[1]
VARIANTS = """
import os

class Unreliable(Headlines):
    def write(self, entries):
        if os.environ.get("FAULT") == "error":
            raise OSError("no space left")
        super().write(entries)
        if os.environ.get("FAULT") == "crash":
            os._exit(9)

class Unreachable(Headlines):
    def open(self):
        raise OSError("no route")

class Minimal:
    __init__, open, write, close = Headlines.__init__, Headlines.open, Headlines.write, Headlines.close

class Pipeline(Unreachable):
    def __init__(self):
        pass

    def process_item(self, item):
        return item
"""


def configure(corpus, web, *stores):
    """Each crawl reads both articles again."""
    (corpus.folder / "headlines.py").write_text(EXAMPLE + VARIANTS)
    crawler = {"hours_to_pass_for_redownload_by_rss_crawler": 0}
    return corpus.configure(web.with_feed(web.publish([1, 2])), Crawler=crawler, Scrapy={"ITEM_PIPELINES": [*stores]})


def versions(corpus):
    with closing(sqlite3.connect(corpus.folder / "headlines.sqlite")) as db:
        return sorted(version for (version,) in db.execute("SELECT version FROM headlines WHERE title <> ''"))


def test_it_gets_each_version_once_and_is_reset_with_the_ledger(web, corpus):
    configure(corpus, web, "headlines.Headlines").run()
    web["/news/1"] = article(1, text="corrected")
    assert "Articles: headlines.Headlines" in corpus.run().out
    assert versions(corpus) == [1, 1, 2]
    assert "all that newscrawl wrote to headlines.Headlines" in corpus.run("reset", "--yes").out
    assert versions(corpus) == corpus.sql("SELECT * FROM articles") == []


def test_sync_fills_it_and_a_crawl_refills_it_after_its_own_reset(web, corpus):
    configure(corpus, web, "JsonFileStorage").run()
    configure(corpus, web, "JsonFileStorage", "headlines.Headlines")
    assert corpus.run("sync", "headlines.Headlines").out == "headlines.Headlines: 2 versions synced\n"
    corpus.run("reset", "headlines.Headlines", "--yes")
    assert (versions(corpus), len(corpus.articles())) == ([], 2)
    corpus.run()
    assert versions(corpus) == [1, 1]


@pytest.mark.parametrize(("fault", "status"), [("error", 1), ("crash", 9)])
def test_an_article_is_not_done_until_it_has_written_it(web, corpus, fault, status):
    configure(corpus, web, "headlines.Unreliable").run(env={"FAULT": fault}, expect=status)
    assert corpus.exported() == []
    corpus.run()
    assert (versions(corpus), len(corpus.exported())) == ([1, 1], 2)


@pytest.mark.parametrize("command", ["crawl", "sync"])
def test_one_that_cannot_open_ends_the_command_with_its_reason(web, corpus, command):
    configure(corpus, web, "JsonFileStorage").run()
    failed = configure(corpus, web, "headlines.Unreachable").run(command, expect=1)
    assert "cannot use headlines.Unreachable: OSError: no route" in failed.err


def test_reset_deletes_nothing_when_one_has_no_reset_method(web, corpus):
    configure(corpus, web, "JsonFileStorage", "headlines.Minimal").run()
    assert "headlines.Minimal has no reset method" in corpus.run("reset", "--yes", expect=2).err
    assert (versions(corpus), len(corpus.articles())) == ([1, 1], 2)


def test_a_class_with_process_item_stays_a_pipeline_and_a_store_must_follow_extraction(web, corpus):
    assert load(configure(corpus, web, "headlines.Pipeline").folder).stores == []
    with pytest.raises(ConfigError, match=r"ArticleMasterExtractor must run before headlines\.Headlines"):
        load(configure(corpus, web, "headlines.Headlines", "ArticleMasterExtractor").folder)
