import pytest
import turbohtml

import newscrawl
from newscrawl.extraction.builtin.region import page_layout

SENTENCE = "The new harbour bridge opened to traffic this morning, three years later than the council had promised."
TEXT = f"<p>{SENTENCE}</p>" * 12


def texts(html):
    return set(page_layout(turbohtml.parse(html)).blocks.text)


def test_only_the_part_around_the_headline_and_the_paragraphs_is_read():
    html = f"<div>Masthead</div><div><h1>Bridge</h1><div>{TEXT}</div><div>Signature</div></div><p>Imprint</p>"
    assert texts(html) == {"Bridge", SENTENCE, "Signature"}


@pytest.mark.parametrize(
    "html",
    [
        f"<div><h2>Bridge</h2>{TEXT}</div><div>Elsewhere</div>",
        f"<div><h1>Bridge</h1><p>{SENTENCE}</p></div><div>Elsewhere</div>",
        f"<div><h1>Bridge</h1>{TEXT}</div><h1>Elsewhere</h1>",
        f"<div><h1>Bridge</h1>{TEXT}</div><div>Elsewhere{TEXT}</div>",
        f"<h1>Bridge</h1><div>Elsewhere</div><div>{TEXT}</div>",
    ],
    ids=["no main heading", "little prose", "two main headings", "split text", "text between"],
)
def test_the_region_widens_wherever_the_article_could_be_outside_it(html):
    assert {"Bridge", SENTENCE, "Elsewhere"} == texts(html)


HEADLINE = "<h1>Harbour bridge opens</h1>"
BYLINE = '<div><span class="byline">By Ada Lindqvist</span> <time datetime="2024-05-03">3 May 2024</time></div>'
PASSAGE = "Engineers said that storms and a shortage of steel had held up the work. " * 3 + "The cost has doubled."


@pytest.mark.parametrize(
    "html",
    [
        f"{BYLINE}<article>{HEADLINE}{TEXT}</article>",
        f"<article><header>{BYLINE}</header><div><div>{HEADLINE}{TEXT}</div></div></article>",
        f"<p>3 May 2024</p><p>By Ada Lindqvist</p><div>{HEADLINE}{TEXT}</div>",
        f"<div>{HEADLINE}{TEXT}</div><script>track()</script>{BYLINE}",
        f"<table><tr><td>{BYLINE}<tr><td>{HEADLINE}{TEXT}</table>",
    ],
    ids=["above", "in a header", "plain text", "below", "table"],
)
def test_a_byline_right_beside_the_region_is_read(html):
    article = newscrawl.from_html(html)
    assert (str(article.date_publish.date()), article.authors) == ("2024-05-03", ["Ada Lindqvist"])


@pytest.mark.parametrize(
    "html",
    [
        f"<p>{PASSAGE}</p><div>{HEADLINE}{TEXT}</div>",
        f"<section>{HEADLINE}{TEXT}</section><section><h2>Costs</h2><p>{PASSAGE}</p></section>",
        f"<div><div>{HEADLINE}{TEXT}</div></div><div>Advertisement</div><div><div>{PASSAGE}</div></div>",
        f"<article>{HEADLINE}{TEXT}</article><ol><li><b>12:30</b><br>{PASSAGE}</ol>",
        f"<div><h2>Bridge</h2>{PASSAGE}<br></div><div id=comments><h1>Your views</h1>{TEXT}</div>",
    ],
    ids=["standfirst", "last section", "after an advert", "live blog", "longer comments"],
)
def test_a_passage_right_beside_the_region_is_read(html):
    assert PASSAGE in texts(html)


@pytest.mark.parametrize(
    "beside",
    [f'<div id="comments">{PASSAGE}</div>', f"<aside>{PASSAGE}</aside>", f'<div><a href="/a">{PASSAGE}</a></div>'],
    ids=["comments", "sidebar", "teaser"],
)
def test_furniture_does_not_widen_the_region(beside):
    assert PASSAGE not in texts(f"<div>{HEADLINE}{TEXT}</div>{beside}")


@pytest.mark.parametrize(
    ("part", "around"),
    [
        ("<p>{}</p>", '<div class="ad">Advertisement</div><div class="story-text">{}</div>'),
        ('<div class="entry"><span>12:30</span><div>{}</div></div>', '<div class="liveblog">{}</div>'),
        ("<li><b>12:30</b><p>{}</p></li>", "<ol>{}</ol>"),
    ],
    ids=["last section", "live blog", "live list"],
)
def test_text_that_goes_on_beside_the_headlines_box_is_kept_to_its_end(part, around):
    sequel = around.format("".join(part.format(f"{PASSAGE} It is {number} times as high.") for number in range(4)))
    html = f'<div class="story-text">{HEADLINE}{TEXT}</div>{sequel}<footer>Gazette</footer>'
    assert newscrawl.from_html(html).maintext.count(PASSAGE) == 4
