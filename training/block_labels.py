"""Turn a page's labels into a target and a weight for each of its blocks."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from benchmarks.corpus import Label
from benchmarks.score import folded, tokens
from newscrawl.extraction.builtin.measures import BlockMeasures
from newscrawl.extraction.builtin.outline import Numbers
from newscrawl.extraction.builtin.region import page_layout
from newscrawl.extraction.document import Document
from newscrawl.text import single_spaced

_SHINGLE = 4
_PAGE_WEIGHT = 40
_SNIPPET_WEIGHT = 1.5


@dataclass(frozen=True, slots=True)
class LabelledPage:
    """A page's blocks, with the target and the weight of each."""

    measures: BlockMeasures
    targets: Numbers
    weights: Numbers


def label_page(label: Label, document: Document) -> LabelledPage | None:
    """None if the labels say nothing about any block of the page."""
    layout = page_layout(document.tree)
    if not layout.blocks:
        return None
    measures = BlockMeasures(document, layout)
    targets, weights = label_blocks(label, measures)
    return LabelledPage(measures, targets, weights) if weights.any() else None


def label_blocks(label: Label, measures: BlockMeasures) -> tuple[Numbers, Numbers]:
    """Targets between 0 and 1, and weights, which are 0 where the labels say nothing."""
    return _from_text(label, measures) if "text" in label else _from_snippets(label, measures)


def _from_text(label: Label, measures: BlockMeasures) -> tuple[Numbers, Numbers]:
    words = [tokens(text) for text in measures.texts]
    counts = np.array([len(each) for each in words])
    gold = tokens(label["text"])
    # Aligning in order tells a paragraph from the pull quote or teaser that repeats it.
    matcher = SequenceMatcher(None, _shingles([word for each in words for word in each]), _shingles(gold), False)
    matched = np.zeros(counts.sum())
    for start, _, size in matcher.get_matching_blocks()[:-1]:
        matched[start : start + size + _SHINGLE - 1] = 1
    share = np.bincount(measures.outline.positions.repeat(counts), matched, len(words)) / np.maximum(counts, 1)
    targets = (share > 0.5).astype(float)
    if matched.sum() < 0.7 * len(gold) or not targets.any():
        return targets, np.zeros(len(words))

    # The score is a mean over pages of shares of words, so a block matters by its share of its page.
    weights = 0.15 + np.minimum(_PAGE_WEIGHT * counts / len(gold), 4)
    first, last = np.flatnonzero(targets)[[0, -1]]
    whole, lines = folded(label["text"]), {folded(line) for line in label["text"].splitlines()}
    optional = folded(" ".join(label.get("optional", [])))
    for index in np.flatnonzero(targets == 0):
        text = folded(measures.texts[index])
        if first < index < last and (not text or text in lines):
            weights[index] = 0
        elif len(text) > 40 and text in optional and text != folded(label["title"]):
            targets[index], weights[index] = 1, 0.3 * (measures.first_copy[index] == index)
        elif len(text) > 40 and text in whole:
            weights[index] *= 0.2
    return targets, weights


def _from_snippets(label: Label, measures: BlockMeasures) -> tuple[Numbers, Numbers]:
    targets, weights = np.zeros(len(measures.texts)), np.zeros(len(measures.texts))
    for key, target in ("without", 0), ("with", 1):
        for snippet in label[key]:
            wanted = single_spaced(snippet)
            found = [index for index, text in enumerate(measures.texts) if wanted in text]
            if found and (not target or len(found) == 1):
                targets[found], weights[found] = target, _SNIPPET_WEIGHT / len(found)
    kept = np.flatnonzero(targets)
    # Between two passages of the body, whatever the same template made is body too.
    if len(kept) > 1:
        between = np.arange(kept[0], kept[-1])
        alike = np.isin(measures.name_path[between], measures.name_path[kept]) & (weights[between] == 0)
        alike = between[alike & (measures.linked[between] < 0.5) & (measures.size[between] > 80)]
        targets[alike], weights[alike] = 1, min(0.5, 5 / max(1, len(alike)))
    return targets, weights


def _shingles(words: list[str]) -> list[tuple[str, ...]]:
    return [tuple(words[start : start + _SHINGLE]) for start in range(len(words) - _SHINGLE + 1)]
