"""Carries out `newscrawl ctl` commands inside a running process."""

import asyncio
import logging
from datetime import datetime
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from newscrawl.config.folder import Configuration
from newscrawl.engine.supervisor import Supervisor
from newscrawl.errors import NewscrawlError
from newscrawl.ledger.commands import GRAB_PATIENCE, Answer, Command, Orders, Verb
from newscrawl.stopping import Stop

if TYPE_CHECKING:
    from newscrawl.context import CrawlContext

logger = logging.getLogger(__name__)


@runtime_checkable
class WarcCommands(Protocol):
    """A pipeline that writes WARC files."""

    async def carry_out(self, verb: Verb) -> str:
        """Rotate, move or upload, and say what came of it."""


class CommandHandler:
    """Carries out commands and standing orders on the event loop of one process."""

    def __init__(
        self,
        configuration: Configuration,
        stop: Stop,
        is_daemon: bool,
        supervisor: Supervisor | None,
        context: "CrawlContext | None",
    ) -> None:
        self.loop = asyncio.get_running_loop()
        self.orders = Orders()
        self._settings = configuration.settings.crawler
        self._stop, self._is_daemon = stop, is_daemon
        self._supervisor, self._context = supervisor, context
        self._giving_up: asyncio.TimerHandle | None = None

    def begin(self, orders: Orders) -> None:
        self._apply(orders)
        if pause := orders.pause:
            since = datetime.fromtimestamp(pause.since).isoformat(" ", "seconds")
            outcome = "nothing is requested" if self._is_daemon else "this run does nothing; runs stay empty"
            logger.warning("Paused by %s since %s, so %s until `newscrawl ctl resume`", pause.sender, since, outcome)
            if not self._is_daemon:
                self._stop.request()

    def follow(self, orders: Orders) -> None:
        if orders.pause and not self.orders.pause:
            logger.warning("Paused by %s; `newscrawl ctl resume` goes on", orders.pause.sender)
            if not self._is_daemon:
                self._giving_up = self.loop.call_later(self._settings.longest_pause, self._give_up)
        elif self.orders.pause and not orders.pause:
            logger.info("Resumed")
            if self._giving_up:
                self._giving_up.cancel()
        self._apply(orders)

    async def carry_out(self, command: Command) -> Answer:
        """Never raises: a command that goes wrong must not end the crawl, nor go unanswered."""
        try:
            return await self._answer(command)
        except NewscrawlError as error:
            return Answer.of(str(error), went_well=False)
        except Exception as error:
            logger.exception("An unexpected error")
            return Answer.of(f"{type(error).__name__}: {error}", went_well=False)

    async def _answer(self, command: Command) -> Answer:
        supervisor = self._supervisor
        match command.verb:
            case Verb.PAUSE | Verb.RESUME:
                is_paused = bool(self.orders.pause)
                return Answer.of(self._paused() if is_paused else "Resumed.", is_paused == (command.verb == Verb.PAUSE))
            case Verb.STOP:
                logger.info("Stopped by %s; finishing what is under way", command.sender)
                self._stop.request()
                return Answer.of("Stopped. The next run continues from here.")
            case Verb.GRAB if supervisor:
                logger.info("%s asked for a poll of %s", command.sender, ", ".join(command.sites))
                return Answer.joined(await asyncio.gather(*(self._grab(supervisor, each) for each in command.sites)))
            case Verb.RUSH if supervisor and self._is_daemon:
                return Answer.joined([self._pace_of(supervisor, each) for each in command.sites])
            case Verb.GRAB | Verb.RUSH:
                return Answer()
            case Verb.ROTATE | Verb.MOVE | Verb.UPLOAD:
                writers = self._context.pipelines.of_type(WarcCommands) if self._context else ()  # type: ignore[type-abstract]
                return Answer([await each.carry_out(Verb(command.verb)) for each in writers])
        raise NewscrawlError(f"this release of newscrawl has no command {command.verb!r}")

    def _apply(self, orders: Orders) -> None:
        self.orders = orders
        if self._context:
            self._context.fetcher.gate.set_paused(bool(orders.pause))
        if self._supervisor:
            self._supervisor.follow(orders)

    def _paused(self) -> str:
        if self._is_daemon:
            return "Paused."
        return f"Paused. This run is no daemon, and ends if the pause lasts {self._settings.longest_pause:g} seconds."

    def _give_up(self) -> None:
        logger.warning("Paused for longer than [Crawler] longest_pause, so this run ends; the rest stays queued")
        self._stop.request()

    def _pace_of(self, supervisor: Supervisor, name: str) -> Answer:
        if not supervisor.has_site(name):
            return Answer.of(f"{name} is not among the sites of the running crawl", name not in self.orders.rushed)
        interval = supervisor.interval_of(name)
        return Answer.of(f"{name} is now polled every {interval:g} s." if interval else f"{name} no longer repeats.")

    async def _grab(self, supervisor: Supervisor, name: str) -> Answer:
        try:
            grab = supervisor.grab(name)
        except NewscrawlError as error:
            return Answer.of(f"{name} was not polled: {error}", went_well=False)
        await asyncio.wait([grab.ended], timeout=GRAB_PATIENCE)
        if not (stats := grab.scheduled and grab.scheduled.stats):
            if grab.ended.done():
                return Answer.of(f"{name} was not polled: the crawl is ending, or its entry changed", went_well=False)
            return Answer.of(f"{name} is polled as soon as its present run ends, or a place is free.")
        if not grab.ended.done():
            return Answer.of(f"{name} is being polled; so far {stats}")
        if stats.error:
            return Answer.of(f"{name} failed: {stats.error} ({stats})", went_well=False)
        return Answer.of(f"{name}: {stats}")
