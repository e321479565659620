"""These pages are written apart from the training generator, so that they check more than its habits."""

from itertools import pairwise

import pytest

import newscrawl
from newscrawl.extraction.builtin import read
from newscrawl.extraction.document import Document
from newscrawl.records import Locale, Page

STORIES = [
    (
        "Council approves new tram line to the airport",
        "Work on the eleven-kilometre route begins in the spring, and the first trams should run within four years.",
    ),
    (
        "Storm closes schools across the north coast",
        "Forecasters expect gusts of 120 kilometres an hour, and have told residents to stay indoors until Friday.",
    ),
    (
        "Bakery that fed three generations shuts its doors",
        "The owners blamed the price of flour and electricity, and said that no one in the family wished to take over.",
    ),
    (
        "Rovers sign teenage goalkeeper on a four-year deal",
        "The club paid a record fee for the eighteen-year-old, who kept fourteen clean sheets in the second division.",
    ),
    (
        "Hospital waiting lists fall for the first time since 2019",
        "Managers credit weekend surgery, although unions warn that staff cannot keep up the pace for much longer.",
    ),
    (
        "Rare orchid found on the site of a planned car park",
        "Botanists counted sixty plants, and have asked the developer to delay building until they can be moved.",
    ),
]
SENTENCES = [summary for _, summary in STORIES]
TEASERS = {
    "cards": '<article><h2><a href="/n/{n}">{title}</a></h2><p>{summary}</p></article>',
    "whole-card links": '<a href="/n/{n}"><div><img src="t.jpg"><h3>{title}</h3><p>{summary}</p></div></a>',
    "river": '<h3><a href="/n/{n}">{title}</a></h3><small>1{n} May 2024</small><p>{summary}</p><hr>',
    "headlines": '<p><a href="/n/{n}">{title}</a></p>',
    "excerpts": '<div class="post"><h2 class="entry-title"><a href="/n/{n}">{title}</a></h2>'
    '<div class="entry-content"><p>{summary} {summary} […]</p></div></div>',
    "table": '<table><tr><td><a href="/n/{n}"><b>{title}</b></a><br>{summary}</td></tr></table>',
}
BIOGRAPHY = "Ada Example has covered transport and planning for the Gazette since 2015. She lives by the harbour."
LISTINGS = {
    "front": ("/", "<h1>The Gazette</h1>"),
    "section": ("/local/", "<h1>Local news</h1>"),
    "tag": ("/tag/public-transport", "<h1>Public transport</h1><p>All our reporting on buses, trams and trains.</p>"),
    "author": ("/author/ada-example/", f"<h1>Ada Example</h1><p>{BIOGRAPHY}</p>"),
}


def framed(title, main, head=""):
    return f"""<title>{title}</title>{head}<nav><a href="/">Home</a> <a href="/local/">Local</a></nav>
        <main>{main}</main><footer>The Gazette, 1 Quay Street</footer>"""


def teasers(style):
    return "".join(TEASERS[style].format(n=n, title=title, summary=text) for n, (title, text) in enumerate(STORIES))


def item(count):
    return f"<h1>{STORIES[0][0]}</h1>" + "".join(f"<p>{text}</p>" for text in SENTENCES[:count])


def is_article(html, path):
    return newscrawl.from_html(html, path and f"https://gazette.example{path}").is_article


@pytest.mark.parametrize("head", ["", '<meta property="og:type" content="article">'], ids=["plain", "mislabelled"])
@pytest.mark.parametrize("style", TEASERS)
@pytest.mark.parametrize("kind", LISTINGS)
def test_listings_are_rejected(kind, style, head):
    path, opening = LISTINGS[kind]
    assert not is_article(framed("The Gazette", opening + teasers(style), head), path)


@pytest.mark.parametrize("style", TEASERS)
def test_a_listing_is_rejected_without_its_address(style):
    assert not is_article(framed("Local news", "<h1>Local news</h1>" + teasers(style)), None)


@pytest.mark.parametrize("path", [None, "/a/1", "/news/report-number-7.html", "/2024/05/03/tram-line/", "/?p=71"])
@pytest.mark.parametrize("count", [2, 3])
def test_a_headline_and_a_few_paragraphs_are_an_article(count, path):
    assert is_article(item(count), path)
    assert is_article(framed(STORIES[0][0], item(count)), path)


def test_a_news_flash_of_one_sentence_is_an_article():
    head = '<meta property="og:type" content="article">'
    assert is_article(framed(STORIES[0][0], f"<article>{item(1)}</article>", head), "/news/tram-line-approved")


@pytest.mark.parametrize("style", TEASERS)
def test_a_short_item_among_longer_teasers_is_an_article(style):
    main = f"<article>{item(3)}</article><aside><h2>More news</h2>{teasers(style)}</aside>"
    assert is_article(framed(STORIES[0][0], main), "/news/tram-line-approved")


@pytest.mark.parametrize(
    ("title", "main"),
    [
        ("Page not found", "<h1>Page not found</h1><p>Sorry, nothing is here.</p>"),
        ("Log in", "<h1>Log in</h1><form><label>Email <input></label><button>Continue</button></form>"),
    ],
)
def test_a_notice_is_not_an_article(title, main):
    assert not is_article(framed(title, main), "/account")


@pytest.mark.parametrize(
    ("path", "is_certain"), [("/news/a-new-tram-line", True), ("/tag/tram", False), ("/forum/7", False)]
)
@pytest.mark.parametrize(
    "head",
    [
        '<script type="application/ld+json">{"@type": "NewsArticle", "datePublished": "2024-05-03"}</script>',
        '<meta property="og:type" content="article"><meta property="article:published_time" content="2024-05-03">',
    ],
    ids=["JSON-LD", "Open Graph"],
)
def test_a_declared_article_is_beyond_doubt_only_at_an_articles_address(head, path, is_certain):
    text = "".join(f"<p>{first} {second}</p>" for first, second in pairwise(SENTENCES * 2))
    html = framed(STORIES[0][0], f"<article><h1>{STORIES[0][0]}</h1>{text}</article>", head)
    reading = read(Document(Page(f"https://gazette.example{path}", html), Locale()))
    assert (reading.article_probability == 1) is is_certain


@pytest.mark.parametrize("path", [None, "/archive.php?p=4", "/news/report-number-7.html"])
def test_lines_of_dated_links_are_not_an_article(path):
    lines = "".join(f'1{n}.03.2024 <a href="news.php?id={n}">{title}</a><br>' for n, (title, _) in enumerate(STORIES))
    assert not is_article(f"<title>Archive</title><table><tr><td><a href=/>Home</a><td>{lines}</table>", path)


def test_a_link_that_is_never_closed_does_not_make_a_list_of_links():
    html = framed(STORIES[0][0], f'<a name="top">{item(6)}')
    assert read(Document(Page("https://gazette.example/news/tram-line", html), Locale())).article_probability > 0
