"""An article as Markdown. Only the page's structure becomes markup: its text is escaped, and stays text."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote, urljoin, urlsplit

from turbohtml import Element, Text

from newscrawl.extraction.builtin.passage import Passage
from newscrawl.text import single_spaced

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~#]|&(?=#?\w+;)")
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)])|(?=[-+=:]))")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_HEADINGS = {"h1": 2, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
_SCHEMES = ("http", "https", "mailto")
# Each level indents every line inside it, and each line of a link repeats its address.
_DEEPEST = 8
_LONGEST_URL = 2000

Nesting = tuple[int, ...]
"""The list items and quotes around a block, as boxes, from the outside in."""


def render(title: str | None, passage: Passage, base_url: str) -> str:
    heading = f"# {_escaped(title)}\n\n" if title else ""
    return _UNPRINTABLE.sub("", heading + "\n".join(_MarkdownWriter(passage, base_url).lines())).strip()


class _MarkdownWriter:
    """Writes a passage's blocks as Markdown lines."""

    def __init__(self, passage: Passage, base_url: str) -> None:
        self.passage = passage
        self.blocks, self.boxes = passage.layout.blocks, passage.layout.boxes
        self.base_url = base_url
        self.nestings = self._find_nestings()
        self.marker_widths: dict[int, int] = {}
        self.items_seen: dict[int, int] = {}

    def lines(self) -> Iterator[str]:
        previous: Nesting | None = None
        for (table, nesting), group in groupby(self.passage.lines, self._place):
            rows = list(group)
            parts = [self._table(rows)] if table else [self._paragraph(row[0]) for row in rows]
            for part in parts:
                if previous is not None and not self._continues_list(previous, nesting):
                    yield self._prefix(tuple(box for box in nesting if box in previous)).rstrip()
                yield from (self._prefix(nesting) + line for line in part)
                previous = nesting

    def _place(self, line: list[int]) -> tuple[int, Nesting]:
        """For a row of cells, the box that holds the rows, and otherwise 0; and what the line is nested in."""
        box, parent = self.blocks.box[line[0]], self.boxes.parent
        return (parent[parent[box]] if len(line) > 1 else 0), self.nestings[box]

    def _find_nestings(self) -> list[Nesting]:
        blocks, boxes = self.passage.blocks, self.boxes
        nestings: list[Nesting] = [()]
        for box, tag in enumerate(boxes.tag[1:], 1):
            outer = nestings[boxes.parent[box]]
            # Some templates put the whole article in a list item.
            is_frame = tag == "li" and bool(blocks) and boxes.start[box] <= blocks[0] and boxes.end[box] > blocks[-1]
            nests = tag in ("li", "blockquote") and not is_frame and len(outer) < _DEEPEST
            nestings.append((*outer, box) if nests else outer)
        return nestings

    def _continues_list(self, previous: Nesting, nesting: Nesting) -> bool:
        """Whether `nesting` opens a further item of a list that `previous` is in, which needs no blank line."""
        for before, now in zip(previous, nesting, strict=False):
            if before != now:
                tag, parent = self.boxes.tag, self.boxes.parent
                return tag[before] == tag[now] == "li" and parent[before] == parent[now]
        return False

    def _prefix(self, nesting: Nesting) -> str:
        return "".join(self._marker(box) for box in nesting)

    def _marker(self, box: int) -> str:
        """A quote's mark; or an item's bullet on its first line, and as much indentation on the others."""
        if self.boxes.tag[box] == "blockquote":
            return "> "
        if box in self.marker_widths:
            return " " * self.marker_widths[box]
        parent = self.boxes.parent[box]
        number = self.items_seen[parent] = self.items_seen.get(parent, 0) + 1
        marker = f"{number}. " if self.boxes.tag[parent] == "ol" else "- "
        self.marker_widths[box] = len(marker)
        return marker

    def _paragraph(self, block: int) -> list[str]:
        tag = self.passage.layout.tag_of(block)
        if tag == "pre":
            code = _UNPRINTABLE.sub("", "".join(node.data for node in self.blocks.nodes[block])).strip("\n")
            fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", code)])))
            return [fence, *code.split("\n"), fence]
        text = self._inline(block)
        return [f"{'#' * _HEADINGS[tag]} {text}" if tag in _HEADINGS else _OPENS_A_BLOCK.sub(r"\g<0>\\", text)]

    def _table(self, rows: list[list[int]]) -> list[str]:
        width = max(map(len, rows))
        head, *rest = [[self._inline(cell) for cell in row] for row in rows]
        return [f"| {' | '.join(row)} |" for row in (head + [""] * (width - len(head)), ["---"] * width, *rest)]

    def _inline(self, block: int) -> str:
        pieces = [""]
        for link, nodes in groupby(self.blocks.nodes[block], _link_around):
            text = _escaped("".join(node.data for node in nodes))
            if link and (label := text.strip()) and (address := self._address(link)):
                # After an exclamation mark, a link would be an image.
                if pieces[-1].endswith("!"):
                    pieces[-1] = pieces[-1][:-1] + "\\!"
                text = text.replace(label, f"[{label}]({address})")
            pieces.append(text)
        return single_spaced("".join(pieces))

    def _address(self, link: Element) -> str | None:
        href = (link.attr("href") or "").strip()
        if not href or len(href) + len(self.base_url) > _LONGEST_URL:
            return None
        try:
            address = urljoin(self.base_url, href)
            # Without the page's own address, a relative link stays relative.
            is_safe = urlsplit(address).scheme in ("", *_SCHEMES)
        except ValueError:
            return None
        return _escaped_address(address) if is_safe else None


def _link_around(node: Text) -> Element | None:
    return node.closest("a")


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", _UNPRINTABLE.sub("", text.replace("\r", " ").replace("\f", " ")))


def _escaped_address(address: str) -> str:
    # Markdown decodes entities in addresses, which would let `javascript&colon;` through.
    return re.sub(r"&(?=#?\w+;)", "&amp;", quote(address, safe="%/:?#@!$&'*+,;=", errors="replace"))
