"""The records that pass through a crawl: a `Link` is downloaded as a `Page` and extracted to an `Article`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime, timezone
from enum import StrEnum
from hashlib import sha256
from operator import attrgetter
from typing import Any, Literal, Self

from newscrawl.text import single_spaced

DateOrder = Literal["DMY", "MDY", "YMD"]
DatePrecision = Literal["day", "minute", "second"]


class Origin(StrEnum):
    """Where a link was found."""

    GIVEN = "given"
    FEED = "feed"
    NEWS_SITEMAP = "news_sitemap"
    SITEMAP = "sitemap"
    GDELT = "gdelt"
    PAGE = "page"
    # A site's dated pages.
    ARCHIVE = "archive"
    # A section or a front page that goes on over further pages.
    SECTION = "section"
    WEB_ARCHIVE = "web_archive"
    WARC = "warc"
    WATCHED_PAGE = "watched_page"
    # An API, or a listing that the user has described.
    LISTING = "listing"


@dataclass(frozen=True, slots=True)
class Link:
    """A URL that may be an article, with what its source says about it."""

    url: str
    origin: Origin = Origin.GIVEN
    found_on: str | None = None
    title: str | None = None
    published: datetime | None = None
    modified: datetime | None = None
    depth: int = 0
    # Lower goes first. By default the newest links do, and then linked pages breadth first.
    position: int | None = None
    # Fields of the article that the source gives, by name, as JSON values. They outrank the extracted ones.
    facts: Mapping[str, Any] | None = None
    # HTML to store in place of the page, which is then not downloaded.
    content: str | None = None
    # Whether to fetch it again each time it is seen.
    is_live: bool = False
    # The name that a feed or an API gives the article, which outlasts a change of address.
    guid: str | None = None

    @property
    def is_judged(self) -> bool:
        """Whether its page must pass the heuristics. What the user picked out need not."""
        return self.content is None and self.origin not in (Origin.GIVEN, Origin.WATCHED_PAGE)


@dataclass(frozen=True, slots=True)
class Page:
    """A downloaded page. `url` is the address after redirects, and `encoding` is what the server declared."""

    url: str | None
    body: bytes | str
    encoding: str | None = None
    downloaded: datetime = field(default_factory=lambda: datetime.now(UTC))
    link: Link | None = None
    # Whether the body is known to end before the page did, as in a WARC record that is marked as truncated.
    is_cut: bool = False
    # The web archive's capture that it was read from. `downloaded` is then the time of that capture.
    archive_url: str | None = None

    @property
    def urls(self) -> list[str]:
        """Its own address, and then the one that it was listed under."""
        return [each.url for each in (self, self.link) if each and each.url]


@dataclass(frozen=True, slots=True)
class Locale:
    """What the user knows about a site, for pages that do not say it themselves."""

    language: str | None = None
    timezone: str | None = None
    date_order: DateOrder | None = None


@dataclass(slots=True, kw_only=True)
class Article:
    """One article. The first 15 fields are news-please's, in its order."""

    authors: list[str] = field(default_factory=list)
    date_download: datetime | None = None
    date_modify: datetime | None = None
    date_publish: datetime | None = None
    description: str | None = None
    filename: str | None = None
    image_url: str | None = None
    language: str | None = None
    localpath: str | None = None
    title: str | None = None
    title_page: str | None = None
    title_rss: str | None = None
    source_domain: str | None = None
    maintext: str | None = None
    url: str | None = None

    date_source: str | None = None
    date_precision: DatePrecision | None = None
    canonical_url: str | None = None
    version: int = 1
    paywalled: bool = False
    section: str | None = None
    tags: list[str] = field(default_factory=list)
    site: str | None = None
    is_article: bool = False
    is_partial: bool = False
    date_removed: datetime | None = None
    archive_url: str | None = None

    # Filled only where a site's entry or a setting asks for them.
    table_name: str | None = None
    wikidata: str | None = None
    summary: str | None = None
    keywords: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)

    # Title, text and their hash. Every store asks for it, and it costs more than the rest of a record.
    _hashed: tuple[str | None, str | None, str] | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def date_publish_utc(self) -> datetime | None:
        published = self.date_publish
        if published is None or published.tzinfo is None or self.date_precision == "day":
            return None
        return published.astimezone(UTC)

    @property
    def content_hash(self) -> str:
        """Changes with the words of the title or text, and not with their layout."""
        if self._hashed is None or self._hashed[:2] != (self.title, self.maintext):
            words = f"{single_spaced(self.title or '')} \0 {single_spaced(self.maintext or '')}"
            self._hashed = (self.title, self.maintext, sha256(words.encode(errors="replace")).hexdigest())
        return self._hashed[2]

    def get_dict(self) -> dict[str, Any]:
        """The stored fields, with dates as `datetime` objects."""
        return dict(zip(STORED_FIELDS, _stored_values(self), strict=True))

    def get_serializable_dict(self) -> dict[str, Any]:
        """The stored fields as every store holds them: dates are `YYYY-MM-DD HH:MM:SS`, and empty text is null."""
        record = self.get_dict()
        for name, value in record.items():
            if isinstance(value, datetime):
                record[name] = value.isoformat(" ", "seconds")[: len("YYYY-MM-DD HH:MM:SS")]
            elif value == "":
                record[name] = None
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The reverse of `get_serializable_dict`."""
        values = {each.name: record[each.name] for each in fields(cls) if each.name in record}
        for name in values.keys() & {"date_download", "date_modify", "date_removed"}:
            values[name] = record[name] and datetime.fromisoformat(record[name]).replace(tzinfo=UTC)
        published = values["date_publish"] = record["date_publish"] and datetime.fromisoformat(record["date_publish"])
        if record["date_publish_utc"]:
            offset = published - datetime.fromisoformat(record["date_publish_utc"])
            values["date_publish"] = published.replace(tzinfo=timezone(offset))
        return cls(**values)


STORED_FIELDS = (*(each.name for each in fields(Article) if each.init), "date_publish_utc", "content_hash")
_stored_values = attrgetter(*STORED_FIELDS)
