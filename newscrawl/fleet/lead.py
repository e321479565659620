"""`crawl`, `warc` and `cc-news` when a broker is set: the work is handed out, and reported as usual."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from newscrawl.config.digests import digests
from newscrawl.config.folder import Configuration
from newscrawl.config.site import Site
from newscrawl.control.listener import Listener
from newscrawl.control.local_crawl import SiteList
from newscrawl.engine.interruption import interruptible
from newscrawl.engine.supervisor import ScheduledRun
from newscrawl.engine.working_folder import working
from newscrawl.errors import ConfigError, StoreError
from newscrawl.fleet.broker import Broker
from newscrawl.fleet.dispatcher import Dispatcher
from newscrawl.fleet.job import Job
from newscrawl.fleet.shared_stores import prepare_stores
from newscrawl.fleet.tasks import FileTask, Overrides, Report, SiteTask, files_at_once
from newscrawl.ledger import sites as ledger_sites
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.migrations import identity
from newscrawl.stats import RunStats, StatsBoard
from newscrawl.stopping import Stop
from newscrawl.text import counted
from newscrawl.warc.input.cc_news import CcNews
from newscrawl.warc.input.files import Stage, WarcFile
from newscrawl.warc.input.reading import unread
from newscrawl.warc.input.record_filter import RecordFilter

logger = logging.getLogger(__name__)


def crawl(configuration: Configuration, board: StatsBoard, urls: Sequence[str] = (), once: bool = False) -> None:
    if any(urlsplit(url).username for url in urls):
        raise ConfigError("a URL with a password is not handed to a fleet; put it in the site list")
    site_list = SiteList(configuration, board, urls, once)

    async def supervise(ledger: Ledger, dispatcher: Dispatcher, listener: Listener) -> None:
        runner = FleetRunner(configuration, ledger, dispatcher, is_listed=not urls, once=once)
        await site_list.work_through(ledger, runner, listener)

    _lead(configuration, str(site_list), supervise)


def read_files(
    configuration: Configuration, record_filter: RecordFilter, files: Sequence[WarcFile], dataset: CcNews | None = None
) -> None:
    async def hand_out(ledger: Ledger, dispatcher: Dispatcher, listener: Listener) -> None:
        stop = Stop()
        listener.attach(stop, is_daemon=False)
        dispatcher.files_per_worker = files_at_once(is_remote=dataset is not None)
        async with asyncio.TaskGroup() as reads:
            for file, _ in unread(ledger, record_filter, files):
                reads.create_task(_read(file, FileTask.of(file, record_filter, dataset), dispatcher, stop))

    _lead(configuration, counted(len(files), "WARC file"), hand_out)


class FleetRunner:
    """Runs each scheduled site by handing it to a worker as a job."""

    def __init__(
        self, configuration: Configuration, ledger: Ledger, dispatcher: Dispatcher, is_listed: bool, once: bool
    ) -> None:
        self._settings, self._overrides = configuration.settings, Overrides.model_validate(configuration.overrides)
        self._ledger, self._dispatcher, self._is_listed, self._once = ledger, dispatcher, is_listed, once

    def expect(self, sites: Sequence[Site]) -> None:
        self._dispatcher.urgent_demand = 0 if self._once else sum(1 for site in sites if site.interval)

    async def run(self, scheduled: ScheduledRun) -> None:
        site = scheduled.site
        task = SiteTask(
            name=site.name,
            urls=() if self._is_listed else site.urls,
            repeats=scheduled.repeats,
            overrides=self._overrides,
            digests=digests(site, self._settings, None),
        )

        def follow(report: Report) -> None:
            (scheduled.stats or scheduled.begin()).become(report.stats)

        job = Job(site.name, task, follow, scheduled.stop, is_urgent=scheduled.repeats)
        await self._dispatcher.carry_out(job)
        if job.failure:
            (scheduled.stats or scheduled.begin()).error = job.failure
        if stats := scheduled.stats:
            stats.is_running = False
            if job.has_lost_a_worker:
                await self._recount(job, stats)

    async def _recount(self, job: Job, stats: RunStats) -> None:
        """A worker that died had stored more than it had reported."""
        last = job.latest.stats if job.latest else stats
        with suppress(StoreError):  # A count that is too low is no failure of the site.
            stored = await self._ledger.call(ledger_sites.count_new, job.label, job.created)
            stats.new, stats.known = stored, max(0, last.known + last.new - stored)


async def _read(file: WarcFile, task: FileTask, dispatcher: Dispatcher, stop: Stop) -> None:
    def follow(report: Report) -> None:
        file.stats = replace(report.stats)
        file.stage, file.position, file.size = report.stage, report.position, report.size

    job = Job(file.name, task, follow, stop)
    await dispatcher.carry_out(job)
    if error := job.failure or file.stats.error:
        file.fail(error)
    elif file.stage is Stage.DONE:
        logger.info("%s is done: %s", file.name, file.stats)


def _lead(
    configuration: Configuration, what: str, work: Callable[[Ledger, Dispatcher, Listener], Awaitable[None]]
) -> None:
    async def dispatching(dispatcher: Dispatcher) -> None:
        tasks = [asyncio.ensure_future(each) for each in (dispatcher.run(), work(ledger, dispatcher, listener))]
        for ended in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            ended.result()

    with working(configuration) as ledger, Listener(configuration, ledger) as listener:
        broker = Broker(configuration.fleet, ledger.read(identity))
        broker.check()
        prepare_stores(configuration, ledger)
        logger.info("Handing out %s through %s", what, broker)
        with asyncio.Runner() as runner:
            loop = runner.get_loop()
            task = loop.create_task(dispatching(Dispatcher(ledger, broker)))
            with interruptible(lambda: loop.is_closed() or loop.call_soon_threadsafe(task.cancel)):
                loop.run_until_complete(task)
