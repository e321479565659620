"""The HTML report, in a real browser."""

from datetime import date, timedelta

import pytest

from newscrawl.drops import Drop, Reason

# The figures are tested on each kind of ledger in test_report.py.
pytestmark = pytest.mark.parametrize("fleet_section", ["sqlite"], indirect=True)

HOSTILE = '"><img src=x onerror=alert(1)><script>alert(1)</script>' + "long" * 30


@pytest.fixture
def show(shelf, browser):
    with browser.new_context(offline=True) as context:

        def opened(width=1280):
            shelf.run("report", "--html", shelf.folder / "report.html")
            page, events = context.new_page(), []
            for event in ("request", "console", "pageerror", "dialog"):
                page.on(event, lambda happened: events.append(getattr(happened, "url", happened)))
            page.set_viewport_size({"width": width, "height": 800})
            page.goto((shelf.folder / "report.html").as_uri())
            assert events == [page.url]
            return page

        yield opened


@pytest.fixture
def filled(shelf):
    days = [date(2024, 3, 1) + timedelta(at) for at in (*range(10), *range(15, 20))]
    shelf.store([shelf.article(published=str(day)) for day in days * 4])
    shelf.meet("gone", Drop(Reason.STATUS, "404"), published="2024-03-01")
    shelf.add(site=HOSTILE)


def test_the_page_draws_the_figures_and_the_gap_to_scale(show, filled):
    page = show()
    assert page.locator(".figures dd").all_inner_texts()[:2] == ["61", "98.4% of 62 found"]
    card = page.locator(".site", has_text="gazette.example")
    assert "2024-03-11 to 2024-03-15 (5 days)" in card.inner_text()
    chart = card.locator("svg").bounding_box()
    gap, stored = (
        card.locator(f"svg .{part}").evaluate("shape => shape.getBoundingClientRect()") for part in ("gap", "stored")
    )
    assert (gap["x"] - chart["x"]) / chart["width"] == pytest.approx(10 / 20, abs=0.01)
    assert gap["width"] / chart["width"] == pytest.approx(5 / 20, abs=0.01)
    top = int(card.locator(".scale span").first.inner_text())
    assert stored["height"] / chart["height"] == pytest.approx(4 / top, abs=0.02)
    card.locator("summary").click()
    assert card.locator(".periods tr").nth(1).inner_text().split() == [
        "2024-03-01",
        "5",
        "4",
        "0",
        "0",
        "1",
        "HTTP",
        "error",
    ]


def test_the_page_draws_the_days_that_no_source_reached(show, filled, shelf):
    shelf.reach(("2024-03-01", "2024-03-15"), ("2024-03-18", "2024-03-20"))
    page = show()
    assert "2 days not reached" in " ".join(page.inner_text(".figures").split())
    assert "Not known for 1 of the sites" in page.inner_text("#days")
    card = page.locator(".site", has_text="gazette.example")
    assert card.locator(".days li").all_inner_texts() == ["13 covered", "5 covered but empty", "2 not reached"]
    strip, part = (card.locator(each).bounding_box() for each in (".strip", ".strip .day-not_reached"))
    assert (part["x"] - strip["x"]) / strip["width"] == pytest.approx(15 / 20, abs=0.01)
    assert part["width"] / strip["width"] == pytest.approx(2 / 20, abs=0.01)


def test_hostile_names_stay_text_and_the_page_fits_a_phone(show, filled):
    page = show(width=360)
    assert page.locator("h3").first.inner_text() == HOSTILE
    assert page.locator("script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".totals").bounding_box()["width"] <= page.locator(".wide:has(.totals)").bounding_box()["width"]


def test_an_empty_corpus_has_a_page(show):
    assert "No dated article is stored" in show().inner_text("header")
