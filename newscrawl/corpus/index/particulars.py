"""Tells stories that were written from one template from copies of one story."""

from dataclasses import dataclass
from typing import Self

import regex

from newscrawl.corpus.citations import ArticleRecord
from newscrawl.words import words

# A capital inside a sentence.
_NAME = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}+")


@dataclass(frozen=True, slots=True)
class Particulars:
    """What a template leaves open: the names, the figures and the day."""

    site: str | None
    day: str
    words: frozenset[bytes]
    # The words of the headline that the text bears out.
    subjects: frozenset[bytes]
    figures: frozenset[bytes]
    names: frozenset[bytes]

    @classmethod
    def of(cls, record: ArticleRecord) -> Self:
        title, body = frozenset(words(record["title"])), frozenset(words(record["maintext"]))
        figures = frozenset(filter(bytes.isdigit, body))
        names = frozenset(words(" ".join(_NAME.findall(record["maintext"] or ""))))
        return cls(record["site"], (record["date_publish"] or "")[:10], title | body, title & body, figures, names)

    def differ_from(self, other: Self) -> bool:
        """Whether the two are different stories: an edit cuts or adds particulars, but does not replace them."""
        if self.subjects - other.words and other.subjects - self.words:
            return True
        if self.site == other.site and self.names - other.words and other.names - self.words:
            return True
        has_other_figures = bool(self.figures - other.words and other.figures - self.words)
        return has_other_figures and (self.site == other.site or self.day != other.day)
