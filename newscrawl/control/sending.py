"""Sends a command to running processes, and waits until each has answered, ended or stayed silent for too long."""

import time
from collections.abc import Collection, Mapping
from contextlib import suppress

from newscrawl.errors import StoreError
from newscrawl.ledger import commands, members
from newscrawl.ledger.backends import Sqlite
from newscrawl.ledger.commands import GRAB_PATIENCE, Answer, Command, Delivery, Verb
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.members import LEAD
from newscrawl.ledger.opening import is_in_use

LOOK_INTERVAL = 0.1
ENDINGS = (Verb.STOP, Verb.ABORT)
# These have no time limit.
_SHIPMENTS = (Verb.MOVE, Verb.UPLOAD)


def running(ledger: Ledger) -> list[str]:
    """The names of the processes that are at work, the lead's first."""
    if isinstance(ledger.backend, Sqlite):
        return [LEAD] if is_in_use(ledger) else []
    return [each.name for each in ledger.read(members.everyone) if each.is_alive]


def deliver(ledger: Ledger, command: Command, recipients: Collection[str], patience: float) -> dict[str, Answer]:
    """Each recipient's answer, or what kept it from giving one. Nothing is left behind for a process to find later."""
    if not recipients:
        return {}
    with ledger.transaction() as connection:
        numbers = commands.send(connection, command, recipients)
    ended: set[str] = set()
    try:
        _wait(ledger, command, numbers, ended, time.monotonic() + patience)
    finally:
        with ledger.transaction() as connection:
            found = commands.withdraw(connection, list(numbers.values()))
    return {name: _outcome(command, found.get(number), name in ended, patience) for name, number in numbers.items()}


def _wait(ledger: Ledger, command: Command, numbers: Mapping[str, int], ended: set[str], deadline: float) -> None:
    """Adds to `ended` the recipients that are gone."""
    awaited = dict(numbers)
    while awaited:
        time.sleep(LOOK_INTERVAL)
        lateness = time.monotonic() - deadline
        with suppress(*() if lateness >= 0 else (StoreError,)):
            alive, found = running(ledger), ledger.read(commands.deliveries, list(awaited.values()))
            for name, number in list(awaited.items()):
                if number not in found or name not in alive:
                    ended.add(name)
                if name in ended or not _is_awaited(command, found[number], lateness):
                    del awaited[name]


def _is_awaited(command: Command, delivery: Delivery, lateness: float) -> bool:
    if command.verb in ENDINGS or not delivery.is_taken:
        return lateness < 0
    # A thread takes the command, and so does that of a process which is too stuck to carry it out.
    overtime = 2 * GRAB_PATIENCE if command.verb == Verb.GRAB else 0
    return delivery.answer is None and (command.verb in _SHIPMENTS or lateness < overtime)


def _outcome(command: Command, delivery: Delivery | None, has_ended: bool, patience: float) -> Answer:
    if command.verb in ENDINGS:
        if has_ended:
            return (delivery and delivery.answer) or Answer.of("The process has ended.")
        if delivery and delivery.is_taken:
            hint = "; `abort` does not wait for that" if command.verb == Verb.STOP else ""
            return Answer.of(f"still finishing its work after {patience:g} seconds{hint}", went_well=False)
    if delivery and delivery.answer:
        return delivery.answer
    if has_ended and command.verb == Verb.RESUME:
        # A run obeys the lifted pause before it answers, and may have had little left to do.
        return Answer.of("Resumed. The run has since ended.")
    if has_ended:
        return Answer.of("the process ended before it answered", went_well=False)
    if delivery and delivery.is_taken:
        return Answer.of("the process took the command, but has not answered; it is busy or stuck", went_well=False)
    return Answer.of(
        f"no answer within {patience:g} seconds, so the command was withdrawn; the process is stuck, still starting, "
        "or of a kind that takes no commands, such as sync",
        went_well=False,
    )
