"""What a worker does while it holds one lease: claims the jobs that the broker announces, runs them, and reports."""

import asyncio
import logging
import threading
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial

from newscrawl.context import CrawlContext
from newscrawl.errors import StoreError, explained
from newscrawl.fleet.broker import Broker
from newscrawl.fleet.host_lease import HostLeases
from newscrawl.fleet.job_runner import ClaimedJob, JobRunner
from newscrawl.fleet.tasks import FileTask, SiteTask, files_at_once, read_task
from newscrawl.ledger import jobs
from newscrawl.ledger.database import Ledger
from newscrawl.stopping import Stop

logger = logging.getLogger(__name__)

REPORT_INTERVAL = 0.5
# A file that comes back this soon after it was passed on has found no free worker, and is left to the lead.
PASSING_MEMORY = 1.0


class WorkerSession:
    """Claims and runs jobs until it is stopped. Then it finishes the links under way, and leaves the rest to others."""

    def __init__(self, ledger: Ledger, broker: Broker, name: str, places: int, stop: Stop) -> None:
        self._stop = stop
        self._ledger, self._broker, self._name, self._places = ledger, broker, name, places
        self._loop: asyncio.AbstractEventLoop | None = None
        self._has_answered = threading.Event()
        self._has_answered.set()
        self._ended: Future[None] = Future()
        self._arrivals: asyncio.Queue[tuple[int, Future[None]]] = asyncio.Queue()
        self._claiming = asyncio.Lock()
        self._held: dict[int, ClaimedJob] = {}
        self._reported: dict[int, str] = {}
        self._passed_on: set[int] = set()

    def is_responsive(self) -> bool:
        """Whether the event loop has run since the last call. A worker that hangs must lose its lease."""
        if self._loop is None or self._ended.done():
            return True
        has_answered = self._has_answered.is_set()
        if has_answered:
            self._has_answered.clear()
            self._loop.call_soon_threadsafe(self._has_answered.set)
        return has_answered

    async def run(self, context: CrawlContext, host_lock: HostLeases) -> None:
        """Until stopped, or until the ledger fails, when it is unknown what was committed."""
        assert self._ledger.writer
        self._loop, self._member_id, self._jobs = asyncio.get_running_loop(), self._ledger.writer, JobRunner(context)
        try:
            async with asyncio.TaskGroup() as tasks:
                endless = [tasks.create_task(host_lock.run()), tasks.create_task(self._admit(tasks))]
                consumer = self._broker.consume(self._name, self._places, self._receive)
                logger.info("Worker %s takes up to %d sites from %s", self._name, self._places, self._broker)
                while self._held or not self._stop.is_requested:
                    if not consumer.is_alive():
                        raise StoreError(f"Celery has stopped reading from {self._broker}")
                    await asyncio.sleep(REPORT_INTERVAL)
                    await self._report()
                for task in endless:
                    task.cancel()
        except* StoreError as errors:
            raise StoreError(explained(errors)) from None
        finally:
            self._ended.set_result(None)

    def _receive(self, job_id: int) -> None:
        """Runs on one of Celery's threads, and so occupies a job slot until it returns."""
        assert self._loop
        is_over: Future[None] = Future()
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._arrivals.put_nowait, (job_id, is_over))
        wait([is_over, self._ended], return_when=FIRST_COMPLETED)

    async def _admit(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            job_id, is_over = await self._arrivals.get()
            tasks.create_task(self._carry_out(job_id)).add_done_callback(partial(_mark, is_over))

    async def _carry_out(self, job_id: int) -> None:
        if (job := await self._claim(job_id)) is None:
            return
        try:
            await self._jobs.do(job)
        except Exception as error:
            job.error = explained(error)
        # A ledger error ends this worker's session, and does not fail the job.
        self._ledger.check_sound()
        report = job.report()
        await self._ledger.call(
            jobs.report, {job_id: report.model_dump_json()}, is_finished=not self._stop.is_requested
        )
        del self._held[job_id]
        self._reported.pop(job_id, None)
        if isinstance(job.task, SiteTask):
            logger.info("%s: %s", job.task.name, report.stats.error or report.stats)
        if job.has_dropped_pages and not self._stop.is_requested:
            # What is still being written can only be taken back once this lease is over.
            raise StoreError("the lead has called back a file that was being read")

    async def _claim(self, job_id: int) -> ClaimedJob | None:
        if self._stop.is_requested or (text := await self._ledger.call(jobs.open_task, job_id)) is None:
            return None
        job = ClaimedJob(None, Stop(self._stop))
        with suppress(ValueError):
            job.task = read_task(text)
        if not isinstance(job.task, FileTask):
            return await self._hold(job_id, job)
        async with self._claiming:
            files = sum(isinstance(each.task, FileTask) for each in self._held.values())
            if files < files_at_once(job.task.is_remote):
                return await self._hold(job_id, job)
        await self._pass_on(job_id)
        return None

    async def _pass_on(self, job_id: int) -> None:
        if job_id not in self._passed_on:
            self._passed_on.add(job_id)
            asyncio.get_running_loop().call_later(PASSING_MEMORY, self._passed_on.discard, job_id)
            with suppress(StoreError):  # The lead announces it again.
                await asyncio.to_thread(self._broker.announce, [job_id])

    async def _hold(self, job_id: int, job: ClaimedJob) -> ClaimedJob | None:
        if not await self._ledger.call(jobs.claim, job_id, self._member_id) or self._stop.is_requested:
            return None
        self._held[job_id] = job
        return job

    async def _report(self) -> None:
        self._ledger.check_sound()
        if not self._held:
            return
        for job_id in await asyncio.to_thread(self._ledger.read, jobs.recalled, self._member_id):
            if job := self._held.get(job_id):
                job.stop.request()
        reports = {job_id: job.report().model_dump_json() for job_id, job in self._held.items()}
        if news := {job_id: text for job_id, text in reports.items() if text != self._reported.get(job_id)}:
            self._reported = reports
            await self._ledger.call(jobs.report, news)


def _mark(is_over: Future[None], _: object) -> None:
    is_over.set_result(None)
