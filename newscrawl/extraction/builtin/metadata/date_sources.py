"""Finds the dates on a page, and notes what the page says of each."""

import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from enum import IntEnum
from itertools import islice, takewhile
from typing import NamedTuple

from turbohtml import Element, Node

from newscrawl.extraction.builtin.blocks import Blocks
from newscrawl.extraction.builtin.metadata import phrases
from newscrawl.extraction.builtin.metadata.masthead import is_masthead_date
from newscrawl.extraction.builtin.metadata.positions import NOWHERE, Positions
from newscrawl.extraction.builtin.metadata.story import Story, declared_text
from newscrawl.extraction.date_text import Mention, find_dates, first_mention


class DateSource(IntEnum):
    """Where on a page a date was found, in falling order of trust."""

    JSON_LD = 0
    META = 1
    MARKUP = 2
    TEXT = 3
    SCRIPT = 4
    URL = 5


class Role(IntEnum):
    """What the page calls a date."""

    PUBLISHED = 0
    CREATED = 1
    UNNAMED = 2
    MODIFIED = 3


class DateCandidate(NamedTuple):
    """A date that was found on a page, with where it was and what the page calls it."""

    mention: Mention
    source: DateSource
    role: Role
    block: int | None = None
    node: Node | None = None
    position: tuple[float, ...] = NOWHERE


_DATE_NAME = re.compile("date|time|publi|creat|modif|updat|issued")
_OTHER_EVENT = re.compile("expir|start|end|valid|cache|render|generat|build|crawl|server|current|relat|event|review")
_ROLE_NAMES = (
    (Role.MODIFIED, re.compile("modif|updat|last|revis|edit")),
    (Role.PUBLISHED, re.compile("pub|issued|release|posted")),
    (Role.CREATED, re.compile("creat")),
)
_JSON_LD_ROLES = {"datePublished": Role.PUBLISHED, "dateCreated": Role.CREATED, "dateModified": Role.MODIFIED}
_DATE_ATTRIBUTES = ("datetime", "content", "data-datetime", "data-date", "data-timestamp", "data-time", "title")
_DATED_ELEMENTS = "time, abbr[title], [datetime], [itemprop*=date], [property*=date], [data-timestamp], [data-date]"
_SCRIPT_DATE = re.compile(
    r"""ub(?:lish|lication|_?[dD]ate|_?[tT]ime)\w{0,16}\\?["']? ?[:=] ?\\?["']?(\w[^"'\\}]{7,34})"""
)
_URL_DATE = re.compile(
    r"(?<![^\W_])(?:(?:19|20)\d\d(?:\d{4}|([/_-])(?:\d\d?|[a-z]{3})\1\d\d?)|\d\d-\d\d-20\d\d)(?=[/_.-]|$)"
)
_YEAR = re.compile(r"\d(?:\d\d\d|[./-]\d\d?[./-]\d\d)|['’]\d\d")
_MOST_OF_A_KIND = 8
_MOST_ELEMENTS = 150
_MOST_LINES = 300
_BESIDE_THE_ARTICLE = 4
_LONGEST_DATE = 80
_LONGEST_LINE = 240


def declared_dates(story: Story, language: str | None) -> Iterator[DateCandidate]:
    """The dates in JSON-LD and meta tags that are said of the page itself."""
    for key, role in _JSON_LD_ROLES.items():
        for value in story.stated(key)[:1]:
            if mention := _read(str(value) if isinstance(value, int) else declared_text(value), language):
                yield DateCandidate(mention, DateSource.JSON_LD, role)
    names = (name for name in story.document.meta if _DATE_NAME.search(name) and not _OTHER_EVENT.search(name))
    for name in islice(names, 4 * _MOST_OF_A_KIND):
        contents = story.document.meta[name]
        # A name with many dates belongs to a list of teasers.
        if len(set(contents)) <= 2 and "upload" not in name and (mention := _read(contents[0], language)):
            yield DateCandidate(mention, DateSource.META, _role_of(name))


def undeclared_dates(positions: Positions, language: str | None) -> list[DateCandidate]:
    """The dates outside metadata, except those of comments, teasers and the masthead."""
    story, blocks = positions.story, positions.story.layout.blocks
    elements = story.layout.region.select(_DATED_ELEMENTS)[:_MOST_ELEMENTS]
    placed = sorted(
        ((positions.block_of(each), each) for each in elements), key=lambda each: positions.nearness(each[0])
    )
    found = [*_own(positions, _marked_dates(placed[:_MOST_OF_A_KIND], language))]
    found += _own(positions, _written_dates(positions, positions.usual_lines, language))
    # The other lines and the scripts are long to search, and add nothing to a date line.
    if not any(each.block is not None and positions.nearness(each.block) <= _BESIDE_THE_ARTICLE for each in found):
        lines = {
            index
            for index, text in enumerate(blocks.text)
            if 6 <= len(text) <= _LONGEST_LINE and blocks.linked[index] < 40 and _YEAR.search(text)
        }
        found += _own(positions, _written_dates(positions, lines - positions.usual_lines, language))
        found += _script_dates(story, language)
    return [*found, *_url_dates(story)]


def _own(positions: Positions, sightings: Iterable[DateCandidate]) -> Iterator[DateCandidate]:
    """The first few sightings with their positions, less those in comments, teasers and the masthead."""
    for each in islice(sightings, _MOST_OF_A_KIND):
        if each.block is not None and each.node is not None:
            position = positions.features(each.block, each.node)
            if not (
                positions.is_foreign(each.block, position) or is_masthead_date(positions, each.block, each.mention)
            ):
                yield each._replace(position=position)


def date_lines(positions: Positions, language: str | None) -> Iterator[DateCandidate]:
    """The dates at the head and foot of the article, which are much quicker to find than all of them."""
    blocks = positions.story.layout.blocks
    lines = [index for index in positions.usual_lines if len(blocks.text[index]) <= 120]
    for sighting in islice(_written_dates(positions, lines, language), 4):
        yield sighting
        element = sighting.node and sighting.node.parent
        if type(element) is Element and sighting.block is not None:
            yield from _marked_dates([(sighting.block, element)], language)


def zones(story: Story) -> Iterator[tzinfo]:
    """The zones of the page's `<time>` elements. Those of comments and teasers are on the publisher's clock too."""
    for element in story.document.tree.select("time[datetime]")[:_MOST_OF_A_KIND]:
        mention = _read(element.attr("datetime") or "", None)
        if mention and (moment := mention.read(None)) and moment.value.tzinfo:
            yield moment.value.tzinfo


def _marked_dates(placed: Iterable[tuple[int, Element]], language: str | None) -> Iterator[DateCandidate]:
    """The dates in attributes, as of `<time>`."""
    for index, element in placed:
        values = filter(None, map(element.attr, _DATE_ATTRIBUTES))
        if mention := next(filter(None, (_read(value, language) for value in values)), None):
            names = f"{element.attr('itemprop', '')} {element.attr('property', '')} {element.attr('class', '')}".lower()
            # Blog themes mark a post that was never changed as both.
            role = Role.PUBLISHED if "published" in names and "updated" in names else _role_of(names)
            yield DateCandidate(mention, DateSource.MARKUP, role, index, element)


def _written_dates(positions: Positions, lines: Iterable[int], language: str | None) -> Iterator[DateCandidate]:
    """The dates in the text of some blocks, nearest to the article first."""
    blocks = positions.story.layout.blocks
    texts = {index: _ends_of(blocks.text[index]) for index in sorted(lines)}
    dated = [index for index, text in texts.items() if _YEAR.search(text)]
    for index in sorted(dated, key=positions.nearness)[:_MOST_LINES]:
        text, nodes, is_whole = texts[index], blocks.nodes[index], len(blocks.text[index]) <= _LONGEST_LINE
        if not is_whole and positions.nearness(index) > _BESIDE_THE_ARTICLE:
            continue
        mentions = list(find_dates(text, language))
        may_differ = len(text) <= 10 or (len(nodes) > 1 and is_whole)
        if may_differ and (spaced := _spaced_out(blocks, index)) != text:
            others = list(find_dates(spaced, language))
            text, mentions = (spaced, others) if len(others) > len(mentions) else (text, mentions)
        label = blocks.text[index - 1] if index and len(blocks.text[index - 1]) < 25 else ""
        for mention, role in zip(mentions, _roles_in_words(text, mentions, label), strict=True):
            ending = text[mention.end - 4 : mention.end]
            node = next((each for each in nodes if ending in each.data), nodes[0])
            yield DateCandidate(mention, DateSource.TEXT, role, index, node)


def _ends_of(text: str) -> str:
    """A short line, or the ends of a paragraph. Reports open with a dateline, and some close with one."""
    return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_DATE]} … {text[-_LONGEST_DATE:]}"


def _spaced_out(blocks: Blocks, index: int) -> str:
    """A line as styles may show it: with space between its elements, or as the end of a calendar leaf."""
    leaf = list(takewhile(lambda block: len(blocks.text[block]) <= 10, range(index, max(-1, index - 3), -1)))
    nodes = (node for block in leaf[::-1] or [index] for node in blocks.nodes[block])
    return " ".join(word for node in nodes for word in node.data.split())


def _script_dates(story: Story, language: str | None) -> Iterator[DateCandidate]:
    """The first publication dates in the data that pages hand to their scripts."""
    scripts = story.document.tree.select("script")
    matches = (match for script in scripts for match in _SCRIPT_DATE.finditer(script.text))
    for match in islice(matches, 4):
        if mention := _read(match[1].partition(',"')[0].rstrip(",; "), language):
            yield DateCandidate(mention, DateSource.SCRIPT, Role.UNNAMED)


def _url_dates(story: Story) -> Iterator[DateCandidate]:
    for match in _URL_DATE.finditer(story.url[:2000].partition("?")[0]):
        if mention := first_mention(match[0].replace("_", "-")):
            yield DateCandidate(mention, DateSource.URL, Role.UNNAMED)
            return


def _read(value: str, language: str | None) -> Mention | None:
    return first_mention(value, language) if 6 <= len(value) <= _LONGEST_DATE else None


def _role_of(name: str) -> Role:
    return next((role for role, pattern in _ROLE_NAMES if pattern.search(name)), Role.UNNAMED)


def _roles_in_words(text: str, mentions: list[Mention], label: str) -> list[Role]:
    """What a line calls each of its dates. `label` is the line before, which speaks for a date that opens this one."""
    roles, position = [], 0
    for mention in mentions:
        words = text[position : mention.start][-40:] if mention.start or _YEAR.search(label) else label
        position = mention.end
        # Japanese puts the word after the date.
        if not words and len(after := text[position:]) <= 10 and not after.isascii():
            words = after
        if phrases.MODIFIED.search(words.lower()):
            roles.append(Role.MODIFIED)
        else:
            roles.append(Role.PUBLISHED if phrases.PUBLISHED.search(words.lower()) else Role.UNNAMED)
    return [Role.PUBLISHED, Role.MODIFIED] if roles == [Role.UNNAMED, Role.MODIFIED] else roles
