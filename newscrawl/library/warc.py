"""Articles from WARC records and files. All of it runs in the caller's process, without Scrapy."""

from collections.abc import Generator, Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol, Unpack, overload

from newscrawl.drops import Drop
from newscrawl.library.extracting import article_of
from newscrawl.library.options import ExtractArguments, FilePath, given
from newscrawl.records import Article, Page

if TYPE_CHECKING:
    from fastwarc.warc import WarcRecord


class WarcioRecord(Protocol):
    """The attributes of a warcio record that are read."""

    rec_headers: Any
    http_headers: Any
    raw_stream: Any


@overload
def from_warc(
    warc_record: FilePath, decode_errors: str = ..., fetch_images: bool = ..., **options: Unpack[ExtractArguments]
) -> Generator[Article, None, None]: ...
@overload
def from_warc(
    warc_record: "WarcRecord | WarcioRecord",
    decode_errors: str = ...,
    fetch_images: bool = ...,
    **options: Unpack[ExtractArguments],
) -> Article: ...
def from_warc(
    warc_record: "FilePath | WarcRecord | WarcioRecord",
    decode_errors: str = "replace",
    fetch_images: bool = True,
    **options: Unpack[ExtractArguments],
) -> Article | Generator[Article, None, None]:
    """The article in a record of warcio or FastWARC, or else `FetchError`. Given a file, yields all its articles.

    `decode_errors` and `fetch_images` change nothing: a page is decoded as in a browser, and nothing is downloaded.
    """
    from newscrawl.library import warc_pages

    reading = given(options, ExtractArguments)
    if isinstance(warc_record, str | PathLike):
        return _articles(warc_pages.in_file(warc_record), reading)
    return article_of(warc_pages.in_record(warc_record), **reading)


def _articles(pages: Iterable[Page], reading: dict[str, Any]) -> Generator[Article, None, None]:
    for page in pages:
        try:
            article = article_of(page, **reading)
        except Drop:
            continue
        if article.is_article:
            yield article
