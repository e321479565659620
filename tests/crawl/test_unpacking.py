"""Compressed answers."""

import gzip
import zlib

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse, TextResponse
from support.pages import article
from support.web import Answer

from newscrawl.engine.unpacking import Unpacker

PAGE = article(1).encode()
PACKED = gzip.compress(PAGE)


def unpacked(body, coding="gzip", max_size=0):
    headers = {"Content-Type": "text/html", "Content-Encoding": coding}
    request = Request("https://gazette.test/", meta={"download_maxsize": max_size})
    return Unpacker().process_response(request, HtmlResponse(request.url, headers=headers, body=body))


def test_a_users_middleware_gets_a_gzipped_page_as_scrapy_would_give_it():
    response = unpacked(PACKED)
    assert (type(response), response.text) == (HtmlResponse, article(1))
    assert "Content-Encoding" not in response.headers


@pytest.mark.parametrize(
    "answer",
    [(PACKED[:-9],), (PACKED[:-8] + bytes(8),), (PACKED * 2,), (PAGE,), (b"",), (PACKED, "br"), (PACKED, "gzip", 99)],
    ids=["cut", "wrong checksum", "two members", "not packed", "empty", "another coding", "too large"],
)
def test_anything_unusual_is_left_to_scrapy_with_no_charset_to_guess(answer):
    response = unpacked(*answer)
    assert (response.body, isinstance(response, TextResponse)) == (answer[0], False)
    assert "Content-Encoding" in response.headers


def test_a_crawl_saves_each_page_as_it_was_before_packing(web, corpus):
    pages = [article(number).encode() for number in range(3)]
    web["/0"] = Answer(gzip.compress(pages[0]), headers={"Content-Encoding": "gzip"})
    web["/1"] = Answer(
        gzip.compress(pages[1][:99]) + gzip.compress(pages[1][99:]), headers={"Content-Encoding": "gzip"}
    )
    web["/2"] = Answer(zlib.compress(pages[2]), headers={"Content-Encoding": "deflate"})
    corpus.configure(web.with_feed(["/0", "/1", "/2"])).run()
    assert {path.read_bytes() for path in corpus.folder.rglob("*.html")} == set(pages)
