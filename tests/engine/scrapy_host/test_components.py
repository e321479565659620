"""Scrapy's middlewares and extensions that newscrawl has no use for itself."""

from urllib.parse import urlsplit

COUNTING = """
import json, pathlib

class Counting:
    @classmethod
    def from_crawler(cls, crawler):
        cls.crawler = crawler
        return cls()

    def close_spider(self):
        stats = self.crawler.stats
        counts = [stats.get_value(name) for name in ("item_scraped_count", "downloader/response_status_count/200")]
        pathlib.Path("counts.json").write_text(json.dumps(counts))
"""


def test_a_users_pipeline_finds_scrapys_stats(web, corpus):
    (corpus.folder / "own.py").write_text(COUNTING)
    entry = {"url": web.url(web.publish([1])[0]), "crawler": "Download"}
    corpus.configure(entry, Scrapy={"ITEM_PIPELINES": {"own.Counting": 200}, "ROBOTSTXT_OBEY": False}).run()
    assert (corpus.home / "counts.json").read_text() == "[1, 1]"


def test_scrapys_login_settings_take_effect(web, corpus):
    entry = {"url": web.url(web.publish([1])[0]), "crawler": "Download"}
    login = {"HTTPAUTH_USER": "a", "HTTPAUTH_PASS": "b", "HTTPAUTH_DOMAIN": urlsplit(web.url()).netloc}
    corpus.configure(entry, Scrapy=login).run()
    assert web.seen[-1].headers["Authorization"] == "Basic YTpi"
