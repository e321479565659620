"""Pages that a web archive has cut short."""

import pytest
from support.pages import sentences

from newscrawl.extraction.document import Document
from newscrawl.extraction.master import DEFAULT_EXTRACTORS, extract
from newscrawl.records import Locale, Page

TEXTS = {
    "en": [sentences(number, 4) for number in range(6)],
    "ja": [
        f"港の新しい橋は{number}日に開通し、市民は朝早くから列を作って渡り初めを待った。" * 3 for number in range(6)
    ],
}
DATA = f'<script>var data = "{"x" * 999}";</script>'
LINKS = "".join(f'<div><a href="/{number}">Another story from the harbour, {number}</a></div>' for number in range(20))
# Each has places for the two halves of the text, and a bar where it is cut after the text.
LAYOUTS = {
    "article, then data": f"<main><article><h1>Bridge</h1>{{}}{{}}</article></main>{DATA[:500]}|",
    "boxes, then data": f"<div><h1>Bridge</h1><div>{{}}{{}}</div></div>{DATA[:500]}|",
    "headline apart": f"<h1>Bridge</h1><div>{{}}{{}}</div>{DATA[:500]}|",
    "then other stories": f"<div><h1>Bridge</h1><div>{{}}{{}}</div><div class=related>{LINKS}|",
    "no boxes": "<h1>Bridge</h1>{}{}<footer><a href=/>Gazette|",
    "in two boxes": "<article><h1>Bridge</h1><div>{}</div><figure><img src=a></figure><div>{}</div></article><div>|",
}


def markup(layout, language):
    halves = ("".join(f"<p>{text}</p>\n" for text in TEXTS[language][start : start + 3]) for start in (0, 3))
    return f"<!doctype html><title>Bridge</title><body>{LAYOUTS[layout].format(*halves)}".partition("|")[0].encode()


def read(body, is_cut=True, extractors=DEFAULT_EXTRACTORS):
    return extract(Document(Page("https://gazette.test/bridge", body, is_cut=is_cut), Locale()), extractors)


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_text_is_partial_unless_the_cut_comes_after_it(layout, language):
    body = markup(layout, language)
    whole = read(body)
    assert (whole.maintext.split("\n"), whole.is_partial) == (TEXTS[language], False)
    last_paragraph = body.rindex(b"<p>")
    between_elements = [at + 1 for at in range(last_paragraph) if body[at] in b">\n"]
    ends = [*between_elements, *range(0, body.rindex(b"</p>"), 97)]
    assert [end for end in ends if not read(body[:end]).is_partial] == []


def test_only_a_page_that_lacks_its_end_can_be_partial():
    body = markup("no boxes", "en").partition(b"<footer>")[0]
    assert [read(body).is_partial, read(body, is_cut=False).is_partial] == [True, False]
    assert not read(body + b"</body></html>\n").is_partial


def test_the_verdict_holds_whichever_extractor_gives_the_text():
    body = markup("article, then data", "en")
    assert [read(each, extractors=["readability_extractor"]).is_partial for each in (body, body[:900])] == [False, True]
