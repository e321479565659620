"""The keys of a Saffron source, with its defaults."""

from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import BaseModel, ConfigDict, field_validator, model_validator
from pydantic.alias_generators import to_camel

Milliseconds = Annotated[float, pydantic.Field(ge=0, allow_inf_nan=False)]
Name = Annotated[str, pydantic.Field(min_length=3)]


class _Keys(BaseModel):
    """The base of Saffron's objects. As in Saffron, unknown keys are ignored, and null means the default."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class SaffronField(_Keys):
    """How Saffron finds one field of an article."""

    css: str = pydantic.Field(default="", alias="class")
    find: list[str | int] = []
    attributes: list[str] = []
    multiple: bool = False
    static: str | None = None
    parent: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.static is not None and (self.css or self.find or self.attributes):
            raise ValueError("static may be combined only with parent")
        return self


class SaffronSkipRule(_Keys):
    """A rule by which Saffron skips entries."""

    position: int | None = None
    selector: str = ""
    find: list[str | int] = []
    text: str | None = None
    type: Literal["exact", "contains"] = "exact"


class SaffronPaths(_Keys):
    """The paths of a WordPress source's posts and categories."""

    posts: str | None = None
    categories: str | None = None


class Articles(_Keys):
    """A WordPress source's filters and thumbnail options."""

    filter: dict[str, str | bool | None] = {}
    include: list[str] = []
    thumbnail: str = "thumbnail"
    disable_thumbnail: bool = False


class Scrape(_Keys):
    """A source's `scrape` object, which says how its entries are read."""

    container: str | list[str | int] | None = None
    article: dict[str, SaffronField] = {}
    skip: list[SaffronSkipRule] = []
    unpaired_tags: list[str] = []
    extra_fields: list[str] = []
    assign_fields: dict[str, str] = {}
    paths: SaffronPaths = pydantic.Field(default_factory=SaffronPaths)
    articles: Articles = pydantic.Field(default_factory=Articles)


class SaffronRequest(_Keys):
    """The method, headers and body with which Saffron requests a source."""

    model_config = ConfigDict(extra="allow")

    headers: dict[str, str] = {}
    method: str = "GET"
    data: Any = None
    params: dict[str, str] = {}
    timeout: Milliseconds = 0


class SaffronSource(_Keys):
    """One Saffron source file."""

    name: Name
    type: Literal["html", "rss", "wordpress-v2", "json", "xml", "dynamic"]
    # Each is a URL after its categories.
    places: list[Annotated[list[str], pydantic.Field(min_length=1)]] = pydantic.Field(alias="url", min_length=1)
    table_name: Name | None = None
    interval: Milliseconds = 3_600_000
    retry_interval: Milliseconds | None = None
    delay_between_requests: Milliseconds = 0
    amount: int = 30
    encoding: str | None = None
    ignore_certificates: bool = False
    include_content_attachments: bool = True
    include_category_urls_in: Literal["categories", "extras"] = "categories"
    axios: SaffronRequest = pydantic.Field(default_factory=SaffronRequest)
    extra: Any = None
    scrape: Scrape = pydantic.Field(default_factory=Scrape)

    @field_validator("places", mode="before")
    @classmethod
    def _as_lists(cls, urls: object) -> object:
        return [[each] if isinstance(each, str) else each for each in (urls if isinstance(urls, list) else [urls])]
