"""Fits the trees that choose a page's title, publication date and authors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from turbohtml import Element

from benchmarks.corpus import Label
from benchmarks.score import folded
from newscrawl.extraction.builtin.blocks import PageLayout
from newscrawl.extraction.builtin.metadata import MetadataModels
from newscrawl.extraction.builtin.metadata.authors import Credit, credit_rows, gather_credits, is_confirmed
from newscrawl.extraction.builtin.metadata.bylines import declared_bylines, shown_bylines
from newscrawl.extraction.builtin.metadata.date_sources import (
    DateCandidate,
    DateSource,
    Role,
    declared_dates,
    undeclared_dates,
)
from newscrawl.extraction.builtin.metadata.dates import Dating, dating_rows, datings, declared_publication
from newscrawl.extraction.builtin.metadata.language import language
from newscrawl.extraction.builtin.metadata.person_names import split_names
from newscrawl.extraction.builtin.metadata.positions import Positions
from newscrawl.extraction.builtin.metadata.story import Story
from newscrawl.extraction.builtin.metadata.title import Headlines
from newscrawl.extraction.builtin.scorer import Floats
from newscrawl.extraction.builtin.trees import Forest
from newscrawl.extraction.document import Document
from training.boosting import fit_forest
from training.samples import Sample

# The product is for news, which is the smallest part of the labelled pages.
_NEWS_WEIGHT = 3.0
_SELF_LABELLED_WEIGHT = 0.5
_ABSENT_WEIGHT = 0.2


@dataclass(frozen=True, slots=True)
class FieldCandidates:
    """The candidates for one field of one page, and which of them are right."""

    rows: Floats
    right: list[bool]
    weight: float = 1


@dataclass(frozen=True, slots=True)
class MetadataExample:
    """One page's candidates for its title, date and authors."""

    titles: list[FieldCandidates]
    dates: list[FieldCandidates]
    authors: list[FieldCandidates]


def prepare(sample: Sample, document: Document, layout: PageLayout, body: Sequence[int]) -> MetadataExample:
    """The choices that a page teaches.

    Trees decide dates and authors where metadata does not, and few labelled pages are like that. So an article with
    good metadata teaches too: its metadata becomes the label, and is hidden from the trees. No label says that a page
    has no date or author, so pages also appear with the right answer taken out.
    """
    label = sample.label
    if not label.get("is_article", True):
        return MetadataExample([], [], [])
    story = Story(document, layout, body)
    headlines = Headlines(story)
    positions = Positions(story, headlines.block)
    return MetadataExample(
        list(_titles(label, headlines)), list(_dates(label, positions)), list(_authors(label, positions))
    )


def fit(examples: Sequence[MetadataExample]) -> MetadataModels:
    return MetadataModels(
        titles=_fit((choice for each in examples for choice in each.titles), trees=250, bins=31),
        dates=_fit((choice for each in examples for choice in each.dates), trees=320, bins=63),
        authors=_fit(choice for each in examples for choice in each.authors),
    )


def _titles(label: Label, headlines: Headlines) -> Iterator[FieldCandidates]:
    if "title" in label:
        right = [folded(each.text) == folded(label["title"]) for each in headlines.candidates]
        yield FieldCandidates(headlines.rows(), right, _weight(label))


def _dates(label: Label, positions: Positions) -> Iterator[FieldCandidates]:
    code = language(positions.story)
    declared = list(declared_dates(positions.story, code))
    sightings = undeclared_dates(positions, code)
    if dating := declared_publication(positions, code, declared):
        published, weight = dating.moment.value, _SELF_LABELLED_WEIGHT
        sightings = [each for each in sightings if each.source is not DateSource.SCRIPT and not _is_meta_tag(each)]
    elif "date" in label:
        published, weight = datetime.fromisoformat(label["date"]), 1
        sightings = declared + sightings
    else:
        return
    candidates = datings(positions.story, code, sightings)
    yield FieldCandidates(
        dating_rows(positions, candidates), [_is_on_day(each, published) for each in candidates], weight
    )
    others = [each for each in candidates if abs((each.day - published.date()).days) > 1]
    others = [each for each in others if each.sighting.role is not Role.MODIFIED]
    yield FieldCandidates(dating_rows(positions, others), [False] * len(others), _ABSENT_WEIGHT)


def _authors(label: Label, positions: Positions) -> Iterator[FieldCandidates]:
    story = positions.story
    declared, shown = list(declared_bylines(story)), list(shown_bylines(positions))
    if "authors" in label:
        # Some labels are whole bylines. The trees learn the names in them.
        names = [name for byline in label["authors"] for name in split_names(byline)]
        yield _author_choice(story, gather_credits(story, declared + shown), names, _weight(label))
    listed = gather_credits(story, (each for each in declared if each.line == "JSON-LD"))
    if is_confirmed(positions, listed):
        yield _author_choice(story, gather_credits(story, shown), [each.name for each in listed], _SELF_LABELLED_WEIGHT)
        keys = {each.key for each in listed}
        credited = {line for each in gather_credits(story, shown) if each.key in keys for line in each.lines}
        others = gather_credits(story, (each for each in shown if each.line not in credited))
        yield _author_choice(story, others, [], _ABSENT_WEIGHT)


def _author_choice(story: Story, candidates: list[Credit], names: list[str], weight: float) -> FieldCandidates:
    wanted = set(map(folded, names))
    return FieldCandidates(credit_rows(story, candidates), [folded(each.name) in wanted for each in candidates], weight)


def _fit(pages: Iterable[FieldCandidates], trees: int = 160, bins: int = 15) -> Forest:
    choices = [each for each in pages if each.right]
    return fit_forest(
        np.concatenate([each.rows for each in choices]),
        np.concatenate([each.right for each in choices]),
        weights=[each.weight for each in choices for _ in each.right],
        trees=trees,
        max_bin=bins,
        extra_trees=True,
        learning_rate=12.5 / trees,
        feature_fraction=0.4,
        min_data_in_leaf=15,
        lambda_l2=3,
    )


def _weight(label: Label) -> float:
    return _NEWS_WEIGHT if label["set"] == "fundus" else 1


def _is_meta_tag(sighting: DateCandidate) -> bool:
    return isinstance(sighting.node, Element) and sighting.node.tag == "meta"


def _is_on_day(dating: Dating, published: datetime) -> bool:
    value = dating.moment.value
    same_zone = value.astimezone(published.tzinfo) if value.tzinfo and published.tzinfo else value
    return published.date() in (value.date(), same_zone.date())
