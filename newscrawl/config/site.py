"""A site as the crawl sees it: its entry merged with the settings."""

from base64 import b64encode
from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field, fields, replace
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from newscrawl.config.crawler_keys import CrawlerKeys, keys_by_crawler
from newscrawl.config.secrets import expanded, unset_in
from newscrawl.config.settings import Settings
from newscrawl.config.site_entry import SiteEntry
from newscrawl.discovery.patterns import Pattern
from newscrawl.discovery.rules import UrlRules
from newscrawl.discovery.window import DateWindow
from newscrawl.drops import Drop, Reason
from newscrawl.errors import ConfigError
from newscrawl.extraction.heuristics import Heuristics, heuristic_name
from newscrawl.extraction.page import ExtractionOptions
from newscrawl.extraction.selectors import Selector
from newscrawl.records import DateOrder, Locale
from newscrawl.urls import absolute, host_of, root_of, without_www

# The keys that `build_site` merges with the settings or parses. Sites are compared, and their digests made, by the
# result, so that two spellings of one value are the same. Every other key counts as it is written.
MERGED_KEYS = frozenset(
    {
        "url",
        "name",
        "crawler",
        "include",
        "exclude",
        "ignore_regex",
        "positive",
        "negative",
        "overwrite_heuristics",
        "pass_heuristics_condition",
        "min_headlines_for_linked_test",
        "language",
        "timezone",
        "date_order",
        "start_date",
        "end_date",
        "limit",
        "delay",
        "headers",
        "ca_file",
        "daemonize",
        "additional_rss_daemon",
        "selectors",
        "preprocessor",
    }
)
_PLAIN_KEYS = SiteEntry.model_fields.keys() - MERGED_KEYS
_EXTRACTION_KEYS = SiteEntry.model_fields.keys() & {each.name for each in fields(ExtractionOptions)}


@dataclass(frozen=True, slots=True)
class Site:
    """One entry of the site list, with the settings that it leaves out filled in."""

    name: str
    urls: tuple[str, ...]
    crawlers: tuple[str, ...]
    rules: UrlRules
    window: DateWindow
    # Without the site's name, address and keys, which `extraction_options` adds.
    extraction: ExtractionOptions
    delay: float
    # As written. Any key that needs no merging with the settings is read here.
    entry: SiteEntry = field(compare=False, repr=False)
    # The values of those keys, which stand for `entry` when sites are compared.
    plain_keys: Mapping[str, object] = field(hash=False, repr=False)
    limit: int | None = None
    interval: float | None = None
    # Outranks DOWNLOAD_TIMEOUT.
    timeout: float | None = None
    beam: int = 0
    on_articles: str | None = None
    keys: CrawlerKeys | None = field(default=None, hash=False, repr=False)
    # For each of its hosts, as `host_of` gives them.
    headers: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False, hash=False)
    # Why its headers cannot be sent. Only a request needs their variables, so this is no error until then.
    header_fault: str | None = None
    # The certificates of its `ca_file`, as PEM text.
    authorities: str = field(default="", repr=False)

    @property
    def url(self) -> str:
        return self.urls[0]

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def hosts(self) -> AbstractSet[str]:
        return self.headers.keys()

    @property
    def locale(self) -> Locale:
        return self.extraction.locale

    def extraction_options(self, **changes: Any) -> ExtractionOptions:
        own: dict[str, Any] = {"site": self.name, "site_url": self.url, "keys": self.keys}
        return replace(self.extraction, **own | changes)

    def is_cut_off_by(self, drop: Drop) -> bool:
        """Whether every other request of the site would meet the same end."""
        is_own = len(self.hosts) == 1 and drop.unavailable_at in (self.host, root_of(self.url))
        return is_own or drop.reason is Reason.SLOW_PATTERN

    def check_headers(self) -> None:
        if self.header_fault:
            raise ConfigError(f"{self.name}: headers: {self.header_fault}")

    def headers_for(self, url: str) -> Mapping[str, str]:
        """Headers may hold secrets: they go to the site's own host only, and never from https down to http."""
        headers = self.headers.get(host_of(url), {})
        if headers and url.startswith("http:"):
            was_given_plain = any(own.startswith("http:") and host_of(own) == host_of(url) for own in self.urls)
            return headers if was_given_plain else {}
        return headers


def build_site(entry: SiteEntry, settings: Settings) -> Site:
    crawler = entry.crawler or ("Download" if len(entry.url) > 1 else settings.crawler.default)
    # `--crawler` may have replaced the crawler that the keys are for.
    keys = entry.keys if type(entry.keys) is keys_by_crawler().get(crawler) else None
    if keys is None and crawler in keys_by_crawler():
        keys = keys_by_crawler()[crawler]()
    if len(entry.url) > 1 and crawler != "Download" and not (keys and keys.takes_several_urls):
        raise ValueError(f"a list of URLs needs crawler: Download; for {crawler}, give each URL its own entry")
    urls = tuple(cast("str", absolute(url)) for url in entry.url)
    ignore = settings.crawler.ignore_regex if entry.ignore_regex is None else entry.ignore_regex
    window = _window(entry, settings)
    if keys:
        keys.check(window)
    return Site(
        name=entry.name or without_www(urls[0].partition("://")[2].partition("?")[0]).removesuffix("/"),
        urls=urls,
        crawlers=settings.crawler.chain(crawler),
        rules=UrlRules(
            ignored_extensions=Pattern(f"(?:{settings.crawler.ignore_file_extensions})$", ignores_case=True),
            ignore=Pattern(ignore) if ignore else None,
            include=tuple(map(Pattern, entry.include)),
            exclude=tuple(map(Pattern, entry.exclude)),
            positive=entry.positive,
            negative=entry.negative,
        ),
        window=window,
        extraction=_extraction(entry, settings),
        delay=settings.scrapy.DOWNLOAD_DELAY if entry.delay is None else entry.delay,
        entry=entry,
        plain_keys=entry.model_dump(include=_PLAIN_KEYS, exclude_defaults=True),
        limit=entry.limit,
        interval=entry.daemonize,
        beam=entry.beam,
        on_articles=entry.on_articles,
        keys=keys,
        headers=_headers(entry, urls),
        header_fault=_header_fault(entry),
        authorities=entry.authorities,
    )


def _extraction(entry: SiteEntry, settings: Settings) -> ExtractionOptions:
    section = settings.article_master_extractor
    shared = ExtractionOptions(extractors=section.extractors, keywords=section.keywords, summary=section.summary)
    own = {name: value for name in _EXTRACTION_KEYS if (value := getattr(entry, name)) is not None}
    parsed: dict[str, Any] = {
        "heuristics": _heuristics(entry, settings),
        "locale": Locale(entry.language, entry.timezone, cast("DateOrder | None", entry.date_order)),
        "selectors": tuple((name, Selector.parse(text)) for name, text in entry.selectors.items()),
    }
    return replace(shared, **own | parsed)


def _heuristics(entry: SiteEntry, settings: Settings) -> Heuristics:
    shared = settings.heuristics
    conditions = [*shared.enabled_heuristics.items(), *entry.overwrite_heuristics.items()]
    headlines = entry.min_headlines_for_linked_test
    return Heuristics.parse(
        {heuristic_name(name): condition for name, condition in conditions},
        entry.pass_heuristics_condition or shared.pass_heuristics_condition,
        shared.min_headlines_for_linked_test if headlines is None else headlines,
    )


def _window(entry: SiteEntry, settings: Settings) -> DateWindow:
    shared = settings.date_filter
    window = DateWindow(entry.start_date or shared.start_date, entry.end_date or shared.end_date, shared.strict_mode)
    if window.is_empty:
        raise ValueError(f"the start date {window.start:%Y-%m-%d} is after the end date {window.end:%Y-%m-%d}")
    return window


def _headers(entry: SiteEntry, urls: tuple[str, ...]) -> dict[str, dict[str, str]]:
    """A password in a URL becomes a header, which keeps it out of logs and stores."""
    given = {name.title(): expanded(value.get_secret_value()) for name, value in entry.headers.items()}
    by_host = {host_of(url): dict(given) for url in urls}
    for typed, url in zip(map(urlsplit, entry.url), urls, strict=True):
        if typed.username:
            login = unquote(f"{typed.username}:{typed.password or ''}")
            by_host[host_of(url)].setdefault("Authorization", f"Basic {b64encode(login.encode()).decode()}")
    return by_host


def _header_fault(entry: SiteEntry) -> str | None:
    for name, secret in entry.headers.items():
        if variable := unset_in(typed := secret.get_secret_value()):
            return f"{name}: the environment variable {variable} is not set"
        if not expanded(typed).isprintable():
            return f"{name}: an environment variable in it holds a line break or control character"
    return None
