"""Runs every site when it is due, and follows edits to the site list while any site repeats."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from newscrawl import schedule
from newscrawl.config.folder import Configuration
from newscrawl.config.site import Site
from newscrawl.engine.turn import Runner, Turn
from newscrawl.errors import ConfigError, StoreError
from newscrawl.ledger import sites as ledger_sites
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.sites import Health
from newscrawl.tally import Board, Tally

logger = logging.getLogger(__name__)

WATCH_INTERVAL = 1.0
# The clock that timers use stands still while a machine is suspended.
LONGEST_SLEEP = 60


@dataclass(slots=True)
class _Post:
    """A site's place in the schedule."""

    site: Site
    task: asyncio.Task[None] | None = None
    turn: Turn | None = None
    is_dismissed: asyncio.Event = field(default_factory=asyncio.Event)

    def dismiss(self) -> None:
        self.is_dismissed.set()
        if self.turn:
            self.turn.must_stop.set()


class Supervisor:
    def __init__(self, configuration: Configuration, ledger: Ledger, runner: Runner, board: Board, once: bool) -> None:
        self._configuration, self._settings = configuration, configuration.settings
        self._ledger, self._runner, self._board, self._once = ledger, runner, board, once
        self._health: dict[str, Health] = {}
        self._posts: dict[str, _Post] = {}
        self._tasks = asyncio.TaskGroup()

    async def run(self, sites: Sequence[Site], list_stamp: object) -> None:
        """`list_stamp` is the state of the site list from before `sites` were read."""
        self._health = await self._ledger.call(ledger_sites.health_by_name)
        async with self._tasks:
            self._appoint(sites)
            if not self._once:
                await self._watch_site_list(list_stamp)

    def _appoint(self, sites: Sequence[Site]) -> None:
        self._runner.expect(sites)
        listed = {site.name: site for site in sites}
        for name, post in self._posts.items():
            if listed.get(name) != post.site:
                post.dismiss()
        fresh = [site for site in sites if site.name not in self._posts or self._posts[site.name].is_dismissed.is_set()]
        # An entry that was edited runs at once: the edit may well be the cure for its failures.
        plans = {name: health for name, health in self._health.items() if name not in self._posts}
        times = schedule.first_runs(fresh, plans, time.time(), self._settings.crawler)
        for site, due in zip(fresh, times, strict=True):
            post, predecessor = _Post(site), self._posts[site.name].task if site.name in self._posts else None
            post.task = self._tasks.create_task(self._serve(post, 0 if self._once else due, predecessor))
            self._posts[site.name] = post

    async def _watch_site_list(self, seen: object) -> None:
        configuration = self._configuration
        while any(post.site.interval and not post.is_dismissed.is_set() for post in self._posts.values()):
            await asyncio.sleep(WATCH_INTERVAL)
            if (stamp := configuration.site_list_stamp()) == seen:
                continue
            seen = stamp
            try:
                sites = await asyncio.to_thread(configuration.read_sites)
            except ConfigError as error:
                logger.error("%s; the old site list stays in use", error)
            else:
                self._appoint(sites)
                logger.info("Read %s again: %d sites", configuration.site_list, len(sites))

    async def _serve(self, post: _Post, due: float | None, predecessor: asyncio.Task[None] | None) -> None:
        if predecessor:
            await predecessor
        repeats = bool(post.site.interval) and not self._once
        while due is not None:
            while (wait := due - time.time()) > 0 and not post.is_dismissed.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(post.is_dismissed.wait(), min(wait, LONGEST_SLEEP))
            if post.is_dismissed.is_set():
                return
            post.turn = turn = Turn(post.site, repeats, self._board)
            await self._runner.run(turn)
            if turn.tally:
                health = await self._conclude(turn, turn.tally)
                due = health.next_run if repeats else None

    async def _conclude(self, turn: Turn, tally: Tally) -> Health:
        site = turn.site
        health = self._health[site.name] = schedule.after_run(
            self._health.get(site.name, Health()), site, tally, turn.started, time.time(), self._settings.crawler
        )
        try:
            await self._ledger.call(ledger_sites.record_health, site.name, health)
        except StoreError as error:
            tally.error = tally.error or str(error)
        if tally.error:
            logger.error("%s failed: %s (%s)", site.name, tally.error, tally)
        else:
            logger.info("%s: %s", site.name, tally)
        return health
