import tracemalloc

import pytest

from newscrawl.discovery.formats import parse_listing
from newscrawl.drops import Drop

URL = "https://gazette.example/list"
SIZE = 8 * 2**20


def junk(start, part, end):
    return start + part * (SIZE // len(part)) + end


@pytest.mark.parametrize(
    ("parts", "limit"),
    [
        ((b"", b"http://a.b/\n", b""), "500,000 links"),
        ((b"<urlset>", b"<url></url>", b""), "500,000 entries"),
        ((b"<urlset><url>", b"<a/>", b"</url>"), "1,048,576 characters"),
        ((b"<urlset>", b"<url>", b"</url>"), "1,048,576 characters"),
        ((b"<rss><channel>", b"<item>", b""), "100,000 entries"),
        ((b"<rss><channel>", b"<a>", b""), "2,000,000 tags"),
        ((b'{"items": [', b"{},", b"{}]}"), "2,000,000 values"),
    ],
)
def test_a_listing_of_very_many_parts_is_refused(parts, limit):
    with pytest.raises(Drop, match=f"too large: .*{limit}"):
        parse_listing(junk(*parts), URL)


@pytest.mark.parametrize(
    ("start", "part", "links"),
    [(b"http://a.b/\n", b"ab\n", 1), (b"http://a.b/", b"%a/", 0), (b"1 a http://a ", b"ab ", 0)],
)
def test_lines_of_junk_cost_little_more_than_their_bytes(start, part, links):
    body = junk(start, part, b"")
    tracemalloc.start()
    try:
        assert len(parse_listing(body, URL).links) == links
        assert tracemalloc.get_traced_memory()[1] < 3 * SIZE
    finally:
        tracemalloc.stop()
