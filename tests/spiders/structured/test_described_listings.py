"""`ListingCrawler`, and the keys that it shares with `RssCrawler`."""

import gzip
import json
import re
from functools import partial
from pathlib import Path

import pytest
from support.pages import feed, headline, hub, sitemap
from support.web import Answer

from newscrawl.config.files import blaming
from newscrawl.config.site_entry import SiteEntry
from newscrawl.config.site_list import parse_site_list
from newscrawl.discovery.entry_layout import FIELDS
from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.listing import ListingKind
from newscrawl.drops import Drop
from newscrawl.errors import ConfigError
from newscrawl.records import Locale
from newscrawl.spiders.structured.keys import ListingKeys, WordPressKeys

URL = "https://gazette.example/news"
NOTICE = {"container": "li", "fields": {"title": "h2", "content": "p", "published": "time"}}


def links(body, **keys):
    keys = SiteEntry.parse({"url": URL, **keys}).keys
    if hasattr(keys, "parser"):
        parse = keys.parser(URL, Locale())
    else:
        parse = partial(parse_listing, layout=keys.layout(URL, Locale()))
    return parse(body.encode(), URL, None).links


def notices(*entries):
    return "".join(f"<li><h2>{title}</h2><time>{day}</time><p>{text}</p></li>" for title, day, text in entries)


def test_linked_pages_are_downloaded_and_gain_the_listings_fields(web, corpus):
    paths = web.publish([1, 2], published=None)
    rows = (f'<tr><td><a href="{path}">Harbour…</a><td>03/04/2024<td>Ada</tr>' for path in paths)
    web["/list"] = f"<table><tr><th>Headline</tr>{''.join(rows)}</table>"
    fields = {"link": "a", "title": "a", "published": "td:nth-child(2)", "authors": "td:last-child"}
    site = {"url": web.url("/list"), "container": "tr", "fields": fields, "categories": "Port", "date_order": "DMY"}
    corpus.configure(site).run()
    assert corpus.paths() == paths
    first = corpus.articles()[0]
    assert (first["title"], first["title_rss"], first["authors"]) == (headline(1), "Harbour…", ["Ada"])
    assert (first["date_publish"], first["categories"]) == ("2024-04-03 00:00:00", ["Port"])
    web["/list"] = "<p>We have a new look.</p>"
    assert "container matches nothing" in corpus.run(expect=1).err


def test_entries_without_links_are_stored_once_and_edits_become_versions(web, corpus):
    closed = ("Closed", "2024-03-05", "Since 1 January 2020. <nav>Share this</nav>")
    web["/"] = notices(closed)
    corpus.configure({"url": web.url(), **NOTICE}).run()
    web["/"] = notices(("Open", "2024-03-06", "Again."), (*closed[:2], "Until Monday."))
    corpus.run()
    corpus.run()
    assert sorted((each["title"], each["version"], each["date_publish"][:10]) for each in corpus.articles()) == [
        ("Closed", 1, "2024-03-05"),
        ("Closed", 2, "2024-03-05"),
        ("Open", 1, "2024-03-06"),
    ]


def test_a_request_body_is_neither_logged_nor_stored(web, corpus):
    def answer(handler):
        is_known = handler.body == b"token=s3cr3t"
        return notices(("Closed", "", "Today.")) if is_known else Answer(status=403)

    web["/"] = answer
    pipelines = {
        f"newscrawl.pipelines.{name}": 100 * number
        for number, name in enumerate(
            ("ArticleMasterExtractor", "HtmlFileStorage", "JsonFileStorage", "WarcStorage"), 1
        )
    }
    site = {"url": web.url(), "body": "token=s3cr3t", **NOTICE}
    run = corpus.configure(site, Scrapy={"LOG_LEVEL": "DEBUG", "ITEM_PIPELINES": pipelines}).run()
    assert len(corpus.articles()) == 1
    assert "no date can be read in 1 of 1 entries" in run.err
    written = [path for path in corpus.folder.rglob("*") if path.is_file() and path.suffix != ".hjson"]
    contents = [gzip.decompress(each.read_bytes()) if each.suffix == ".gz" else each.read_bytes() for each in written]
    assert any(b"POST / HTTP" in each for each in contents)
    assert not any(b"s3cr3t" in each for each in [*contents, run.err.encode(), run.out.encode()])


def test_a_silent_request_or_a_fallback_without_its_keys_fails_with_the_cause(web, corpus):
    web["/"], web["/silent"] = hub([]), web.silence
    fallbacks = {"RssCrawler": "ListingCrawler", "SitemapCrawler": "ArchiveCrawler"}
    sites = [{"url": web.url(), "crawler": crawler, "name": crawler} for crawler in fallbacks]
    sites.append({"url": web.url("/silent"), "timeout": 0.2, **NOTICE})
    errors = corpus.configure(*sites, Crawler={"fallbacks": fallbacks}).run(expect=1).err
    assert "/silent: timeout" in errors
    assert "needs container and fields" in errors
    assert "needs archive_url_format" in errors


@pytest.mark.parametrize(
    ("body", "keys"),
    [
        (notices(("Notice", "2024-03-05", "One."), ("Notice", "2024-03-05", "Two.")), NOTICE),
        (notices(("Notice", "", "One."), ("Notice", "", "Two.")), NOTICE),
        ('<li><a href="#a">A</a><li><a href="#b">A</a>', {"container": "li", "fields": {"link": "a", "title": "a"}}),
        ("<li>A<li>B", {"container": "li", "fields": {"link": {"static": "/all"}, "title": ""}}),
    ],
)
def test_entries_that_share_a_title_or_a_link_stay_apart(body, keys):
    assert len({link.url for link in links(body, store_content=True, **keys)}) == 2


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ({"position": 1}, "AC"),
        ({"find": "> b"}, "AB"),
        ({"text": "B"}, "AC"),
        ({"contains": "C"}, "AB"),
        ({"find": "@class", "text": "ad"}, "BC"),
        ({"find": "@class"}, "BC"),
        ({"find": "li a"}, "ABC"),
    ],
)
def test_skip_rules(rule, kept):
    body = '<li class="ad"><a href="A">A</a><li><a href="B">B</a><li><a href="C">C</a><b>!</b>'
    assert "".join(link.url[-1] for link in links(body, container="li", fields={"link": "a"}, skip=rule)) == kept


def test_a_constant_prefix_completes_only_relative_links():
    body = '<li><a href="/a">A</a><li><a href="https://other.example/b">B</a><li>None<li><a href="javascript:x">C</a>'
    found = links(body[: body.rindex("<li>")], container="li", fields={"link": [{"static": "https://m.example"}, "a"]})
    assert [link.url for link in found] == ["https://m.example/a", "https://other.example/b"]
    assert len(links(body, container="li", fields={"link": "a"})) == 2


def test_paths_reach_rows_lists_and_keys_with_dots():
    rows = {"a.b": [["/1", {"tags": [{"name": "x"}, {"name": "y"}], "deep": json.loads("[" * 400 + "]" * 400)}]]}
    keys = {"container": ["a.b"], "fields": {"link": "0", "tags": "1.tags.name"}, "extras": {"deep": "1.deep"}}
    (link,) = links(json.dumps(rows), format="json", **keys)
    assert (link.url, link.facts["tags"]) == ("https://gazette.example/1", ["x", "y"])
    assert str(link.facts["extras"]).count("[") <= 20
    assert links('{"a.b": []}', format="json", **keys) == []
    with pytest.raises(Drop, match="container matches nothing"):
        links('{"error": 1}', format="json", **keys)


def test_a_path_may_be_written_with_brackets():
    body = json.dumps({"items": [{"$url": "/a", "media": [{"src": "/1.jpg"}, {"src": "/2.jpg"}]}]})
    (link,) = links(body, format="json", container="$.items[*]", fields={"link": "$url", "image_url": "media[1].src"})
    assert (link.url, link.facts) == ("https://gazette.example/a", {"image_url": "https://gazette.example/2.jpg"})


def test_json_that_is_read_as_html_names_the_missing_key():
    with pytest.raises(Drop, match='add format: "json"'):
        links('{"items": []}', container="items", fields={"link": "url"})


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    entities = f'<!ENTITY a "inner"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "{(tmp_path / "private.txt").as_uri()}">'
    body = f'<!DOCTYPE l [{entities}]><l><e url="/?x=&b;&y=1"><t>&b; &c; &eacute; &amp;</t></e></l>'
    (link,) = links(body, format="xml", container="l.e", fields={"link": "url", "title": "t"})
    assert (link.url, link.title) == ("https://gazette.example/?x=&b;&y=1", "&b; &c; é &")


@pytest.mark.parametrize(
    "body",
    [
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>A</title><link href="/a"/><desk>x</desk>'
        '<author><name>Ada</name></author><summary>No</summary><content type="text">1 &lt;b&gt; 2</content></entry>'
        '<entry><link href="/b"/></entry></feed>',
        '{"version": "https://jsonfeed.org/version/1.1", "items": [{"url": "/a", "title": "A", "desk": "x",'
        '"authors": [{"name": "Ada"}], "content_text": "1 <b> 2"}, {"url": "/b"}]}',
    ],
    ids=["atom", "json"],
)
def test_a_feeds_own_content_is_taken_only_when_asked_for(body):
    (link,) = links(body, crawler="RssCrawler", store_content=True, amount=1, extras=["desk"])
    assert link.content.endswith("1 &lt;b&gt; 2")
    assert link.facts == {"title": "A", "authors": ["Ada"], "extras": {"desk": "x"}}
    assert [(each.content, each.facts) for each in parse_listing(body.encode(), URL).links] == [(None, None)] * 2


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"crawler": "ListingCrawler", "amount": 1}, "needs fields"),
        ({"crawler": "ListingCrawler", "fields": {"link": "a"}}, "container is missing"),
        ({"container": "li", "fields": {"lnk": "a"}}, "did you mean 'link'"),
        ({"container": "li", "fields": {"link": "a["}}, "'a[' is not a CSS selector"),
        ({"container": "li", "fields": {"link": {"find": "a", "static": "b"}}}, "either find or static"),
        ({"container": "li", "fields": {"link": {"find": ["a", "b"]}}}, "needs format: json or xml"),
        (NOTICE | {"skip": {}}, "a rule needs"),
        (NOTICE | {"method": "get", "body": "s3cr3t"}, "another method"),
        (NOTICE | {"categories": {"Sport": "x"}}, "expected a list of names"),
        ({"filters": {"after": "2024"}}, "start_date"),
        ({"filters": {"page": 2}}, "set by the crawler"),
        ({"filters": {"tagsExclude": ["sport"]}}, "tags_exclude takes numbers"),
        ({"crawler": "WordPressCrawler", "categories": [3]}, "write filters"),
        ({"store_content": True}, "needs crawler"),
    ],
)
def test_a_mistake_in_the_keys_names_its_fix(keys, complaint):
    with pytest.raises(ConfigError) as raised, blaming("site"):
        SiteEntry.parse({"url": URL, **keys})
    assert complaint in str(raised.value)
    assert "s3cr3t" not in str(raised.value)


def test_the_manual_names_every_key_and_its_examples_load():
    text = (Path(__file__).parents[3] / "docs/structured-sources.md").read_text()
    assert [
        name for name in (*ListingKeys.model_fields, *WordPressKeys.model_fields, *FIELDS) if f"`{name}`" not in text
    ] == []
    entries = [parse_site_list(f"[{each}]")[0] for each in re.findall(r"```hjson\n(.*?)```", text, re.DOTALL)]
    assert {SiteEntry.parse(entry).crawler for entry in entries} == {"WordPressCrawler", "ListingCrawler", "RssCrawler"}


@pytest.mark.parametrize(("listing", "kind"), [(feed, ListingKind.FEED), (sitemap, ListingKind.SITEMAP)])
def test_a_servers_warning_before_the_xml_is_passed_over(listing, kind):
    found = parse_listing(f"<br />\n<b>Warning</b>: x & y in <b>a.php</b>{listing([URL])}".encode(), URL)
    assert (found.kind, [link.url for link in found.links]) == (kind, [URL])
    assert parse_listing(f"<!DOCTYPE html><p>{listing([URL])}".encode(), URL).kind is ListingKind.PAGE


def test_every_member_of_a_gzip_file_is_read():
    body = b"".join(gzip.compress(f"{URL}/{number}\n".encode()) for number in range(3))
    assert len(parse_listing(body + b"\n", URL).links) == 3


def test_auto_fails_on_a_missing_feed_and_forgives_a_stale_advertisement(web, serve, corpus):
    other = serve()
    other.with_sitemap(other.publish([1]))
    web.with_feed(web.publish([2]))
    web["/"], web["/old"] = hub([], feeds=["/old", "/feed"]), Answer(status=500)
    corpus.configure(web.url()).run()
    assert "404" in corpus.configure(other.url("/feed")).run(expect=1).err
    assert corpus.paths() == ["/news/2"]
