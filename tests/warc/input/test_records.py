"""Walking through damaged files, and making pages of records."""

import gzip
import random
import zlib
from base64 import b32encode
from datetime import UTC, datetime
from hashlib import sha1
from io import BytesIO

import pytest
from support.captures import packed, record, response, story
from support.codings import PACKERS
from support.pages import article

from newscrawl.drops import Drop, Reason
from newscrawl.warc.pages import page_of, url_of
from newscrawl.warc.walking import walk

URL = "https://gazette.test/news/2"
ONE, TWO, THREE = map(story, (1, 2, 3))


def walked(content):
    return list(walk(BytesIO(content), len(content), lambda *_: True))


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :]


def misstated(by):
    block = TWO.partition(b"\r\n\r\n")[2][:-4]
    digest = b32encode(sha1(block).digest()).decode()
    return record(URL, block, fields={"Content-Length": len(block) + by, "WARC-Block-Digest": f"sha1:{digest}"})


DAMAGED = {
    "a flipped byte": packed(ONE) + flipped(packed(TWO), 300) + packed(THREE),
    "a torn member": packed(ONE) + packed(TWO)[:400] + packed(THREE),
    "junk between members": packed(ONE) + b"junk" * 50_000 + packed(THREE),
    "a member that is no record": packed(ONE, b"junk\r\n", THREE),
    "junk at the start": b"junk" + packed(ONE, THREE),
    "a length too great": packed(ONE, misstated(500), THREE),
    "a length beyond the file": packed(ONE, misstated(10**6), THREE),
    "a length too small": packed(ONE, misstated(-500), THREE),
    "a torn plain record": ONE + TWO[:900] + THREE,
    "junk between plain records": ONE + b"junk\r\n" + THREE,
    "an end inside the content": packed(ONE, THREE, TWO)[:-100],
    "an end inside the headers": packed(ONE, THREE) + packed(TWO)[:30],
    "a plain end inside the content": ONE + THREE + TWO[:-100],
}


@pytest.mark.parametrize("content", DAMAGED.values(), ids=DAMAGED)
def test_damage_is_counted_once_and_costs_no_other_record(content):
    found = walked(content)
    assert [page_of(each.record, 10**6).body.decode() for each in found if not each.damage] == [article(1), article(3)]
    assert len(found) == 3


@pytest.mark.parametrize("pack", [b"".join, lambda all_: packed(*all_), lambda all_: gzip.compress(b"".join(all_))])
def test_files_are_read_plain_gzipped_by_record_and_gzipped_whole(pack):
    found = walked(pack([ONE, TWO, THREE]))
    assert [(each.number, url_of(each.record)[-1], each.damage) for each in found] == [
        (1, "1", None),
        (2, "2", None),
        (3, "3", None),
    ]


def test_a_flipped_byte_anywhere_gives_no_altered_page_and_costs_at_most_one():
    choose = random.Random(1)
    pages = [article(number, extra=choose.randbytes(choose.choice([10, 70_000])).hex()) for number in range(6)]
    whole = packed(*(response(URL, page) for page in pages))
    for _ in range(150):
        found = walked(flipped(whole, choose.randrange(len(whole))))
        bodies = [page_of(each.record, 10**6).body.decode() for each in found if not each.damage]
        assert set(bodies) <= set(pages)
        assert len(set(bodies)) == len(bodies) >= len(pages) - 1


def test_records_have_the_same_numbers_whether_or_not_they_are_wanted():
    for content in DAMAGED.values():
        skimmed = walk(BytesIO(content), len(content), lambda *_: False)
        numbers = [
            [(each.number, each.offset) for each in found if each.record] for found in (skimmed, walked(content))
        ]
        assert numbers[0] == numbers[1]


def test_a_file_of_wrong_lengths_is_not_read_once_for_each_record():
    content = record(URL, b"x" * 20_000, fields={"Content-Length": 10**12}) * 400
    with pytest.raises(OSError, match="too many"):
        list(walk(BytesIO(content), len(content), lambda *_: False))


def page(content, max_size=10**6):
    return page_of(walked(content)[0].record, max_size)


ZIPPED = gzip.compress(article(2).encode())
CODED = {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}


@pytest.mark.parametrize(
    "content",
    [
        response(URL, b"%x\r\n%b\r\n0\r\n\r\n" % (len(ZIPPED), ZIPPED), headers=CODED),
        response(URL, article(2), headers=CODED),
        response(f"<{URL}?utm_source=x>", article(2)),
        record(URL, b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n" + article(2).encode()),
        record(URL, article(2).encode(), "resource"),
        response(URL, ZIPPED, headers=CODED),
        response(URL, ZIPPED, headers={"Content-Encoding": "x-gzip"}),
        response(URL, zlib.compress(article(2).encode()), headers={"Content-Encoding": "deflate"}),
        response(URL, zlib.compress(article(2).encode(), wbits=-15), headers={"Content-Encoding": "deflate"}),
        response(URL, article(2), headers={"Content-Encoding": "gzip", "Content-Length": len(ZIPPED)}),
        record(URL, b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n\r\n" + article(2).encode()),
        response(URL, article(2), fields={"Content-Type": "Application/HTTP"}),
    ],
    ids=[
        *("encoded", "decoded under its old headers", "URL in brackets", "bare line feeds", "resource"),
        *("only unchunked", "x-gzip", "deflate", "raw deflate", "its old length", "an interim answer first"),
        "type in capitals",
    ],
)
def test_a_page_is_read_however_it_was_written(content):
    read = page(content)
    assert (read.url, read.body.decode(), read.downloaded) == (URL, article(2), datetime(2024, 3, 6, 10, tzinfo=UTC))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (response(URL, gzip.compress(bytes(10**7)), headers={"Content-Encoding": "gzip"}), Reason.TOO_LARGE),
        (response(URL, b"\x00\x01\x02" * 9, headers={"Content-Encoding": "gzip"}), Reason.UNREADABLE),
        (
            response(URL, zlib.compress(bytes(10**7), wbits=-15), headers={"Content-Encoding": "deflate"}),
            Reason.TOO_LARGE,
        ),
        (
            response(URL, zlib.compress(article(2).encode())[:-40], headers={"Content-Encoding": "deflate"}),
            Reason.UNREADABLE,
        ),
        (response(URL, article(2), date="yesterday"), Reason.UNREADABLE),
        (response(URL, bytes(10**6 + 1)), Reason.TOO_LARGE),
        (record(URL, article(2).encode()), Reason.UNREADABLE),
        (response(URL, article(2), "404 Not Found", fields={"Content-Type": ""}), Reason.STATUS),
    ],
    ids=[
        *("unpacks too far", "not as encoded", "inflates too far", "deflate cut short", "no date", "too large"),
        *("no HTTP headers", "an error with no type"),
    ],
)
def test_a_record_that_gives_no_page_says_why(content, reason):
    with pytest.raises(Drop) as raised:
        page(content)
    assert raised.value.reason is reason


@pytest.mark.parametrize(
    "details",
    [
        {"status": "206 Partial Content"},
        {"headers": {"Content-Length": 5000}},
        {"fields": {"WARC-Segment-Number": 1}},
        {"headers": {"Content-Length": 5000}, "fields": {"WARC-Segment-Number": 1, "WARC-Truncated": "length"}},
    ],
    ids=str,
)
def test_a_part_of_a_page_does_not_pass_for_the_page(details):
    with pytest.raises(Drop, match="only a part"):
        page(response(URL, article(2)[:900], **details))


def chunked(body):
    chunks = [body[start : start + 200] for start in range(0, len(body), 200)]
    return b"".join(b"%04x;note\r\n%b\r\n" % (len(each), each) for each in [*chunks, b""])


LONG = "".join(map(article, range(400))).encode()
PACKINGS = [
    *(({"Content-Encoding": coding}, pack) for coding, pack in PACKERS.values()),
    ({"Transfer-Encoding": "chunked"}, chunked),
    (CODED, lambda body: chunked(gzip.compress(body))),
]


@pytest.mark.parametrize(("headers", "pack"), PACKINGS, ids=[*PACKERS, "chunked", "chunked gzip"])
def test_a_cut_body_is_read_only_if_its_record_is_marked_as_truncated(headers, pack):
    whole = pack(LONG)
    read = page(response(URL, whole, headers=headers))
    assert (read.body, read.is_cut) == (LONG, False)
    cut = whole[: len(whole) * 4 // 5]
    with pytest.raises(Drop, match="unreadable: the archive holds only a part"):
        page(response(URL, cut, headers=headers | {"Content-Length": len(cut)}))
    marked = {"headers": headers | {"Content-Length": len(whole)}, "fields": {"WARC-Truncated": "length"}}
    read = page(response(URL, cut, **marked))
    assert (read.is_cut, LONG.startswith(read.body), len(read.body) > len(LONG) // 4) == (True, True, True)


def test_a_cut_within_a_character_leaves_no_half_of_it():
    read = page(response(URL, "<p>港の橋".encode()[:-1], fields={"WARC-Truncated": "length"}))
    assert read.body.decode() == "<p>港の"


def test_a_body_that_is_missing_is_no_empty_page():
    with pytest.raises(Drop, match="0 of 5,000 bytes"):
        page(response(URL, "", headers={"Content-Length": 5000}))


def test_a_page_of_exactly_one_mebibyte_counts_as_cut_without_a_mark():
    assert [page(response(URL, b" " * size), 2**21).is_cut for size in (2**20, 2**20 + 1)] == [True, False]


def test_a_coding_that_does_not_exist_is_passed_over():
    assert page(response(URL, b"<p>Ferry", headers={"Content-Encoding": "UTF-8"})).body == b"<p>Ferry"


@pytest.mark.parametrize(
    "date", ["2024", "2024-01", "2024-01-01", "2024-01-01T00:00Z", "2024-01-01T00:00:00.000000001Z"]
)
def test_a_record_may_be_dated_at_any_precision(date):
    assert page(response(URL, article(2), date=date)).downloaded == datetime(2024, 1, 1, tzinfo=UTC)
