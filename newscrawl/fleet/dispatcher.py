"""The lead's end of every job: offers it, announces it until a worker has it, and offers it again if that one dies."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from newscrawl.errors import NewscrawlError, StoreError
from newscrawl.fleet.broker import Broker
from newscrawl.fleet.tasks import Report, Task
from newscrawl.ledger import jobs, members
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.lease import remove_silent_workers
from newscrawl.ledger.members import Member
from newscrawl.storage.files import erase

logger = logging.getLogger(__name__)

TICK = 0.1
# A message that no free worker has acted on by then is taken for lost.
REPEAT_AFTER = 2.0
# A job that ends this many workers in a row, with no progress in between, is not given to another.
MOST_FRUITLESS_LOSSES = 5


@dataclass(eq=False)
class Job:
    label: str
    task: Task
    # Told each new report, with what earlier workers did added in.
    follow: Callable[[Report], None]
    must_stop: asyncio.Event
    # Goes before other jobs, and has places kept for it.
    is_urgent: bool = False

    offered: float = field(default_factory=time.time)
    losses: int = 0
    fruitless_losses: int = 0
    is_recalled: bool = False
    announced: float = float("-inf")
    last_text: str | None = None
    earlier: Report | None = None
    latest: Report | None = None
    ended: asyncio.Future[None] = field(default_factory=lambda: asyncio.get_running_loop().create_future())

    def take_in(self, standing: jobs.Standing) -> None:
        if standing.losses > self.losses:
            tally = self.latest.tally if self.latest else None
            has_advanced = tally and (tally.new or tally.updated or tally.dropped)
            self.fruitless_losses = 0 if has_advanced else self.fruitless_losses + 1
            self.losses, self.earlier, self.latest = standing.losses, self.total(), None
        if standing.report and standing.report != self.last_text:
            self.last_text, self.latest = standing.report, Report.model_validate_json(standing.report)
            self.follow(self.total() or self.latest)

    def total(self) -> Report | None:
        if self.latest and self.earlier:
            return self.latest.model_copy(update={"tally": self.latest.tally.after(self.earlier.tally)})
        return self.latest or self.earlier


class Dispatcher:
    def __init__(self, ledger: Ledger, broker: Broker) -> None:
        # How many urgent jobs may come at once.
        self.urgent_demand = 0
        # For jobs that are not sites.
        self.places_per_worker: int | None = None
        self._ledger, self._broker = ledger, broker
        self._waiting: dict[bool, deque[Job]] = {True: deque(), False: deque()}
        self._offered: dict[int, Job] = {}
        self._workers: set[str] | None = None
        self._trouble: str | None = None

    async def carry_out(self, job: Job) -> None:
        """Returns when a worker has finished the job, or it has stopped."""
        self._waiting[job.is_urgent].append(job)
        stopping = asyncio.ensure_future(job.must_stop.wait())
        try:
            either: list[asyncio.Future[Any]] = [job.ended, stopping]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            stopping.cancel()
        if job.must_stop.is_set() and job in self._waiting[job.is_urgent]:
            self._waiting[job.is_urgent].remove(job)
        else:
            await job.ended

    async def run(self) -> None:
        """Until cancelled. It outlasts an outage of the ledger or the broker."""
        while True:
            try:
                await self._tick()
            except StoreError as error:
                self._ledger.check_not_lost()
                if self._trouble is None:
                    logger.warning("%s; trying again until it answers", error)
                self._trouble = str(error)
                await asyncio.sleep(1)
            await asyncio.sleep(TICK)

    async def _tick(self) -> None:
        workers, standings = await asyncio.to_thread(self._ledger.read, _look)
        if not all(each.is_alive for each in workers):
            await self._bury()
            return
        self._note_workers(workers)
        await self._follow(standings)
        places = sum(self.places_per_worker or each.places for each in workers)
        running = sum(1 for each in standings if each.worker and not each.is_finished)
        unclaimed = [self._offered[each.id] for each in standings if each.id in self._offered and not each.worker]
        overdue = {each for each in unclaimed if time.monotonic() - each.announced > REPEAT_AFTER}
        # A site for each worker waits at the broker, so that no place is idle for a tick.
        fresh = await self._offer(places if self.places_per_worker else places + len(workers))
        due = [*[job_id for job_id, job in self._offered.items() if job in overdue][: max(0, places - running)], *fresh]
        if due:
            await asyncio.to_thread(self._broker.announce, due)
            for job_id in due:
                self._offered[job_id].announced = time.monotonic()
            self._trouble = None

    async def _follow(self, standings: Sequence[jobs.Standing]) -> None:
        over = []
        for standing in standings:
            # Without a job here, it is from an offer whose answer was lost.
            if job := self._offered.get(standing.id):
                job.take_in(standing)
            if job is None or standing.is_finished or (job.is_recalled and not standing.worker):
                over.append(standing.id)
            elif (job.must_stop.is_set() or job.fruitless_losses >= MOST_FRUITLESS_LOSSES) and not job.is_recalled:
                await self._ledger.call(jobs.recall, standing.id)
                job.is_recalled = True
        for job_id in over:
            if (job := self._offered.pop(job_id, None)) is None:
                continue
            if job.fruitless_losses >= MOST_FRUITLESS_LOSSES:
                job.ended.set_exception(NewscrawlError(f"{job.losses} workers died or went silent while running it"))
            else:
                job.ended.set_result(None)
        if over:
            await self._ledger.call(jobs.forget, over)

    async def _offer(self, places: int) -> list[int]:
        room = places - len(self._offered)
        urgent, others = self._waiting[True], self._waiting[False]
        chosen = [urgent.popleft() for _ in range(min(room, len(urgent)))]
        # Crawls that take days must leave room for polls.
        share = places - min(self.urgent_demand, places // 2) - sum(not job.is_urgent for job in self._offered.values())
        chosen += [others.popleft() for _ in range(min(room - len(chosen), share, len(others)))]
        if not chosen:
            return []
        try:
            ids = await self._ledger.call(jobs.offer, [(job.label, job.task.model_dump_json()) for job in chosen])
        except StoreError:
            for job in reversed(chosen):
                self._waiting[job.is_urgent].appendleft(job)
            raise
        self._offered.update(zip(ids, chosen, strict=True))
        return list(ids)

    async def _bury(self) -> None:
        for worker in await self._ledger.call(remove_silent_workers):
            logger.warning("Worker %s has gone silent; others take over its work", worker.name)
            for leftover in await self._ledger.call(members.leftovers, worker=worker.name):
                await asyncio.to_thread(erase, self._ledger.folder / leftover.path)

    def _note_workers(self, workers: Sequence[Member]) -> None:
        if (names := {each.name for each in workers}) != self._workers:
            self._workers = names
            if names:
                logger.info("Workers: %s", ", ".join(sorted(names)))
            else:
                logger.warning("Waiting for a worker; start one with `newscrawl worker -c DIR`")


def _look(connection: Connection) -> tuple[list[Member], list[jobs.Standing]]:
    return [each for each in members.everyone(connection) if not each.is_lead], jobs.standings(connection)
