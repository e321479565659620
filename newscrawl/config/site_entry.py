"""The keys of one entry of the site list."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PrivateAttr, SecretStr, field_validator, model_validator

from newscrawl.config.ca_file import read_authorities
from newscrawl.config.crawler_keys import CrawlerKeys, keys_by_crawler
from newscrawl.config.digest_names import Digest, NoDigest
from newscrawl.config.model import Model
from newscrawl.config.values import (
    Conditions,
    Count,
    CrawlerName,
    DateOrderName,
    EndDate,
    Function,
    Language,
    Line,
    PositiveSeconds,
    Regex,
    Regexes,
    Seconds,
    StartDate,
    Texts,
    Timezone,
    crawler_name,
)
from newscrawl.config.web_archives import ArchiveNames
from newscrawl.extraction.selectors import FIELDS
from newscrawl.names import choose, path_in
from newscrawl.urls import DATE_PLACEHOLDER, absolute

_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~\w-]+", re.ASCII)
_ALIASES = {
    "n_articles": "limit",
    "since": "start_date",
    "date_from": "start_date",
    "until": "end_date",
    "date_until": "end_date",
}
_COMMON_TWINS = {"urls": "url", "refresh": "daemonize", "regex": "include"}
_CRAWLERS_BY_KEY = {
    key: [crawler for crawler, others in keys_by_crawler().items() if key in others.model_fields]
    for keys in keys_by_crawler().values()
    for key in keys.model_fields
}
_LOCAL_HOST = re.compile(r"(?:localhost|[\d.]+|\[.*\])(?:[:/]|$)|[^/@]*:(?!443\b)\d+(?:/|$)")


def with_scheme(url: str) -> str:
    url = url.removeprefix("//")
    if not re.match(r"[a-z]+:(?!\d)", url, re.IGNORECASE):
        url = f"{'http' if _LOCAL_HOST.match(url) else 'https'}://{url}"
    if re.search(r"\s+\w+://|,\s*https?://", url):
        raise ValueError("holds several addresses; give each its own entry, or list them in [ ] for Download")
    if DATE_PLACEHOLDER.search(url):
        raise ValueError("holds #year or the like; write it as archive_url_format")
    if absolute(url) is None:
        shown = re.sub(r"[^/]*@", "", url)
        raise ValueError(f"{shown!r} is not a web address; write it as https://example.com/")
    return url


class SiteEntry(Model):
    """One entry of `base_urls`. A key that it leaves out takes its value from `config.cfg`.

    Each key declares its `Digest`, or `NoDigest`. The crawl reads a key at `site.entry`, and extraction gets it
    through a field of the same name in `ExtractionOptions`.
    """

    url: Annotated[tuple[Annotated[str, AfterValidator(with_scheme)], ...], Digest.SOURCE] = Field(repr=False)
    name: Annotated[Line | None, NoDigest("another name is another site in the ledger")] = None
    crawler: Annotated[CrawlerName | None, Digest.SOURCE] = None
    include: Annotated[Regexes, Digest.LINKS] = ()
    exclude: Annotated[Regexes, Digest.LINKS] = ()
    ignore_regex: Annotated[Regex | None, Digest.LINKS] = None
    overwrite_heuristics: Annotated[Conditions, Digest.HEURISTICS] = Field(default={})
    pass_heuristics_condition: Annotated[str | None, Digest.HEURISTICS] = None
    min_headlines_for_linked_test: Annotated[NonNegativeInt | None, Digest.HEURISTICS] = None
    language: Annotated[Language | None, Digest.READING] = None
    timezone: Annotated[Timezone | None, Digest.READING] = None
    date_order: Annotated[DateOrderName | None, Digest.READING] = None
    start_date: Annotated[StartDate, Digest.DATES] = None
    end_date: Annotated[EndDate, Digest.DATES] = None
    limit: Annotated[Count | None, Digest.LIMIT] = None
    delay: Annotated[Seconds | None, NoDigest("only timing")] = None
    headers: Annotated[dict[str, SecretStr], Digest.ACCESS, Digest.HEADERS] = Field(default={})
    ca_file: Annotated[Line | None, Digest.ACCESS] = None
    web_archive: Annotated[ArchiveNames, Digest.ACCESS] = ()
    daemonize: Annotated[PositiveSeconds | None, NoDigest("only timing")] = None
    additional_rss_daemon: Annotated[PositiveSeconds | None, NoDigest("only timing")] = None
    positive: Annotated[Texts, Digest.LINKS] = ()
    negative: Annotated[Texts, Digest.LINKS] = ()
    beam: Annotated[NonNegativeInt, NoDigest("only the order of the queue")] = 0
    keep_links: Annotated[bool, NoDigest("only adds to an article")] = False
    selectors: Annotated[dict[str, str], Digest.READING, Digest.EXTRACTION] = Field(default={})
    preprocessor: Annotated[Function | None, Digest.SOURCE, Digest.EXTRACTION] = None
    on_articles: Annotated[Function | None, NoDigest("runs after an article is stored")] = None
    table_name: Annotated[Line | None, NoDigest("only adds to an article")] = None
    wikidata: Annotated[Line | None, NoDigest("only adds to an article")] = None

    _keys: CrawlerKeys | None = PrivateAttr(None)
    _authorities: str = PrivateAttr("")

    @classmethod
    def parse(cls, typed: object, folder: Path = Path()) -> Self:
        """Validates the common keys, and those that belong to the entry's crawler."""
        if not isinstance(typed, str | Mapping):
            raise ValueError('expected { url: "https://example.com/" }')
        pairs = [("url", typed)] if isinstance(typed, str) else typed.items()
        known = dict.fromkeys([*cls.model_fields, *_ALIASES, *_CRAWLERS_BY_KEY])
        common: dict[str, object] = {}
        special: dict[str, object] = {}
        for typed_key, value in pairs:
            key = typed_key if typed_key in known else choose("key", typed_key, known)
            key, group = _ALIASES.get(key, key), special if key in _CRAWLERS_BY_KEY else common
            if key in group:
                raise ValueError(f"{key} is set twice; keep one of them")
            group[key] = value
        keys = None
        if special:
            common["crawler"] = crawler = _crawler_for(special, common.get("crawler"))
            keys = keys_by_crawler()[crawler].model_validate(special, context={"folder": folder})
        entry = cls.model_validate(keys.entry_defaults() | common if keys else common)
        entry._keys = keys
        if entry.ca_file:
            entry._authorities = read_authorities(path_in(folder, entry.ca_file))
        return entry

    @property
    def keys(self) -> CrawlerKeys | None:
        return self._keys

    @property
    def authorities(self) -> str:
        """The certificates in `ca_file`."""
        return self._authorities

    @field_validator("selectors")
    @classmethod
    def _name_fields(cls, selectors: dict[str, str]) -> dict[str, str]:
        return {choose("field", name, FIELDS): selector for name, selector in selectors.items()}

    @field_validator("url", mode="before")
    @classmethod
    def _one_or_more(cls, urls: object) -> object:
        if not urls:
            raise ValueError("is empty")
        return [urls] if isinstance(urls, str) else urls

    @field_validator("daemonize", "additional_rss_daemon", mode="before")
    @classmethod
    def _may_be_off(cls, interval: object) -> object:
        return None if str(interval).lower() in ("0", "false", "none") else interval

    @field_validator("headers")
    @classmethod
    def _can_be_sent(cls, headers: dict[str, SecretStr]) -> dict[str, SecretStr]:
        for name, value in headers.items():
            if not _HEADER_NAME.fullmatch(name):
                raise ValueError("a header's name holds a space or colon; write { Name: value }")
            if not value.get_secret_value().isprintable():
                raise ValueError(f"the value of {name} holds a line break or control character")
        return headers

    @model_validator(mode="after")
    def _repeats_one_way(self) -> Self:
        if self.daemonize and self.additional_rss_daemon:
            raise ValueError("daemonize and additional_rss_daemon cannot be combined; keep one of them")
        return self


def _crawler_for(special: Mapping[str, object], named: object) -> str:
    implied = [name for name, keys in keys_by_crawler().items() if special.keys() & keys.implied_by]
    likeliest = max(implied, key=lambda name: sum(name in _CRAWLERS_BY_KEY[key] for key in special), default=None)
    crawler = crawler_name(str(named)) if named else likeliest
    for key in special:
        if crawler not in _CRAWLERS_BY_KEY[key]:
            hint = f"; for other crawlers, write {_COMMON_TWINS[key]}" if key in _COMMON_TWINS else ""
            raise ValueError(f"{key} needs crawler: {' or '.join(_CRAWLERS_BY_KEY[key])}{hint}")
    return str(crawler)
