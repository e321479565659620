"""Fits the model that chooses an article's blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from newscrawl.extraction.builtin.body import BodyModel
from newscrawl.extraction.builtin.features import Shortlist, first_pass
from newscrawl.extraction.builtin.measures import BlockMeasures
from newscrawl.extraction.builtin.network import Network
from newscrawl.extraction.builtin.outline import Numbers
from newscrawl.extraction.builtin.scorer import Floats
from training.block_labels import label_page
from training.lexicons import ancestry_matrix, cross_fit_lexicon, fit_lexicon, run_matrix
from training.networks import fit_network
from training.samples import Sample, cross_fit

# News counts most, and made-up pages only have to cover what the real ones lack.
_SET_WEIGHTS = {"fundus": 2.5, "trafilatura": 2.0, "shortened": 0.1, "generated": 0.1}
_HEAVIEST_PAGE = 150
_MENU_ITEMS_KEPT = 0.2
_USUAL_PAGES = 0.97
_LOWEST_CAP = 100
"""Spares shares and flags, however seldom they are set."""


@dataclass(frozen=True, slots=True)
class BodyExample:
    """One page's labelled blocks, for fitting the body model."""

    fold: int
    measures: BlockMeasures
    targets: Numbers
    weights: Numbers
    ancestry: sparse.csr_array
    """The boxes around each block that has a weight."""
    names: sparse.csr_array


def prepare(sample: Sample) -> BodyExample | None:
    if "text" not in sample.label and "with" not in sample.label:
        return None
    if not (page := label_page(sample.label, sample.document())):
        return None
    measures, targets, weights = page.measures, page.targets, page.weights
    weights *= _SET_WEIGHTS.get(sample.label["set"], 1) / max(1, weights.sum() / _HEAVIEST_PAGE)
    # Menu items are most of the blocks and teach little, so a few stand in for the rest.
    in_menu = (targets == 0) & (measures.size < 60) & (measures.linked > 0.9) & ("text" in sample.label)
    drawn = np.random.default_rng(len(sample.html)).random(len(weights)) < _MENU_ITEMS_KEPT
    weights = np.where(in_menu, weights * drawn / _MENU_ITEMS_KEPT, weights)
    ancestry = ancestry_matrix(measures.outline)[weights > 0]
    used = np.unique(ancestry.indices)
    return BodyExample(sample.fold, measures, targets, weights, ancestry[:, used], run_matrix(measures.names)[used])


def fit(examples: Sequence[BodyExample]) -> BodyModel:
    folds = [each.fold for each in examples]

    def fit_names(pages: list[int]) -> Numbers:
        chosen = [examples[page] for page in pages]
        ancestry = sparse.block_diag([each.ancestry for each in chosen], "csr")
        names = sparse.vstack([each.names for each in chosen], "csr")
        targets = np.concatenate([each.targets[each.weights > 0] for each in chosen])
        weights = np.concatenate([each.weights[each.weights > 0] for each in chosen])
        return fit_lexicon([ancestry, names], targets, weights, penalty=30)

    names, unseen_names = cross_fit(fit_names, folds)
    name_scores = [each.measures.names.scores(lexicon) for each, lexicon in zip(examples, unseen_names, strict=True)]
    rows = [first_pass(each.measures, scores) for each, scores in zip(examples, name_scores, strict=True)]

    def fit_first(pages: list[int]) -> Network:
        parts = [(rows[page], examples[page].targets, examples[page].weights) for page in pages]
        return fit_network(*_known(parts), units=32, steps=1200, decay=0.5, dropout=0.1)

    first, unseen_first = cross_fit(fit_first, folds)
    shortlists = [
        Shortlist(each.measures, name_scores[page], rows[page], unseen_first[page].probabilities(rows[page]))
        for page, each in enumerate(examples)
    ]
    targets = [each.targets[shortlist.blocks] for each, shortlist in zip(examples, shortlists, strict=True)]
    weights = [each.weights[shortlist.blocks] for each, shortlist in zip(examples, shortlists, strict=True)]
    labels, unseen_labels = cross_fit_lexicon([each.labels for each in shortlists], targets, weights, folds, 6)
    words, unseen_words = cross_fit_lexicon([each.words for each in shortlists], targets, weights, folds, 2)
    second_rows = [each.rows(unseen_labels[page], unseen_words[page]) for page, each in enumerate(shortlists)]
    parts = list(zip(second_rows, targets, weights, strict=True))
    second = fit_network(*_known(parts), units=48, steps=1600, decay=0.7, dropout=0.15)
    return BodyModel(names, _narrowed(first, rows), labels, words, _narrowed(second, second_rows))


def _narrowed(network: Network, pages: Sequence[Floats]) -> Network:
    """Cap sizes and counts at what usual pages reach. The few longer ones are too odd to learn long articles from."""
    usual = np.quantile([rows.max(axis=0) for rows in pages], _USUAL_PAGES, axis=0)
    return replace(network, highest=np.minimum(network.highest, np.maximum(usual, _LOWEST_CAP), dtype=np.float32))


def _known(parts: Sequence[tuple[Floats, Numbers, Numbers]]) -> tuple[Floats, Numbers, Numbers]:
    """The rows, targets and weights of all pages, without the blocks that have no weight."""
    rows, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    known = weights > 0
    return rows[known], targets[known], weights[known]
