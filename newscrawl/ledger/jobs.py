"""The work that a fleet's lead has handed out. A message only points here, so it may be lost or come twice."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from newscrawl.ledger.schema import jobs, members

_THIS = jobs.c.id == bindparam("job_id")


@dataclass(frozen=True, slots=True)
class JobState:
    """A job as the lead sees it. Without a `worker`, it waits for one."""

    id: int
    label: str
    worker: str | None
    report: str | None
    is_finished: bool
    is_recalled: bool


def offer(connection: Connection, tasks: Sequence[tuple[str, str]]) -> Sequence[int]:
    """The ids of new jobs, for tasks with their labels."""
    connection.execute(insert(jobs), [{"label": label, "task": task} for label, task in tasks])
    return connection.scalars(select(jobs.c.id).order_by(jobs.c.id.desc()).limit(len(tasks))).all()[::-1]


def open_task(connection: Connection, job_id: int) -> str | None:
    """None if the job is taken or gone."""
    return connection.execute(select(jobs.c.task).where(jobs.c.id == job_id, _is_open())).scalar_one_or_none()


def claim(connection: Connection, job_id: int, member_id: int) -> bool:
    return bool(
        connection.execute(update(jobs).where(jobs.c.id == job_id, _is_open()).values(member=member_id)).rowcount
    )


def report(connection: Connection, reports: Mapping[int, str], is_finished: bool = False) -> None:
    rows = [{"job_id": job_id, "report": text, "is_finished": is_finished} for job_id, text in reports.items()]
    connection.execute(update(jobs).where(_THIS, ~jobs.c.is_finished), rows)


def standings(connection: Connection) -> list[JobState]:
    columns = (jobs.c.id, jobs.c.label, members.c.name, *jobs.c["report", "is_finished", "is_recalled"])
    query = select(*columns).outerjoin(members, members.c.id == jobs.c.member).order_by(jobs.c.id)
    return [JobState(*row) for row in connection.execute(query)]


def recall(connection: Connection, job_ids: Collection[int]) -> None:
    """Ask their workers to stop them. No other will begin them."""
    connection.execute(update(jobs).where(jobs.c.id.in_(job_ids), ~jobs.c.is_finished).values(is_recalled=True))


def recalled(connection: Connection, member_id: int) -> Sequence[int]:
    return connection.scalars(select(jobs.c.id).where(jobs.c.member == member_id, jobs.c.is_recalled)).all()


def recall_all(connection: Connection) -> int:
    """Forget the jobs that are not running, and count the others."""
    connection.execute(delete(jobs).where(jobs.c.is_finished | jobs.c.member.is_(None)))
    connection.execute(update(jobs).values(is_recalled=True))
    return connection.execute(select(func.count()).select_from(jobs)).scalar_one()


def take_back(connection: Connection, member_id: int) -> None:
    """The lead sees that they are gone, and offers them anew."""
    connection.execute(delete(jobs).where(jobs.c.member == member_id, ~jobs.c.is_finished))


def forget(connection: Connection, job_ids: Collection[int]) -> None:
    connection.execute(delete(jobs).where(jobs.c.id.in_(job_ids)))


def _is_open() -> ColumnElement[bool]:
    return jobs.c.member.is_(None) & ~jobs.c.is_recalled
