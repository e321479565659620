"""`from_html` and `from_warc`."""

import gzip
import subprocess
import sys
from datetime import UTC, datetime
from io import BytesIO

import fastwarc.warc
import pytest
import warcio
from support.captures import response
from support.pages import article, headline, hub

from newscrawl import ConfigError, FetchError, NewsPlease, Reason, from_html, from_warc

CAPTURED = datetime(2024, 3, 6, 7, 8, 9, tzinfo=UTC)
READERS = {
    "warcio": warcio.ArchiveIterator,
    "fastwarc": fastwarc.warc.ArchiveIterator,
    "fastwarc unparsed": lambda file: fastwarc.warc.ArchiveIterator(file, parse_http=False),
    "fastwarc decoded": lambda file: fastwarc.warc.ArchiveIterator(file, auto_decode="all"),
}


def record(path, body, status="200 OK", headers=(("Content-Type", "text/html"),)):
    file, body = BytesIO(), body.encode() if isinstance(body, str) else body
    writer = warcio.WARCWriter(file)
    http = warcio.StatusAndHeaders(status, list(headers), protocol="HTTP/1.1")
    dated = {"WARC-Date": "2024-03-06T07:08:09Z"}
    url = f"https://gazette.example{path}"
    writer.write_record(
        writer.create_warc_record(url, "response", BytesIO(body), len(body), warc_headers_dict=dated, http_headers=http)
    )
    return file.getvalue()


def first_article(reader, data):
    records = READERS[reader](BytesIO(data))
    return from_warc(next(records))


def test_pages_at_hand_need_neither_scrapy_nor_another_process(tmp_path):
    (tmp_path / "a.warc.gz").write_bytes(record("/1", article(1)))
    script = f"""
import sys, newscrawl
assert not {{"numpy", "pydantic", "turbohtml", "subprocess"}} & set(sys.modules)
sys.addaudithook(lambda event, _: event.startswith(("socket.connect", "subprocess.Popen")) and sys.exit(event))
assert newscrawl.from_html({article(1)!r}, language="en", keywords=True, summary=True).keywords
assert list(newscrawl.from_warc("a.warc.gz"))
assert not {{"scrapy", "twisted"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("given", ["2024-03-06 07:08:09", "2024-03-06T08:08:09+01:00", CAPTURED])
def test_from_html_takes_news_please_s_arguments(given):
    found = NewsPlease.from_html(article(1), "https://gazette.example/1", given, False)
    assert (found.title, found.get_dict()["date_download"]) == (headline(1), CAPTURED)
    assert found.get_serializable_dict()["date_download"] == "2024-03-06 07:08:09"


def test_language_serves_a_page_whose_own_cannot_be_told():
    assert [from_html("<p>42</p>", language=each).language for each in (None, "de-AT")] == [None, "de"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"download_date": "Tuesday"}, "not a time"), ({"language": "German"}, "code"), ({"extractors": []}, "empty")],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        from_html(article(1), **arguments)


def test_a_url_that_is_not_text_is_refused(tmp_path):
    with pytest.raises(TypeError, match="url must be text"):
        from_html(article(1), tmp_path)


@pytest.mark.parametrize("reader", READERS)
def test_a_record_is_unchunked_unzipped_and_decoded_as_its_server_said(reader):
    zipped = gzip.compress(article(1, title="Паром выходит в море").encode("koi8-r"))
    headers = {"Content-Type": "text/html; charset=koi8-r", "Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}
    found = first_article(
        reader, record("/1", b"%x\r\n%s\r\n0\r\n\r\n" % (len(zipped), zipped), headers=headers.items())
    )
    assert (found.title, found.url) == ("Паром выходит в море", "https://gazette.example/1")
    assert found.date_download == CAPTURED


@pytest.mark.parametrize("reader", ["warcio", "fastwarc"])
@pytest.mark.parametrize(
    ("data", "reason", "status"),
    [
        (record("/1", "Gone", "410 Gone"), Reason.STATUS, 410),
        (record("/1", "%PDF", headers=[("Content-Type", "application/pdf")]), Reason.NOT_HTML, None),
        (record("/1", ""), Reason.UNREADABLE, None),
    ],
    ids=["gone", "pdf", "empty"],
)
def test_a_record_without_a_page_is_an_error(reader, data, reason, status):
    with pytest.raises(FetchError) as raised:
        first_article(reader, data)
    assert (raised.value.reason, raised.value.status) == (reason, status)


@pytest.mark.parametrize("reader", ["warcio", "fastwarc", "fastwarc unparsed"])
def test_a_record_whose_compressed_body_is_cut_is_an_error(reader):
    cut = gzip.compress(article(1).encode())[:-60]
    with pytest.raises(FetchError) as raised:
        first_article(reader, record("/1", cut, headers=[("Content-Encoding", "gzip")]))
    assert raised.value.reason is Reason.UNREADABLE


@pytest.mark.parametrize("reader", READERS)
def test_a_truncated_record_gives_a_partial_article(reader):
    marked = {"fields": {"WARC-Truncated": "length"}, "headers": {"Content-Length": 2**21}}
    found = first_article(reader, response("https://gazette.example/1", article(1)[:-120], **marked))
    assert (found.title, found.is_partial) == (headline(1), True)


def test_a_file_yields_its_articles_and_reports_its_damage(tmp_path, caplog):
    too_deep = record("/deep", "<div>" * 600 + "words<br>" * 30_000)
    others = (
        too_deep
        + record("/", hub(["/1", "/2"]))
        + record("/gone", "", "404 Not Found")
        + record("/2", article(2))[:300]
    )
    (tmp_path / "a.warc.gz").write_bytes(record("/1", article(1)) + others + record("/3", article(3)))
    found = list(from_warc(tmp_path / "a.warc.gz", keywords=True))
    assert [(each.title, bool(each.keywords)) for each in found] == [(headline(1), True), (headline(3), True)]
    assert "broken" in caplog.text


def test_from_warc_refuses_what_is_no_warc(tmp_path):
    (tmp_path / "a.html").write_text(article(1))
    with pytest.raises(ConfigError, match="not a WARC file"):
        next(from_warc(tmp_path / "a.html"))
    with pytest.raises(TypeError, match="not bytes"):
        from_warc(b"WARC/1.1")


def test_a_saved_page_reports_its_image_and_requests_nothing(web):
    images = "".join(f'<img src="{web.url(f"/{number}.jpg")}">' for number in range(10))
    found = from_html(article(1).replace("</h1>", f"</h1>{images}"), web.url("/story"))
    assert (found.image_url, web.seen) == (web.url("/0.jpg"), [])
