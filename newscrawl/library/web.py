"""Articles and links from the web, by way of the command line's engine."""

from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from itertools import chain, islice
from typing import Any, Unpack

from newscrawl.errors import ConfigError
from newscrawl.library.messages import FetchError
from newscrawl.library.options import CrawlArguments, DateArgument, DiscoverArguments, FetchArguments, FilePath, given
from newscrawl.records import Article, Link

_REQUEST_ARGS = ("headers", "timeout")


def from_url(
    url: str,
    request_args: Mapping[str, Any] | None = None,
    fetch_images: bool = True,
    **options: Unpack[FetchArguments],
) -> Article:
    """Download one page and extract its article, or raise `FetchError`."""
    (outcome,) = from_urls([url], request_args, **options).values()
    if isinstance(outcome, FetchError):
        raise outcome
    return outcome


def from_urls(
    urls: Iterable[str],
    request_args: Mapping[str, Any] | None = None,
    fetch_images: bool = True,
    **options: Unpack[FetchArguments],
) -> dict[str, Article | FetchError]:
    """Every URL given, in that order, with its article or the reason why there is none.

    Hosts are fetched side by side, and each at the crawler's pace. `fetch_images` changes nothing.
    """
    from newscrawl.library.client import fetched

    results = fetched(urls, _translated(request_args or {}) | given(options, FetchArguments))
    return {url: result.outcome for url, result in results.items()}


def from_file(path: FilePath, **options: Unpack[FetchArguments]) -> dict[str, Article | FetchError]:
    """`from_urls` for a file with one URL a line. Blank lines, and those that start with `#`, are skipped."""
    from pathlib import Path

    lines = map(str.strip, Path(path).expanduser().read_text("utf-8-sig").splitlines())
    return from_urls((line for line in lines if line and not line.startswith("#")), **options)


def discover(
    url: str,
    *,
    since: DateArgument | None = None,
    until: DateArgument | None = None,
    limit: int | None = None,
    **options: Unpack[DiscoverArguments],
) -> Generator[Link, None, None]:
    """The article links of a site, feed or sitemap, each once. No article is downloaded."""
    from newscrawl.library.client import discovered

    batches = discovered(url, given(options, DiscoverArguments) | _bounds(since, until, limit))

    def links() -> Generator[Link, None, None]:
        with closing(batches):
            yield from islice(chain.from_iterable(batches), limit)

    return links()


def crawl(
    urls: str | Iterable[str],
    *,
    since: DateArgument | None = None,
    until: DateArgument | None = None,
    limit: int | None = None,
    output: FilePath | None = None,
    **options: Unpack[CrawlArguments],
) -> Generator[Article, None, None]:
    """Crawl sites as `newscrawl crawl` does, and yield their articles as they arrive. `limit` is for each site.

    With `output`, they are also stored in that folder, and a later crawl into it yields only what is new.
    """
    from newscrawl.library.client import crawled

    results = crawled(urls, given(options, CrawlArguments) | _bounds(since, until, limit), output)

    def articles() -> Generator[Article, None, None]:
        with closing(results):
            yield from (each.outcome for each in results if isinstance(each.outcome, Article))

    return articles()


def close() -> None:
    """End the processes that calls have started, as happens at exit. A later call starts afresh."""
    from newscrawl.library.client import ENGINES

    ENGINES.close()


def _bounds(since: DateArgument | None, until: DateArgument | None, limit: int | None) -> dict[str, Any]:
    if limit is not None and not (isinstance(limit, int) and limit > 0):
        raise ConfigError(f"limit must be a whole number above 0, not {limit!r}")
    bounds = {"start_date": since, "end_date": until, "limit": limit}
    return {key: value for key, value in bounds.items() if value is not None}


def _translated(request_args: Mapping[str, Any]) -> dict[str, Any]:
    """news-please hands these to `requests`."""
    if not isinstance(request_args, Mapping):
        raise TypeError("request_args must be a dict; give headers= and timeout= by name")
    if others := [name for name in request_args if name not in _REQUEST_ARGS]:
        raise ConfigError(
            f"request_args takes headers and timeout, not {', '.join(others)}; docs/library.md says what replaces them"
        )
    options = given(request_args, FetchArguments)
    if isinstance(timeout := options.get("timeout"), tuple):  # To connect, and to read.
        options["timeout"] = sum(filter(None, timeout)) or None
    return options
