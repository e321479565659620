"""Whether the article's text is whole in a page that was cut short. Only markup and lengths are asked, never words."""

import re
from collections.abc import Iterator

from turbohtml import Element, Node, Text

from newscrawl.extraction.builtin.blocks import is_unread, printed_length
from newscrawl.extraction.builtin.passage import Passage
from newscrawl.extraction.document import Document

# In bytes. Less may be a standfirst or a cookie notice, taken for the text of an article that begins after the cut.
_LEAST_TEXT = 200
_LEAST_TEXT_UNFRAMED = 700
# In characters. More than the captions and adverts that stand between two parts of a text.
_LEAST_AFTER = 200
_PAGE_END = re.compile(r"</html>\s*\Z", re.IGNORECASE)


def has_whole_text(document: Document, passage: Passage) -> bool:
    """`passage` is the text that was found. In doubt, it is not whole."""
    tail = document.page.body[-100:]
    if _PAGE_END.search(tail if isinstance(tail, str) else tail.decode("latin-1")):
        return True
    if (length := len(passage.text.encode(errors="replace"))) < _LEAST_TEXT:
        return False
    nodes = passage.layout.blocks.nodes
    first, last = nodes[passage.blocks[0]][0], nodes[passage.blocks[-1]][-1]
    if document.tree not in last.ancestors:
        # The text is from the page's data, which often holds less than the page went on to show.
        return _is_closed(document.tree.find("main"))
    holder = _around(first, last)
    if len(passage.blocks) == 1 and (parent := holder.parent) and type(parent) is Element and holder.tag != "article":
        holder = parent  # The end of a lone paragraph says nothing about the next.
    after = list(_after(last))
    if _is_closed(holder.closest("article")) or _is_closed(holder.closest("main")) or any(map(_is_footer, after)):
        return True
    if length < _LEAST_TEXT_UNFRAMED or not _is_closed(holder):
        return False
    # Some sites split a text among several boxes, so the end of one is not enough.
    other_text = sum(printed_length(each.data) for each in after if type(each) is Text)
    return other_text > _LEAST_AFTER or _is_closed(_with_headline(document, holder))


def _around(one: Node, other: Node) -> Element:
    outer = set(other.ancestors)
    return next(each for each in one.ancestors if each in outer and type(each) is Element)


def _with_headline(document: Document, holder: Element) -> Element | None:
    """The smallest element around the text and a main heading; or else, the part of `<body>` that has the text."""
    if document.tree.find("h1") is None:
        return None
    around = (each for each in (holder, *holder.ancestors) if type(each) is Element)
    return next((each for each in around if each.find("h1") or each.matches("body > *")), None)


def _is_closed(element: Element | None) -> bool:
    """The parser ends whatever is open at the cut, so an element had ended before it only if something follows."""
    return element is not None and next(_after(element, with_unread=True), None) is not None


def _after(node: Node, with_unread: bool = False) -> Iterator[Node]:
    """The nodes that begin after this one's end, in no order."""
    waiting = [sibling for each in (node, *node.ancestors) for sibling in each.next_siblings]
    while waiting:
        if type(each := waiting.pop()) is not Element:
            yield each
        elif with_unread or not is_unread(each):
            yield each
            waiting.extend(each)


def _is_footer(node: Node) -> bool:
    return type(node) is Element and node.tag == "footer" and not node.closest("blockquote, figure, aside")
