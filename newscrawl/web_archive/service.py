"""Requests to an archive, within its limits, and what its faults and exclusions become."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from newscrawl.config.site import Site
from newscrawl.drops import Drop, Reason
from newscrawl.fetching.fetcher import Fetcher, FetchOptions
from newscrawl.fetching.reply import Reply, RequestSpec

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

TRIES = 3
# After this many requests in a row have used up their tries, the rest is left to a later run.
MOST_FAILURES = 3


class Excluded(Drop):
    """An archive withholds a page or a site, as at its publisher's request."""

    def __init__(self, archive: str) -> None:
        super().__init__(Reason.STATUS, f"{archive} excludes it, so it is taken from no archive")


@dataclass(frozen=True, slots=True)
class Limits:
    """How a service may be asked: the seconds between requests, and the pause after a status that means too many."""

    delay: float
    pause: float
    busy_statuses: tuple[int, ...] = (429, 403)
    # The certificates to trust beside the usual roots.
    authorities: str = ""


class Service:
    """An archive's index, or its store of captures, as one run of a site uses it."""

    def __init__(self, name: str, site: Site, fetcher: Fetcher, limits: Limits) -> None:
        self.name = name
        # Why it is not asked again in this run.
        self.outage: Drop | None = None
        self._fetcher, self._limits = fetcher, limits
        # The site's name stays, so that its stop ends these requests too. Its headers are for the publisher alone.
        self._site = replace(
            site, headers={}, header_fault=None, authorities=limits.authorities, delay=max(site.delay, limits.delay)
        )
        self._failures = 0

    async def ask(
        self,
        url: str,
        read: Callable[[Reply], Awaitable[Result]],
        *,
        is_index: bool = False,
        headers: Mapping[str, str] | None = None,
    ) -> Result:
        """What `read` makes of the reply. A temporary `Drop`, from the request or from `read`, is tried again."""
        options = FetchOptions(is_index, headers or {}, RequestSpec(uses_cookies=False))
        tries = 0
        while not self.outage:
            try:
                result = await read(await self._fetcher.call_api(url, self._site, options))
            except Excluded:
                raise
            except Drop as drop:
                await self._wait_or_raise(url, drop, tries := tries + 1)
            else:
                self._failures = 0
                return result
        raise Drop(*self.outage.args)

    async def _wait_or_raise(self, url: str, drop: Drop, tries: int) -> None:
        # With no status or host of its own, the archive's fault cannot be taken for the publisher's.
        reason = Reason.CONNECTION if drop.reason is Reason.HOST_UNAVAILABLE else drop.reason
        failure = Drop(reason, f"{self.name}: {drop.detail}", drop.temporary)
        is_busy = drop.status in self._limits.busy_statuses
        if drop.reason in (Reason.HOST_UNAVAILABLE, Reason.PRIVATE_ADDRESS):
            self.outage = Drop(reason, failure.detail, temporary=True)
            return
        if not drop.temporary:
            raise failure from None
        if is_busy:
            logger.info("%s; waiting %g seconds", failure.detail, self._limits.pause)
        if is_busy or tries < TRIES:
            await self._fetcher.pause(url, self._limits.pause if is_busy else min(tries, self._limits.pause))
        if tries >= TRIES:
            self._failures += 1
            if is_busy or self._failures >= MOST_FAILURES:
                self.outage = failure
            raise failure from None


def status_failure(reply: Reply) -> Drop:
    """For a status that is the archive's own."""
    is_lasting = reply.status in (400, 404, 410)
    detail = reply.status_line + (f", to {reply.location}, which is not followed" if reply.location else "")
    return Drop(Reason.STATUS, detail, temporary=not is_lasting, status=reply.status)
