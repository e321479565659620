"""The pages in real Chromium."""

from urllib.parse import urlencode

import pytest

pytestmark = pytest.mark.xdist_group("dashboard")

# Wider than any font that a system would choose.
WIDE_FONT = "* { font-family: monospace !important; letter-spacing: .25em !important; }"


@pytest.fixture
def page(filled, browser):
    """Fails the test if the page asks for anything from elsewhere, breaks its policy or runs a script."""
    events = []

    def stay_here(route):
        if route.request.url.startswith(f"{filled.root}/"):
            route.continue_()
        else:
            events.append(route.request.url)
            route.abort()

    with browser.new_context(base_url=filled.root) as context:
        context.route("**", stay_here)
        opened = context.new_page()
        for event in ("console", "pageerror", "dialog"):
            opened.on(event, lambda happened: events.append(happened))
        yield opened
    assert events == []


def test_a_reader_goes_from_a_search_to_an_earlier_version(page):
    page.goto("/")
    page.get_by_role("searchbox", name="Search articles").fill("hurt")
    page.keyboard.press("Enter")
    page.get_by_label("Published from").fill("2024-03-05")
    page.get_by_label("Language").select_option("en")
    page.get_by_role("button", name="Search").click()
    page.wait_for_url("**since=2024-03-05**")
    assert page.locator("mark").all_inner_texts() == ["hurt"]
    page.get_by_role("link", name="Storm breaches the wall").click()
    page.get_by_role("link", name="Changes in version 2").click()
    page.wait_for_url("**version=2#changes")
    assert page.locator("del, ins").all_inner_texts() == ["Two", "Three"]
    page.get_by_role("link", name="gazette.example", exact=True).click()
    page.wait_for_url("**/site?*")
    assert page.locator("svg .gap").bounding_box()["width"] > 50


@pytest.mark.parametrize("font", ["", WIDE_FONT], ids=["own font", "wide font"])
@pytest.mark.parametrize("width", [320, 800, 1280])
def test_hostile_text_stays_text_and_every_page_fits(page, filled, hostile, width, font):
    style = filled.get("/style.css").body + font
    page.route("**/style.css", lambda route: route.fulfill(body=style, content_type="text/css"))
    page.set_viewport_size({"width": width, "height": 800})
    for path, values in (
        ("/", {}),
        ("/", {"page": 2}),
        ("/coverage", {}),
        ("/site", {"name": hostile}),
        ("/site", {"name": "wire.example"}),
        ("/search", {"q": f"payload OR {hostile}"[:100]}),
        ("/search", {"site": hostile}),
        ("/article", {"url": 'https://evil.example/"><b>'}),
    ):
        page.goto(f"{path}?{urlencode(values)}")
        assert (
            page.locator("script, main img, [onerror], a:not([href^='/'], [href^='#'], [href^='https://'])").count()
            == 0
        )
        assert not {"\u202e", "\x1b"} & set(page.content())
        assert page.evaluate("document.documentElement.scrollWidth") == width, path
        assert "<script>alert(1)</script>" in page.inner_text("main") or values.keys() & {"q", "page"}, path
    assert page.inner_text("h1") == hostile.replace("\u202e\x1b", " ")
    assert "javascript:alert(1)" in page.inner_text(".fields")


def test_arabic_runs_right_to_left_even_after_a_latin_word(page):
    page.goto("/article?url=https://wire.example/ar")
    assert page.locator(".text p:lang(ar)").evaluate("text => getComputedStyle(text).direction") == "rtl"
    assert page.locator(".fields").evaluate("text => getComputedStyle(text).direction") == "ltr"


def test_the_colours_follow_the_system(page):
    page.goto("/")
    reds = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        reds.append(int(page.evaluate(r"getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]")))
    assert reds[0] > 200 > 50 > reds[1]
