"""Runs every site when it is due or asked for, and follows edits to the site list while any site repeats."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from newscrawl.config.folder import Configuration
from newscrawl.config.site import Site
from newscrawl.engine import schedule
from newscrawl.engine.period import ShortfallWarner, stats_for
from newscrawl.errors import ConfigError, NewscrawlError, StoreError
from newscrawl.ledger import clock
from newscrawl.ledger import sites as ledger_sites
from newscrawl.ledger.commands import Orders
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.sites import Health
from newscrawl.stats import RunStats, StatsBoard
from newscrawl.stopping import Stop

logger = logging.getLogger(__name__)

WATCH_INTERVAL = 1.0
# The clock that timers use stands still while a machine is suspended.
LONGEST_SLEEP = 60


@dataclass(slots=True)
class ScheduledRun:
    """A site that is due. It may have to wait for a place before its run begins."""

    site: Site
    repeats: bool
    board: StatsBoard = field(default_factory=StatsBoard)
    stop: Stop = field(default_factory=Stop)
    stats: RunStats | None = None
    started: float = 0.0

    def begin(self) -> RunStats:
        self.stats, self.started = stats_for(self.site), time.time()
        self.board.post(self.stats)
        return self.stats


class SiteRunner(Protocol):
    """Runs the sites that the supervisor finds due: in this process, or on a fleet."""

    def expect(self, sites: Sequence[Site]) -> None:
        """Told the whole site list, and again after each edit."""

    async def run(self, scheduled: ScheduledRun) -> None:
        """A failure of the site is on the run's stats. A run that is stopped while it waits never begins."""


@dataclass(slots=True)
class ManualRun:
    """A run that was asked for out of turn. It may end without having begun."""

    scheduled: ScheduledRun | None = None
    ended: asyncio.Future[None] = field(default_factory=asyncio.Future)


@dataclass(slots=True)
class _ScheduleEntry:
    """A site's place in the schedule."""

    site: Site
    # When its own plan wants it to run.
    due: float | None
    # Requested when the site leaves the list or is edited, and with the whole crawl.
    stop: Stop
    task: asyncio.Task[None] | None = None
    grab: ManualRun | None = None
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


class Supervisor:
    """Keeps the schedule: gives each site to the runner when it is due, and records how its run went."""

    def __init__(
        self,
        configuration: Configuration,
        ledger: Ledger,
        runner: SiteRunner,
        board: StatsBoard,
        once: bool,
        stop: Stop,
    ) -> None:
        self._stop = Stop(stop)
        self._configuration, self._settings = configuration, configuration.settings
        self._ledger, self._runner, self._board, self._once = ledger, runner, board, once
        self._health: dict[str, Health] = {}
        self._entries: dict[str, _ScheduleEntry] = {}
        self._tasks = asyncio.TaskGroup()
        self._orders = Orders()
        self._clock, self._shortfalls = clock.ClockWatch(), ShortfallWarner(ledger)
        self._is_daemon = self._has_future_times = False

    def will_repeat(self, sites: Sequence[Site]) -> bool:
        return not self._once and any(site.interval for site in sites)

    async def run(self, sites: Sequence[Site], list_stamp: object) -> None:
        """`list_stamp` is the state of the site list from before `sites` were read."""
        self._health = await self._ledger.call(ledger_sites.health_by_name)
        try:
            async with self._tasks:
                self._schedule(sites)
                await self._watch_site_list(list_stamp)
        finally:
            self._stop.request()

    def follow(self, orders: Orders) -> None:
        before, self._orders = self._orders, orders
        for name in self._entries if before.pause != orders.pause else before.rushed ^ orders.rushed:
            if self.has_site(name):
                self._wake(self._entries[name])

    def has_site(self, name: str) -> bool:
        return name in self._entries and not self._entries[name].stop.is_requested

    def interval_of(self, name: str) -> float | None:
        site = self._entries[name].site
        return schedule.rushed_interval(site, self._settings.crawler) if self._is_rushed(site) else site.interval

    def grab(self, name: str) -> ManualRun:
        """Run a site now, or right after the run that it is in."""
        if self._stop.is_requested:
            raise NewscrawlError("the crawl is ending")
        if self._orders.pause:
            raise NewscrawlError("the crawl is paused; resume it first")
        if not self.has_site(name):
            raise NewscrawlError("it is not among the sites of the running crawl")
        entry = self._entries[name]
        entry.grab = entry.grab or ManualRun()
        self._wake(entry)
        return entry.grab

    def _wake(self, entry: _ScheduleEntry) -> None:
        entry.has_news.set()
        if entry.task and entry.task.done() and self._next_run(entry) is not None:
            entry.task = self._tasks.create_task(self._serve(entry))

    def _schedule(self, sites: Sequence[Site]) -> None:
        if self._stop.is_requested:
            return
        self._is_daemon = self._board.is_daemon = self.will_repeat(sites)
        self._runner.expect(sites)
        listed = {site.name: site for site in sites}
        for name, entry in self._entries.items():
            if listed.get(name) != entry.site:
                entry.stop.request()
            elif not self._is_daemon:
                entry.has_news.set()
        fresh = [site for site in sites if not self.has_site(site.name)]
        # An entry that was edited runs at once: the edit may well be the cure for its failures.
        plans = {name: health for name, health in self._health.items() if name not in self._entries}
        times = schedule.first_runs(fresh, plans, time.time(), self._settings.crawler)
        for site, due in zip(fresh, times, strict=True):
            predecessor = self._entries[site.name].task if site.name in self._entries else None
            entry = _ScheduleEntry(site, 0 if self._once else due, Stop(self._stop))
            entry.task = self._tasks.create_task(self._serve(entry, predecessor))
            self._entries[site.name] = entry

    async def _watch_site_list(self, seen: object) -> None:
        configuration = self._configuration
        while self._is_daemon and not self._stop.is_requested:
            await asyncio.sleep(WATCH_INTERVAL)
            await self._follow_clock()
            if (stamp := configuration.site_list_stamp()) == seen:
                continue
            seen = stamp
            try:
                sites = await asyncio.to_thread(configuration.read_sites)
            except ConfigError as error:
                logger.error("%s; the old site list stays in use", error)
            else:
                self._schedule(sites)
                logger.info("Read %s again: %d sites", configuration.site_list, len(sites))

    async def _follow_clock(self) -> None:
        """Plans that were made before the clock was set back lie too far ahead."""
        self._has_future_times |= self._clock.has_gone_back()
        if not self._has_future_times:
            return
        # A ledger that is away is mended once it is back.
        with suppress(StoreError):
            await self._ledger.call(clock.mend, self._settings.crawler, has_gone_back=True)
            self._health = await self._ledger.call(ledger_sites.health_by_name)
            self._has_future_times = False
            for entry in self._entries.values():
                entry.due = entry.due and min(entry.due, time.time())
                entry.has_news.set()

    async def _serve(self, entry: _ScheduleEntry, predecessor: asyncio.Task[None] | None = None) -> None:
        if predecessor:
            await predecessor
        while not entry.stop.is_requested and (due := self._next_run(entry)) is not None:
            wait = LONGEST_SLEEP if self._orders.pause else min(due - time.time(), LONGEST_SLEEP)
            if wait <= 0:
                await self._run_once(entry)
                continue
            entry.has_news.clear()
            with suppress(TimeoutError), entry.stop.calling(entry.has_news.set):
                await asyncio.wait_for(entry.has_news.wait(), wait)
        if entry.grab:
            entry.grab.ended.set_result(None)

    def _next_run(self, entry: _ScheduleEntry) -> float | None:
        if entry.grab:
            return 0
        if not self._is_rushed(entry.site):
            return entry.due
        health = self._health.get(entry.site.name, Health())
        return schedule.rushed_run(entry.site, health, entry.due, self._settings.crawler)

    def _is_rushed(self, site: Site) -> bool:
        return self._is_daemon and not self._stop.is_requested and site.name in self._orders.rushed

    async def _run_once(self, entry: _ScheduleEntry) -> None:
        grab, entry.grab = entry.grab or ManualRun(), None
        repeats = bool(entry.site.interval) and not self._once
        grab.scheduled = scheduled = ScheduledRun(entry.site, repeats, self._board, Stop(entry.stop))
        await self._runner.run(scheduled)
        # A run that a stop cut short stays unfinished in the ledger, so that the next start takes it up at once.
        if scheduled.stats and (scheduled.stats.error or not self._stop.is_requested):
            health = await self._conclude(scheduled, scheduled.stats)
            entry.due = health.next_run if scheduled.repeats else None
        grab.ended.set_result(None)

    async def _conclude(self, scheduled: ScheduledRun, stats: RunStats) -> Health:
        await self._follow_clock()
        site, now = scheduled.site, time.time()
        health = self._health[site.name] = schedule.after_run(
            self._health.get(site.name, Health()), site, stats, min(scheduled.started, now), now, self._settings.crawler
        )
        try:
            await self._record(site.name, health)
        except StoreError as error:
            stats.error = stats.error or str(error)
        if stats.error:
            logger.error("%s failed: %s (%s)", site.name, stats.error, stats)
        else:
            logger.info("%s: %s", site.name, stats)
        if scheduled.repeats:
            await self._shortfalls.check(stats)
        return health

    async def _record(self, name: str, health: Health) -> None:
        """A fleet's lead waits for a ledger that is away."""
        while True:
            try:
                return await self._ledger.call(ledger_sites.record_health, name, health)
            except StoreError:
                if self._stop.is_requested or not self._configuration.fleet.broker:
                    raise
            await asyncio.sleep(WATCH_INTERVAL)
