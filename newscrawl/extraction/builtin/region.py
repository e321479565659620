"""A quick look for the part of a page that holds its article, which spares every later step the rest."""

from bisect import bisect
from itertools import accumulate

from turbohtml import Element, Node

from newscrawl.extraction.builtin.blocks import Layout, read_layout

_LEAST_PROSE = 1000
_MARGIN = 0.2
"""The share of the paragraphs' text, at either end of the page, that may lie outside the region."""


def page_layout(tree: Node) -> Layout:
    """The blocks that could be, or stand beside, the article of a whole page."""
    return read_layout(tree, _main_region(tree))


def _main_region(tree: Node) -> Element | None:
    """The smallest element around every main heading and the bulk of the paragraphs, if the page has enough of both."""
    # Tables let paragraphs nest, and their text must not count once for each level.
    headings, paragraphs = tree.select("h1"), tree.select("p:not(p p)")
    if not (headings and paragraphs):
        return None
    totals = list(accumulate([len(paragraph.text) for paragraph in paragraphs]))
    if totals[-1] < _LEAST_PROSE:
        return None
    bulk = [paragraphs[bisect(totals, share * totals[-1])] for share in (_MARGIN, 1 - _MARGIN)]
    shared = set(headings[-1].ancestors).intersection(*(paragraph.ancestors for paragraph in bulk))
    return next((each for each in headings[0].ancestors if each in shared and type(each) is Element), None)
