"""The part that web archives have in one run of a site."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from dataclasses import dataclass, field, replace
from datetime import date

from newscrawl.config.site import Site
from newscrawl.config.web_archives import COMMON_CRAWL, WAYBACK
from newscrawl.context import CrawlContext
from newscrawl.drops import Drop, Reason
from newscrawl.engine.site_queue import SiteQueue
from newscrawl.engine.visit import Attempt
from newscrawl.errors import NewscrawlError
from newscrawl.ledger.queue import Outcome, QueuedLink
from newscrawl.ledger.site_records import SiteRecords
from newscrawl.records import Link, Origin
from newscrawl.spiders.listing_reader import ListingReader
from newscrawl.stats import RunStats
from newscrawl.stopping import Stop, StoppedError
from newscrawl.text import counted
from newscrawl.web_archive import stored_links
from newscrawl.web_archive.addresses import possible_stories
from newscrawl.web_archive.archive import Archive
from newscrawl.web_archive.captures import day_of, page_key
from newscrawl.web_archive.common_crawl import CommonCrawl
from newscrawl.web_archive.parking import is_parked
from newscrawl.web_archive.pywb import Pywb
from newscrawl.web_archive.recovery import Recovery
from newscrawl.web_archive.section import WebArchiveSection
from newscrawl.web_archive.selection import Selection, select
from newscrawl.web_archive.service import Excluded
from newscrawl.web_archive.site_index import FirstCaptures, SiteIndex
from newscrawl.web_archive.stored_links import LinkState
from newscrawl.web_archive.wayback import Wayback

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Progress:
    """What earlier runs of a site have done with its archives."""

    archives: list[str] = field(default_factory=list)
    # The dates, and the size of each index, for which all that is wanted has been queued and visited.
    finished: str = ""
    has_delivered: bool = False


_PROGRESS = SiteRecords("web archive progress", Progress)


class ArchiveRun:
    """A site's `ArchiveFallback`. After the live site's listings, it reads the indexes and queues their addresses."""

    def __init__(self, sources: ListingReader, queue: SiteQueue, stats: RunStats, stop: Stop) -> None:
        self._sources, self._queue, self._stats = sources, queue, stats
        self._site, self._site_id, self._ledger = sources.site, sources.site_id, sources.context.ledger
        archives = (_archive_named(name, self._site, sources.context) for name in self._site.entry.web_archive)
        self._indexes = [SiteIndex(archive, sources, stop) for archive in archives]
        self._recovery = Recovery(sources, self._indexes)
        self._progress = Progress()
        self._steps = self._queueing()

    async def begin(self) -> None:
        earlier = await self._ledger.call(_PROGRESS.recall, self._site_id, "")
        self._progress = earlier or Progress()
        for index in self._indexes:
            await index.open()
        if (names := list(self._site.entry.web_archive)) != self._progress.archives:
            self._stats.waiting += await self._ledger.call(stored_links.reopen_failed, self._site_id)
            await self._remember(replace(self._progress, archives=names))
        if len(self._site.hosts) == 1:
            await self._recovery.is_host_absent(self._site.url)

    def outlasts(self, error: Exception) -> bool:
        if isinstance(error, Drop):
            return self._site.host in self._recovery.absent_hosts and error.reason is Reason.HOST_UNAVAILABLE
        return type(error) is NewscrawlError

    async def visit(self, queued: QueuedLink, attempt: Attempt) -> Outcome:
        return await self._recovery.visit(queued, attempt)

    async def queue_more(self) -> bool:
        try:
            return await anext(self._steps, False)
        except StoppedError:
            return False

    async def conclude(self) -> None:
        await self._steps.aclose()
        stats, recovery = self._stats, self._recovery
        if recovery.has_archived_article:
            await self._remember(replace(self._progress, has_delivered=True))
        if stats.error and not (stats.dropped[Reason.STORE] or stats.dropped[Reason.SLOW_PATTERN]):
            await self._excuse_if_gone(stats.error)
        for index in self._indexes:
            archive = index.archive
            if index.bookmark.is_excluded:
                logger.warning("%s: %s", stats.site, Excluded(archive.index.name).detail)
            if failure := index.failure or archive.index.outage or archive.store.outage:
                message = f"{failure.detail}; the next run goes on from there"
                stats.error = f"{message}; also, {stats.error}" if stats.error else message

    async def _excuse_if_gone(self, error: str) -> None:
        is_absent = self._site.host in self._recovery.absent_hosts
        if not self._progress.has_delivered:
            self._stats.error = f"{error}; no web archive gave an article of it either" if is_absent else error
        elif is_absent or (not self._recovery.has_live_article and await is_parked(self._site, self._sources.context)):
            logger.info("%s is gone, and its articles come from web archives (%s)", self._site.name, error)
            self._stats.error = None

    async def _queueing(self) -> AsyncGenerator[bool, None]:
        """Yields each time that there are links to visit."""
        is_whole_site = self._recovery.is_whole_site
        for index in self._indexes if is_whole_site else ():
            await index.update()
            self._stats.waiting += index.reopened
            if index.bookmark.is_excluded:
                break
            if not (index.bookmark.parts or index.failure):
                logger.info("%s: %s lists no page of the site", self._site.name, index.archive.index.name)
        self._recovery.has_indexes = True
        await self._ledger.call(stored_links.reopen_postponed, self._site_id)
        self._queue.release_leftovers()
        yield True
        if not is_whole_site:
            return
        window, sizes = self._site.window, [(each.archive.name, each.bookmark.parts) for each in self._indexes]
        task = f"{window.start} {window.end} {sizes}"
        if task == self._progress.finished or any(each.bookmark.is_excluded for each in self._indexes):
            await self._sources.days.note(Origin.WEB_ARCHIVE, [])
            return
        parts = [part for index in self._indexes for part in await index.first_captures()]
        selection = await asyncio.to_thread(lambda: select(_first_days(parts), self._sources.days.period))
        async for _ in self._queueing_of(selection):
            yield True
        await self._finish(task, selection)

    async def _queueing_of(self, selection: Selection) -> AsyncIterator[None]:
        await self._add(selection.likely)
        yield
        known = await self._states(selection.likely)
        await self._add(further := selection.next_captured(known))
        yield
        known |= await self._states(further)
        for group in selection.doubtful:
            # What the site lists itself costs nothing more.
            by_site = {url: state for url, state in (await self._states(group)).items() if state.is_listed_by_site}
            known |= by_site
            sample = selection.sample([url for url in group if url not in known], known)
            await self._add([*by_site, *sample])
            yield
            if not selection.rules_out(group, await self._states(sample), known):
                await self._add(group)
                yield
            known |= await self._states(group)
        await self._add(further := selection.numbered_within(known))
        yield
        if left_out := sum(url not in known for group in selection.doubtful for url in group) - len(further):
            shown = counted(left_out, "archived page")
            logger.info("%s: left out %s, which samples show to be of other dates", self._site.name, shown)

    async def _finish(self, task: str, selection: Selection) -> None:
        is_whole = not any(each.failure or each.archive.store.outage for each in self._indexes)
        states = await self._states([*selection.likely, *(url for group in selection.doubtful for url in group)])
        await self._sources.days.note(Origin.WEB_ARCHIVE, selection.reached(states) if is_whole else [])
        has_delivered = self._progress.has_delivered or any(each.is_stored for each in states.values())
        # A link that is tried again may yet add a day, or change what a sample shows.
        is_finished = is_whole and not any(each.is_open for each in states.values())
        await self._remember(replace(self._progress, finished=task if is_finished else "", has_delivered=has_delivered))

    async def _add(self, urls: Iterable[str]) -> None:
        await self._sources.add(Link(url, Origin.WEB_ARCHIVE) for url in urls)

    async def _states(self, urls: Iterable[str]) -> dict[str, LinkState]:
        return await self._ledger.call(stored_links.states, self._site_id, urls)

    async def _remember(self, progress: Progress) -> None:
        if progress != self._progress:
            self._progress = progress
            await self._ledger.call(_PROGRESS.remember, self._site_id, "", progress)


def _archive_named(name: str, site: Site, context: CrawlContext) -> Archive:
    section = context.configuration.settings.section(WebArchiveSection)
    if name == WAYBACK:
        return Wayback(site, context, section)
    return CommonCrawl(site, context, section) if name == COMMON_CRAWL else Pywb(name, site, context, section)


def _first_days(parts: Iterable[FirstCaptures]) -> dict[str, date]:
    """The addresses that may be stories, each in the spelling and with the day of its first capture anywhere."""
    firsts: dict[str, tuple[str, str]] = {}
    for part in parts:
        for url, timestamp in part.timestamps.items():
            key = page_key(url)
            firsts[key] = min(firsts.get(key, (timestamp, url)), (timestamp, url))
    timestamps = {url: timestamp for timestamp, url in firsts.values()}
    return {url: day_of(timestamps[url]) for url in possible_stories(timestamps)}
