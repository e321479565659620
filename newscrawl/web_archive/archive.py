"""The interface of every archive, and the replay of captures that the Wayback Machine and pywb share."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import partial

from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.discovery.days import DayRange
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.reply import Reply
from newscrawl.records import Link, Page
from newscrawl.times import in_utc
from newscrawl.urls import absolute
from newscrawl.web_archive.captures import Capture, IndexPage, page_key, worth_trying
from newscrawl.web_archive.service import Excluded, Service, status_failure

MOST_REDIRECTS = 2
_EXCLUSION = re.compile(
    r"(?:Administrative|Robot)AccessControlException|has been excluded from the Wayback Machine", re.IGNORECASE
)
_REPLAY_PATH = re.compile(r"[0-9]{14}id_/(.+)")


class Archive(ABC):
    """One web archive, as one run of a site uses it. Every failure is a `Drop` that names the archive."""

    # Whether a site's index gives only the first capture of each address.
    lists_first_only = False

    def __init__(self, name: str, index: Service, store: Service, site: Site, context: CrawlContext) -> None:
        self.name, self.index, self.store = name, index, store
        self._site, self._pool = site, context.pool

    @abstractmethod
    async def site_queries(self, period: DayRange) -> list[str]:
        """The addresses of the queries from which the site's index is read."""

    @abstractmethod
    async def page_queries(self, link: Link, period: DayRange) -> list[str]:
        """The same for one page. Those after the first that finds it are not asked."""

    @abstractmethod
    async def page(self, capture: Capture) -> Page: ...

    @abstractmethod
    async def _index_page(self, query: str, reply: Reply) -> IndexPage: ...

    def is_closed(self, query: str) -> bool:
        """Whether the query's answer will never change."""
        return False

    async def read(self, query: str) -> IndexPage:
        return await self.index.ask(query, partial(self._index_page, query), is_index=True)

    async def look_up(self, link: Link, period: DayRange) -> list[Capture]:
        key = page_key(link.url)
        for query in await self.page_queries(link, period):
            # An index ignores letter case, and pywb also offers addresses that are merely similar.
            if found := [each for each in (await self.read(query)).captures if page_key(each.url) == key]:
                return worth_trying(found)
        return []

    def _site_parameters(self) -> dict[str, str]:
        host = self._site.host
        has_subdomains = "." in host and host[-1].isalpha()
        return {"url": f"{host}/", "matchType": "domain" if has_subdomains else "host"}

    async def _replayed(self, base: str, capture: Capture) -> Page:
        url = f"{base}{capture.timestamp}id_/{capture.url}"
        for _ in range(MOST_REDIRECTS + 1):
            answer = await self.store.ask(url, self._page_or_target)
            if isinstance(answer, Page):
                return replace(answer, url=capture.url)
            # Only the archive's own redirect to the same page at another time is followed.
            replayed = _REPLAY_PATH.fullmatch(answer.removeprefix(base)) if answer.startswith(base) else None
            if not replayed or page_key(replayed[1]) != page_key(capture.url):
                raise Drop(Reason.REDIRECT, f"{self.store.name}: redirects to {answer}, which is not followed", True)
            url = answer
        raise Drop(Reason.REDIRECT, f"{self.store.name}: more than {MOST_REDIRECTS} redirects")

    async def _page_or_target(self, reply: Reply) -> Page | str:
        captured = _captured(reply)
        if captured is None:
            if reply.status == 451 or names_exclusion(reply):
                raise Excluded(self.store.name)
            if reply.location and (target := absolute(reply.location, reply.url)):
                return target
            if reply.status == 200:
                raise Drop(Reason.UNREADABLE, "a page of its own in place of the capture", temporary=True)
            raise status_failure(reply)
        # The site once gave this answer, so it is no reason to wait or to try again.
        if reply.status != 200:
            raise Drop(Reason.STATUS, f"the capture is of a {reply.status_line}")
        if not reply.is_html:
            raise Drop(Reason.NOT_HTML, f"the capture is {reply.media_type}")
        if not reply.body.strip():
            raise Drop(Reason.UNREADABLE, "an empty page", temporary=True)
        return Page(None, reply.body, reply.encoding, captured, is_cut=reply.stops_midway, archive_url=reply.url)


def names_exclusion(reply: Reply) -> bool:
    """For an answer that is neither a capture nor a list of them, either of which might hold any words."""
    told = reply.headers.get("x-archive-wayback-runtime-error", "")
    return bool(_EXCLUSION.search(told) or _EXCLUSION.search(reply.body.decode(errors="replace")))


def _captured(reply: Reply) -> datetime | None:
    """None for an answer of the archive's own."""
    with suppress(ValueError, OverflowError):
        return in_utc(parsedate_to_datetime(reply.headers.get("memento-datetime", "")))
    return None
