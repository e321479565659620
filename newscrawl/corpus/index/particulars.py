"""Tells stories that were written from one template from copies of one story."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import regex

from newscrawl.corpus.citations import ArticleRecord
from newscrawl.words import words

# A capital inside a sentence.
_NAME = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}+")
_NEIGHBOURS = 2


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
    # For each of these, hashes of the words just before it and of those just after it.
    contexts: dict[bytes, set[int]]

    @classmethod
    def of(cls, record: ArticleRecord) -> Self:
        title, text = frozenset(words(record["title"])), words(record["maintext"])
        body = frozenset(text)
        subjects, figures = title & body, frozenset(filter(bytes.isdigit, body))
        names = frozenset(words(" ".join(_NAME.findall(record["maintext"] or ""))))
        contexts, wanted = defaultdict[bytes, set[int]](set), subjects | figures | names
        for at, word in enumerate(text):
            if word in wanted:
                before, after = text[max(0, at - _NEIGHBOURS) : at], text[at + 1 : at + 1 + _NEIGHBOURS]
                contexts[word] |= {hash(("before", *before)), hash(("after", *after))}
        return cls(
            record["site"], (record["date_publish"] or "")[:10], title | body, subjects, figures, names, contexts
        )

    def differ_from(self, other: Self) -> bool:
        """Whether the two are different stories: an edit cuts or adds particulars, but does not replace them."""

        def are_replaced(ours: frozenset[bytes], theirs: frozenset[bytes]) -> bool:
            return not self._contexts_of(ours - other.words).isdisjoint(other._contexts_of(theirs - self.words))

        is_one_site = self.site == other.site
        return (
            are_replaced(self.subjects, other.subjects)
            or (is_one_site and are_replaced(self.names, other.names))
            or ((is_one_site or self.day != other.day) and are_replaced(self.figures, other.figures))
        )

    def _contexts_of(self, particulars: frozenset[bytes]) -> set[int]:
        return {context for word in particulars for context in self.contexts.get(word, ())}
