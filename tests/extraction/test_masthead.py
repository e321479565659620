from datetime import UTC, datetime

import pytest

import newscrawl

DAY = "Saturday, 15 June 2024"
SAME_DAY, LATER = datetime(2024, 6, 15, 12, tzinfo=UTC), datetime(2025, 1, 1, tzinfo=UTC)
MENU = '<a href="index.php">Home</a> <a href="/local">Local</a> <a href="/sport">Sport</a>'
SHARING = '<a href="https://social.example/share">Share</a> ' * 3
HEADLINE = "<h1>Harbour bridge opens</h1>"
TEXT = "<p>The new harbour bridge opened to traffic this morning, three years later than the council had promised.</p>"


def day_of(html, downloaded):
    published = newscrawl.from_html(f"<title>Harbour bridge opens</title>{html}", download_date=downloaded).date_publish
    return published and str(published.date())


@pytest.mark.parametrize("paragraphs", [2, 12])
@pytest.mark.parametrize("downloaded", [SAME_DAY, LATER], ids=["live", "saved"])
@pytest.mark.parametrize(
    "masthead",
    [
        f"<header><span>{DAY}</span></header>",
        f'<header><time datetime="2024-06-15">{DAY}</time></header>',
        f'<div class="top-bar"><div class="date">{DAY}</div></div>',
        f'<div><a href="/">Gazette</a> {DAY}</div>',
        f"<div><b>Gazette</b> {DAY}</div><div>{MENU}</div>",
        f"<table><tr><td><img src=logo.gif><td>{DAY}<tr><td>{MENU}</table>",
    ],
    ids=["header", "time", "bar", "beside the home link", "above a menu", "table"],
)
def test_a_masthead_dates_no_page(masthead, downloaded, paragraphs):
    assert day_of(masthead + HEADLINE + TEXT * paragraphs, downloaded) is None
    assert day_of(f"{masthead}{HEADLINE}<p>3 May 2024</p>{TEXT * paragraphs}", downloaded) == "2024-05-03"


@pytest.mark.parametrize(
    "html",
    [
        f"<span>{DAY}</span><div>{HEADLINE}{TEXT * 2}</div>",
        f"<header><h1>The Gazette</h1><p>{DAY}</p><nav>{MENU}</nav></header><div>{TEXT * 2}</div>",
    ],
    ids=["outside the story", "under the site's name"],
)
def test_the_day_of_the_download_at_the_top_is_taken_for_a_masthead(html):
    assert day_of(html, SAME_DAY) is None


@pytest.mark.parametrize(
    "html",
    [
        f"<div><p>{DAY}</p>{SHARING}{HEADLINE}{TEXT * 2}</div>",
        f"<article><header>{DAY}</header>{HEADLINE}{TEXT * 2}</article>",
        f"<header>{HEADLINE}<p>{DAY}</p></header><div>{TEXT * 2}</div>",
    ],
    ids=["above the headline", "in the article's header", "under the headline"],
)
def test_a_story_of_today_keeps_its_own_date(html):
    assert day_of(html, SAME_DAY) == "2024-06-15"
