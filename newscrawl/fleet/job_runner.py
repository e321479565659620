"""Runs a task on a worker, with the worker's own copy of the config folder."""

import asyncio
import logging
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace

from newscrawl.config.digests import digests
from newscrawl.config.site import Site
from newscrawl.context import CrawlContext
from newscrawl.discovery.window import DateWindow
from newscrawl.engine.site_run import LocalRunner
from newscrawl.engine.supervisor import ScheduledRun
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.fleet.tasks import OTHER_RELEASE, FileTask, Overrides, Report, SiteTask, Task
from newscrawl.stats import RunStats
from newscrawl.stopping import Stop, unless_stopped
from newscrawl.warc.input import bookmarks
from newscrawl.warc.input.cc_news import CcNews
from newscrawl.warc.input.files import Stage, WarcFile, files_at
from newscrawl.warc.input.in_flight import PagesInFlight
from newscrawl.warc.input.reading import WarcRun
from newscrawl.warc.input.record_filter import RecordFilter

logger = logging.getLogger(__name__)

_ADVICE = "give every machine the same config folder, and restart the workers after a change to config.cfg"


@dataclass(slots=True)
class ClaimedJob:
    """A job that this worker has claimed."""

    # None if it cannot be read.
    task: Task | None
    stop: Stop
    scheduled: ScheduledRun | None = None
    file: WarcFile | None = None
    error: str | None = None

    @property
    def has_dropped_pages(self) -> bool:
        """Unlike a site's run, the reading of a file ends without waiting for the pages that are being stored."""
        return self.stop.is_requested and self.file is not None and self.file.stage is Stage.READING

    def report(self) -> Report:
        if file := self.file:
            report = Report(stats=replace(file.stats), stage=file.stage, position=file.position, size=file.size)
        else:
            report = Report(
                stats=replace(self.scheduled.stats) if self.scheduled and self.scheduled.stats else RunStats("", "")
            )
        report.stats.error = report.stats.error or self.error
        return report


class JobRunner:
    """Runs a worker's claimed jobs: crawls the site, or reads the WARC file."""

    def __init__(self, context: CrawlContext) -> None:
        self._context, self._configuration = context, context.configuration
        self._runner = LocalRunner(context)
        self._listed: dict[str, Site] = {}
        self._list_stamp: object = None
        self._list_overrides: Overrides | None = None
        self._given: Counter[Site] = Counter()
        self._list_reading, self._file_reading = asyncio.Lock(), asyncio.Lock()

    async def do(self, job: ClaimedJob) -> None:
        if job.task is None:
            raise NewscrawlError(f"worker {self._configuration.worker} {OTHER_RELEASE}")
        if isinstance(job.task, SiteTask):
            await self._run_site(job, job.task)
        else:
            await unless_stopped(self._read_file(job, job.task), job.stop)

    async def _run_site(self, job: ClaimedJob, task: SiteTask) -> None:
        site = await self._site_of(task)
        ours = digests(site, self._configuration.settings, None)
        if differing := [part for part in ours if ours[part] != task.digests.get(part)]:
            raise self._mismatch(f"has other settings for it ({', '.join(differing)})")
        job.scheduled = ScheduledRun(site, task.repeats, stop=Stop(job.stop))
        given = Counter([site] if task.urls else [])
        self._given += given
        try:
            if given:
                self._runner.expect([*self._listed.values(), *self._given])
            await self._runner.run_at_once(job.scheduled)
        finally:
            self._given -= given

    async def _site_of(self, task: SiteTask) -> Site:
        configuration = replace(self._configuration, overrides=task.overrides.model_dump(exclude_none=True))
        if task.urls:
            return replace(configuration.sites_to_crawl(task.urls)[0], name=task.name)
        async with self._list_reading:
            stamp = await asyncio.to_thread(configuration.site_list_stamp)
            if (stamp, task.overrides) != (self._list_stamp, self._list_overrides):
                try:
                    sites = await asyncio.to_thread(configuration.read_sites, required=False)
                except ConfigError as error:
                    if task.overrides != self._list_overrides:
                        raise
                    logger.error("%s; the old site list stays in use", error)
                else:
                    self._listed = {site.name: site for site in sites}
                    self._runner.expect([*sites, *self._given])
                self._list_stamp, self._list_overrides = stamp, task.overrides
            if task.name not in self._listed:
                raise self._mismatch("does not have it in its site list")
            return self._listed[task.name]

    async def _read_file(self, job: ClaimedJob, task: FileTask) -> None:
        configuration = self._configuration
        record_filter = await asyncio.to_thread(
            RecordFilter, configuration, task.hosts, task.listed, DateWindow(task.since, task.until)
        )
        with closing(CcNews(configuration, task.keeps)) as dataset:
            job.file = file = dataset.file_at(task.identity) if task.is_remote else self._shared_file(task)
            if record_filter.bookmark_name(file) != task.bookmark_name:
                raise self._mismatch("has other settings or sites")
            if task.is_remote:
                await self._context.fetcher.gate.opened()
                await asyncio.to_thread(dataset.fetch, file)
            async with self._file_reading:
                bookmark = await self._context.ledger.call(bookmarks.recall, task.bookmark_name, record_filter.window)
                await WarcRun(file, bookmark, record_filter, PagesInFlight(self._context)).run()
            if task.is_remote and file.stage is Stage.DONE:
                dataset.release(file)

    def _shared_file(self, task: FileTask) -> WarcFile:
        if task.path.is_file() and (file := files_at([task.path])[0]).identity == task.identity:
            return file
        raise NewscrawlError(
            f"worker {self._configuration.worker} does not have this file at {task.path}, with the same size and time"
        )

    def _mismatch(self, what: str) -> NewscrawlError:
        return NewscrawlError(f"worker {self._configuration.worker} {what}; {_ADVICE}")
