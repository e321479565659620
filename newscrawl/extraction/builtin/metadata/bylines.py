"""Finds the texts that may name a page's authors."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from turbohtml import Element, Text

from newscrawl.extraction.builtin.metadata import phrases
from newscrawl.extraction.builtin.metadata.person_names import after_lead_in, is_name_shaped, split_names
from newscrawl.extraction.builtin.metadata.positions import NOWHERE, Positions, mark_of, markup_of
from newscrawl.extraction.builtin.metadata.story import Story, declared_text
from newscrawl.extraction.json_ld import types_of
from newscrawl.text import single_spaced

_META_NAME = re.compile(r"(?:author|creator|byl|byline|author[_:-]?name)s?$")
_MARKED = (
    "[class*=ut]:is([class*=uthor], [class*=utor], [class*=uteur]), [class*=yline], [rel=author], [itemprop~=author]"
)
_PROFILE = re.compile(r"author|autor|auteur|profil|/by/|writer|journalist|staff|people|person|team|user|redak|member")
_ENCODED_NAME = re.compile(r'"name" ?: ?"([^"]+)"')
_DATED = re.compile(r"\d(?:\d\d\d|:\d\d)")
_JOINER = re.compile(rf"\W*({phrases.CONJUNCTIONS})?\W*")
_HEADINGS = ("h2", "h3", "h4")
_LONGEST_LINE = 200
_MOST_MARKED = 3
_CONVINCING = 1.5
_CO_AUTHORS_WITHIN = 2
_MOST_DECLARED = 100


class BylineSource(IntEnum):
    """Where on a page a byline was found."""

    JSON_LD = 0
    META = 1
    OTHER_META = 2
    MARKED = 3
    INTRODUCED = 4
    NEARBY = 5


class Wording(NamedTuple):
    """What the text around some names says of them."""

    introduced: bool = False
    links_to_profile: bool = False
    credits_other_work: bool = False
    dated: bool = False
    characters_before: int = 0
    length: int = 0


class Byline(NamedTuple):
    """The names in one piece of metadata or text, and the signs that they are the authors'."""

    names: list[str]
    source: BylineSource
    line: int | str
    """The block or the property. Names on one line were credited together."""
    is_organisation: bool = False
    wording: Wording = Wording()
    position: tuple[float, ...] = NOWHERE
    strength: float = -10
    """A rough score for a byline that is shown, to pick among those with one name."""

    @property
    def is_bare(self) -> bool:
        """Whether nothing, not even a date beside it, says that this is a byline."""
        return self.source is BylineSource.NEARBY and not self.wording.dated


def declared_bylines(story: Story) -> Iterator[Byline]:
    for author in (story.stated("author") or story.stated("creator"))[:_MOST_DECLARED]:
        is_organisation = isinstance(author, dict) and any("organization" in name for name in types_of(author))
        text = declared_text(author)
        # Some templates encode the author as JSON twice.
        encoded = _ENCODED_NAME.search(text)
        yield Byline(split_names(encoded[1] if encoded else text), BylineSource.JSON_LD, "JSON-LD", is_organisation)
    for name, contents in story.document.meta.items():
        if _META_NAME.search(name) and not name.startswith("twitter"):
            for content in contents[:_MOST_DECLARED]:
                yield Byline(
                    split_names(declared_text(content)),
                    BylineSource.META if name == "author" else BylineSource.OTHER_META,
                    name,
                )


def shown_bylines(positions: Positions) -> Iterator[Byline]:
    """The bylines that a reader sees, nearest to the article first. The search ends soon after a convincing one."""
    blocks = positions.story.layout.blocks
    elements = positions.container.select(_MARKED)[: 20 * _MOST_MARKED]
    starts = sorted({positions.block_of(each) for each in elements}, key=positions.nearness)
    marked = {index + step for index in starts[:_MOST_MARKED] for step in (0, 1) if index + step < len(blocks)}
    reach = len(blocks) + _CO_AUTHORS_WITHIN
    for nearness, index in sorted([(positions.nearness(index), index) for index in marked | positions.usual_lines]):
        if nearness > reach:
            return
        text = blocks.text[index]
        is_prose = len(text) > 80 and text.endswith(".") and index not in marked
        if len(text) <= _LONGEST_LINE and index != positions.headline and not is_prose:
            for byline in _bylines_in(positions, index, index in marked):
                if byline.strength >= _CONVINCING:
                    reach = min(reach, nearness + _CO_AUTHORS_WITHIN)
                yield byline


def linked_bylines(positions: Positions, name: str) -> Iterator[Byline]:
    """The links to profiles in the lines that show `name` among other links."""
    blocks = positions.story.layout.blocks
    for index in sorted(positions.usual_lines):
        text = blocks.text[index]
        if blocks.linked[index] and text == name:
            yield from _names_alike(positions, index)
        elif blocks.linked[index] > len(name) + 4 and len(text) <= _LONGEST_LINE and name in text:
            for byline in _bylines_in(positions, index, is_marked=False):
                if byline.wording.links_to_profile and not byline.wording.credits_other_work:
                    yield byline


def _names_alike(positions: Positions, index: int) -> Iterator[Byline]:
    """The names on the lines next to the one at `index` that are linked in the same markup, as in a row of cards."""
    blocks = positions.story.layout.blocks
    markup = markup_of(blocks.nodes[index][0])
    for line in range(max(0, index - 2), min(index + 3, len(blocks))):
        if blocks.linked[line] and is_name_shaped(blocks.text[line]) and markup_of(blocks.nodes[line][0]) == markup:
            yield Byline(split_names(blocks.text[line]), BylineSource.MARKED, index)


def _bylines_in(positions: Positions, index: int, is_marked: bool) -> Iterator[Byline]:
    blocks = positions.story.layout.blocks
    before = blocks.text[index - 1] if index and len(blocks.text[index - 1]) < 20 else ""
    announced = bool(before) and after_lead_in(before) == ""
    # A name with nothing to announce it is an author's only at the head of the article or as its signature.
    is_usual = (
        positions.headline - 2 <= index <= positions.story.body_start + 1 or abs(index - positions.story.body_end) <= 2
    )
    # The first subheading is often capitalised like a name.
    is_usual &= index < positions.story.body_start or positions.story.layout.tag_of(index) not in _HEADINGS
    introduced = False
    for whole, node in _pieces(blocks.text[index], blocks.nodes[index]):
        if joiner := _JOINER.fullmatch(whole):
            # One lead-in serves a list of linked names.
            announced |= introduced and bool(joiner[1] or whole in (",", "&"))
            continue
        text = after_lead_in(whole)
        introduced = announced or text is not None
        context, before = f"{before} {whole}", whole
        announced = text == ""
        text = whole if text is None else text
        profile = _links_to_profile(node)
        evident = introduced or profile
        could_be_bare = is_usual and is_name_shaped(text)
        if not (evident or is_marked or could_be_bare) or not (names := split_names(text)):
            continue
        position = positions.features(index, node)
        if positions.is_foreign(index, position):
            return
        mark = mark_of(position, "author")
        if not (evident or mark) and not (names := list(filter(is_name_shaped, names))):
            continue
        wording = Wording(
            introduced=introduced,
            links_to_profile=profile,
            credits_other_work=bool(phrases.NOT_WRITING.search(context[: context.find(names[0])].lower())),
            dated=any(_DATED.search(each, 0, _LONGEST_LINE) for each in blocks.text[max(0, index - 1) : index + 2]),
            characters_before=len(context) - len(text),
            length=len(text),
        )
        doubts = wording.credits_other_work + bool(mark_of(position, "comment")) + bool(mark_of(position, "teaser"))
        strength = 2 * introduced + mark / 2 + profile - 2 * doubts - min(3, positions.nearness(index) / 5)
        source = (
            BylineSource.INTRODUCED if introduced else BylineSource.MARKED if mark or profile else BylineSource.NEARBY
        )
        yield Byline(names, source, index, wording=wording, position=position, strength=strength)


def _pieces(line: str, nodes: list[Text]) -> list[tuple[str, Text]]:
    """A line's runs of text. Markup parts a name from its job title, but also a first name from a surname."""
    pieces = [(text, node) for node in nodes[:40] if (text := single_spaced(node.data.replace("\xad", "")))]
    if len(pieces) == 2 and " " not in pieces[1][0] and line == f"{pieces[0][0]} {pieces[1][0]}":
        is_one_name = pieces[1][0].isalpha() and is_name_shaped(line) and after_lead_in(line) is None
        if is_one_name:
            return [(line, pieces[0][1])]
    return pieces


def _links_to_profile(node: Text) -> bool:
    parent = node.parent
    for element in (parent, parent and parent.parent):
        if type(element) is Element and element.tag == "a":
            return bool(_PROFILE.search(element.attr("href") or ""))
    return False
