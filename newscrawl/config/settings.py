"""The core's sections of `config.cfg`, with their defaults. A feature's section lives with the feature."""

from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    field_validator,
    model_validator,
)

from newscrawl.config.fleet import FleetSection
from newscrawl.config.model import Model
from newscrawl.config.pipelines import DEFAULT_PIPELINES, in_order
from newscrawl.config.values import (
    Conditions,
    Count,
    CrawlerName,
    EndDate,
    Extensions,
    Line,
    PositiveSeconds,
    Regex,
    Seconds,
    Share,
    StartDate,
    Words,
    crawler_name,
)
from newscrawl.extraction.heuristics import Heuristics
from newscrawl.extraction.master import DEFAULT_EXTRACTORS, extractor_name
from newscrawl.names import choose, spelled
from newscrawl.registry import FEATURE_SECTIONS, imported
from newscrawl.save_path.template import DEFAULT_TEMPLATE
from newscrawl.times import DAY, HOUR
from newscrawl.version import __version__

Section = TypeVar("Section", bound=Model)

_NOT_PAGES = (
    "pdf|docx?|xlsx?|pptx?|epub|jpe?g|png|bmp|gif|tiff?|webp|avif|svg|ico|avi|mpe?g|mp[34]|m4[av]|mov|qt|webm|ogg|midi?"
    "|wav|zip|rar|gz|exe|apk|css|ics"
)
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


class CrawlerSection(Model):
    """`[Crawler]`: the default crawler, its fallbacks, parallelism and the daemon's timing."""

    default: CrawlerName = "AutoCrawler"
    fallbacks: dict[str, str | None] = Field(
        default={"SitemapCrawler": "RecursiveCrawler", "RecursiveSitemapCrawler": "RecursiveCrawler"},
        validate_default=True,
    )
    ignore_file_extensions: Extensions = _NOT_PAGES
    ignore_regex: Regex | None = None
    sitemap_allow_subdomains: bool = True
    sitemap_patterns: Words = ()
    hours_to_pass_for_redownload_by_rss_crawler: Annotated[float, Field(ge=0)] = 6
    number_of_parallel_crawlers: Count = 64
    number_of_parallel_daemons: Count = 256
    workers: Count | None = None
    extraction_timeout: PositiveSeconds = 60
    check_certificate: bool = True
    allow_private_hosts: Words = ()
    robots_expiry: Seconds = DAY
    longest_wait: Seconds = 120
    daemon_spread: Share = 0.1
    daemon_jitter: Share = 0.05
    daemon_retry: Annotated[Share, Field(gt=0)] = 0.5
    daemon_failures_before_rest: Count = 10
    daemon_rest: Seconds = DAY
    daemon_rush: PositiveSeconds = 30
    longest_pause: Seconds = HOUR

    @field_validator("fallbacks")
    @classmethod
    def _has_no_cycle(cls, typed: dict[str, str | None]) -> dict[str, str | None]:
        fallbacks: dict[str, str | None] = {"AutoCrawler": "RecursiveCrawler"}
        fallbacks |= {crawler_name(name): crawler_name(then) if then else None for name, then in typed.items()}
        for name in fallbacks:
            _chain(name, fallbacks)
        return fallbacks

    def chain(self, first: str) -> tuple[str, ...]:
        return _chain(first, self.fallbacks)


def _chain(first: str, fallbacks: dict[str, str | None]) -> tuple[str, ...]:
    chain = [first]
    while then := fallbacks.get(chain[-1]):
        if then in chain:
            raise ValueError(f"{' -> '.join([*chain, then])} is a cycle; end it with None")
        chain.append(then)
    return tuple(chain)


class HeuristicsSection(Model):
    """`[Heuristics]`: the tests that decide whether a page is an article."""

    enabled_heuristics: Conditions = Field(default={"looks_like_article": True})
    pass_heuristics_condition: str | None = None
    min_headlines_for_linked_test: NonNegativeInt = 5

    @model_validator(mode="after")
    def _parses(self) -> Self:
        Heuristics.parse(self.enabled_heuristics, self.pass_heuristics_condition, self.min_headlines_for_linked_test)
        return self


class FilesSection(Model):
    """`[Files]`: the site list, the working folder and the save path."""

    url_input: Line | None = None
    include_only: Words = ()
    exclude: Words = ()
    working_path: Line = "."
    local_data_directory: Line = DEFAULT_TEMPLATE
    relative_to_start_processes_file: bool = True
    format_relative_path: bool = True


class ExtractorSection(Model):
    """`[ArticleMasterExtractor]`: which extractors run, and whether keywords and a summary are made."""

    extractors: Words = Field(default=DEFAULT_EXTRACTORS, min_length=1)
    keywords: bool = False
    summary: bool = False

    @field_validator("extractors")
    @classmethod
    def _are_known(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(extractor_name, names)))


class DateFilterSection(Model):
    """`[DateFilter]`: the publication dates that are wanted."""

    start_date: StartDate = None
    end_date: EndDate = None
    strict_mode: bool = False


class ScrapySection(Model):
    """`[Scrapy]`: the settings that newscrawl reads or gives another default. Any other is passed on as it is."""

    model_config = ConfigDict(extra="allow")

    ITEM_PIPELINES: Annotated[tuple[str, ...], BeforeValidator(in_order)] = DEFAULT_PIPELINES
    USER_AGENT: Line = f"newscrawl/{__version__} (news crawler)"
    ROBOTSTXT_OBEY: bool = True
    ROBOTSTXT_USER_AGENT: Line | None = None
    CONCURRENT_REQUESTS: NonNegativeInt = 256
    CONCURRENT_REQUESTS_PER_DOMAIN: Count = 2
    DOWNLOAD_DELAY: Seconds = 0.5
    DOWNLOAD_DELAY_JITTER: Annotated[float, Field(ge=0)] = 0
    DOWNLOAD_TIMEOUT: PositiveSeconds = 30
    DOWNLOAD_MAXSIZE: NonNegativeInt = 20 * 2**20
    REDIRECT_ENABLED: bool = True
    REDIRECT_MAX_TIMES: NonNegativeInt = 10
    METAREFRESH_ENABLED: bool = True
    RETRY_ENABLED: bool = True
    RETRY_TIMES: NonNegativeInt = 2
    RETRY_HTTP_CODES: tuple[int, ...] = (408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)
    DEPTH_LIMIT: NonNegativeInt = 0
    URLLENGTH_LIMIT: NonNegativeInt = 4096
    LOG_ENABLED: bool = True
    LOG_LEVEL: Annotated[str, AfterValidator(lambda level: choose("level", level, _LOG_LEVELS))] = "INFO"
    LOG_FILE: Line | None = None
    LOG_FILE_APPEND: bool = True
    LOG_ENCODING: str = "utf-8"
    LOG_FORMAT: str = "%(asctime)s %(levelname)s %(message)s"
    LOG_DATEFORMAT: str = "%Y-%m-%d %H:%M:%S"


def _feature_section(named: tuple[str, object]) -> Model:
    model: type[Model] = imported(FEATURE_SECTIONS[named[0]].model)
    return model.model_validate(named[1])


class Settings(Model):
    """All of `config.cfg`. The core's sections are fields, and `section` gives those of the registry's features."""

    model_config = ConfigDict(extra="allow")
    passed_on = tuple(FEATURE_SECTIONS)
    __pydantic_extra__: dict[str, Annotated[Any, AfterValidator(_feature_section)]] = Field(init=False)

    crawler: CrawlerSection = Field(default_factory=CrawlerSection)
    heuristics: HeuristicsSection = Field(default_factory=HeuristicsSection)
    files: FilesSection = Field(default_factory=FilesSection)
    article_master_extractor: ExtractorSection = Field(default_factory=ExtractorSection)
    date_filter: DateFilterSection = Field(default_factory=DateFilterSection)
    scrapy: ScrapySection = Field(default_factory=ScrapySection)
    fleet: FleetSection = Field(default_factory=FleetSection)

    def section(self, model: type[Section]) -> Section:
        """A feature's section, with its defaults if the file does not have it."""
        return next((each for each in self.__pydantic_extra__.values() if type(each) is model), None) or model()

    @model_validator(mode="before")
    @classmethod
    def _name_feature_sections(cls, sections: object) -> object:
        """Pairs each with its name, which a validator of extra values is not told."""
        if not isinstance(sections, Mapping):
            return sections
        return {
            typed: (name, keys) if keys is not None and (name := spelled(str(typed), FEATURE_SECTIONS)) else keys
            for typed, keys in sections.items()
        }


SECTIONS = (
    "Crawler",
    "Heuristics",
    "Files",
    "ArticleMasterExtractor",
    "DateFilter",
    "Scrapy",
    "Fleet",
    *FEATURE_SECTIONS,
)
