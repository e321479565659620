"""Runs a crawl in this process, and takes commands meanwhile."""

import logging
from collections.abc import Sequence

from newscrawl.config.folder import Configuration
from newscrawl.context import CrawlContext
from newscrawl.control.listener import Listener
from newscrawl.engine.scrapy_host import runtime
from newscrawl.engine.site_run import LocalRunner
from newscrawl.engine.supervisor import SiteRunner, Supervisor
from newscrawl.engine.working_folder import working
from newscrawl.fetching.proxies import proxies
from newscrawl.ledger.database import Ledger
from newscrawl.stats import StatsBoard
from newscrawl.stopping import Stop
from newscrawl.text import counted

logger = logging.getLogger(__name__)


class SiteList:
    """The sites of one crawl: `urls`, or else the site list."""

    def __init__(self, configuration: Configuration, board: StatsBoard, urls: Sequence[str], once: bool) -> None:
        self._configuration, self._board, self._once = configuration, board, once
        self._stamp = configuration.site_list_stamp()
        self._sites = configuration.sites_to_crawl(urls) if urls else configuration.read_sites()
        for site in self._sites:
            site.check_headers()

    def __str__(self) -> str:
        return counted(len(self._sites), "site")

    async def work_through(
        self, ledger: Ledger, runner: SiteRunner, listener: Listener, context: CrawlContext | None = None
    ) -> None:
        stop = context.shutdown.stop if context else Stop()
        supervisor = Supervisor(self._configuration, ledger, runner, self._board, self._once, stop)
        is_daemon = supervisor.will_repeat(self._sites)
        listener.attach(stop, is_daemon=is_daemon, supervisor=supervisor, context=context)
        await supervisor.run(self._sites, self._stamp)


def crawl(configuration: Configuration, board: StatsBoard, urls: Sequence[str] = (), once: bool = False) -> None:
    """The results are on `board`, also after a `KeyboardInterrupt`."""
    site_list = SiteList(configuration, board, urls, once)
    proxies()  # One that cannot be used is refused before anything is written.
    with working(configuration) as ledger, Listener(configuration, ledger) as listener:
        source = "the command line" if urls else configuration.site_list
        logger.info("Crawling %s from %s into %s", site_list, source, ledger.folder)

        async def supervise(context: CrawlContext) -> None:
            await site_list.work_through(ledger, LocalRunner(context), listener, context)

        runtime.run(configuration, ledger, supervise)
