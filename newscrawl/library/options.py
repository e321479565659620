"""The keyword arguments that several calls share. docs/library.md describes each."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from os import PathLike
from typing import Any, TypedDict

from newscrawl.records import DateOrder

FilePath = str | PathLike[str]
DateArgument = str | date
# A config folder, or the sections of a `config.cfg`.
Config = FilePath | Mapping[str, Mapping[str, Any]]


class ExtractArguments(TypedDict, total=False):
    """Options for extracting an article."""

    language: str | None
    extractors: str | Iterable[str] | None
    keywords: bool | None
    summary: bool | None


class RequestArguments(TypedDict, total=False):
    """Options for making requests."""

    headers: Mapping[str, str] | None
    timeout: float | None
    delay: float | None
    config: Config | None


class DiscoverArguments(RequestArguments, total=False):
    """The options of `discover`."""

    crawler: str | None
    include: str | Sequence[str] | None
    exclude: str | Sequence[str] | None
    positive: str | Sequence[str] | None
    negative: str | Sequence[str] | None
    # Any further keys of a site entry.
    site: Mapping[str, Any] | None


class FetchArguments(ExtractArguments, RequestArguments, total=False):
    """The options of `from_url`, `from_urls` and `from_file`."""

    timezone: str | None
    date_order: DateOrder | None
    keep_links: bool | None


class CrawlArguments(FetchArguments, DiscoverArguments, total=False):
    """The options of `crawl`."""

    beam: int | None
    web_archive: bool | str | Sequence[str] | None


def given(options: Mapping[str, Any], allowed: Any) -> dict[str, Any]:
    """The options that have a value. Python leaves the names in `**options` unchecked."""
    from newscrawl.names import choose

    for name in options.keys() - allowed.__optional_keys__:
        try:
            meant = choose("argument", name, sorted(allowed.__optional_keys__))
        except ValueError as error:
            raise TypeError(str(error)) from None
        raise TypeError(f"unknown argument {name!r}; did you mean {meant!r}?")
    return {name: value for name, value in options.items() if value is not None}
