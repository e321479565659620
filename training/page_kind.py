"""Fits the model that tells articles from other pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

import numpy as np

from newscrawl.extraction.builtin.body import Body
from newscrawl.extraction.builtin.page_kind import KindEvidence, KindModel, claims_of
from newscrawl.extraction.document import Document
from training.boosting import fit_forest
from training.lexicons import cross_fit_lexicon
from training.samples import Sample

# Losing an article costs more than storing a listing, so articles weigh more.
_SET_WEIGHTS = {"fundus": 4.0, "wcxb": 4.0, "not-articles": 3.5}
_UNLABELLED_WEIGHT = 0.5
_DIRECTIONS = {
    **dict.fromkeys(("size", "paragraphs", "belief", "best_belief", "finished", "largest_holder", "slug_words"), 1),
    **dict.fromkeys(("og_article", "schema_news", "published", "stated_published", "path_dated", "path_story"), 1),
    **dict.fromkeys(("query_id", "text_per_teaser", "has_headline", "main_names", "all_names", "short_texts"), 1),
    **dict.fromkeys(("is_root", "path_listing", "path_shop", "path_forum", "query_listing", "after_teaser"), -1),
    **dict.fromkeys(("schema_listing", "schema_product", "schema_forum", "og_product", "og_profile", "og_website"), -1),
    **dict.fromkeys(("cut_short", "teasers_in_span", "headline_linked", "prices", "linked"), -1),
}
"""Signs that can only speak for (1) or against (-1) an article, whatever this corpus happens to show."""


@dataclass(frozen=True, slots=True)
class KindExample:
    """One page's evidence, and whether it is an article."""

    fold: int
    signs: KindEvidence
    is_article: bool
    weight: float


def prepare(sample: Sample, document: Document, body: Body) -> list[KindExample]:
    """The page as it is, and at an address that says nothing."""
    label = sample.label
    if "is_article" in label:
        is_article, weight = label["is_article"], _SET_WEIGHTS.get(label["set"], 1.0)
    else:
        # The sets without this label are of articles, apart from a few front pages.
        is_article, weight = True, _UNLABELLED_WEIGHT
    examples = []
    if not is_article or not label["url"] or urlsplit(label["url"])[2:4] not in (("", ""), ("/", "")):
        examples.append(KindExample(sample.fold, KindEvidence(claims_of(document), body), is_article, weight))
    page, number = document.page, len(sample.html)
    mute = (None, f"https://example.org/a{number % 97}", f"https://example.org/web/item-no-{number % 97}.html")
    document.page = replace(page, url=mute[number % len(mute)])
    examples.append(KindExample(sample.fold, KindEvidence(claims_of(document), body), is_article, weight / 2))
    document.page = page
    return examples


def fit(examples: Sequence[KindExample]) -> KindModel:
    targets = np.array([[each.is_article] for each in examples], float)
    weights = np.array([[each.weight] for each in examples])
    folds = [each.fold for each in examples]
    signs = examples[0].signs
    fitted = [
        cross_fit_lexicon([each.signs.runs[name] for each in examples], targets, weights, folds, penalty=0.3)
        for name in signs.runs
    ]
    trees = fit_forest(
        np.concatenate([each.signs.row(unseen[page] for _, unseen in fitted) for page, each in enumerate(examples)]),
        targets.ravel(),
        weights=weights.ravel(),
        trees=384,
        learning_rate=0.09,
        feature_fraction=0.15,
        extra_trees=True,
        min_data_in_leaf=40,
        lambda_l2=5,
        monotone_constraints=[_DIRECTIONS.get(name, 0) for name in (*signs.values, *signs.runs)],
    )
    return KindModel(np.array([lexicon for lexicon, _ in fitted]), trees)
