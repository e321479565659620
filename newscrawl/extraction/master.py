"""Runs the chosen extractors on a page and keeps the best value for each field."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from newscrawl.extraction.notices import is_password_prompt
from newscrawl.extraction.provenance import add_provenance, is_future, precision_of
from newscrawl.extraction.user_code import checked_article, function_name, load_function
from newscrawl.extraction.verdict import is_article, is_menu_page
from newscrawl.records import Article

if TYPE_CHECKING:
    from newscrawl.extraction.document import Document

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

_OWN = "newscrawl_extractor"
DEFAULT_EXTRACTORS = (_OWN,)

# The most accurate first. Each specialist is ahead of the libraries that give its field in passing.
_LIBRARIES = ("date_extractor", "lang_detect_extractor", "newspaper_extractor", "readability_extractor")
_ALIASES = {"newspaper_extractor_no_images": "newspaper_extractor"}

_DATE_FIELDS = ("date_publish", "date_source", "date_precision")
# Only the chosen extractors fill these. No library gives any other field, so ours fills those whatever the choice.
_CHOSEN_FIELDS = ("title", "description", "maintext", "authors", "image_url", "language", *_DATE_FIELDS)
_CRAWL_FIELDS = ("filename", "localpath", "site", "title_rss", "version")
_SINGLE_FIELDS = tuple(
    each.name for each in fields(Article) if each.init and each.name not in _DATE_FIELDS + _CRAWL_FIELDS
)
# Scripts written without spaces count a word for each character.
_WORD = re.compile(r"[\u0e00-\u0e7f\u2e80-\u9fff]|[^\W\u0e00-\u0e7f\u2e80-\u9fff]+")


def extractor_name(name: str) -> str:
    """The proper spelling of a built-in extractor, or a dotted path that is shown to lead to a function."""
    proper = function_name("extractor", name, (_OWN, *_LIBRARIES, *_ALIASES))
    return _ALIASES.get(proper, proper)


def extract(document: Document, extractors: Sequence[str] = DEFAULT_EXTRACTORS) -> Article:
    """The article in a page. `extractors` are names as `extractor_name` returns them."""
    article = own = _own_reading(document)
    if tuple(extractors) != DEFAULT_EXTRACTORS:
        article = _best_of(document, extractors, own)
        if not own.maintext:
            article.is_article = is_article(document.page, article, probability=None)
    if is_password_prompt(document, article):
        article.maintext, article.is_article = None, False
    if article.is_article and is_menu_page(document, article):
        article.is_article = False
    add_provenance(article, document.page, document.locale)
    return article


def _own_reading(document: Document) -> Article:
    from newscrawl.extraction import builtin
    from newscrawl.extraction.builtin.cut import has_whole_text

    if (reading := _attempt(_OWN, document, builtin.read)) is None:
        return Article(is_partial=document.page.is_cut)
    if document.page.is_cut and not has_whole_text(document, reading.passage):
        reading.article.is_partial = True
    reading.article.is_article = is_article(document.page, reading.article, reading.article_probability)
    return reading.article


def _best_of(document: Document, extractors: Sequence[str], own: Article) -> Article:
    """The user's extractors outrank ours, which outranks the libraries."""
    users = [name for name in dict.fromkeys(extractors) if name not in (_OWN, *_LIBRARIES)]
    blank = Article()
    readings = (
        *(_attempt(name, document, partial(_users_reading, name)) for name in users),
        own if _OWN in extractors else replace(own, **{name: getattr(blank, name) for name in _CHOSEN_FIELDS}),
        _libraries_reading(document, extractors, own),
    )
    return _first_values([each for each in readings if each])


def _users_reading(name: str, document: Document) -> Article:
    article = checked_article(load_function("extractor", name)(document))
    if article.date_publish and is_future(article.date_publish, document.page.downloaded):
        article.date_publish = None
    if article.date_publish:
        article.date_source = article.date_source or name
        article.date_precision = article.date_precision or precision_of(article.date_publish)
    return article


def _libraries_reading(document: Document, extractors: Sequence[str], own: Article) -> Article:
    from newscrawl.extraction import libraries

    chosen = (name for name in _LIBRARIES if name in extractors)
    attempts = (_attempt(name, document, partial(getattr(libraries, name), own=own)) for name in chosen)
    readings = [each for each in attempts if each]
    best = _first_values(readings)
    # Each library takes a menu or a site's name for these on some pages, and seldom on the same ones.
    best.title = _most_like(own.title, [each.title for each in readings if each.title])
    best.maintext = _most_like(own.maintext, [each.maintext for each in readings if each.maintext])
    return best


def _first_values(readings: Sequence[Article]) -> Article:
    """Each field from the first reading that has it. A date stays with its source and precision."""
    best = Article()
    for reading in reversed(readings):
        for name in _SINGLE_FIELDS:
            value = getattr(reading, name)
            if value.strip() if isinstance(value, str) else value:
                setattr(best, name, value)
        if reading.date_publish:
            best = replace(best, **{name: getattr(reading, name) for name in _DATE_FIELDS})
    return best


def _most_like(ours: str | None, texts: list[str]) -> str | None:
    """The text that shares most of its words with ours, or the longest where we have none."""
    if not ours or len(texts) < 2:
        return max(texts, key=len, default=None)
    wanted = Counter(_WORD.findall(ours.casefold()))

    def likeness(text: str) -> float:
        words = Counter(_WORD.findall(text.casefold()))
        return (words & wanted).total() / max(1, (words | wanted).total())

    return max(texts, key=likeness)


def _attempt(name: str, document: Document, extractor: Callable[[Document], Result]) -> Result | None:
    try:
        return extractor(document)
    except Exception as error:
        logger.warning("The extractor %s failed (%s: %s) on %s", name, type(error).__name__, error, document.page.url)
        logger.debug("Where %s failed:", name, exc_info=True)
        return None
