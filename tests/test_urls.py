import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy import Request

from newscrawl.urls import host_of, is_within, normalise, registered_domain, url_key

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)
BASE = "https://gazette.example/news/today"
_pieces = [
    *"/.?#&=%:@[]\\ \t\n'\"|^{é中\0\ud800aB1",
    "..",
    "//",
    "%2e",
    "%2F",
    "%zz",
    "utm_source=x",
    "http://",
    ":443",
    ":99999",
]
references = st.lists(st.sampled_from(_pieces), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("found", "url"),
    [
        ("a?utm_source=x&id=7&fbclid=y#top", "https://gazette.example/news/a?id=7"),
        ("a?source=wire&ref=7", "https://gazette.example/news/a?source=wire&ref=7"),
        (" HTTP://User:pw@Gazette.Example.:80/a/../%7eb/%c3%a4 ö\n", "http://gazette.example/~b/%C3%A4%20%C3%B6"),
        ("/a;jsessionid=A1?id=7", "https://gazette.example/a?id=7"),
        ("//straße.example", "https://xn--strae-oqa.example/"),
        ("http://[0:0::1]:8080/a%2Fb", "http://[::1]:8080/a%2Fb"),
        *(
            (bad, None)
            for bad in ("javascript:go()", "file:///etc/hosts", "http://a b/", "http://a:99999/", "http://[")
        ),
    ],
)
def test_a_link_has_one_spelling_or_none(found, url):
    assert normalise(found, BASE) == url


def test_scheme_www_and_parameter_order_do_not_make_another_page():
    assert url_key("http://www.a.example/x?a=1&b=2") == url_key("https://a.example/x?b=2&a=1")
    assert len({url_key(f"https://a.example/{path}") for path in ("x", "X", "x?a=1", "x?a=2", "x/y")}) == 5


def test_sites_and_their_subdomains():
    assert is_within("https://sport.a.example/", host_of("https://www.a.example/"))
    assert not is_within("https://mega.example/", "a.example")
    assert [registered_domain(host) for host in ("news.bbc.co.uk", "me.blogspot.com", "127.0.0.1")] == [
        "bbc.co.uk",
        "me.blogspot.com",
        "127.0.0.1",
    ]


@seeded
@given(references, st.sampled_from(["", "http://", "https://a.example/"]))
def test_any_link_becomes_a_stable_ascii_web_address_or_nothing(reference, start):
    if url := normalise(start + reference, BASE):
        assert url.startswith(("http://", "https://"))
        assert url.isascii()
        assert not set(url) & set("# \t\n\0\\")
        assert normalise(url) == url
        assert normalise(Request(url).url) == url


@seeded
@given(references)
def test_tracking_and_fragments_never_make_another_url(path):
    url = normalise("https://a.example/" + path)
    if url:
        assert normalise(f"{url}{'&' if '?' in url else '?'}utm_medium=feed#part") == url
