"""The site keys of `WatchCrawler`."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from newscrawl.config.crawler_keys import CrawlerKeys
from newscrawl.config.digest_names import Digest, NoDigest
from newscrawl.config.values import Line, PositiveSeconds, Regexes
from newscrawl.urls import absolute


def _whole(url: str) -> str:
    if absolute(url) is None:
        raise ValueError("holds something other than a whole web address; write each as https://example.com/")
    return url


class WatchKeys(CrawlerKeys):
    """The pages that `WatchCrawler` polls, and which of their links it takes."""

    implied_by = ("urls", "refresh", "regex", "videoregex", "liveregex")
    takes_several_urls = True

    urls: Annotated[tuple[Annotated[str, AfterValidator(_whole)], ...], NoDigest("stands for url")] = Field(
        default=(), repr=False
    )
    refresh: Annotated[PositiveSeconds | None, NoDigest("only timing")] = None
    regex: Annotated[Regexes, Digest.SOURCE] = ()
    videoregex: Annotated[Regexes, NoDigest("videos have a queue of their own")] = ()
    liveregex: Annotated[Regexes, Digest.SOURCE] = ()
    version: Annotated[Line | None, NoDigest("only a label")] = None

    @field_validator("urls", mode="before")
    @classmethod
    def _one_or_more(cls, urls: object) -> object:
        return [urls] if isinstance(urls, str) else urls

    def entry_defaults(self) -> dict[str, object]:
        return {key: value for key, value in (("url", self.urls), ("daemonize", self.refresh)) if value}

    def __getstate__(self) -> dict[Any, Any]:
        # Keys go to a worker process with every page. It has no use for the URLs, which may be many or hold passwords.
        state = super().__getstate__()
        return state | {"__dict__": state["__dict__"] | {"urls": ()}}
