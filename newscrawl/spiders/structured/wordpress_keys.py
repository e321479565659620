"""The keys of `WordPressCrawler`."""

import re
from collections.abc import Mapping
from typing import Annotated, ClassVar

from pydantic import Field, field_validator

from newscrawl.config.values import Line
from newscrawl.names import spelled
from newscrawl.spiders.structured.entry_keys import EntryKeys
from newscrawl.spiders.structured.wordpress_api import LARGEST_PAGE

_DATES = ("after", "before")
PAGING = ("page", "per_page", "offset", "order", "orderby", "modified_after", "modified_before", "_embed", "_fields")
# The filters that take numbers, and the endpoints that list those.
_NUMBERED = {
    name + suffix: endpoint
    for name, endpoint in (("categories", "categories"), ("tags", "tags"), ("author", "users"))
    for suffix in ("", "_exclude")
}


class WordPressKeys(EntryKeys):
    implied_by: ClassVar[tuple[str, ...]] = ("filters", "posts_path")

    filters: dict[str, str] = Field(default={})
    posts_path: Line | None = None
    per_page: Annotated[int, Field(ge=1, le=LARGEST_PAGE)] = LARGEST_PAGE
    image_size: Line = "full"

    @field_validator("filters", mode="before")
    @classmethod
    def _as_parameters(cls, filters: object) -> object:
        if not isinstance(filters, Mapping):
            return filters
        given = {spelled(name, _NUMBERED) or name: _parameter(value) for name, value in filters.items()}
        for name, value in given.items():
            if name in _DATES:
                raise ValueError(f"in place of {name}, give the site a start_date or end_date")
            if name in PAGING:
                raise ValueError(f"{name} is set by the crawler; see amount and per_page")
            if name in _NUMBERED and isinstance(value, str) and not re.fullmatch(r"[\d, ]*", value):
                raise ValueError(f"{name} takes numbers, which the site lists at wp-json/wp/v2/{_NUMBERED[name]}")
        return {name: value for name, value in given.items() if value not in (None, "")}

    @field_validator("categories", mode="before")
    @classmethod
    def _are_no_filter(cls, categories: object) -> object:
        if any(type(each) is int for each in (categories if isinstance(categories, list) else [categories])):
            raise ValueError("are names to add to each article; to choose posts, write filters: { categories: [3] }")
        return categories


def _parameter(value: object) -> object:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else value
