"""Chooses the blocks that are an article's body.

A quick first pass scores every block. A second pass scores the plausible ones again, knowing their wording and where
they stand among the blocks that the first believed in.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from newscrawl.extraction.builtin.blocks import PageLayout
from newscrawl.extraction.builtin.features import Shortlist, first_pass
from newscrawl.extraction.builtin.measures import BlockMeasures
from newscrawl.extraction.builtin.network import Network
from newscrawl.extraction.builtin.outline import Numbers
from newscrawl.extraction.builtin.scorer import MODELS
from newscrawl.extraction.document import Document

_SURE_ENOUGH = 0.45
_SHARE_OF_BEST = 0.6
_SURE = 0.6
_BENEFIT_OF_DOUBT = 1.4
"""For a block between two sure ones."""
_LONGEST_REFRAIN = 50


@dataclass(frozen=True, slots=True)
class BodyModel:
    """The two networks that score blocks as body text, and their lexicons."""

    names: Numbers
    """The lexicon for the names of all the boxes around a block."""
    first: Network
    labels: Numbers
    """The lexicon for the names of the elements nearest to a block."""
    words: Numbers
    second: Network

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "body_lexicons.npz", allow_pickle=False) as lexicons:
            first, second = Network.load(folder / "body_first.npz"), Network.load(folder / "body_second.npz")
            return cls(first=first, second=second, **lexicons)

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / "body_lexicons.npz", names=self.names, labels=self.labels, words=self.words)
        self.first.save(folder / "body_first.npz")
        self.second.save(folder / "body_second.npz")

    def beliefs(self, measures: BlockMeasures) -> Numbers:
        """Each block's probability of being body text."""
        name_scores = measures.names.scores(self.names)
        rows = first_pass(measures, name_scores)
        shortlist = Shortlist(measures, name_scores, rows, self.first.probabilities(rows))
        beliefs = np.zeros(len(rows))
        second = self.second.probabilities(shortlist.rows(self.labels, self.words))
        beliefs[shortlist.blocks] = np.where(shortlist.points_elsewhere, 0, second)
        return beliefs


@cache
def shipped_body_model() -> BodyModel:
    return BodyModel.load(MODELS)


@dataclass(frozen=True, slots=True)
class Body:
    """The blocks that were chosen as an article's text, with every block's measures and score."""

    measures: BlockMeasures
    beliefs: Numbers
    blocks: list[int]
    """The indices of the chosen blocks, ascending."""


def find_body(document: Document, layout: PageLayout, model: BodyModel | None = None) -> Body:
    """`layout` must have at least one block."""
    measures = BlockMeasures(document, layout)
    beliefs = (model or shipped_body_model()).beliefs(measures)
    return Body(measures, beliefs, choose_blocks(measures, beliefs))


def choose_blocks(measures: BlockMeasures, beliefs: Numbers) -> list[int]:
    beliefs = np.where(measures.is_headline, 0, beliefs)
    sure = (beliefs > _SURE).nonzero()[0]
    if len(sure):
        beliefs[sure[0] : sure[-1]] *= _BENEFIT_OF_DOUBT
    # On a page where nothing is convincing, the best that there is serves better than no text.
    chosen = (beliefs > min(_SURE_ENOUGH, _SHARE_OF_BEST * beliefs.max())).nonzero()[0]
    return _without_copies(measures, chosen)


def _without_copies(measures: BlockMeasures, chosen: Numbers) -> list[int]:
    """Pull quotes and layouts for other screen sizes repeat text. A repeat among siblings is the author's own."""
    if len(set(measures.first_copy[chosen].tolist())) == len(chosen):
        return list(chosen.tolist())
    parents = measures.outline.parent[measures.outline.box[chosen]]
    company = np.bincount(parents, measures.size[chosen])[parents]
    # The copy to keep is the one with most text beside it.
    order = np.argsort(-company, kind="stable")
    homes: dict[str, int] = {}
    return sorted(
        index
        for index, parent in zip(chosen[order].tolist(), parents[order].tolist(), strict=True)
        if len(text := measures.texts[index]) <= _LONGEST_REFRAIN or homes.setdefault(text, parent) == parent
    )
