"""The processes that share a ledger on a server: one lead, and any number of workers.

Each renews a lease. One that is removed can write no more, so whatever it held is safe to hand on.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, delete, insert, literal, select, update

from newscrawl.ledger import commands, host_leases, jobs
from newscrawl.ledger.column_types import Now
from newscrawl.ledger.schema import Standing, abandoned, articles, members

# No worker can have this name.
LEAD = ""


@dataclass(frozen=True, slots=True)
class Member:
    """The lead or one worker of a fleet, with its lease."""

    id: int
    name: str
    # Its machine and folder.
    home: str
    token: str
    # How many sites it runs at once.
    places: int
    expires: float
    seconds_left: float

    @property
    def is_lead(self) -> bool:
        return self.name == LEAD

    @property
    def is_alive(self) -> bool:
        return self.seconds_left > 0


@dataclass(frozen=True, slots=True)
class Leftover:
    """A version that was taken back from a worker, which may still have written it."""

    key: int
    version: int
    path: str


def everyone(connection: Connection) -> list[Member]:
    rows = connection.execute(select(members, members.c.expires - Now()).order_by(members.c.name))
    return [Member(*row) for row in rows]


def workers(connection: Connection) -> list[Member]:
    return [each for each in everyone(connection) if not each.is_lead]


def join(connection: Connection, name: str, home: str, token: str, places: int, lease: float) -> int:
    commands.forget_earlier(connection, name)
    connection.execute(insert(members).values(name=name, home=home, token=token, places=places, expires=Now() + lease))
    return int(connection.execute(select(members.c.id).where(members.c.name == name)).scalar_one())


def renew(connection: Connection, token: str, lease: float) -> bool:
    """False if it has been removed."""
    return bool(
        connection.execute(update(members).where(members.c.token == token).values(expires=Now() + lease)).rowcount
    )


def is_member(connection: Connection, token: str) -> bool:
    return connection.scalar(select(members.c.id).where(members.c.token == token)) is not None


def remove(connection: Connection, member: Member, is_gone: bool = False) -> bool:
    """Hand on all that it held. Unless it `is_gone`, only if its lease is over: a renewal needs no lock."""
    this = delete(members).where(members.c.token == member.token)
    if not connection.execute(this if is_gone else this.where(members.c.expires <= Now())).rowcount:
        return False
    host_leases.release_all(connection, member.id)
    jobs.take_back(connection, member.id)
    pending = select(*articles.c["path_key", "path", "key", "version"], literal(member.name))
    theirs = (articles.c.standing == Standing.PENDING, articles.c.writer == member.id)
    connection.execute(insert(abandoned).from_select(list(abandoned.c), pending.where(*theirs)))
    connection.execute(delete(articles).where(*theirs))
    return True


def leftovers(connection: Connection, /, **having: str) -> list[Leftover]:
    query = select(*abandoned.c["key", "version", "path"]).filter_by(**having)
    return [Leftover(*row) for row in connection.execute(query)]


def erase_leftovers(connection: Connection, /, erase: Callable[[Path], None], folder: Path, **having: str) -> None:
    """In a transaction that writes, so that no path is forgotten and given to a new version meanwhile."""
    for leftover in leftovers(connection, **having):
        erase(folder / leftover.path)


def forget_leftovers(connection: Connection, name: str) -> None:
    """Only for the worker itself, which alone knows that it will write them no more."""
    connection.execute(delete(abandoned).where(abandoned.c.worker == name))
