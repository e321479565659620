"""Entries for bare addresses, as the command line and URL lists give them: sites, articles, or both."""

from collections.abc import Sequence
from contextlib import suppress

from newscrawl.config.site_entry import with_scheme
from newscrawl.discovery.url_shapes import UrlShape, names_a_listing, shape_of
from newscrawl.urls import absolute, host_of


def entries_for(typed: Sequence[str], all_are_articles: bool = False) -> list[dict[str, object]]:
    """The articles of each host share one `Download` entry. Any other address has an entry of its own.

    An address of no clear shape is an article if its host has others in the list. If not, `AutoCrawler` looks at it.
    """
    urls = {each: url for each in typed if (url := _whole(each))}
    shapes = {each: UrlShape.ARTICLE if all_are_articles else shape_of(url) for each, url in urls.items()}
    articles: dict[str, list[str]] = {host_of(urls[each]): [] for each in urls if shapes[each] is UrlShape.ARTICLE}
    entries: list[dict[str, object]] = []
    for each in typed:
        url, shape = urls.get(each, ""), shapes.get(each)
        is_among_articles = shape is UrlShape.UNSURE and host_of(url) in articles and not names_a_listing(url)
        if shape is UrlShape.ARTICLE or is_among_articles:
            if not (group := articles[host_of(url)]):
                # The host's own name would take over the queue of a crawl of the whole site.
                entries.append({"name": f"{host_of(url)} articles", "crawler": "Download", "url": group})
            group.append(each)
        else:
            entries.append({"url": each})
    return entries


def _whole(typed: str) -> str | None:
    """None for what is no address, which its own entry will report."""
    with suppress(ValueError):
        return absolute(with_scheme(typed.strip()))
    return None
