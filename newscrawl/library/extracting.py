"""Reads pages that the caller already has. All of it runs in the caller's process, without Scrapy."""

from collections.abc import Iterable
from datetime import datetime

from newscrawl.records import Article, Locale, Page
from newscrawl.times import in_utc


def from_html(
    html: bytes | str,
    url: str | None = None,
    download_date: datetime | str | None = None,
    fetch_images: bool = True,
    *,
    language: str | None = None,
    extractors: str | Iterable[str] | None = None,
    keywords: bool | None = False,
    summary: bool | None = False,
) -> Article:
    """Extract the article in a page, as a crawl would. Nothing is downloaded, whatever `fetch_images` says.

    `url` resolves relative links and may date the article. `extractors` are built-in names or dotted paths.
    """
    _check_html(html)
    if not isinstance(url, str | None):
        raise TypeError(f"url must be text, not {type(url).__name__}")
    page = Page(url, html) if download_date is None else Page(url, html, downloaded=_download_time(download_date))
    return article_of(page, language, extractors, keywords, summary)


def next_page(html: bytes | str, url: str) -> str | None:
    """The address of the next page of the paged list or article at `url`. A link to the next story is none."""
    from newscrawl.discovery.markup import parse_html
    from newscrawl.discovery.next_page.finder import next_pages
    from newscrawl.urls import normalise

    _check_html(html)
    if not isinstance(url, str):
        raise TypeError(f"url must be text, not {type(url).__name__}")
    if (address := normalise(url)) is None:
        raise ValueError(f"url must be the page's whole address, such as https://example.com/news, not {url!r}")
    return next(next_pages(parse_html(html), address), None)


def article_of(
    page: Page,
    language: str | None = None,
    extractors: str | Iterable[str] | None = None,
    keywords: bool | None = False,
    summary: bool | None = False,
) -> Article:
    from newscrawl.extraction.master import DEFAULT_EXTRACTORS
    from newscrawl.extraction.page import ExtractionOptions, extract_page

    options = ExtractionOptions(
        extractors=DEFAULT_EXTRACTORS if extractors is None else _extractor_names(extractors),
        locale=Locale(language and _language_code(language)),
        keywords=bool(keywords),
        summary=bool(summary),
    )
    return extract_page(page, options).article


def _check_html(html: object) -> None:
    if not isinstance(html, bytes | str):
        raise TypeError(f"html must be the page as bytes or text, not {type(html).__name__}")


def _extractor_names(extractors: str | Iterable[str]) -> tuple[str, ...]:
    from newscrawl.extraction.master import DEFAULT_EXTRACTORS, extractor_name

    if names := tuple(map(extractor_name, [extractors] if isinstance(extractors, str) else extractors)):
        return names
    raise ValueError(f"extractors is empty; leave it out, or name one such as {DEFAULT_EXTRACTORS[0]!r}")


def _language_code(language: str) -> str:
    from newscrawl.config.values import language_code

    return language_code(language)


def _download_time(moment: datetime | str) -> datetime:
    try:
        moment = moment if isinstance(moment, datetime) else datetime.fromisoformat(moment)
    except (TypeError, ValueError):
        raise ValueError(f"download_date {moment!r} is not a time; write it as 2024-03-31 18:00:00") from None
    return in_utc(moment)
