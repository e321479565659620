"""The authors: the names that the page's metadata and bylines support best."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from newscrawl.extraction.builtin.blocks import PageLayout
from newscrawl.extraction.builtin.metadata import phrases
from newscrawl.extraction.builtin.metadata.bylines import (
    Byline,
    BylineSource,
    declared_bylines,
    linked_bylines,
    shown_bylines,
)
from newscrawl.extraction.builtin.metadata.person_names import is_name_shaped
from newscrawl.extraction.builtin.metadata.positions import Positions
from newscrawl.extraction.builtin.metadata.story import Story
from newscrawl.extraction.builtin.scorer import Floats
from newscrawl.extraction.builtin.trees import Forest
from newscrawl.extraction.document import Document
from newscrawl.text import comparable

_MOST_CANDIDATES = 100
_LEAST_CHANCE = 0.2
_LEAST_CHANCE_APART = 0.7
"""For a further name that shares no line with the likeliest one."""


@dataclass(slots=True)
class Credit:
    """A name that could be an author's, with the bylines that have it."""

    name: str
    key: str
    is_site: bool
    bylines: list[Byline] = field(default_factory=list)

    @property
    def lines(self) -> set[int | str]:
        return {byline.line for byline in self.bylines}


def read_authors(positions: Positions, forest: Forest) -> list[str]:
    story = positions.story
    declared = list(declared_bylines(story))
    listed = gather_credits(story, (each for each in declared if each.source is BylineSource.JSON_LD))
    if len(listed) == 1 and _is_editor(positions, listed[0].name):
        declared, listed = [each for each in declared if each.names != [listed[0].name]], []
    if (story.is_news and any(not each.is_site for each in listed)) or is_confirmed(positions, listed):
        return _names(_with_co_authors(positions, listed, declared))
    candidates = gather_credits(story, (*declared, *shown_bylines(positions)))
    if not candidates:
        return []
    chances = forest.probabilities(credit_rows(story, candidates))
    # What merely looks like a name is as often a heading, so it needs twice the support.
    chances /= [2 if all(byline.is_bare for byline in each.bylines) else 1 for each in candidates]
    likeliest = candidates[int(chances.argmax())]
    if chances.max() < _LEAST_CHANCE:
        return _names(listed or [each for each in candidates if _is_tagged_person(each)])
    if likeliest in candidates[: len(listed)] and len(listed) > 1:
        return _names(listed)
    chosen = [
        each
        for each, chance in zip(candidates, chances, strict=True)
        if chance >= (chances.max() / 3 if each.lines & likeliest.lines else _LEAST_CHANCE_APART)
    ]
    # `Ada` beside `Ada Example` is the same person.
    return _names([each for each in chosen if not any(other.name.startswith(f"{each.name} ") for other in chosen)])


def declared_authors(document: Document) -> list[str]:
    """The names in JSON-LD, or else in the `author` meta tag, without a look at the page's text."""
    story = Story(document, PageLayout(), ())
    declared = list(declared_bylines(story))
    by_source = (
        [each for each in declared if each.source is source] for source in (BylineSource.JSON_LD, BylineSource.META)
    )
    return next(filter(None, (_names(gather_credits(story, bylines)) for bylines in by_source)), [])


def _with_co_authors(positions: Positions, listed: list[Credit], declared: list[Byline]) -> list[Credit]:
    """Many sites' JSON-LD has room for one name. The others stand beside it in a meta tag, or link to profiles."""
    if len(listed) > 1:
        return listed
    first = listed[0]
    found = gather_credits(positions.story, (*declared, *linked_bylines(positions, first.name)))
    lines = {line for each in found if each.key == first.key for line in each.lines}
    others = (each for each in found if each.lines & lines and first.key not in each.key and each.key not in first.key)
    return [first, *(each for each in others if is_name_shaped(each.name))]


def _is_editor(positions: Positions, name: str) -> bool:
    """Whether the page credits someone with the editing. JSON-LD often names whoever put the text online."""
    texts = positions.story.layout.blocks.text
    lines = (texts[index] for index in positions.usual_lines if name in texts[index])
    return any(phrases.EDITED_BY.search(line.partition(name)[0].lower()) for line in lines)


def _is_tagged_person(credit: Credit) -> bool:
    """Whether the `author` meta tag has this name alone. Sites and web agencies also put their own names there."""
    is_tagged = any(byline.source is BylineSource.META and len(byline.names) == 1 for byline in credit.bylines)
    is_caseless = credit.name.lower() == credit.name.upper()
    is_personal = credit.name.count(" ") <= 2 and (is_caseless or is_name_shaped(credit.name))
    return is_tagged and is_personal and not credit.is_site


def _names(credited: list[Credit]) -> list[str]:
    """Beside a person's name, the site's is that of an employer and not of another author."""
    has_person = any(not each.is_site and not each.name.isupper() for each in credited)
    return [each.name for each in credited if not (has_person and each.is_site)]


def is_confirmed(positions: Positions, listed: list[Credit]) -> bool:
    """Whether readers see a name that JSON-LD lists. It is otherwise often the site, or whoever uploaded the text."""
    names = [each.name.casefold() for each in listed if not each.is_site and len(each.name) > 4]
    if not names:
        return False
    texts = positions.story.layout.blocks.text
    shown = " ".join([texts[index][:300] for index in positions.usual_lines]).casefold()
    return any(name in shown for name in names)


def gather_credits(story: Story, bylines: Iterable[Byline]) -> list[Credit]:
    by_key: dict[str, Credit] = {}
    for byline in bylines:
        for name in byline.names:
            key = comparable(name)
            if key not in by_key and len(by_key) < _MOST_CANDIDATES:
                by_key[key] = Credit(name, key, _is_site(story, name, key))
            if key in by_key:
                by_key[key].bylines.append(byline)
    return list(by_key.values())


def _is_site(story: Story, name: str, key: str) -> bool:
    words = set(map(comparable, name.replace(".", " ").split()))
    # A short label of the host, such as `amp` or `time`, is also found inside people's names.
    return any(key in site or site in words or (len(site) > 5 and site in key) for site in story.site_names)


def credit_rows(story: Story, candidates: list[Credit]) -> Floats:
    counts = [[0] * len(BylineSource) for _ in candidates]
    for each, count in zip(candidates, counts, strict=True):
        for byline in each.bylines:
            count[byline.source] += 1
    totals = [sum(map(bool, column)) for column in zip(*counts, strict=True)]
    strongest = [max(each.bylines, key=lambda byline: byline.strength) for each in candidates]
    top_strength = max((byline.strength for byline in strongest), default=0)
    declared_people = sum(any(count[:2]) and not each.is_site for each, count in zip(candidates, counts, strict=True))
    rows = []
    for each, count, byline in zip(candidates, counts, strongest, strict=True):
        words = each.name.split()
        rows.append([
            *count,
            *totals,
            sum(map(bool, count)),
            declared_people,
            story.is_news,
            each.bylines[0].is_organisation,
            each.is_site,
            len(words),
            len(each.name),
            sum(not word[0].islower() for word in words) / len(words),
            each.name.isupper(),
            sum(each.key in other.key for other in candidates),
            sum(other.key in each.key for other in candidates),
            len(byline.names),
            comparable(byline.names[0]) == each.key,
            byline.strength,
            byline.strength - top_strength,
            *byline.wording,
            *byline.position,
        ])  # fmt: skip
    return np.array(rows, np.float32)
