"""Rebuild the built-in extractor's models, and report their accuracy on domains that they were not fitted to."""

import argparse
import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.extractors import article_fields
from benchmarks.score import page_scores, summarise
from newscrawl.extraction.builtin.body import find_body
from newscrawl.extraction.builtin.reading import Models, read
from newscrawl.extraction.builtin.region import page_layout
from newscrawl.extraction.builtin.scorer import MODELS
from training import body, metadata, page_kind
from training.samples import FOLDS, UNREAD_FOLD, Sample, read_samples
from training.variants import variants

logger = logging.getLogger("training")

_PLAIN_URL = "https://example.org/news/report-number-7.html"


def fit_models(real: Sequence[Sample], made: Sequence[Sample]) -> dict[int | None, Models]:
    """For each fold the models that have not seen it, and under None those fitted to every page."""
    held_folds = (*range(FOLDS), None)
    blocks = [example for sample in (*real, *made) if (example := body.prepare(sample))]
    bodies = {}
    for held in held_folds:
        logger.info("Fitting the body model %s", "to every fold" if held is None else f"without fold {held}")
        bodies[held] = body.fit([each for each in blocks if each.fold != held])
    del blocks

    logger.info("Fitting the other models")
    kinds, fields = [], []
    for number, sample in enumerate((*real, *made)):
        document = sample.document()
        layout = page_layout(document.tree)
        found = find_body(document, layout, bodies[sample.fold]) if layout.blocks else None
        if found:
            kinds += page_kind.prepare(sample, document, found)
        if number < len(real):
            fields.append((sample.fold, metadata.prepare(sample, document, layout, found.blocks if found else [])))
    return {
        held: Models(
            bodies[held],
            page_kind.fit([each for each in kinds if each.fold != held]),
            metadata.fit([each for fold, each in fields if fold != held]),
        )
        for held in held_folds
    }


def report(samples: Sequence[Sample], models: dict[int | None, Models]) -> None:
    everywhere, unread = defaultdict(list), defaultdict(list)
    for sample in samples:
        article = read(sample.document(), models[sample.fold]).article
        scores = page_scores(sample.label, article_fields(article))
        if "kept" in scores:
            moved = replace(sample, label=sample.label | {"url": _PLAIN_URL})
            scores["kept_at_plain_url"] = read(moved.document(), models[sample.fold]).article.is_article
        everywhere[sample.label["set"]].append(scores)
        if sample.fold == UNREAD_FOLD:
            unread[sample.label["set"]].append(scores)
    for heading, by_set in ("Out of fold", everywhere), ("The unread fold alone", unread):
        print(heading)
        for name, rows in by_set.items():
            print(f"  {name:<13}", json.dumps(summarise(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder of SET.tar.xz archives")
    parser.add_argument("--output", type=Path, default=MODELS, help="where the models go (default: the package)")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    real = read_samples(args.corpus)
    made = list(variants(real))
    models = fit_models(real, made)
    args.output.mkdir(parents=True, exist_ok=True)
    models[None].save(args.output)
    report([*real, *made], models)


if __name__ == "__main__":
    main()
