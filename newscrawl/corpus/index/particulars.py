"""Tells stories that were written from one template from copies of one story."""

from dataclasses import dataclass
from typing import Self

from newscrawl.corpus.citations import Record
from newscrawl.text import words


@dataclass(frozen=True, slots=True)
class Particulars:
    """What a template leaves open: the names in the headline, the figures and the day."""

    site: str | None
    day: str
    words: frozenset[bytes]
    # The words of the headline that the text bears out.
    subjects: frozenset[bytes]
    figures: frozenset[bytes]

    @classmethod
    def of(cls, record: Record) -> Self:
        title, body = frozenset(words(record["title"])), frozenset(words(record["maintext"]))
        figures = frozenset(filter(bytes.isdigit, body))
        return cls(record["site"], (record["date_publish"] or "")[:10], title | body, title & body, figures)

    def differ_from(self, other: Self) -> bool:
        """An editor cuts and adds. Only another story has particulars of its own in place of the first one's."""
        if self.subjects - other.words and other.subjects - self.words:
            return True
        has_other_figures = bool(self.figures - other.words and other.figures - self.words)
        return has_other_figures and (self.site == other.site or self.day != other.day)
