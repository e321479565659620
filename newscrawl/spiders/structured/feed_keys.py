"""The keys of `RssCrawler`."""

from typing import Literal, Self

import orjson
from pydantic import SecretStr, field_validator, model_validator

from newscrawl.config.values import Line
from newscrawl.spiders.structured.entry_keys import EntryKeys


class FeedKeys(EntryKeys):
    method: Literal["GET", "POST", "PUT", "PATCH"] | None = None
    body: SecretStr | None = None
    content_type: Line | None = None

    @field_validator("method", mode="before")
    @classmethod
    def _in_any_case(cls, method: object) -> str:
        return str(method).upper()

    @field_validator("body", mode="before")
    @classmethod
    def _may_be_json(cls, body: object) -> str:
        return body if isinstance(body, str) else orjson.dumps(body).decode()

    @model_validator(mode="after")
    def _can_be_sent(self) -> Self:
        if self.body and self.method == "GET":
            raise ValueError("a body needs another method than GET")
        return self
