"""The `[Warc]` section."""

import re
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    SecretStr,
    model_validator,
)

from newscrawl.config.model import Model
from newscrawl.config.values import Line, PositiveSeconds, Size, Texts
from newscrawl.times import DAY
from newscrawl.urls import absolute


def _endpoint(url: str) -> str:
    if (whole := absolute(url)) is None:
        raise ValueError("is not a web address")
    if whole.startswith("http:") and urlsplit(whole).hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ValueError("must start with https://, as keys and checksums travel over it")
    return whole.rstrip("/")


def _matching(pattern: str, rule: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(rule)
        return text

    return AfterValidator(check)


_Endpoint = Annotated[str, AfterValidator(_endpoint)]
_Prefix = Annotated[
    str,
    _matching(
        r"[A-Za-z0-9][\w.-]{0,99}", "must start with a letter or digit, and hold at most 100 of these, dots, - and _"
    ),
]
_Item = Annotated[
    str,
    _matching(r"[A-Za-z0-9][\w-]{0,69}", "must start with a letter or digit, and hold at most 70 of these, - and _"),
]
_FieldName = Annotated[str, _matching(r"[a-z]+(?:[_-][a-z0-9]+)*", "a name must be lower-case words, such as title")]


class WarcSection(Model):
    """How WARC files are named and rotated, and where finished ones go."""

    directory: Line = "warc"
    prefix: _Prefix = "newscrawl"
    # The size that the WARC standard recommends.
    max_size: Size = 10**9
    max_age: PositiveSeconds = DAY
    move_to: Line | None = None

    upload_item: _Item | None = None
    access_key: SecretStr | None = None
    secret_key: SecretStr | None = None
    upload_metadata: dict[_FieldName, Texts] = Field(default={})
    delete_uploaded: bool = False
    upload_url: _Endpoint = "https://s3.us.archive.org"
    metadata_url: _Endpoint = "https://archive.org/metadata"

    @model_validator(mode="after")
    def _can_upload(self) -> Self:
        if self.upload_item and not (self.access_key and self.secret_key):
            raise ValueError("upload_item needs access_key and secret_key, from https://archive.org/account/s3.php")
        if self.delete_uploaded and not self.upload_item:
            raise ValueError("delete_uploaded needs upload_item")
        return self
