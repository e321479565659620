import json
from pathlib import Path

from support.pages import article, headline
from support.web import Answer

NEWS_PLEASE_KEYS = [
    *("authors", "date_download", "date_modify", "date_publish", "description", "filename", "image_url", "language"),
    *("localpath", "title", "title_page", "title_rss", "source_domain", "maintext", "url"),
]
OWN_CODE = """
from pathlib import Path
from scrapy.exceptions import DropItem
from newscrawl import Article
from newscrawl.records import Link, Origin
from newscrawl.spiders import Crawler

class Numbers(Crawler):
    async def discover(self):
        reply = await self.sources.fetch("/numbers")
        await self.sources.add(Link(f"/news/{number}", Origin.SITEMAP) for number in reply.body.decode().split())

def is_not_first(document, article):
    return not article.url.endswith("/1")

def sections(document):
    print("noise on standard output")
    return Article(section="Harbour")

class DropSecond:
    def process_item(self, item):
        if item.article.url.endswith("/2"):
            raise DropItem("not this one")
        return item

class Titles:
    def process_item(self, item):
        with Path(__file__).with_name("titles.txt").open("a") as file:
            print(item["article_title"], file=file)
        return item
"""


def test_an_article_is_stored_as_its_bytes_as_json_and_in_the_ledger(web, corpus):
    body = article(1, title="Brücke öffnet").replace('charset="utf-8"', 'charset="iso-8859-1"').encode("latin-1")
    web["/news/1"] = body
    web["/news/2"] = Answer(article(2, title="Мост открыт").encode("cp1251"), content_type="text/html; charset=cp1251")
    corpus.configure({"url": web.with_sitemap(["/news/1", "/news/2"]).url(), "name": "Gazette"}).run()
    stored, second = corpus.articles()
    assert list(stored)[:15] == NEWS_PLEASE_KEYS
    assert (stored["title"], stored["site"], stored["version"]) == ("Brücke öffnet", "Gazette", 1)
    assert second["title"] == "Мост открыт"
    assert Path(stored["localpath"]).read_bytes() == body
    assert stored in [json.loads(record) for (record,) in corpus.sql("select record from articles")]
    assert len(corpus.files()) == 4


def test_two_urls_never_share_a_file_and_no_foreign_file_is_overwritten(web, corpus):
    (corpus.folder / "data").mkdir()
    (corpus.folder / "data/same.html").write_text("mine")
    corpus.configure(web.with_feed(web.publish(range(5))), Files={"local_data_directory": "./data/same.html"}).run()
    assert len(corpus.articles()) == 5
    assert (corpus.folder / "data/same.html").read_text() == "mine"
    for stored in corpus.articles():
        assert stored["localpath"].startswith("data/same")
        assert stored["title"] in (corpus.folder / stored["localpath"]).read_text()


def test_a_users_own_crawler_heuristic_extractor_and_pipelines_run(web, corpus):
    (corpus.folder / "own.py").write_text(OWN_CODE)
    web.publish([1, 2, 3])
    web["/numbers"] = "1 2 3"
    pipelines = {"own.DropSecond": 160, "newscrawl.pipelines.JsonFileStorage": 300, "own.Titles": 400}
    run = corpus.configure(
        {"url": web.url(), "crawler": "own.Numbers", "overwrite_heuristics": {"own.is_not_first": True}},
        ArticleMasterExtractor={"extractors": ["newscrawl_extractor", "own.sections"]},
        Scrapy={"ITEM_PIPELINES": pipelines},
    ).run()
    assert [(each["title"], each["section"]) for each in corpus.articles()] == [(headline(3), "Harbour")]
    assert (corpus.folder / "titles.txt").read_text() == headline(3) + "\n"
    assert "1 dropped by pipeline" in run.out
    assert len(corpus.files()) == 1


def test_with_no_store_a_users_pipeline_still_decides_what_the_ledger_keeps(web, corpus):
    (corpus.folder / "own.py").write_text(OWN_CODE)
    run = corpus.configure(web.with_feed(web.publish([1, 2])), Scrapy={"ITEM_PIPELINES": {"own.DropSecond": 200}}).run()
    assert "1 new, 0 known, 1 skipped (1 dropped by pipeline)" in run.out
    assert corpus.sql("select count(*) from articles") == [(1,)]


def test_scrapy_settings_are_passed_on(web, corpus):
    exported = corpus.home / "items.jsonl"
    scrapy = {
        "USER_AGENT": "research-bot",
        "DEFAULT_REQUEST_HEADERS": {"From": "desk@example.org"},
        "FEEDS": {str(exported): {"format": "jsonlines"}},
        "COOKIES_ENABELD": False,
        "LOG_FILE": "logs/crawl.log",
    }
    run = corpus.configure(web.with_feed(web.publish([1])), Scrapy=scrapy).run()
    assert {(each.headers["User-Agent"], each.headers["From"]) for each in web.seen} == {
        ("research-bot", "desk@example.org")
    }
    assert json.loads(exported.read_text())["title"] == headline(1)
    log = (corpus.folder / "logs/crawl.log").read_text()
    assert "did you mean COOKIES_ENABLED?" in log
    assert "1 new, 0 known" in log
    assert not run.err


def test_a_scrapy_setting_that_stops_scrapy_is_a_config_error(web, corpus):
    corpus.configure(web.url(), Scrapy={"DOWNLOADER_MIDDLEWARES": {"nowhere.Middleware": 1}})
    assert "nowhere" in corpus.run(expect=2).err
    assert not web.seen
