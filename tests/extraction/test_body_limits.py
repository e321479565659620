"""Awkward pages. How their cost grows with their size is measured by benchmarks/scaling.py."""

import gc
import pickle
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import newscrawl
from newscrawl.drops import Reason
from newscrawl.errors import NewscrawlError
from newscrawl.extraction.builtin import to_markdown
from newscrawl.extraction.builtin.blocks import read_layout
from newscrawl.extraction.builtin.body import find_body
from newscrawl.extraction.document import Document
from newscrawl.records import Locale, Page

SENTENCE = "The new harbour bridge opened to traffic this morning, three years later than the council had promised."


def peak_memory(html):
    newscrawl.from_html(f"<p>{SENTENCE}")
    tracemalloc.start()
    try:
        return newscrawl.from_html(html), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("opening", ["<div>", "<span>", "<ul><li>", "<blockquote>", "<table><td>", "<x-y>"])
def test_text_under_ten_thousand_nested_elements_is_read(opening):
    assert SENTENCE in newscrawl.from_html(f"{opening * 10_000}<p>{SENTENCE}</p>").maintext


@pytest.mark.parametrize("opening", ["<table><td>" * 130, "<div>" * 600, "<ul><li>" * 300], ids=["table", "div", "ul"])
@pytest.mark.parametrize("line", ["some words<br>", "<p>some words", "<div><b>some</b> words</div>"])
@pytest.mark.parametrize("form", [str, str.encode])
def test_a_crowded_element_past_the_nesting_limit_is_refused(opening, line, form):
    with pytest.raises(NewscrawlError, match="over 500 levels deep") as refusal:
        newscrawl.from_html(form(opening + line * 40_000))
    drop = pickle.loads(pickle.dumps(refusal.value))
    assert (drop.reason, drop.temporary) == (Reason.UNREADABLE, False)


@pytest.mark.parametrize(
    "before",
    [
        "<table><tr><td>1</table>" * 1000,
        "<table>" + "<tr><td><font><b>1<td><div>2" * 1000,
        "<ul>" + "<li><a href=/a>Item" * 1000,
        "<p><span>Line" * 1000,
        "<svg>" + "<path/>" * 1000 + "</svg>",
        f"<script>'{'<div>' * 1000}'</script>",
        "<table><td>" * 100,
        "<div>" * 10_000 + "</div>" * 10_000,
    ],
    ids=["tables", "open cells", "open items", "open paragraphs", "drawing", "script", "under the limit", "closed"],
)
def test_a_long_page_with_many_tables_or_unclosed_tags_is_parsed(before):
    assert len(Document(Page(None, before + "some words<br>" * 21_000), Locale()).tree.select("br")) == 21_000


@pytest.mark.parametrize("line", ["{}<br><br>", "<p><b>Smith:</b> {}</p>", "<div><time>12:30</time><p>{}</p></div>"])
def test_a_very_long_text_keeps_every_paragraph(line):
    lines = "".join(line.format(f"{number}. {SENTENCE}") for number in range(20_000))
    assert newscrawl.from_html(f"<h1>Bridge</h1><div>{lines}</div>").maintext.count(SENTENCE) == 20_000


def test_a_huge_colspan_allocates_nothing():
    article, peak = peak_memory(f'<table><tr><td colspan="{10**12}" rowspan="{10**12}">{SENTENCE}</table>')
    assert article.maintext == SENTENCE
    assert peak < 2_000_000


def test_memory_grows_no_faster_than_the_page():
    small, large = (peak_memory("".join(f"<p>{n}: {SENTENCE}" for n in range(count)))[1] for count in (1000, 4000))
    assert large < 4.5 * small


def test_nothing_is_kept_from_one_page_to_the_next():
    def held_after(numbers):
        for n in numbers:
            newscrawl.from_html(f'<h1>Report {n}</h1><p class="c{n}">{n} {SENTENCE}', f"https://s{n}.example/{n}")
        gc.collect()
        return len(gc.get_objects())

    assert -held_after(range(200)) + held_after(range(200, 400)) < 100


TAGS = ("div", "p", "a href=/x", "b", "ul", "li", "table", "td", "h1", "nav", "pre", "blockquote", "x-y", "svg", "br")
SOUP = st.sampled_from([*(f"<{tag}>" for tag in TAGS), *(f"</{tag.split()[0]}>" for tag in TAGS), SENTENCE])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(SOUP | st.text(st.characters(), max_size=5), max_size=40))
def test_any_tag_soup_is_read_without_error(pieces):
    document = Document(Page(None, "".join(pieces)), Locale())
    layout = read_layout(document.tree)
    for block, box in enumerate(layout.blocks.box):
        assert layout.boxes.start[box] <= block < layout.boxes.end[box]
    if layout.blocks:
        assert set(find_body(document, layout).blocks) <= set(range(len(layout.blocks)))
    assert to_markdown(document).encode().decode() == to_markdown(document)
