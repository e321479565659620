"""Hands the lead's jobs to workers, through the ledger and the broker."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from itertools import islice

from sqlalchemy import Connection

from newscrawl.errors import StoreError
from newscrawl.fleet.broker import Broker
from newscrawl.fleet.job import Job
from newscrawl.ledger import jobs, members
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.lease import remove_silent_workers
from newscrawl.ledger.members import Member
from newscrawl.storage.files import erase

logger = logging.getLogger(__name__)

TICK = 0.1
# A message that no free worker has acted on by then is taken for lost.
REPEAT_AFTER = 2.0


class Dispatcher:
    """Offers the lead's jobs to workers, follows their reports, and offers a job again if its worker dies."""

    def __init__(self, ledger: Ledger, broker: Broker) -> None:
        # How many urgent jobs may come at once.
        self.urgent_demand = 0
        # Set when the jobs are files.
        self.files_per_worker: int | None = None
        self._ledger, self._broker = ledger, broker
        # A queue of urgent jobs, and one of the others.
        self._waiting: dict[bool, OrderedDict[Job, None]] = {True: OrderedDict(), False: OrderedDict()}
        self._offered: dict[int, Job] = {}
        self._workers: set[str] | None = None

    async def carry_out(self, job: Job) -> None:
        """Returns when a worker has finished the job, it has stopped, or it has a `failure`."""
        line = self._waiting[job.is_urgent]
        line[job] = None
        either = [asyncio.create_task(each.wait()) for each in (job.ended, job.stop)]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for each in either:
                each.cancel()
        if job in line:
            del line[job]
        else:
            await job.ended.wait()

    async def run(self) -> None:
        """Dispatch jobs until cancelled. It outlasts an outage of the ledger or the broker."""
        is_in_trouble = False
        while True:
            try:
                await self._tick()
            except StoreError as error:
                self._ledger.check_not_lost()
                if not is_in_trouble:
                    logger.warning("%s; trying again until it answers", error)
                is_in_trouble = True
            else:
                is_in_trouble = False
            await asyncio.sleep(1 if is_in_trouble else TICK)

    async def _tick(self) -> None:
        """Any step may fail, also after its commit, so each goes by what the ledger shows."""
        self._ledger.check_not_lost()
        workers, standings = await asyncio.to_thread(self._ledger.read, _look)
        if not all(each.is_alive for each in workers):
            await self._bury()
            return
        self._note_workers(workers)
        places = sum(min(each.places, self.files_per_worker or each.places) for each in workers)
        # Crawls that take days must leave room for polls.
        kept = min(self.urgent_demand, places // 2)
        # A site for each worker waits at the broker, so that no job slot is idle for a tick.
        most = places if self.files_per_worker else places + len(workers)
        await self._follow(standings)
        await self._recall(standings, places - kept if kept else None)
        unclaimed = [
            each.id for each in standings.values() if each.id in self._offered and not (each.worker or each.is_recalled)
        ]
        has_room = len(self._offered) - len(unclaimed) < places
        await self._announce(await self._offer(most, places - kept if kept else most), unclaimed if has_room else [])

    async def _follow(self, standings: Mapping[int, jobs.JobState]) -> None:
        for job_id, job in list(self._offered.items()):
            if (standing := standings.get(job_id)) is None:
                job.note_loss()
            else:
                job.take_in(standing.report)
                if not (standing.is_finished or (standing.is_recalled and not standing.worker)):
                    continue
            del self._offered[job_id]
            is_done = standing is not None and not standing.is_recalled
            if is_done or job.failure or job.stop.is_requested:
                job.ended.set()
            else:
                job.change_hands()
                self._waiting[job.is_urgent][job] = None
                self._waiting[job.is_urgent].move_to_end(job, last=False)
        # These include jobs whose offer was committed, though the ledger's answer was lost.
        if over := standings.keys() - self._offered.keys():
            await self._ledger.call(jobs.forget, over)

    async def _recall(self, standings: Mapping[int, jobs.JobState], share: int | None) -> None:
        """The jobs that are to stop, and those that fill slots needed for urgent jobs since a worker left."""
        active = {job_id: job for job_id, job in self._offered.items() if not standings[job_id].is_recalled}
        unwanted = [job_id for job_id, job in active.items() if job.stop.is_requested]
        if share is not None and not unwanted:
            unwanted = [job_id for job_id, job in active.items() if not job.is_urgent][share:]
        if unwanted:
            await self._ledger.call(jobs.recall, unwanted)

    async def _offer(self, most: int, share: int) -> list[int]:
        """Up to `most` jobs are out at once, and of those up to `share` that are not urgent."""
        room = max(0, most - len(self._offered))
        chosen = list(islice(self._waiting[True], room))
        share -= sum(not job.is_urgent for job in self._offered.values())
        chosen += islice(self._waiting[False], max(0, min(room - len(chosen), share)))
        if not chosen:
            return []
        ids = await self._ledger.call(jobs.offer, [(job.label, job.task.model_dump_json()) for job in chosen])
        # One that stopped meanwhile has left its queue.
        fresh = {job_id: job for job_id, job in zip(ids, chosen, strict=True) if job in self._waiting[job.is_urgent]}
        for job in fresh.values():
            del self._waiting[job.is_urgent][job]
        self._offered |= fresh
        return list(fresh)

    async def _announce(self, fresh: list[int], unclaimed: list[int]) -> None:
        """Repeats replace all that waits at the broker, or they would pile up there while no worker listens."""
        is_repeat = any(time.monotonic() - self._offered[each].announced > REPEAT_AFTER for each in unclaimed)
        if due := unclaimed + fresh if is_repeat else fresh:
            await asyncio.to_thread(self._broker.announce, due, replaces=is_repeat)
            for job_id in due:
                self._offered[job_id].announced = time.monotonic()

    async def _bury(self) -> None:
        for worker in await self._ledger.call(remove_silent_workers):
            logger.warning("Worker %s has gone silent; others take over its work", worker.name)
            await self._ledger.call(members.erase_leftovers, erase, self._ledger.folder, worker=worker.name)

    def _note_workers(self, workers: Sequence[Member]) -> None:
        names = {each.name for each in workers}
        if names != self._workers and (names or any(self._waiting.values())):
            self._workers = names
            if names:
                logger.info("Workers: %s", ", ".join(sorted(names)))
            else:
                logger.warning("Waiting for a worker; start one with `newscrawl worker -c DIR`")


def _look(connection: Connection) -> tuple[list[Member], dict[int, jobs.JobState]]:
    return members.workers(connection), {each.id: each for each in jobs.standings(connection)}
