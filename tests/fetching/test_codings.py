"""Compressed answers."""

import asyncio
import gzip
import random

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse
from support.codings import PACKERS
from support.pages import article, feed
from support.web import Answer

from newscrawl.drops import Drop, Reason
from newscrawl.engine.scrapy_host.unpacking import LARGEST_ON_THE_LOOP, Unpacker
from newscrawl.fetching.codings import Unpacked, unpack

PAGE = article(1).encode()
PACKED = gzip.compress(PAGE)
each_coding = pytest.mark.parametrize(("coding", "pack"), PACKERS.values(), ids=PACKERS)


def unpacked(body, coding="gzip", max_size=0, status=200):
    headers = {"Content-Type": "text/html", "Content-Encoding": coding}
    request = Request("https://gazette.test/", meta={"download_maxsize": max_size})
    response = HtmlResponse(request.url, status=status, headers=headers, body=body)
    return asyncio.run(Unpacker().process_response(request, response))


def test_a_users_middleware_gets_a_gzipped_page_as_scrapy_would_give_it():
    response = unpacked(PACKED)
    assert (type(response), response.text) == (HtmlResponse, article(1))
    assert "Content-Encoding" not in response.headers


@each_coding
def test_a_cut_at_any_byte_is_noticed(coding, pack):
    packed = pack(PAGE)
    assert unpack(packed, coding, 10**6) == Unpacked(PAGE)
    passing = [unpack(packed[:end], coding, 10**6) for end in range(1, len(packed))]
    # Nothing in a whole member says that another was to follow.
    assert [each.body for each in passing if not each.is_cut] in ([], [PAGE[:99]])
    assert all(PAGE.startswith(each.body) for each in passing)


@each_coding
def test_a_large_body_is_whole_or_fails_for_now(coding, pack):
    body = random.Random(1).randbytes(LARGEST_ON_THE_LOOP * 2) + bytes(5 * 2**20)
    packed = pack(body)
    assert unpacked(packed, coding).body == body
    with pytest.raises(Drop, match="the answer was cut short") as raised:
        unpacked(packed[:-2], coding)
    assert raised.value.temporary


@each_coding
def test_the_size_limit_is_exact(coding, pack):
    packed = pack(body := PAGE * 500)
    assert unpacked(packed, coding, len(body)).body == body
    for max_size in (len(body) - 1, 99, 10):
        with pytest.raises(Drop) as raised:
            unpacked(packed, coding, max_size)
        assert (raised.value.reason, raised.value.temporary) == (Reason.TOO_LARGE, False)


def test_an_inner_coding_that_is_cut_is_noticed_within_a_whole_one():
    assert unpack(gzip.compress(PACKED[:-30]), "gzip, gzip", 10**6).is_cut


@pytest.mark.parametrize(
    ("body", "coding"),
    [(PACKED + b"\n<!-- cached -->", "gzip"), (PACKED + bytes(9), "gzip"), (PAGE, "gzip"), (PAGE, "UTF-8")],
    ids=["junk after it", "padding", "not packed after all", "no coding"],
)
def test_a_servers_harmless_mistake_is_passed_over(body, coding):
    assert unpacked(body, coding).body == PAGE


def test_a_damaged_body_fails_for_now():
    with pytest.raises(Drop, match="its gzip compression is damaged") as raised:
        unpacked(PACKED[:-8] + bytes(8))
    assert raised.value.temporary


def test_a_pile_of_codings_is_refused():
    with pytest.raises(Drop, match="compressed 50 times over"):
        unpacked(PACKED, "gzip," * 50)


@pytest.mark.parametrize(
    ("status", "body"), [pytest.param(301, PACKED[:20], id="301-cut"), (429, b"junk"), (304, b""), (200, b"")]
)
def test_a_status_counts_without_a_body_to_unpack(status, body):
    assert unpacked(body, status=status).status == status


def test_a_crawl_stores_no_cut_page_and_saves_each_as_it_was_before_packing(web, corpus):
    pages = {f"/{number}": article(number).encode() for number in range(len(PACKERS))}
    for (path, page), (coding, pack) in zip(pages.items(), PACKERS.values(), strict=True):
        web[path] = Answer(pack(page), headers={"Content-Encoding": coding})
    for path in ("/0", "/4"):
        whole = web.routes[path]
        web[path] = [Answer(whole.body[:-40], headers=whole.headers), whole]
    run = corpus.configure(web.with_feed(pages)).run()
    assert (run.err.count("the answer was cut short"), len(corpus.paths())) == (2, len(pages) - 2)
    corpus.run()
    assert sorted(path.read_bytes() for path in corpus.folder.rglob("*.html")) == sorted(pages.values())
    assert web.seen[-1].headers["Accept-Encoding"] == "gzip, deflate, br, zstd"


def test_a_cut_feed_fails_its_site_until_it_comes_whole(web, corpus):
    packed = gzip.compress(feed(map(web.url, web.publish(range(3)))).encode())
    web["/feed"] = Answer(packed[:-12], headers={"Content-Encoding": "gzip"})
    assert "the answer was cut short" in corpus.configure(web.url("/feed")).run(expect=1).err
    web["/feed"] = Answer(packed, headers={"Content-Encoding": "gzip"})
    corpus.run()
    assert len(corpus.paths()) == 3
