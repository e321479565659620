"""Refuses the pages on which the HTML parser would take quadratic time.

turbohtml flattens what lies more than 512 elements deep, in time that grows with the square of an element's children.
It has no option against that and cannot be stopped midway, so a page with very many tags is measured first.
"""

from collections import defaultdict

from turbohtml import TokenType, tokenize

from newscrawl.drops import Drop, Reason
from newscrawl.errors import NewscrawlError

_HARMLESS_TAGS = 20_000
_DEEPEST = 500
_MOST_CHILDREN = 2000

_EMPTY = frozenset(("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"))
_ENDED_BY_THE_NEXT = frozenset(("a", "p", "li", "dd", "dt", "option", "tbody", "tr", "td", "th"))
_IMPLIED = {"table": ("tbody", "tr")}
# A tag ends no element outside the nearest of these. For all other tags that is a table.
_BOUNDS = {"li": ("ul", "ol"), "dd": ("dl",), "dt": ("dl",)}


class NestingError(Drop, NewscrawlError):
    """A page is nested too deeply to parse. A crawl drops the page, and any other caller gets one clear line."""


def check_nesting(markup: bytes | str) -> None:
    if _count_tags(markup) <= _HARMLESS_TAGS:
        return
    elements = _OpenElements()
    for token in tokenize(markup if isinstance(markup, str) else markup.decode("latin-1"), capture_attributes=False):
        if token.type is TokenType.END_TAG:
            elements.end(token.tag or "")
        elif token.type is TokenType.START_TAG:
            elements.start(token.tag or "", token.self_closing)
        else:
            elements.add_child()


def _count_tags(markup: bytes | str) -> int:
    if isinstance(markup, str):
        return markup.count("<")
    # Every page pays for this, and `bytes.count` is several times slower. Only those who parse pages load NumPy.
    import numpy as np

    return int(np.count_nonzero(np.frombuffer(markup, np.uint8) == ord("<")))


class _OpenElements:
    """Follows the parser's stack roughly, with the end tags that HTML lets pages leave out."""

    def __init__(self) -> None:
        self._tags = [""]
        self._children = [0]
        self._depths: defaultdict[str, list[int]] = defaultdict(lambda: [0])
        """For each tag, the depths at which it is open, after a zero."""

    def add_child(self) -> None:
        self._children[-1] += 1
        if self._children[-1] > _MOST_CHILDREN and len(self._tags) > _DEEPEST:
            detail = f"the page has an element over {_DEEPEST} levels deep with over {_MOST_CHILDREN:,} children"
            raise NestingError(Reason.UNREADABLE, detail)

    def start(self, tag: str, is_self_closing: bool) -> None:
        if tag in _ENDED_BY_THE_NEXT:
            self.end(tag)
        self.add_child()
        if tag not in _EMPTY and not is_self_closing:
            for each in (tag, *_IMPLIED.get(tag, ())):
                self._depths[each].append(len(self._tags))
                self._tags.append(each)
                self._children.append(0)

    def end(self, tag: str) -> None:
        depth = self._depths[tag][-1]
        if depth and all(self._depths[bound][-1] <= depth for bound in _BOUNDS.get(tag, ("table",))):
            for each in self._tags[depth:]:
                self._depths[each].pop()
            del self._tags[depth:], self._children[depth:]
