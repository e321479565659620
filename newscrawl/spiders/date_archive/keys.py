"""The keys of `ArchiveCrawler`, named as in corpusbuilder."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, NonNegativeInt, ValidationInfo, field_validator, model_validator

from newscrawl.config.crawler_keys import CrawlerKeys
from newscrawl.config.digest_names import Digest, NoDigest
from newscrawl.config.values import Line, Regex, StartDate
from newscrawl.config.yaml_file import read_named_yaml
from newscrawl.discovery.patterns import Pattern
from newscrawl.discovery.window import DateWindow
from newscrawl.extraction.selectors import Selector, override_date
from newscrawl.names import choose, path_in
from newscrawl.spiders.date_archive.parsing import markup_of
from newscrawl.spiders.date_archive.regex_slices import RegexSlice
from newscrawl.spiders.date_archive.tags import Piece, Tags
from newscrawl.spiders.date_archive.templates import ArchiveTemplate, Period
from newscrawl.urls import DATE_PLACEHOLDER, root_of

if TYPE_CHECKING:
    from newscrawl.extraction.document import Document
    from newscrawl.records import Article

# Where an article keeps its part of the tagged corpus file, in `extras`.
TAGGED = "tagged"
_ANY_PERIOD = Period(date(2000, 1, 1))
_OTHER_PLACEHOLDER = re.compile(r"\{\w+\}|%[Ym]|\bYYYY")


def _selector(text: str) -> str:
    Selector.parse(text)
    return text


Css = Annotated[Line, AfterValidator(_selector)]


class ArchiveKeys(CrawlerKeys):
    """The addresses of a dated archive's pages, and how links, dates and tagged fields are read from them."""

    implied_by = ("archive_url_format",)

    archive_url_format: Annotated[Line, Digest.SOURCE]
    archive_page_urls_by_date: Annotated[bool | None, Digest.SOURCE] = None
    archive_page_urls_by_id: Annotated[bool | None, Digest.SOURCE] = None
    date_first_article: Annotated[StartDate, NoDigest("finished periods stay finished")] = None
    go_reverse_in_archive: Annotated[bool | None, NoDigest("only the order of periods")] = None
    ignore_archive_cache: Annotated[bool, NoDigest("reads all periods again by itself")] = False

    next_url_by_regex: Annotated[bool | None, Digest.SOURCE] = None
    next_url_by_pagenum: Annotated[bool | None, Digest.SOURCE] = None
    request_unnumbered_page: Annotated[bool, Digest.SOURCE] = True
    min_pagenum: Annotated[NonNegativeInt, Digest.SOURCE] = 1
    max_pagenum: Annotated[NonNegativeInt | None, Digest.SOURCE] = None
    new_article_url_threshold: Annotated[NonNegativeInt | None, Digest.SOURCE] = None
    next_page_selector: Annotated[Css | None, Digest.SOURCE] = None
    before_next_page_url: Annotated[Piece, Digest.SOURCE] = ""
    next_page_url_format: Annotated[Piece, Digest.SOURCE] = ""
    after_next_page_url: Annotated[Piece, Digest.SOURCE] = ""
    before_next_page_url_repl: Annotated[Piece, Digest.SOURCE] = ""
    after_next_page_url_repl: Annotated[Piece, Digest.SOURCE] = ""

    article_url_selector: Annotated[Css | None, Digest.SOURCE] = None
    before_article_url: Annotated[Piece, Digest.SOURCE] = ""
    article_url_format: Annotated[Piece, Digest.SOURCE] = ""
    after_article_url: Annotated[Piece, Digest.SOURCE] = ""
    before_article_url_repl: Annotated[Piece, Digest.SOURCE] = ""
    after_article_url_repl: Annotated[Piece, Digest.SOURCE] = ""

    before_article_date: Annotated[Piece, Digest.SOURCE] = ""
    article_date_format: Annotated[Piece, Digest.SOURCE] = ""
    after_article_date: Annotated[Piece, Digest.SOURCE] = ""
    before_article_date_repl: Annotated[Piece, Digest.SOURCE] = ""
    after_article_date_repl: Annotated[Piece, Digest.SOURCE] = ""
    article_date_formatting: Annotated[str, Digest.SOURCE] = ""

    tags: Annotated[Tags | None, NoDigest("only the tagged file")] = None
    tags_keys: Annotated[dict[Regex, str], NoDigest("only the tagged file")] = Field(default={})
    create_corpus: Annotated[bool, NoDigest("only the tagged file")] = True
    output_file: Annotated[Line | None, NoDigest("only the tagged file")] = None

    @property
    def article_links(self) -> RegexSlice | Selector | None:
        return Selector.parse(self.article_url_selector) if self.article_url_selector else self._cut("article_url")

    @property
    def next_link(self) -> RegexSlice | Selector | None:
        if self.next_page_selector:
            return Selector.parse(self.next_page_selector)
        return None if self.next_url_by_regex is False else self._cut("next_page_url")

    @property
    def counts_pages(self) -> bool:
        is_numbered = ArchiveTemplate(self.archive_url_format).is_numbered
        return is_numbered and self.next_url_by_pagenum is not False and not self.next_link

    @property
    def guesses_next_page(self) -> bool:
        return not (self.counts_pages or self.next_link or False in (self.next_url_by_regex, self.next_url_by_pagenum))

    def entry_defaults(self) -> dict[str, object]:
        url = ArchiveTemplate(self.archive_url_format).url(_ANY_PERIOD)
        return {"url": root_of(url)} if url else {}

    def first_day(self, window: DateWindow) -> date:
        if not (days := [each.date() for each in (window.start, self.date_first_article) if each]):
            raise ValueError("a dated archive needs a day to begin with; set date_first_article or start_date")
        return max(days)

    def check(self, window: DateWindow) -> None:
        if not (template := ArchiveTemplate(self.archive_url_format)).is_dated:
            return
        first, last = self.first_day(window), window.end
        # One address would stand for several periods, and lend its articles the date of the wrong one.
        if template.is_daily and "#month" not in template.text:
            unit, is_within_one = "month", last and (first.year, first.month) == (last.year, last.month)
        else:
            unit, is_within_one = "year", "#year" in template.text or (last and first.year == last.year)
        if not is_within_one:
            raise ValueError(f"archive_url_format has no #{unit}; add it, or set a start and an end_date in one {unit}")

    def amend(self, document: "Document", article: "Article") -> None:
        date_cut, tag_set = self._cut("article_date"), self._tag_set(document)
        markup = markup_of(document) if date_cut or tag_set else ""
        if date_cut and (text := date_cut.first(markup)):
            self._date(article, document, text.strip())
        if self.tags and tag_set:
            article.extras[TAGGED] = self.tags.document(tag_set, markup)
        # The user has said which links are articles, and the shortest of them would not look like one.
        if (self.article_url_format or self.article_url_selector) and (article.maintext or tag_set):
            article.is_article = True

    def _cut(self, name: str) -> RegexSlice | None:
        keys = (f"before_{name}", f"{name}_format", f"after_{name}", f"before_{name}_repl", f"after_{name}_repl")
        parts = [getattr(self, key) for key in keys]
        return RegexSlice(*parts) if any(parts) else None

    def _tag_set(self, document: "Document") -> str | None:
        if not (self.tags and self.create_corpus):
            return None
        if not self.tags_keys:
            return next(iter(self.tags.sets))
        urls = reversed(document.page.urls)
        hits = (name for url in urls for pattern, name in self.tags_keys.items() if Pattern(pattern).search(url))
        return next(hits, None)

    def _date(self, article: "Article", document: "Document", text: str) -> None:
        # `strptime` knows only English months. What it cannot read is left to the usual parser.
        with suppress(ValueError):
            moment = datetime.strptime(text, self.article_date_formatting)
            has_time = any(each in self.article_date_formatting for each in ("%H", "%I", "%X", "%c"))
            text = (moment if has_time else moment.date()).isoformat()
        extracted, precision, source = article.date_publish, article.date_precision, article.date_source
        override_date(article, document, text, "pattern")
        is_same_day = extracted and article.date_publish and extracted.date() == article.date_publish.date()
        if is_same_day and article.date_precision == "day" != precision:
            article.date_publish, article.date_precision, article.date_source = extracted, precision, source

    @field_validator("archive_url_format")
    @classmethod
    def _makes_addresses(cls, text: str) -> str:
        if "#" in DATE_PLACEHOLDER.sub("", text):
            raise ValueError("holds a # that is none of #year, #month, #day and #pagenum")
        if other := _OTHER_PLACEHOLDER.search(text):
            raise ValueError(f"holds {other[0]}; the placeholders are #year, #month, #day and #pagenum")
        if not (url := ArchiveTemplate(text, "http://localhost/" if text.startswith("/") else "").url(_ANY_PERIOD)):
            raise ValueError("is not a web address; write it as https://example.com/#year/#month/#day")
        if urlsplit(text).username:
            raise ValueError(f"holds a password; put that in url, as {root_of(url).replace('//', '//user:password@')}")
        return text

    @field_validator("article_date_formatting")
    @classmethod
    def _reads_dates(cls, formatting: str) -> str:
        trial = datetime(2001, 2, 3, tzinfo=UTC)
        # Newer Pythons refuse a day without a year, in words of their own.
        year, directive = ("", "") if re.search("%[YyGcxFD]", formatting) else (" 1904", " %Y")
        try:
            read = datetime.strptime(trial.strftime(formatting) + year, formatting + directive)
        except (ValueError, re.error):
            raise ValueError(f"{formatting!r} is not a format for strptime, such as %Y-%m-%d") from None
        if formatting and read.date() != trial.date():
            raise ValueError(f"{formatting!r} lacks the year, month or day, which would then be invented")
        return formatting

    @field_validator("tags", mode="before")
    @classmethod
    def _inline_or_in_a_file(cls, tags: object, info: ValidationInfo) -> object:
        if isinstance(tags, str):
            folder = (info.context or {}).get("folder") or Path()
            tags = read_named_yaml(path_in(folder, tags))
        return Tags.arranged(tags) if isinstance(tags, Mapping) else tags

    @model_validator(mode="after")
    def _patterns_compile(self) -> Self:
        for name in ("article_url", "next_page_url", "article_date"):
            if cut := self._cut(name):
                if not cut.inner:
                    raise ValueError(
                        f"{name}_format is missing; it matches the text between before_{name} and after_{name}"
                    )
                try:
                    cut.check()
                except ValueError as error:
                    raise ValueError(f"before_{name}, {name}_format or after_{name}: {error}") from None
        return self

    @model_validator(mode="after")
    def _agree(self) -> Self:
        template, by_date = ArchiveTemplate(self.archive_url_format), self.archive_page_urls_by_date
        conflicts = {
            "archive_page_urls_by_date needs #year, #month or #day in archive_url_format": (
                by_date and not template.is_dated
            ),
            "archive_url_format holds a date, so archive_page_urls_by_date must be true": (
                template.is_dated and not by_date and (by_date is False or self.archive_page_urls_by_id)
            ),
            "next_url_by_regex needs next_page_url_format": self.next_url_by_regex and not self.next_page_url_format,
            "next_url_by_pagenum needs #pagenum in archive_url_format": (
                self.next_url_by_pagenum and not (template.is_numbered or self.next_link)
            ),
            "max_pagenum is below min_pagenum": self.max_pagenum is not None and self.max_pagenum < self.min_pagenum,
            "give next_page_selector or next_page_url_format, not both": (
                self.next_page_selector and self.next_page_url_format
            ),
            "give article_url_selector or article_url_format, not both": (
                self.article_url_selector and self.article_url_format
            ),
            "tags_keys and output_file need tags": (
                self.create_corpus and not self.tags and (self.tags_keys or self.output_file)
            ),
            "tags must hold one tag set, or tags_keys must choose among several": (
                self.tags and (not self.tags.sets or (len(self.tags.sets) > 1 and not self.tags_keys))
            ),
        }
        if problem := next((message for message, holds in conflicts.items() if holds), None):
            raise ValueError(problem)
        for name in self.tags_keys.values():
            if self.tags and name not in self.tags.sets:
                raise ValueError(f"tags_keys: write {choose('tag set', name, self.tags.sets)!r} for {name!r}")
        return self
