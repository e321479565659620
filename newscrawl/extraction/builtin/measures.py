"""What can be measured on each block of a page before any model is applied."""

import re

import numpy as np
from turbohtml import Element

from newscrawl.extraction.builtin.blocks import PageLayout
from newscrawl.extraction.builtin.embedded import stated_body
from newscrawl.extraction.builtin.lexicon import Runs, code_points
from newscrawl.extraction.builtin.outline import Numbers, Outline, integers
from newscrawl.extraction.document import Document
from newscrawl.text import single_spaced

Columns = dict[str, Numbers]

_CHARACTER_KINDS = {
    "stop": ".!?。！？।۔؟։።။",
    "quote": "\"'“”„‘’«»「」",
    "ellipsis": "…",
    "dense": "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af",
}
_KIND = {name: number for number, name in enumerate(_CHARACTER_KINDS, 1)}
_DENSE_EXTRA = 1.5
"""A Chinese, Japanese or Korean character says about as much as two and a half letters."""

_TAG_GROUPS = {
    "paragraph": "p",
    "h1": "h1",
    "heading": "h2 h3 h4 h5 h6",
    "item": "li dd dt",
    "cell": "td th",
    "quote": "blockquote",
    "code": "pre",
    "figure": "figure",
    "caption": "figcaption",
    "article": "article",
    "aside": "aside",
    "nav": "nav menu",
    "header": "header hgroup",
    "footer": "footer",
    "form": "form fieldset dialog",
}
TAG_BIT = {group: 1 << number for number, group in enumerate(_TAG_GROUPS)}
_BIT_OF_TAG = {tag: TAG_BIT[group] for group, tags in _TAG_GROUPS.items() for tag in tags.split()}
_LONGEST_NAME = 100
_LONGEST_TITLE = 300
_LONGEST_HEADLINE = 200
# These are searched once for each block, so without a limit the time would grow with the square of the page.
_LONGEST_STATED = 30_000
_LONGEST_DESCRIPTION = 1000
_GROUPS = 4093


def _kind_table() -> Numbers:
    table = np.zeros(1 << 16, np.uint8)
    for name, characters in _CHARACTER_KINDS.items():
        for first, last in re.findall("(.)(?:-(.))?", characters):
            table[ord(first) : ord(last or first) + 1] = _KIND[name]
    return table


_KINDS = _kind_table()


def _ends_in_dots(kinds: Numbers, ends: Numbers) -> Numbers:
    """Whether each block ends like `...`, `[...]` or `[…]`."""
    third_last, second_last = kinds.take(ends - 3, mode="clip"), kinds.take(ends - 2, mode="clip")
    return np.asarray(
        (second_last == _KIND["ellipsis"]) | ((third_last == _KIND["stop"]) & (second_last == third_last))
    )


def name_of(element: Element, tag: str) -> str:
    """What the page's authors call an element."""
    role = element.attr("itemprop") or element.attr("data-testid") or ""
    return f"{tag} {role} {element.attr('id') or ''} {element.attr('class') or ''}"[:_LONGEST_NAME]


class BlockMeasures:
    """Measurements of a page with at least one block. Arrays have an entry for each block unless they say otherwise."""

    def __init__(self, document: Document, layout: PageLayout) -> None:
        blocks, boxes = layout.blocks, layout.boxes
        self.layout = layout
        self.outline = outline = Outline(layout)
        self.texts = texts = blocks.text

        self.length = length = np.fromiter(map(len, texts), np.intp, len(texts))
        ends = np.add.accumulate(length)
        kinds, starts = _KINDS.take(code_points("".join(texts)), mode="clip"), ends - length
        self.size = size = length + _DENSE_EXTRA * np.add.reduceat(kinds == _KIND["dense"], starts, dtype=np.int32)
        self.linked = np.minimum(integers(blocks.linked) / length, 1)
        self.stops = np.add.reduceat(kinds == _KIND["stop"], starts, dtype=np.int32)
        last_kind = kinds[ends - 1]
        self.finished = (last_kind == _KIND["stop"]) | (last_kind == _KIND["quote"])
        self.cut_short = (last_kind == _KIND["ellipsis"]) | _ends_in_dots(kinds, ends)
        self.images_before = integers(blocks.images_before)

        # The classes of <body> describe the page, and say nothing about any one block.
        self.box_names = ["", *map(name_of, boxes.element[1:], boxes.tag[1:])]
        self.names = Runs.of(self.box_names)
        self.tags = integers([_BIT_OF_TAG.get(tag, 0) for tag in boxes.tag])
        """For each box."""
        self.tags_above = outline.above(self.tags, np.bitwise_or)

        # Blocks that one template made are reached through the same tags, or the same tags and names.
        self.tag_path = outline.above((self.tags * 31 % 1009 + 1013) * outline.steps) % _GROUPS
        named = np.add.reduceat(self.names.slots, self.names.starts, dtype=np.uint16)
        self.name_path = outline.above(named * outline.steps) % _GROUPS

        first_seen: dict[str, int] = {}
        self.first_copy = integers([first_seen.setdefault(text, index) for index, text in enumerate(texts)])
        self.is_title = self._find_titles(document)
        in_h1, in_heading = self.under("h1"), self.under("heading")
        self.headline = int((self.is_title * 2 + in_h1 * 1.5 + in_heading - self.linked / 2).argmax())
        self.is_headline = self.is_title & (in_h1 | in_heading)
        if in_h1[self.headline] and size[self.headline] < _LONGEST_HEADLINE:
            self.is_headline[self.headline] = True
        self.is_news = "news" in document.json_ld_types
        self.stated_body = stated_body(document)[:_LONGEST_STATED]
        self.description = (document.first_meta("og:description", "description") or "")[:_LONGEST_DESCRIPTION]

    def under(self, group: str) -> Numbers:
        """Whether each block is inside a tag of this group."""
        return np.asarray(self.tags_above & TAG_BIT[group] != 0)

    def nearest_names(self, indices: list[int]) -> list[str]:
        """For each of some blocks, the names of any inline element that it starts in, its box, and the box's parent."""
        blocks, boxes, names = self.layout.blocks, self.layout.boxes, []
        for index in indices:
            box, inline = blocks.box[index], blocks.nodes[index][0].parent
            own = name_of(inline, inline.tag) if inline is not boxes.element[box] and type(inline) is Element else ""
            names.append(f"{own} {self.box_names[box]} {self.box_names[boxes.parent[box]]}")
        return names

    def _find_titles(self, document: Document) -> Numbers:
        """Whether each block repeats most of the page's title."""
        element = document.tree.find("title")
        titles = [element.text if element else "", document.first_meta("og:title", "twitter:title") or ""]
        titles = [single_spaced(title[:_LONGEST_TITLE].casefold()) for title in titles]
        joined, longest = "\n".join(titles), max(map(len, titles))
        self.title_size = longest
        shortest = max(4, min(len(title) or longest for title in titles) * 0.4)
        found = (shortest <= self.length) & (self.length <= longest)
        found[found] = [self.texts[index].casefold() in joined for index in found.nonzero()[0].tolist()]
        return np.asarray(found)
