"""Every field of an article but its text."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from newscrawl.extraction.builtin.blocks import PageLayout
from newscrawl.extraction.builtin.metadata import declared
from newscrawl.extraction.builtin.metadata.authors import read_authors
from newscrawl.extraction.builtin.metadata.dates import read_date
from newscrawl.extraction.builtin.metadata.language import language
from newscrawl.extraction.builtin.metadata.positions import Positions
from newscrawl.extraction.builtin.metadata.story import Story
from newscrawl.extraction.builtin.metadata.title import Headlines
from newscrawl.extraction.builtin.scorer import MODELS
from newscrawl.extraction.builtin.trees import Forest
from newscrawl.extraction.document import Document
from newscrawl.records import Article

logger = logging.getLogger(__name__)

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class MetadataModels:
    """The trees that score candidates."""

    titles: Forest
    dates: Forest
    authors: Forest

    def save(self, folder: Path) -> None:
        for name in self.__slots__:
            getattr(self, name).save(folder / f"{name}.npz")


@cache
def shipped_models() -> MetadataModels:
    return MetadataModels(*(Forest.load(MODELS / f"{name}.npz") for name in MetadataModels.__slots__))


def read_metadata(
    document: Document, layout: PageLayout, body: Sequence[int], models: MetadataModels | None = None
) -> Article:
    """Read the fields of the page whose article is the blocks `body`. A failure in one costs only that field."""
    models = models or shipped_models()
    story = Story(document, layout, body)

    def attempt(field: str, read: Callable[[Story], Value]) -> Value | None:
        try:
            return read(story)
        except Exception:
            logger.warning("Could not read the %s of %s", field, document.page.url, exc_info=True)
            return None

    code = attempt("language", language)
    headlines = attempt("headings", Headlines)
    positions = Positions(story, headlines.block if headlines else story.body_start)
    dating = attempt("date", lambda _: read_date(positions, code, models.dates))
    return Article(
        url=document.page.url,
        title=attempt("title", lambda _: headlines.best(models.titles)) if headlines else None,
        title_page=attempt("page title", lambda _: story.page_title),
        description=attempt("description", declared.description),
        authors=attempt("authors", lambda _: read_authors(positions, models.authors)) or [],
        date_publish=dating.moment.value if dating else None,
        date_precision=dating.moment.precision if dating else None,
        date_source=dating.source if dating else None,
        image_url=attempt("image", declared.image_url),
        language=code,
        section=attempt("section", declared.section),
        tags=attempt("tags", declared.tags) or [],
        canonical_url=attempt("canonical URL", declared.canonical_url),
        paywalled=bool(attempt("paywall", declared.paywalled)),
    )
