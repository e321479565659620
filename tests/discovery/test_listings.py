import gzip
import json
from html import escape

import pytest

from newscrawl.discovery.entry_layout import EntryField, EntryLayout
from newscrawl.discovery.finders import PathFinder
from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.listing import ListingKind
from newscrawl.drops import Drop
from newscrawl.records import Origin
from newscrawl.spiders.structured.described import DescribedListing
from newscrawl.spiders.structured.wordpress_api import PostsParser

URL = "https://gazette.example/lists/main"
FEEDS = {
    "rss": """<rss version="2.0"><channel><item><title><![CDATA[Brücke & <b>Fluss</b>]]></title><link> /a?utm_term=x
        </link><pubDate>Tue, 05 Mar 2024 00:30:00 +0900</pubDate></item>
        <item><title>No link</title></item></channel></rss>""",
    "broken rss": """ <?xml version="1.0"?><!-- <html> --><rss><channel><item><title>Brücke & Fluss</title>
        <guid>https://gazette.example/a</guid><pubDate>5 Mar 2024 00:30 +09:00</pubDate></item>""",
    "rdf": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><item><title>Brücke &amp; Fluss</title><link>/a</link>
        <dc:date>2024-03-05T00:30:00+09:00</dc:date></item></rdf:RDF>""",
    "atom": """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/"><entry><title>Brücke &amp; Fluss</title>
        <link rel="replies" href="comments"/><link href="a"/><published>2024-03-05T00:30:00+09:00</published>
        <updated>2025-01-01T00:00:00Z</updated></entry></feed>""",
    "json": """{"version": "https://jsonfeed.org/version/1", "items": [7, {"id": "1"},
        {"url": "/a", "title": "Brücke & Fluss", "date_published": "2024-03-05T00:30:00+09:00"}]}""",
}
NEWS_SITEMAP = """<?xml version="1.0"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"
  xmlns:image="http://www.google.com/schemas/sitemap-image/1.1">
<url><image:image><image:loc>/a.jpg</image:loc></image:image><loc><![CDATA[ https://gazette.example/a ]]></loc>
  <n:news><n:publication_date>2024-03-05</n:publication_date><n:title>Brücke</n:title></n:news></url>
<url><!-- note --><loc>/b?x=1&amp;y=2</loc><lastmod>0001-01-01T00:00:00Z</lastmod></url>
<url><loc>/c?x=1&y=2</loc><lastmod>2024-03-05T10:00Z</lastmod></url>
</urlset>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FEEDS)
def test_every_feed_format_gives_link_title_and_date_in_the_publishers_zone(name, encoding):
    listing = parse_listing(FEEDS[name].encode(encoding), URL)
    (link,) = listing.links
    assert (listing.kind, link.url, link.title) == (ListingKind.FEED, "https://gazette.example/a", "Brücke & Fluss")
    assert link.published.isoformat() == "2024-03-05T00:30:00+09:00"


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda body: b"\xef\xbb\xbf\n" + body])
def test_a_sitemap_gives_news_details_and_no_invented_dates(pack):
    news, plain, sloppy = parse_listing(pack(NEWS_SITEMAP.encode()), URL).links
    assert (news.url, news.origin, news.title) == ("https://gazette.example/a", Origin.NEWS_SITEMAP, "Brücke")
    assert news.published.isoformat() == "2024-03-05T00:00:00"
    assert (plain.url, plain.origin, plain.modified) == ("https://gazette.example/b?x=1&y=2", Origin.SITEMAP, None)
    assert (sloppy.url, sloppy.modified.hour) == ("https://gazette.example/c?x=1&y=2", 10)


def test_faults_in_one_entry_of_a_sitemap_do_not_spoil_the_next():
    body = (
        b'<?xml version="1.0" encoding="utf-8"?><urlset><url><loc>/a</loc><news:news>'
        b"<news:title>A&nbsp;\xff\x03\x00 < b<br>"
        b"</news:title></news:news></url><url><loc><!-- c -->/b?x=1&amp;y=2</loc></url></urlset>"
        b"<!-- <url><loc>/old</loc></url> -->"
    )
    assert [link.url[23:] for link in parse_listing(body, URL).links] == ["/a", "/b?x=1&y=2"]


def test_a_truncated_sitemap_keeps_its_whole_entries_only():
    body = b"<urlset><url><loc>/a</loc></url><url><loc>/half-an-addr"
    assert [link.url for link in parse_listing(body, URL).links] == ["https://gazette.example/a"]


def test_a_page_lists_its_feeds_and_not_its_other_alternates():
    body = b"""<base href="/en/"><link rel="Alternate" type="Application/Atom+XML" href="atom">
        <link rel="alternate" type="application/json" href="/wp-json/">
        <link rel="alternate" hreflang="de" href="/de">"""
    listing = parse_listing(body, URL, "no-such-charset")
    assert (listing.kind, [each.url for each in listing.children]) == (
        ListingKind.PAGE,
        ["https://gazette.example/en/atom"],
    )


@pytest.mark.parametrize("body", [b"{broken", b'{"error": 1}', b"\x1f\x8bnot gzip", b"PK\x03\x04not zip"])
def test_an_unreadable_listing_is_a_drop(body):
    with pytest.raises(Drop, match="unreadable"):
        parse_listing(body, URL)


@pytest.mark.parametrize("entry", ["<loc>/a</loc>{image}", "{image}<loc>/a</loc>"])
def test_an_extensions_element_does_not_replace_the_protocols(entry):
    body = f"<urlset><url>{entry.format(image='<image:loc>/a.jpg</image:loc>')}</url></urlset>"
    assert [link.url for link in parse_listing(body.encode(), URL).links] == ["https://gazette.example/a"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024-03-05+01:00", "2024-03-05 00:00:00"),
        ("2024-03-05Z", "2024-03-05 00:00:00"),
        ("2024-03-05T10:00+01:00", "2024-03-05 10:00:00+01:00"),
        ("2024-03-05T10:00:30.123456789Z", "2024-03-05 10:00:30.123456+00:00"),
        ("2024-03", "None"),
    ],
)
def test_a_sitemaps_date_gains_no_part_that_it_lacks(written, meant):
    body = f"<urlset><url><loc>/a</loc><lastmod>{written}</lastmod></url></urlset>"
    assert str(parse_listing(body.encode(), URL).links[0].modified) == meant


def test_a_text_sitemap_may_come_from_windows():
    body = b"\xef\xbb\xbfHTTPS://gazette.example/a\r\n\r\nhttps://gazette.example/b\r\n"
    assert [link.url[23:] for link in parse_listing(body, URL).links] == ["/a", "/b"]


CROWDED = "<div>" * 600 + "words<br>" * 40_000 + "</div>"


@pytest.mark.parametrize(
    "body",
    [f"<html>{CROWDED}", f"<rss><channel><item><link>/a</link><title>{escape(CROWDED)}</title></item></channel></rss>"],
    ids=["page", "feed"],
)
def test_a_listing_past_the_nesting_limit_is_refused(body):
    with pytest.raises(Drop, match="over 500 levels deep"):
        parse_listing(body.encode(), URL)


def rss(*items):
    entries = "".join(
        f'<item><guid isPermaLink="false">{guid}</guid><link>{link}</link></item>' for guid, link in items
    )
    return f"<rss><channel>{entries}</channel></rss>"


def guids(body, parse=parse_listing):
    return [link.guid for link in parse(body.encode(), URL, None).links]


@pytest.mark.parametrize(
    ("body", "guid"),
    [
        (rss((" story-7 ", "/a")), "story-7"),
        (rss(("", "/a")), None),
        ('<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:7</id><link href="/a"/></entry></feed>', "urn:7"),
        ('{"version": "https://jsonfeed.org/version/1", "items": [{"id": "s7", "url": "/a"}]}', "s7"),
        ('{"version": "https://jsonfeed.org/version/1", "items": [{"id": 7, "url": "/a"}]}', "7"),
    ],
)
def test_a_feeds_id_is_the_links_guid(body, guid):
    assert guids(body) == [guid]


def test_an_id_that_a_feed_gives_to_several_links_is_no_guid():
    assert guids(rss((0, "/a"), (0, "/b"), (1, "/c"), (1, "/c?utm_term=x"))) == [None, None, "1", "1"]


def test_long_ids_give_short_guids_that_still_differ():
    first, second = guids(rss(("x" * 5000 + "1", "/a"), ("x" * 5000 + "2", "/b")))
    assert first != second
    assert len(first) == len(second) == 64


def test_a_wordpress_post_has_the_guid_that_its_feed_gives_it():
    written = "https://gazette.example/?post_type=story&#038;p=7"
    post = json.dumps([{"id": 7, "guid": {"rendered": written}, "link": "/a"}])
    assert (
        guids(post, PostsParser(URL, EntryLayout(), "full"))
        == guids(rss((written, "/a")))
        == [written.replace("#038;", "")]
    )
    assert guids('[{"id": 7, "link": "/a"}]', PostsParser(URL, EntryLayout(), "full")) == [None]


def test_a_described_id_is_the_links_guid():
    layout = EntryLayout({"id": EntryField((PathFinder(("key",)),)), "link": EntryField((PathFinder(("href",)),))})
    listing = DescribedListing(URL, "json", PathFinder(("rows",)), layout)
    assert guids('{"rows": [{"key": 7, "href": "/a"}, {"href": "/b"}]}', listing) == ["7", None]


WHOLE = {
    "rss": rss((1, "/a"), (2, "/bridge")),
    "atom": '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/a"/></entry><entry><link href="/bridge"/>'
    "</entry></feed>",
    "rdf": '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"><channel>'
    "</channel><item><link>/a</link></item><item><link>/bridge</link></item></rdf:RDF>",
    "sitemap": "<s:urlset><s:url><s:loc>/a</s:loc></s:url><s:url><s:loc>/bridge</s:loc></s:url></s:urlset >",
    "json": '{"items": [{"url": "/a"}, {"url": "/bridge"}], "version": "https://jsonfeed.org/version/1"}',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", WHOLE)
def test_a_listing_that_is_cut_says_so_and_gives_no_half_address(name, encoding):
    whole = WHOLE[name]
    for end in range(whole.index("/bridge"), len(whole) - len("</channel></rss>") + 1):
        listing = parse_listing(whole[:end].encode(encoding), URL)
        assert listing.is_cut
        assert [link.url[23:] for link in listing.links] in (["/a"], ["/a", "/bridge"])
    assert not parse_listing(whole.encode(encoding), URL).is_cut


@pytest.mark.parametrize("junk", ["\n<!-- cached -->", "<br><b>Warning</b>: headers sent", "\0\0", "<script>a<b"])
@pytest.mark.parametrize("name", ["rss", "atom", "rdf", "sitemap"])
def test_junk_after_the_end_is_no_cut(name, junk):
    listing = parse_listing((WHOLE[name].replace("/a", "/a?b&nbsp;") + junk).encode(), URL)
    assert (listing.is_cut, len(listing.links)) == (False, 2)


def test_an_empty_root_is_whole():
    assert not parse_listing(b'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"/>', URL).is_cut


def test_a_packed_text_sitemap_that_is_cut_loses_its_last_line():
    packed = gzip.compress(b"https://gazette.example/a\nhttps://gazette.example/bridge\n", 0)
    listing = parse_listing(packed[:-12], URL)
    assert (listing.is_cut, [link.url[23:] for link in listing.links]) == (True, ["/a"])
    assert not parse_listing(packed + b"junk", URL).is_cut


def test_a_described_xml_listing_that_is_cut_says_so():
    parse = DescribedListing(
        URL, "xml", PathFinder(("rows", "row")), EntryLayout({"link": EntryField((PathFinder(("href",)),))})
    )
    listing = parse(b"<rows><row><href>/a</href></row><row><href>/bri", URL, None)
    assert (listing.is_cut, [link.url[23:] for link in listing.links]) == (True, ["/a"])
