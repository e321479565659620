"""A digest of each part of a site's configuration, by which the ledger sees what has changed since the last run."""

from hashlib import sha256

from newscrawl.config.settings import Settings
from newscrawl.config.site import Site
from newscrawl.text import hash64
from newscrawl.version import __version__


def digests(site: Site, settings: Settings, permissions: object) -> dict[str, str]:
    crawler, scrapy = settings.crawler, settings.scrapy
    parts = {
        "source": (
            # A Download entry is the same crawl while its list grows or shrinks.
            site.crawlers[0] == "Download" or site.url,
            site.crawlers[0],
            site.keys and site.keys.model_dump_json(exclude_defaults=True),
            site.extraction.preprocessor,
            crawler.sitemap_allow_subdomains,
        ),
        "links": (site.rules, scrapy.DEPTH_LIMIT, scrapy.URLLENGTH_LIMIT),
        "robots": permissions,
        "limit": site.limit,
        # As text, which is the same whatever class holds the zone.
        "dates": (str(site.window.start), str(site.window.end), site.window.strict),
        "heuristics": site.extraction.heuristics,
        "reading": (
            site.locale,
            site.extraction.selectors,
            settings.article_master_extractor.extractors,
            crawler.extraction_timeout,
        ),
        "pipelines": scrapy.ITEM_PIPELINES,
        "access": (
            site.headers,
            crawler.allow_private_hosts,
            crawler.check_certificate,
            scrapy.USER_AGENT,
            scrapy.DOWNLOAD_MAXSIZE,
            scrapy.DOWNLOAD_TIMEOUT,
            scrapy.REDIRECT_ENABLED and scrapy.REDIRECT_MAX_TIMES,
            # Only where there are any, so that the digest of every other site stays what it was.
            *filter(None, [site.authorities]),
        ),
        # Without their hosts, which come and go with the URLs of a list.
        "headers": sorted({tuple(sorted(each.items())) for each in site.headers.values() if each}),
    }
    # A digest that covers headers is kept too short to test guesses of a password against.
    lengths = {"access": 4, "headers": 4}
    return {name: sha256(repr(part).encode()).hexdigest()[: lengths.get(name, 16)] for name, part in parts.items()}


def extraction_digest(site: Site, settings: Settings) -> int:
    """Changes when the same page might give another title or text."""
    extractors = settings.article_master_extractor.extractors
    return hash64(
        repr(
            (
                __version__,
                extractors,
                site.extraction.selectors,
                site.extraction.preprocessor,
                settings.scrapy.ITEM_PIPELINES,
            )
        )
    )
