"""Tells whether the page that a user gave is one article, and not the way into a site."""

from newscrawl.discovery.formats import parse_listing
from newscrawl.discovery.listing import Listing, ListingKind
from newscrawl.discovery.url_shapes import UrlShape, names_a_listing, shape_of
from newscrawl.extraction.page import ExtractionOptions, extract_page
from newscrawl.records import Link, Origin, Page
from newscrawl.urls import path_of

# A page beyond this size is no article, and not worth the extractor's time.
LARGEST_ARTICLE = 8 * 2**20


def parse_start(options: ExtractionOptions, body: bytes, url: str, encoding: str | None) -> Listing:
    """`url` is where the site's own address led."""
    listing, given = parse_listing(body, url, encoding), options.site_url
    if listing.kind is not ListingKind.PAGE or len(body) > LARGEST_ARTICLE:
        return listing
    if shape_of(given) is UrlShape.ARTICLE:
        is_article = True
    elif path_of(url) == "/":
        # Links to withdrawn articles lead to the front page, and so do addresses such as /news.
        is_article = "/" in path_of(given).strip("/") and not names_a_listing(given)
    else:
        is_article = not extract_page(Page(url, body, encoding, link=Link(given, Origin.SITEMAP)), options).rejection
    return Listing(ListingKind.ARTICLE) if is_article else listing
