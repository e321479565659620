"""The labelled pages, split into folds by domain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from tldextract import TLDExtract

from benchmarks.corpus import Label, pages
from newscrawl.extraction.document import Document
from newscrawl.records import Locale, Page

Model = TypeVar("Model")

FOLDS = 5
UNREAD_FOLD = 4
"""Nobody looks at this fold's pages, so its figures also check the rules that were written by hand."""


@dataclass(frozen=True, slots=True)
class Sample:
    """One labelled page of the corpus."""

    label: Label
    html: bytes
    site: str
    """The domain without its suffix, so that a publisher's national editions count as one site."""

    @property
    def fold(self) -> int:
        return crc32(self.site.encode()) % FOLDS

    def document(self) -> Document:
        return Document(Page(self.label["url"], self.html), Locale())


def read_samples(corpus: Path, sets: Sequence[str] = ()) -> list[Sample]:
    split_domain = TLDExtract(suffix_list_urls=(), cache_dir=None)
    return [Sample(label, html, split_domain(label["url"] or "").domain) for label, html in pages(corpus, sets)]


def cross_fit(fit: Callable[[list[int]], Model], folds: Sequence[int]) -> tuple[Model, list[Model]]:
    """The model of all pages, and for each page a model that has not seen its fold. `fit` takes page numbers.

    A later stage must learn from the scores of the latter, since new pages will get scores no better than those.
    """
    without = {held: fit([page for page, fold in enumerate(folds) if fold != held]) for held in sorted(set(folds))}
    return fit(list(range(len(folds)))), [without[fold] for fold in folds]
