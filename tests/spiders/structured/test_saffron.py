"""Saffron's sources of each type, imported and then crawled."""

import json

import pytest
from support.pages import headline, sentences
from support.web import Answer
from support.wordpress import WordPress

from newscrawl.importers.saffron import import_file

NOTICES = """<!doctype html><meta charset="utf-8"><ul>
<li class="story"><h2><a href="/pinned">Pinned</a></h2></li>
<li class="story"><h2><a href="/n/1">Νέα  <b>γέφυρα</b></a></h2><span class="day">5 March 2024</span>
  <img src="/blank.gif" data-src="/1.jpg"><div class="text"><p>Opens soon.</p><p><a href="/map.png">Map</a></p></div>
  <div class="tags"><i><a href="/t/roads">Roads</a></i><i><a href="/t/works">Works</a></i></div></li>
<li class="story"><h2><a href="/ad">Buy now</a></h2><em>Sponsored post</em></li>
<li class="story"><h2><a href="/n/2.pdf">Timetable</a></h2></li>
<li class="story"><h2><a href="/n/3">Beyond the amount</a></h2></li></ul>"""

FEED = """<?xml version="1.0"?><rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
xmlns:media="http://search.yahoo.com/mrss/" xmlns:desk="https://gazette.example/desk"><channel><title>G</title>
<item><title>Ferry &amp; bus</title><link>/r/1</link><pubDate>Tue, 05 Mar 2024 09:00:00 +0100</pubDate>
<description>Teaser.</description><content:encoded><![CDATA[<p>All of it.</p><img src="/in.jpg">]]></content:encoded>
<category>Travel</category><media:thumbnail url="/r.jpg"/><desk:editorName>Bo</desk:editorName></item>
</channel></rss>"""

XML = """<?xml version="1.0" encoding="iso-8859-1"?><news xmlns:m="https://gazette.example/m"><list>
<story id="9"><head lang="fr">Été</head><text><![CDATA[<p>Chaud.</p>]]></text><hr><m:pic src="/x.jpg"/>
<when>2024-03-06</when></story></list></news>"""


def imported(tmp_path, sources):
    (tmp_path / "sources.json").write_text(json.dumps(sources))
    return import_file(tmp_path / "sources.json")


def crawl(corpus, *sources):
    (corpus.home / "sources.json").write_text(json.dumps(sources))
    site_list = corpus.run_bare("import", "sources.json").out
    corpus.configure()
    (corpus.folder / "input_data.hjson").write_text(site_list)
    corpus.run("--once")
    return corpus.articles()


def holds(article, **expected):
    assert {name: article[name] for name in expected} == expected


def test_an_html_source(web, corpus):
    web["/local"] = Answer(NOTICES.encode("windows-1253"), content_type="text/html; charset=utf-8")
    web["/town"] = '<li class="story"><li class="story"><h2><a href="/n/1">Shorter</a></h2>'
    scrape = {
        "container": "li.story",
        "skip": [{"position": 0}, {"selector": "em", "text": "Sponsored", "type": "contains"}],
        "article": {
            "title": {"class": "h2"},
            "link": {"static": web.root},
            "path": {"class": "h2", "find": ["a"], "attributes": ["href"], "parent": "link"},
            "content": {"class": ".text"},
            "pubDate": {"class": ".day"},
            "thumbnail": {"class": "img", "attributes": ["data-src", "src"]},
            "categories": {"class": ".tags", "find": ["i", "a"], "attributes": ["href"], "multiple": True},
            "topics": {"class": ".tags, .none", "find": ["i", "a"], "attributes": ["href"], "multiple": True},
        },
    }
    urls = [["Local", "City", web.url("/local")], ["Town", web.url("/town")]]
    source = {"name": "notices", "type": "html", "url": urls, "amount": 2, "encoding": "windows-1253"}
    bridge, timetable = crawl(corpus, source | {"tableName": "council", "scrape": scrape})
    holds(
        bridge,
        url=web.url("/n/1"),
        title="Νέα γέφυρα",
        maintext="Opens soon.\nMap",
        date_publish="2024-03-05 00:00:00",
        image_url=web.url("/1.jpg"),
        categories=["Roads", "Works", "Local", "City", "Town"],
        attachments=[web.url("/map.png")],
        extras={"path": "/n/1", "topics": ["/t/roads", "/t/works"]},
        site="notices",
        table_name="council",
    )
    holds(timetable, url=web.url("/n/2.pdf"), title="Timetable", maintext=None, categories=["Local", "City"])
    corpus.run("--once")
    assert len(corpus.articles()) == 2
    assert set(web.requested()) == {"/robots.txt", "/local", "/town"}


def test_an_rss_source(web, corpus):
    web["/feed"], web["/brief"] = FEED, FEED.replace("/r/1", "/r/2")
    scrape = {"extraFields": ["desk:editorName"], "assignFields": {"content": "content:encoded"}}
    source = {"name": "wire", "type": "rss", "url": [["Port", web.url("/feed")]], "scrape": scrape}
    plain = {"name": "brief", "type": "rss", "url": web.url("/brief")}
    full, brief = crawl(corpus, source | {"includeCategoryUrlsIn": "extras"}, plain)
    holds(
        full,
        title="Ferry & bus",
        maintext="All of it.",
        date_publish_utc="2024-03-05 08:00:00",
        image_url=web.url("/r.jpg"),
        categories=["Travel"],
        attachments=[web.url("/in.jpg")],
        extras={"desk:editorName": "Bo", "url_categories": ["Port"]},
    )
    holds(brief, maintext="Teaser.", table_name="brief")
    assert web.requested("/r/") == []


def test_a_wordpress_source(web, corpus):
    blog = WordPress(web)
    blog.publish(range(20))
    articles = {"filter": {"categories": "4", "before": "2024-03-01T21:30:00"}, "include": ["guid", "id"]}
    source = {"name": "blog", "type": "wordpress-v2", "url": web.url(), "amount": 2, "scrape": {"articles": articles}}
    newest, older = crawl(corpus, source)
    holds(
        newest,
        title=f"{headline(11)} – now",
        maintext=f"{sentences(11, 2)}\nPlan",
        categories=["Schools"],
        image_url=web.url("/11-150.jpg"),
        attachments=[web.url("/plan.pdf")],
        extras={"guid": "post-11", "id": 11},
    )
    assert older["url"] == web.url("/news/9")


def test_a_json_source_whose_request_holds_a_secret(web, corpus):
    requests = []

    def search(handler):
        body = handler.body
        requests.append((handler.command, handler.headers["Content-Type"], handler.headers["X-Desk"], json.loads(body)))
        story = {"id": 7, "head": "Dock", "sub": "reopens", "body": "One.\nTwo < three.", "at": 1709629200}
        story |= {"media": [{"url": "/a.jpg"}, {"url": "/b.jpg"}], "labels": ["Port", "Trade"], "kind": "news"}
        return json.dumps({"data": {"a": story, "b": story | {"id": 8, "kind": "advert"}}})

    web["/search?lang=en"] = search
    article = {
        "title": {"find": ["head"]},
        "dash": {"static": " - ", "parent": "title"},
        "sub": {"find": ["sub"], "parent": "title"},
        "link": {"static": web.url("/story/")},
        "id": {"find": ["id"], "parent": "link"},
        "content": {"find": ["body"]},
        "pubDate": {"find": ["at"]},
        "thumbnail": {"find": ["media", 1, "url"]},
        "categories": {"find": ["labels"]},
        "absent": {"find": ["no", "such"]},
    }
    request = {"method": "post", "data": {"token": "s3cr3t"}, "headers": {"X-Desk": "port"}, "params": {"lang": "en"}}
    scrape = {"container": ["data"], "skip": [{"find": ["kind"], "text": "advert"}], "article": article}
    source = {"name": "search", "type": "json", "url": web.url("/search"), "axios": request, "scrape": scrape}
    (story,) = crawl(corpus, source)
    assert requests == [("POST", "application/json", "port", {"token": "s3cr3t"})]
    holds(
        story,
        url=web.url("/story/7"),
        title="Dock - reopens",
        maintext="One.\nTwo < three.",
        date_publish_utc="2024-03-05 09:00:00",
        image_url=web.url("/b.jpg"),
        categories=["Port", "Trade"],
        extras={"dash": "-", "sub": "reopens", "id": 7},
    )


def test_an_xml_source_with_one_entry_and_no_links(web, corpus):
    web["/news.xml"] = Answer(XML.encode("latin-1"), content_type="text/xml")
    article = {
        "title": {"find": ["head", "__text"]},
        "content": {"find": ["text", "__cdata"]},
        "thumbnail": {"find": ["m:pic", "src"]},
        "pubDate": {"find": ["when"]},
        "number": {"find": ["id"]},
    }
    scrape = {"container": ["news", "list", "story"], "unpairedTags": ["hr"], "article": article}
    (story,) = crawl(corpus, {"name": "export", "type": "xml", "url": web.url("/news.xml"), "scrape": scrape})
    holds(
        story,
        title="Été",
        maintext="Chaud.",
        image_url=web.url("/x.jpg"),
        date_publish="2024-03-06 00:00:00",
        extras={"number": "9"},
    )
    assert story["url"].startswith(web.url("/news.xml?entry="))


def test_times_are_in_milliseconds_and_what_is_lost_is_named(tmp_path):
    source = {"name": "wire", "type": "rss", "url": "https://gazette.example/feed", "interval": 900_000, "colour": 1}
    source |= {"delayBetweenRequests": 1500, "retryInterval": 1, "ignoreCertificates": True, "extra": {"a": 1}}
    result = imported(tmp_path, source | {"axios": {"timeout": 5000, "proxy": {"password": "s3cr3t"}}})
    holds(result.entries[0], daemonize=900, delay=1.5, timeout=5, amount=30)
    lost = [line.split(": ")[1] for line in result.left_out]
    assert lost == ["retryInterval", "ignoreCertificates", "extra", "axios.proxy"]
    assert "s3cr3t" not in str(result)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"type": "dynamic"}, "write it as a crawler of your own"),
        ({"type": "soap"}, "type: must be"),
        ({"url": []}, "url: "),
        ({"url": "ftp://gazette.example"}, "is not a web address"),
        ({"amount": "many"}, "amount: expected a whole number"),
        ({"encoding": "rot13"}, "unknown encoding"),
        ({"type": "html"}, "needs scrape.container"),
        ({"type": "html", "scrape": {"container": "li[", "article": {"title": {}}}}, "is not a CSS selector"),
        ({"type": "json", "scrape": {"container": [], "article": {"title": {"find": 3}}}}, "title find"),
    ],
)
def test_an_invalid_source_is_named_and_the_rest_go_on(tmp_path, change, complaint):
    good = {"name": "good", "type": "rss", "url": "https://gazette.example/feed"}
    result = imported(tmp_path, [good | {"name": "bad"} | change, 5, good])
    assert [entry["name"] for entry in result.entries] == ["good"]
    assert result.left_out[0].startswith("bad is left out")
    assert complaint in result.left_out[0]
    assert result.left_out[-1].startswith("source 2 is left out")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("{\n]", "line 2 is not JSON"), ('{"version": 1}', "no Saffron source"), ("[" * 10**5, "nested too deeply")],
    ids=["broken", "foreign", "deep"],
)
def test_an_unusable_file_is_refused(tmp_path, text, complaint):
    (tmp_path / "file.json").write_text(text)
    with pytest.raises(ValueError, match=complaint):
        import_file(tmp_path / "file.json")
