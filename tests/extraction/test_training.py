from random import Random

import numpy as np
import pytest

from newscrawl.extraction.builtin.blocks import read_layout
from newscrawl.extraction.builtin.body import BodyModel, find_body
from newscrawl.extraction.builtin.measures import BlockMeasures
from training import body
from training.block_labels import label_blocks
from training.generated import PageWriter, SourceText
from training.samples import Sample, cross_fit

pytestmark = pytest.mark.slow

TEXTS = [f"Paragraph {word} of the story says that the {word} bridge opened to traffic today." for word in "abcdef"]
STORIES = [SourceText("Harbour bridge opens after years of delay", TEXTS)]


def generated(seed):
    label, html = PageWriter(Random(seed), STORIES).article()
    return Sample(label | {"set": "pages"}, html.encode(), f"site{seed % 3}")


def test_generated_pages_depend_only_on_the_seed():
    assert generated(1) == generated(1) != generated(4)


def test_a_pull_quote_is_told_from_the_paragraph_that_it_repeats():
    html = f"<aside>{TEXTS[2]}</aside><p>Menu</p>" + "".join(f"<p>{text}</p>" for text in TEXTS)
    document = Sample({"url": None}, html.encode(), "site").document()
    targets, _ = label_blocks(
        {"text": "\n".join(TEXTS), "title": ""}, BlockMeasures(document, read_layout(document.tree))
    )
    assert targets.tolist() == [0, 0, 1, 1, 1, 1, 1, 1]


def test_no_page_is_scored_by_a_model_that_saw_its_fold():
    assert cross_fit(set, [0, 1, 0, 2]) == ({0, 1, 2, 3}, [{1, 3}, {0, 2, 3}, {1, 3}, {0, 1, 2}])


def test_a_fitted_model_is_saved_and_finds_the_text_of_a_new_page(tmp_path):
    body.fit([body.prepare(generated(seed)) for seed in range(200)]).save(tmp_path)
    html = "<h1>Bridge</h1>" + "".join(f"<p>{text}</p>" for text in TEXTS[:3]) + "<footer>Gazette</footer>"
    document = Sample({"url": None}, html.encode(), "site").document()
    found = find_body(document, read_layout(document.tree), BodyModel.load(tmp_path))
    assert np.take(found.measures.texts, found.blocks).tolist() == TEXTS[:3]
