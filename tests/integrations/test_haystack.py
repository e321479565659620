"""The components, in real pipelines."""

import pytest
from haystack import Pipeline
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.writers import DocumentWriter
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy
from haystack.telemetry import _telemetry
from haystack.utils import Secret
from support.pages import article, headline, hub
from support.web import Answer

from newscrawl import ConfigError, from_html
from newscrawl.integrations.haystack import NewsCrawler, NewsScraper

pytestmark = pytest.mark.xdist_group("library")


def indexing(source):
    """A pipeline that has been saved and loaded."""
    pipeline = Pipeline()
    pipeline.add_component("news", source)
    pipeline.add_component("splitter", DocumentSplitter(split_by="word", split_length=50))
    pipeline.add_component("writer", DocumentWriter(InMemoryDocumentStore(), DuplicatePolicy.SKIP))
    pipeline.connect("news.documents", "splitter.documents")
    pipeline.connect("splitter", "writer")
    loaded = Pipeline.loads(pipeline.dumps(), allowed_modules=["newscrawl"])
    assert loaded.to_dict() == pipeline.to_dict()
    return loaded


def stored(pipeline, filters=None):
    return pipeline.get_component("writer").document_store.filter_documents(filters)


def titles(documents):
    return list(dict.fromkeys(each.meta["title"] for each in documents))


def test_telemetry_is_off():
    assert _telemetry.telemetry is None


def test_the_scraper_fills_a_store_once_and_reports_failures(web, quick, monkeypatch):
    monkeypatch.setenv("GAZETTE_KEY", "s3cret")
    headers = {"X-Key": Secret.from_env_var("GAZETTE_KEY"), "X-Plain": "1"}
    web.publish([1], published="2023-01-01")
    web["/slow"] = web.silence
    urls = [web.url(path) for path in ("/news/1", *web.publish([2]), "/slow")]
    pipeline = indexing(NewsScraper(headers, request_timeout=1, keywords=True, summary=True, config=quick))
    assert "s3cret" not in pipeline.dumps()
    result = pipeline.run({"news": {"urls": urls}})
    assert result["news"]["failures"] == {urls[2]: "timeout: no whole answer within 1 seconds"}
    assert {(each.headers["X-Key"], each.headers["X-Plain"]) for each in web.seen} == {("s3cret", "1")}

    parts = stored(pipeline, {"field": "meta.date_publish", "operator": ">", "value": "2024-01-01T00:00:00"})
    expected = from_html(article(2), keywords=True, summary=True)
    assert len(parts) > 1
    assert "".join(each.content for each in parts) == expected.maintext
    assert [parts[0].meta[name] for name in ("url", "keywords", "summary")] == [
        urls[1],
        expected.keywords,
        expected.summary,
    ]
    assert pipeline.run({"news": {"urls": urls[:2]}})["writer"] == {"documents_written": 0}


def test_a_run_s_arguments_outrank_the_component_s(web, quick):
    url, scraper = web.url(*web.publish([1])), NewsScraper(keywords=True, config=quick)
    assert scraper.run(url, metadata=False, keywords=False)["documents"][0].meta == {"url": url}
    assert {"title", "keywords"} < scraper.run(url)["documents"][0].meta.keys()


def test_saved_pages_load_as_the_same_documents(web, quick, tmp_path):
    page = article(1, title="Паром выходит в море").encode("koi8-r")
    web["/a?to=../../b"] = Answer(page, content_type="text/html; charset=koi8-r")
    scraped = NewsScraper(path=tmp_path / "pages", config=quick).run(web.url("/a?to=../../b"))["documents"]
    assert [path.read_bytes() for path in (tmp_path / "pages").glob("*.html")] == [page]
    loaded = NewsScraper(load=True).run([str(tmp_path / "pages"), str(tmp_path / "absent.html")])
    assert titles(scraped) == ["Паром выходит в море"]
    assert loaded == {"documents": scraped, "failures": {str(tmp_path / "absent.html"): "No such file or directory"}}


def test_lang_serves_a_page_whose_own_cannot_be_told(tmp_path):
    (tmp_path / "a.html").write_text(f"<article><h1>1</h1><p>{'12, 34. ' * 40}</p></article>")
    assert NewsScraper(lang="de", load=True).run(tmp_path / "a.html")["documents"][0].meta["language"] == "de"


def test_the_crawler_follows_its_beam_and_filters_up_to_its_limit(web, quick, tmp_path):
    web["/"] = hub(["/sport/1", "/news/live", "/news/1", "/news/2"])
    web.publish([1], extra='<a href="/news/3">Next</a>')
    web.publish([2, 3, "live"])
    filters = {"positive": ["/news/"], "negative": ["live"]}
    crawler = NewsCrawler(n_articles=2, beam=1, filters=filters, keep_links=True, path=tmp_path, config=quick)
    pipeline = indexing(crawler)
    pipeline.run({"news": {"urls": web.url()}})
    assert titles(stored(pipeline)) == [headline(1), headline(3)]
    assert web.requested() == ["/robots.txt", "/", "/news/1", "/news/3"]
    assert web.url("/news/3") in stored(pipeline)[0].meta["links"]

    again = crawler.run(str(tmp_path), load=True, filters={"negative": ["/news/3"]})["documents"]
    assert titles(again) == [headline(1)]
    assert again[0].meta["links"] == stored(pipeline)[0].meta["links"]


def test_a_misspelt_filter_is_named():
    with pytest.raises(ValueError, match="did you mean 'positive'"):
        NewsCrawler(filters={"postive": ["/news/"]})


def test_a_crawler_must_want_some_article(tmp_path):
    with pytest.raises(ConfigError, match="n_articles must be at least 1"):
        NewsCrawler(load=True).run(str(tmp_path), n_articles=0)
