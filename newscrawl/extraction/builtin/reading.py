"""Runs the built-in extractor on one page: its body, its metadata, and whether it is an article."""

import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from newscrawl.extraction.builtin import embedded, metadata
from newscrawl.extraction.builtin.body import BodyModel, find_body, shipped_body_model
from newscrawl.extraction.builtin.page_kind import KindModel, shipped_kind_model
from newscrawl.extraction.builtin.passage import Passage
from newscrawl.extraction.builtin.region import page_layout
from newscrawl.extraction.document import Document
from newscrawl.records import Article

logger = logging.getLogger(__name__)

_ARTICLE_THRESHOLD = 0.58
_SHORT_TEXT = 1000
_NO_TEXT = 200
_MUCH_LONGER = 2


@dataclass(frozen=True, slots=True)
class Models:
    """All trained models of the built-in extractor."""

    body: BodyModel
    kind: KindModel
    metadata: metadata.MetadataModels

    def save(self, folder: Path) -> None:
        for model in self.body, self.kind, self.metadata:
            model.save(folder)


@cache
def shipped_models() -> Models:
    return Models(shipped_body_model(), shipped_kind_model(), metadata.shipped_models())


@dataclass(frozen=True, slots=True)
class BuiltinResult:
    """The extracted article, the blocks of its text, and the probability that the page is an article."""

    article: Article
    passage: Passage
    """The blocks behind `article.maintext`."""
    article_probability: float


def read(document: Document, models: Models | None = None) -> BuiltinResult:
    models = models or shipped_models()
    layout = page_layout(document.tree)
    blocks: list[int] = []
    probability = 0.0
    if layout.blocks:
        try:
            body = find_body(document, layout, models.body)
            blocks = body.blocks
            probability = models.kind.article_probability(document, body)
        except Exception:
            logger.warning("Could not judge the text of %s", document.page.url, exc_info=True)
    passage = Passage(layout, blocks)
    article = metadata.read_metadata(document, layout, passage.blocks, models.metadata)

    # Text that a paywall withholds from readers is not taken from the page's data either.
    if not article.paywalled and (carried := _carried_instead(document, passage)):
        passage = carried
        if _declares_one_article(document):
            probability = 1.0
    article.maintext = passage.text or None
    article.is_article = bool(article.maintext) and probability >= _ARTICLE_THRESHOLD
    return BuiltinResult(article, passage, probability)


def _carried_instead(document: Document, shown: Passage) -> Passage | None:
    """The body in the page's data, if the page shows much less."""
    length = len(shown.text)
    if length >= _SHORT_TEXT:
        return None
    source = embedded.stated_body(document)
    if not source and length < _NO_TEXT:
        source = embedded.scripted_body(document)
    if len(source) <= _MUCH_LONGER * length:
        return None
    layout = embedded.layout_of(source)
    carried = Passage(layout, range(len(layout.blocks)))
    return carried if len(carried.text) > _MUCH_LONGER * length else None


def _declares_one_article(document: Document) -> bool:
    articles = {str(entity.get("headline")) for entity in document.json_ld if entity.get("articleBody")}
    return len(articles) == 1 or (not articles and (document.first_meta("og:type") or "").lower() == "article")
