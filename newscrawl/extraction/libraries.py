"""news-please's four extractors. Each also gets `own`, what `newscrawl_extractor` read from the page."""

import re
import sys
from functools import cache
from typing import Any
from urllib.parse import urljoin

import turbohtml

from newscrawl.extraction.builtin.metadata.authors import declared_authors
from newscrawl.extraction.builtin.metadata.person_names import split_names
from newscrawl.extraction.document import Document
from newscrawl.extraction.provenance import is_future, precision_of
from newscrawl.records import Article
from newscrawl.text import single_spaced

# lxml, on which newspaper and readability are built, refuses these.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_READABILITY_HAS_NO_TITLE = "[no-title]"


def date_extractor(document: Document, own: Article) -> Article:
    return Article(date_publish=own.date_publish, date_source=own.date_source, date_precision=own.date_precision)


def newspaper_extractor(document: Document, own: Article) -> Article:
    import newspaper

    parsed = newspaper.Article(document.base_url or "http://unknown.invalid/", config=_newspaper_config(own.language))
    # Tidying up would create a folder, to look in it for files that nothing writes.
    parsed.release_resources = lambda: None
    parsed.set_html(_markup(document))
    parsed.parse()
    article = Article(
        title=_line(parsed.title),
        description=_line(parsed.meta_description),
        maintext=_paragraphs(parsed.text),
        # newspaper3k does not read JSON-LD, as the newspaper4k in news-please does.
        authors=declared_authors(document) or _names(parsed.authors),
        language=parsed.meta_lang or None,
    )
    if image := parsed.extractor.get_meta_img_url("", parsed.clean_doc) or parsed.top_image:
        article.image_url = urljoin(document.base_url, image)
    # Given the URL, newspaper prefers it to the metadata, and completes `/2024/06/` with today's day.
    published = parsed.extractor.get_publishing_date("", parsed.clean_doc)
    if published and not is_future(published, document.page.downloaded):
        article.date_publish, article.date_source = published, "newspaper"
        article.date_precision = precision_of(published)
    return article


def _newspaper_config(language: str | None) -> Any:
    from newspaper import Config
    from newspaper.text import StopWords
    from newspaper.utils import get_available_languages

    class StopCharacters(StopWords):  # type: ignore[misc]
        """newspaper's stop words, counted by characters for scripts without spaces."""

        def candidate_words(self, text: str) -> list[str]:
            return list(text)

    config = Config()
    config.fetch_images = False
    config.MAX_TEXT = config.MAX_TITLE = sys.maxsize
    config.language = language if language in get_available_languages() else "en"
    if language == "zh":
        # newspaper's Chinese segmenter keeps a large cache in the shared temporary folder.
        config.stopwords_class = StopCharacters
    return config


def readability_extractor(document: Document, own: Article) -> Article:
    import readability

    parsed = readability.Document(_markup(document))
    title = parsed.short_title().removeprefix(_READABILITY_HAS_NO_TITLE)
    body = turbohtml.parse(parsed.summary())
    for block in body.select("p, div, li, br, tr, h1, h2, h3, h4, h5, h6, blockquote, pre"):
        block.insert_before(turbohtml.Text("\0"))
        block.insert_after(turbohtml.Text("\0"))
    return Article(title=_line(title), maintext=_paragraphs(body.text, "\0"))


def lang_detect_extractor(document: Document, own: Article) -> Article:
    from langdetect import LangDetectException

    detector = _language_profiles().create()
    detector.append(own.maintext or own.description or own.title or "")
    try:
        code = detector.detect()
    except LangDetectException:  # The text has no letters.
        return Article()
    return Article(language=None if code == "unknown" else code.partition("-")[0])


@cache
def _language_profiles() -> Any:
    """A factory of our own, because seeding langdetect's shared one would change it for the whole program."""
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory


def _markup(document: Document) -> str:
    return _NOT_XML.sub(" ", document.tree.serialize())


def _names(bylines: list[str]) -> list[str]:
    """newspaper also takes buttons and job titles for authors."""
    return list(dict.fromkeys(name for byline in bylines for name in split_names(byline)))


def _line(text: str) -> str | None:
    return single_spaced(text) or None


def _paragraphs(text: str, separator: str = "\n") -> str | None:
    return "\n".join(filter(None, map(_line, text.split(separator)))) or None
