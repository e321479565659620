"""A fleet's workers, and what each is doing."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection

from newscrawl.ledger import jobs, members


@dataclass(frozen=True, slots=True)
class WorkerStatus:
    """One worker of a fleet and its jobs. `places` is how many it runs at once."""

    worker: str
    # A silent one is listed until a lead hands its work on.
    state: Literal["working", "idle", "silent"]
    home: str
    places: int
    # The names of sites or files.
    jobs: tuple[str, ...]


def worker_statuses(connection: Connection) -> list[WorkerStatus]:
    labels = defaultdict(list)
    for job in jobs.standings(connection):
        if not job.is_finished:
            labels[job.worker].append(job.label)
    return [
        WorkerStatus(
            each.name,
            "silent" if not each.is_alive else "working" if labels[each.name] else "idle",
            each.home,
            each.places,
            tuple(labels[each.name]),
        )
        for each in members.workers(connection)
    ]
