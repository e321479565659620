"""The `[WebArchive]` section."""

from typing import Annotated

from pydantic import AfterValidator, Field

from newscrawl.config.model import Model
from newscrawl.config.values import Seconds
from newscrawl.urls import absolute


def _base_url(url: str) -> str:
    if (whole := absolute(url)) is None or "?" in whole:
        raise ValueError("give an http or https address with no query")
    return whole.rstrip("/") + "/"


_BaseUrl = Annotated[str, AfterValidator(_base_url)]
_Rate = Annotated[float, Field(gt=0)]


class WebArchiveSection(Model):
    """Where the public archives are, and how often they may be asked. They change their limits now and then."""

    wayback_url: _BaseUrl = "https://web.archive.org/"
    # The Internet Archive asks clients to stay at 80% of its limits, which are 30 and 600.
    wayback_queries_per_minute: _Rate = 24
    wayback_captures_per_minute: _Rate = 480
    commoncrawl_index_url: _BaseUrl = "https://index.commoncrawl.org/"
    commoncrawl_data_url: _BaseUrl = "https://data.commoncrawl.org/"
    commoncrawl_queries_per_minute: _Rate = 60
    commoncrawl_captures_per_minute: _Rate = 100
    pause: Seconds = 60
