"""Takes one process's commands from the ledger, and writes its answers there.

It has a thread of its own, so that an abort is obeyed also while the process starts, closes or is stuck.
"""

import asyncio
import logging
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from sqlalchemy import Connection

from newscrawl.config.folder import Configuration
from newscrawl.control.handler import CommandHandler
from newscrawl.engine.supervisor import Supervisor
from newscrawl.errors import StoreError
from newscrawl.ledger import commands
from newscrawl.ledger.commands import Answer, Command, Orders, Verb
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.members import LEAD
from newscrawl.processes.current import interrupt_self
from newscrawl.stopping import Stop

if TYPE_CHECKING:
    from newscrawl.context import CrawlContext

logger = logging.getLogger(__name__)

POLL_INTERVAL = 0.25
# A ledger that does not answer must not keep the process from ending.
JOIN_TIMEOUT = 1.0


class Listener:
    """Polls the ledger for this process's commands, and passes them to a `CommandHandler`.

    Enter it as soon as the process has the ledger's lock or its lease. Until `attach`, only an abort is taken.
    """

    def __init__(self, configuration: Configuration, ledger: Ledger) -> None:
        self._configuration, self._ledger = configuration, ledger
        self._name = configuration.worker or LEAD
        self._handler: CommandHandler | None = None
        self._orders = Orders()
        self._under_way: dict[int, Future[Answer]] = {}
        self._has_ended = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="listener", daemon=True)

    def __enter__(self) -> Self:
        self._orders = self._ledger.read(commands.standing_orders)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._has_ended = True
        self._wake.set()
        self._thread.join(JOIN_TIMEOUT)

    def attach(
        self,
        stop: Stop,
        *,
        is_daemon: bool,
        supervisor: Supervisor | None = None,
        context: "CrawlContext | None" = None,
    ) -> None:
        """Call it on the event loop, before the work begins. `ctl stop` requests `stop`."""
        handler = CommandHandler(self._configuration, stop, is_daemon, supervisor, context)
        handler.begin(self._orders)
        self._handler = handler

    def _listen(self) -> None:
        ledger_is_down = False
        while True:
            self._wake.wait(POLL_INTERVAL)
            self._wake.clear()
            is_last = self._has_ended
            try:
                self._write_answers()
                if not is_last:
                    self._poll()
            except StoreError as error:
                if not ledger_is_down:
                    logger.warning("Commands cannot be taken for now: %s", error)
                ledger_is_down = True
            else:
                ledger_is_down = False
            if is_last:
                return

    def _poll(self) -> None:
        self._orders, untaken = self._ledger.read(self._news)
        handler = self._handler
        if handler and handler.orders != self._orders:
            with suppress(RuntimeError):  # The loop has closed.
                handler.loop.call_soon_threadsafe(handler.follow, self._orders)
        for number, command in untaken.items():
            if command.verb == Verb.ABORT:
                self._abort(number, command)
            elif handler and handler.loop.is_running():
                self._hand_over(number, command, handler)

    def _news(self, connection: Connection) -> tuple[Orders, dict[int, Command]]:
        """Read together, so that no command is seen before the order that it announces."""
        return commands.standing_orders(connection), commands.untaken(connection, self._name)

    def _abort(self, number: int, command: Command) -> None:
        with self._ledger.transaction() as connection:
            is_wanted = commands.reply(connection, number, Answer.of("Aborted. The next run continues from here."))
        if is_wanted:
            logger.warning("Aborted by %s", command.sender)
            interrupt_self()

    def _hand_over(self, number: int, command: Command, handler: CommandHandler) -> None:
        with self._ledger.transaction() as connection:
            is_wanted = commands.take(connection, number)
        if is_wanted:
            with suppress(RuntimeError):  # The loop has closed.
                self._under_way[number] = asyncio.run_coroutine_threadsafe(handler.carry_out(command), handler.loop)
                self._under_way[number].add_done_callback(lambda _: self._wake.set())

    def _write_answers(self) -> None:
        for number, work in list(self._under_way.items()):
            if work.done():
                if not work.cancelled():
                    with self._ledger.transaction() as connection:
                        commands.reply(connection, number, work.result())
                del self._under_way[number]
