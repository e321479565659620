"""Whether a changed text was edited by its publisher, or only holds a counter or a clock."""

import re
from collections import Counter
from collections.abc import Sequence

from newscrawl.extraction.document import Document
from newscrawl.records import Article, Locale, Page
from newscrawl.text import single_spaced
from newscrawl.words import is_shorter_than, words

LONGEST_LABEL = 100
# Counters and time stamps stand above or below the text. A longer run of short lines is a list or a table.
MARGIN_LINES = 3

_NUMBER = re.compile(r"\d[\d.,]*")
_SENTENCE_END = re.compile(r"[.!?。！？।؟][\"'”’»」)]*$")


def is_edited(old: Article, new: Article, neighbours: Sequence[Article] = ()) -> bool:
    """`neighbours` are other articles of the site. A short line that they have too is a part of its template."""
    if old.content_hash == new.content_hash:
        return False
    if (old.title or "").split() != (new.title or "").split():
        return True
    before, after = _lines(old), _lines(new)
    changed = set((Counter(before) - Counter(after)) + (Counter(after) - Counter(before)))
    if [line for line in before if line not in changed] != [line for line in after if line not in changed]:
        return True
    if not any(map(_NUMBER.search, changed)):
        return True
    margins = {*_margins(before), *_margins(after)}
    if not changed <= margins:
        return True
    # A clock's words change with its number, so a line that takes the place of the template's is the template's too.
    template = {_shape(line) for each in neighbours for line in _margins(_lines(each)) if _NUMBER.search(line)}
    sentences = {line for line in changed if _SENTENCE_END.search(line) and _shape(line) not in template}
    return not sentences.isdisjoint(before) or (bool(sentences) and len(after) > len(before))


def still_shows(page: Page, old: Article) -> bool:
    """Whether every line of an earlier reading is still on the page, whatever today's extractor makes of it."""
    shown = b"".join(words(Document(page, Locale()).tree.text))
    lines = _lines(old)
    labels = set(_margins(lines))
    return all(b"".join(words(line)) in shown for line in (old.title or "", *lines) if line not in labels)


def _lines(article: Article) -> list[str]:
    return [single_spaced(line) for line in (article.maintext or "").split("\n") if line.strip()]


def _margins(lines: list[str]) -> list[str]:
    """The few short lines before and after the paragraphs."""
    paragraphs = [at for at, line in enumerate(lines) if not _is_short(line)]
    ends = (lines[: paragraphs[0]], lines[paragraphs[-1] + 1 :]) if paragraphs else ()
    return [line for end in ends if len(end) <= MARGIN_LINES for line in end]


def _is_short(line: str) -> bool:
    return is_shorter_than(line, LONGEST_LABEL)


def _shape(line: str) -> str:
    return _NUMBER.sub("0", line)
