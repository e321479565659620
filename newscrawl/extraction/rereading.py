"""Extracts a stored page again with today's extractors, in a worker process."""

from collections.abc import Callable
from dataclasses import replace

from newscrawl.extraction.page import ExtractionOptions, extract_page
from newscrawl.extraction.verdict import is_teaser
from newscrawl.records import Article, Link, Origin, Page

# What the crawl gave the article, and the page cannot.
_FROM_THE_CRAWL = (
    *("url", "version", "site", "source_domain", "filename", "localpath"),
    *("date_download", "date_modify", "title_rss", "date_removed", "archive_url"),
)
# These came from a site entry or a pipeline, which may be gone or does not run.
_ASKED_FOR = ("table_name", "wikidata", "summary", "keywords", "categories", "attachments", "links", "extras")
_DATING = ("date_publish", "date_source", "date_precision")


def reread(read_saved: Callable[[], Page], old: Article, link: Link | None, options: ExtractionOptions) -> Article:
    was_dated_by_listing = old.date_source in tuple(Origin)
    if link:
        # The ledger has what a listing said last. This version holds what it said at the time.
        facts = {name: getattr(old, name) for name in link.facts or ()}
        link = replace(link, facts=facts, published=None if was_dated_by_listing else link.published)
    new = extract_page(replace(read_saved(), link=link), options).article
    kept = [*_FROM_THE_CRAWL, *(name for name in _ASKED_FOR if not getattr(new, name))]
    if was_dated_by_listing and new.date_publish is None:
        kept += _DATING
    # The saved page does not say that its record was cut.
    new.is_partial |= old.is_partial and not is_teaser(old)
    return replace(new, **{name: getattr(old, name) for name in kept})
