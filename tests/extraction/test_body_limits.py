"""Awkward pages. How their cost grows with their size is measured by benchmarks/scaling.py."""

import gc
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import newscrawl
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
