"""What operators tell the running processes: commands, which are answered once, and orders, which last until lifted."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from newscrawl.ledger.column_types import Now
from newscrawl.ledger.schema import commands, orders
from newscrawl.text import hash64
from newscrawl.times import DAY

# A sender removes its own commands, unless it is killed.
LONGEST_KEPT = 7 * DAY
# How long the answer to a grab waits for its result.
GRAB_PATIENCE = 15

_PAUSE, _RUSH, _ENDING = "pause", "rush", "ending"
_ORDERS = select(orders)
_UNTAKEN = (
    select(*commands.c["id", "verb", "sites", "sender"])
    .where(commands.c.recipient == bindparam("name"), ~commands.c.is_taken)
    .order_by(commands.c.id)
)


class Verb(StrEnum):
    """The kinds of command."""

    # These three only ask whether a changed order has taken effect.
    PAUSE = "pause"
    RESUME = "resume"
    RUSH = "rush"
    STOP = "stop"
    ABORT = "abort"
    GRAB = "grab"
    ROTATE = "rotate"
    MOVE = "move"
    UPLOAD = "upload"


@dataclass(frozen=True, slots=True)
class Command:
    """One command, with who sent it and the sites that it concerns."""

    # A `Verb`, unless a newer release sent it.
    verb: str
    sender: str
    sites: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    """A process's answer to a command. It has no lines if the command does not concern that process."""

    lines: Sequence[str] = ()
    went_well: bool = True

    @classmethod
    def of(cls, line: str, went_well: bool = True) -> "Answer":
        return cls([line], went_well)

    @classmethod
    def joined(cls, answers: Sequence["Answer"]) -> "Answer":
        return cls([line for each in answers for line in each.lines], all(each.went_well for each in answers))


@dataclass(frozen=True, slots=True)
class Delivery:
    """Whether a process has taken a command, and its answer if it has given one."""

    is_taken: bool
    answer: Answer | None


@dataclass(frozen=True, slots=True)
class Pause:
    """When the crawl was paused, and by whom."""

    since: float
    sender: str


@dataclass(frozen=True, slots=True)
class Orders:
    """The orders that last until they are lifted, also for later runs."""

    pause: Pause | None = None
    # The sites that are polled at the shortest interval.
    rushed: frozenset[str] = frozenset()


def standing_orders(connection: Connection) -> Orders:
    rows = connection.execute(_ORDERS).all()
    pause = next((Pause(row.since, row.sender) for row in rows if row.kind == _PAUSE), None)
    return Orders(pause, frozenset(row.site for row in rows if row.kind == _RUSH))


def set_pause(connection: Connection, is_on: bool, sender: str) -> bool:
    """Whether that changed anything."""
    return _set_order(connection, _PAUSE, "", is_on, sender)


def set_rush(connection: Connection, site: str, is_on: bool, sender: str) -> bool:
    """Whether that changed anything."""
    return _set_order(connection, _RUSH, site, is_on, sender)


def note_ending(connection: Connection, sender: str) -> None:
    """Record a stop or abort for the fleet's workers that are between two leases, which no command reaches."""
    for is_on in (False, True):
        _set_order(connection, _ENDING, "", is_on, sender)


def last_ending(connection: Connection) -> float | None:
    """When the fleet was last told to stop or abort."""
    return connection.execute(select(orders.c.since).where(orders.c.kind == _ENDING)).scalar_one_or_none()


def send(connection: Connection, command: Command, recipients: Iterable[str]) -> dict[str, int]:
    """The number of each recipient's copy."""
    connection.execute(delete(commands).where(commands.c.sent_at < Now() - LONGEST_KEPT))
    numbers = {}
    for name in recipients:
        copy = insert(commands).values(recipient=name, sent_at=Now(), **asdict(command))
        row = connection.execute(copy).inserted_primary_key
        assert row
        numbers[name] = int(row.id)
    return numbers


def deliveries(connection: Connection, numbers: Collection[int]) -> dict[int, Delivery]:
    """The state of each command. One is missing if a new process has replaced its recipient."""
    rows = connection.execute(select(*commands.c["id", "is_taken", "answer"]).where(commands.c.id.in_(numbers)))
    return {row.id: Delivery(row.is_taken, row.answer and Answer(**row.answer)) for row in rows}


def withdraw(connection: Connection, numbers: Collection[int]) -> dict[int, Delivery]:
    """Delete the commands, and give their last state. One that was not taken by now never will be."""
    last_seen = deliveries(connection, numbers)
    connection.execute(delete(commands).where(commands.c.id.in_(numbers)))
    return last_seen


def forget_earlier(connection: Connection, name: str) -> None:
    """What was sent to an earlier process of this name is not meant for the one that starts now."""
    connection.execute(delete(commands).where(commands.c.recipient == name))


def untaken(connection: Connection, name: str) -> dict[int, Command]:
    return {row.id: Command(row.verb, row.sender, row.sites) for row in connection.execute(_UNTAKEN, {"name": name})}


def take(connection: Connection, number: int) -> bool:
    """False if it has been withdrawn."""
    return bool(connection.execute(update(commands).where(commands.c.id == number).values(is_taken=True)).rowcount)


def reply(connection: Connection, number: int, answer: Answer) -> bool:
    """False if it has been withdrawn."""
    answered = update(commands).where(commands.c.id == number).values(is_taken=True, answer=asdict(answer))
    return bool(connection.execute(answered).rowcount)


def _set_order(connection: Connection, kind: str, site: str, is_on: bool, sender: str) -> bool:
    order_key = hash64(f"{kind} {site}")
    if not is_on:
        return bool(connection.execute(delete(orders).where(orders.c.key == order_key)).rowcount)
    if connection.execute(select(orders.c.key).where(orders.c.key == order_key)).first():
        return False
    connection.execute(insert(orders).values(key=order_key, kind=kind, site=site, since=Now(), sender=sender))
    return True
