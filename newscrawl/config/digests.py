"""A digest of each part of a site's configuration, by which the ledger sees what has changed since the last run.

Ledgers hold these digests, so the values and order below must not change. A site key that is not among `MERGED_KEYS`
joins the digest that it declares by itself, and only where it differs from its default.
"""

from hashlib import sha256

from newscrawl.config.digest_names import Digest, keys_in
from newscrawl.config.model import Model
from newscrawl.config.settings import Settings
from newscrawl.config.site import MERGED_KEYS, Site
from newscrawl.config.site_entry import SiteEntry
from newscrawl.text import hash64
from newscrawl.version import __version__


def digests(site: Site, settings: Settings, permissions: object) -> dict[str, str]:
    crawler, scrapy = settings.crawler, settings.scrapy
    parts = {
        Digest.SOURCE: (
            # A Download entry is the same crawl while its list grows or shrinks.
            site.crawlers[0] == "Download" or site.url,
            site.crawlers[0],
            site.keys and _dumped(site.keys, keys_in(type(site.keys), Digest.SOURCE)),
            site.extraction.preprocessor,
            crawler.sitemap_allow_subdomains,
        ),
        Digest.LINKS: (site.rules, scrapy.DEPTH_LIMIT, scrapy.URLLENGTH_LIMIT),
        Digest.ROBOTS: permissions,
        Digest.LIMIT: site.limit,
        # As text, which is the same whatever class holds the zone.
        Digest.DATES: (str(site.window.start), str(site.window.end), site.window.strict),
        Digest.HEURISTICS: site.extraction.heuristics,
        Digest.READING: (
            site.locale,
            site.extraction.selectors,
            settings.article_master_extractor.extractors,
            crawler.extraction_timeout,
        ),
        Digest.PIPELINES: scrapy.ITEM_PIPELINES,
        Digest.ACCESS: (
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
        Digest.HEADERS: sorted({tuple(sorted(each.items())) for each in site.headers.values() if each}),
    }
    # A digest that covers headers is kept too short to test guesses of a password against.
    lengths = {Digest.ACCESS: 4, Digest.HEADERS: 4}
    return {
        digest.value: sha256(_text(site, digest, part).encode()).hexdigest()[: lengths.get(digest, 16)]
        for digest, part in parts.items()
    }


def extraction_digest(site: Site, settings: Settings) -> int:
    """Changes when the same page might give another title or text."""
    extractors, options = settings.article_master_extractor.extractors, site.extraction
    part = (__version__, extractors, options.selectors, options.preprocessor, settings.scrapy.ITEM_PIPELINES)
    return hash64(_text(site, Digest.EXTRACTION, part))


def _text(site: Site, digest: Digest, part: object) -> str:
    """What is hashed: `part`, and then the keys that declare `digest` and are not in `part` already."""
    declared: list[tuple[Model, frozenset[str]]] = [(site.entry, keys_in(SiteEntry, digest) - MERGED_KEYS)]
    if site.keys and digest is not Digest.SOURCE:
        declared.append((site.keys, keys_in(type(site.keys), digest)))
    added = (_dumped(model, names) for model, names in declared if names)
    return repr(part) + "".join(each for each in added if each != "{}")


def _dumped(model: Model, names: frozenset[str]) -> str:
    return model.model_dump_json(include=set(names), exclude_defaults=True)
