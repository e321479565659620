"""The `[CcNews]` section."""

from typing import Annotated

from pydantic import AfterValidator, NonNegativeInt

from newscrawl.config.model import Model
from newscrawl.config.values import Line, Seconds
from newscrawl.times import HOUR
from newscrawl.urls import absolute


def _folder_url(url: str) -> str:
    if (whole := absolute(url)) is None or "?" in whole:
        raise ValueError("give the http or https address that crawl-data/ is below")
    return whole.rstrip("/") + "/"


class CcNewsSection(Model):
    """Where CC-NEWS files come from, where they are kept, and how long a download is retried."""

    base_url: Annotated[str, AfterValidator(_folder_url)] = "https://data.commoncrawl.org/"
    directory: Line = "cc-news"
    keep_files: bool = False
    patience: Seconds = HOUR
    retries: NonNegativeInt = 5
