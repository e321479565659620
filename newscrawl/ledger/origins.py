"""All the origins of a link, as the bits of one number. Ledgers hold these numbers, so no bit may change."""

from newscrawl.records import Origin

# The link is from schema 1, which kept only its surest origin.
INCOMPLETE = 1

BITS = {
    Origin.GIVEN: 2,
    Origin.FEED: 4,
    Origin.NEWS_SITEMAP: 8,
    Origin.SITEMAP: 16,
    Origin.GDELT: 32,
    Origin.PAGE: 64,
    Origin.ARCHIVE: 128,
    Origin.SECTION: 256,
    Origin.WEB_ARCHIVE: 512,
    Origin.WARC: 1024,
    Origin.WATCHED_PAGE: 2048,
    Origin.LISTING: 4096,
}
