import pytest
import turbohtml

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
