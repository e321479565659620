"""A quick look for the part of a page that holds its article, which spares every later step the rest."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, islice

from turbohtml import Element, Node

from newscrawl.extraction.builtin.blocks import PageLayout, is_unread, printed_length, read_layout
from newscrawl.extraction.builtin.measures import name_of

_LEAST_PROSE = 1000
_MARGIN = 0.2
"""The share of the paragraphs' text, at either end of the page, that may lie outside the region."""

_NEIGHBOURS = 2
"""On each side. The first is often an advert or a row of buttons."""
_LONGEST_BYLINE = 200
_SHORTEST_PASSAGE = 120
_LEAST_UNLINKED = 0.7
_BYLINE = '[rel="author"], [class*="byline"]'
_DAY = re.compile(r"\b\d\d?\b\D{1,16}(?:19|20)\d\d|(?:19|20)\d\d\D\d\d?\D\d|\d\d?[./]\d\d?[./]\d\d")
_NOT_PROSE = ":is(a, script, style, form):not(:is(a, form) *)"
# Words in an element's tag, class and id.
_OF_THE_SITE = re.compile(
    "nav|menu|aside|sidebar|widget|comment|komment|respond|related|recommend|teaser|promo|newsletter|subscri|cookie"
    "|consent|modal"
)
_AROUND_THE_TEXT = re.compile("header|footer|form|social|share|author|bio")


def page_layout(tree: Node) -> PageLayout:
    """The blocks that could be, or stand beside, the article of a whole page."""
    core = _main_region(tree)
    return read_layout(tree, core and _widened(core))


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


def _widened(core: Element) -> Element:
    """The smallest element that also holds the bylines, date lines and passages right beside `core`."""
    before, after = (list(islice(_beside(core, before=side), _NEIGHBOURS)) for side in (True, False))
    # A lone date after the end of an <article> is something else's.
    is_closed = core.closest("article") is not None
    holders = {each.parent for each in before if _could_belong(each, may_date=True)}
    holders |= {each.parent for each in after if _could_belong(each, not is_closed or bool(each.closest("article")))}
    wider = [each for each in core.ancestors if each in holders and type(each) is Element] if holders else []
    return wider[-1] if wider else core


def _beside(element: Element, *, before: bool) -> Iterator[Element]:
    """The elements with text on one side of this one and of its ancestors, nearest first."""
    while element.tag != "body" and type(parent := element.parent) is Element:
        for sibling in element.previous_siblings if before else element.next_siblings:
            if type(sibling) is Element and not is_unread(sibling) and any(sibling.stripped_strings):
                yield sibling
        element = parent


def _could_belong(element: Element, may_date: bool) -> bool:
    name = name_of(element, element.tag).lower()
    if _OF_THE_SITE.search(name):
        return False
    text = element.text
    length = printed_length(text)
    if length <= _LONGEST_BYLINE:
        is_dated = may_date and (element.tag == "time" or element.select_one("time") or _DAY.search(text))
        if is_dated or element.matches(_BYLINE) or element.select_one(_BYLINE):
            return True
    if length < _SHORTEST_PASSAGE or _AROUND_THE_TEXT.search(name):
        return False
    others = printed_length("".join([each.text for each in element.select(_NOT_PROSE)]))
    return length - others >= max(_SHORTEST_PASSAGE, _LEAST_UNLINKED * length)
