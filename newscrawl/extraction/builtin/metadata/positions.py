"""Where a piece of text stands in relation to the article, as features for the trees."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice

from turbohtml import Element, Node

from newscrawl.extraction.builtin.metadata.story import Story

# What the names of tags, classes, ids and properties say about the text inside.
_MARKS = {
    "published": "publi|pubdate|posted|creat|entry-date|post-date|release",
    "modified": "modif|updat",
    "date": "date|time|datum|fecha",
    "author": "author|autor|auteur|byline|by-line|writer|creator|journalist|reporter|contributor|signature",
    "name": "name|vcard|fn\\b",
    "byline": "meta|info|detail",
    "article": "article|entry|post|story",
    "header": "head|title|hero",
    "comment": "comment|komment|reply|respond|discussion",
    "teaser": "related|teaser|recommend|popular|latest|recent|more|next|prev\\b|previous|card|promo|trending",
    "aside": "aside|sidebar|widget|nav|menu|archive",
    "footer": "footer",
    "caption": "caption|credit|figure|photo|image|copyright|quote|tweet",
    "role": "bio|descr|job|role|position|social|twitter|follow|label|categor|tag",
}
_MARK_WORD = re.compile("|".join(_MARKS.values()))
_MARK_OF_WORD = {
    word.removesuffix("\\b"): mark for mark, words in enumerate(_MARKS.values()) for word in words.split("|")
}
_NEAR_LEVELS = 3
_MOST_LEVELS = 12
_FAR = 1000
NOWHERE: tuple[float, ...] = (_FAR, _FAR, _FAR, 0, 0, 0, 0, _FAR, 0, *(0,) * len(_MARKS))
"""The features of what is not shown on the page."""
_MARK_COLUMNS = {name: column for column, name in enumerate(_MARKS, len(NOWHERE) - len(_MARKS))}


class Positions:
    """Gives the features of positions on a page whose headline is the block `headline`."""

    def __init__(self, story: Story, headline: int) -> None:
        self.story = story
        self.headline = headline
        self._marks_by_element: dict[Element, list[int]] = {}

    @cached_property
    def usual_lines(self) -> set[int]:
        """The blocks where bylines and date lines usually are."""
        story = self.story
        spans = (
            (self.headline - 3, self.headline + 9),
            (story.body_start - 5, story.body_start + 3),
            (story.body_end - 2, story.body_end + 7),
        )
        return {index for start, end in spans for index in range(max(0, start), min(end, len(story.layout.blocks)))}

    @cached_property
    def container(self) -> Element:
        """The smallest box that holds both the headline and the body."""
        return self.story.box_around(min(self.headline, self.story.body_start), self.story.body_end)

    def nearness(self, index: int) -> int:
        """Blocks to the headline or to an end of the body."""
        return min(abs(index - self.headline), abs(index - self.story.body_start), abs(index - self.story.body_end) + 3)

    def block_of(self, element: Element) -> int:
        """The block with the element's text, or for an empty element the first of the box around it."""
        box = next((self._boxes[each] for each in _lineage(element) if each in self._boxes), None)
        if box is None:
            return 0
        boxes = self.story.layout.boxes
        start = boxes.start[box]
        if boxes.element[box] is not element and boxes.count(box) > 1:
            inside = set(islice(element.descendants, 20))
            for index in range(start, min(boxes.end[box], start + 50)):
                if not inside.isdisjoint(self.story.layout.blocks.nodes[index][:20]):
                    return index
        return start

    def features(self, index: int, node: Node) -> tuple[float, ...]:
        """Describe `node`, which is in the block `index`. Each mark counts for more the nearer its element is."""
        story, blocks, boxes = self.story, self.story.layout.blocks, self.story.layout.boxes
        if not blocks:
            return NOWHERE
        shared, levels = blocks.box[index], 0
        while not boxes.start[shared] <= self.headline < boxes.end[shared] and levels < _MOST_LEVELS:
            shared, levels = boxes.parent[shared], levels + 1
        strengths = [0] * len(_MARKS)
        for level, element in enumerate(_lineage(node)):
            # A box that also holds the headline says little about one place in it.
            if element is boxes.element[shared] and (level >= _NEAR_LEVELS or boxes.count(shared) > 15):
                break
            for mark in self._marks(element):
                strengths[mark] = strengths[mark] or max(1, _NEAR_LEVELS + 1 - level)
        return (
            index - self.headline,
            index - story.body_start,
            index - story.body_end,
            index in self.body,
            story.layout.tag_of(index) in ("h1", "h2", "h3", "h4"),
            len(blocks.text[index]),
            blocks.linked_share(index),
            levels,
            boxes.count(shared) / len(blocks),
            *strengths,
        )

    def is_foreign(self, index: int, features: tuple[float, ...]) -> bool:
        """Whether a place is in a comment or a teaser, whose date and author are not the article's."""
        if self.headline - 2 <= index <= max(self.story.body_start, self.headline + 2):
            return False
        is_beside = mark_of(features, "aside") and mark_of(features, "teaser")
        return bool(is_beside or (mark_of(features, "comment") and index > self.story.body_end + 1))

    def _marks(self, element: Element) -> list[int]:
        if (marks := self._marks_by_element.get(element)) is None:
            attr = element.attr
            names = f"{element.tag} {attr('class', '')} {attr('id', '')} {attr('itemprop', '')} {attr('rel', '')}"
            marks = self._marks_by_element[element] = [*chain.from_iterable(map(_marks_in, names[:150].split()))]
        return marks

    @cached_property
    def _boxes(self) -> dict[Element, int]:
        return {element: box for box, element in enumerate(self.story.layout.boxes.element)}

    @cached_property
    def body(self) -> frozenset[int]:
        return frozenset(self.story.body)


def mark_of(features: tuple[float, ...], name: str) -> float:
    """How strongly a place has a mark: 0 for not at all, 1 for somewhere above it, and up to 4 for on the text."""
    return features[_MARK_COLUMNS[name]]


def markup_of(node: Node) -> tuple[tuple[str, str | None], ...]:
    """The nearest tags and classes, which are the same for all that one template made."""
    return tuple((element.tag, element.attr("class")) for element in islice(_lineage(node), _NEAR_LEVELS))


@lru_cache(maxsize=8192)
def _marks_in(name: str) -> tuple[int, ...]:
    return tuple([_MARK_OF_WORD[word] for word in _MARK_WORD.findall(name.lower())])


def _lineage(node: Node) -> Iterator[Element]:
    """The nearest elements that are or hold the node."""
    current = node if type(node) is Element else node.parent
    for _ in range(_MOST_LEVELS):
        if type(current) is not Element:
            return
        yield current
        current = current.parent
