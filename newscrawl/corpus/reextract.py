"""Runs today's extractors over the saved pages, and rewrites in place each version that comes out differently.

The stores are written first and the ledger last. The ledger is what new results are compared with, so after a kill
the next run redoes whatever did not reach it.
"""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

from newscrawl.config.folder import Configuration
from newscrawl.config.site import Site
from newscrawl.corpus.selection import Selection
from newscrawl.drops import Drop
from newscrawl.extraction.rereading import reread
from newscrawl.ledger import revisions
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import exclusive, existing_ledger
from newscrawl.ledger.revisions import VersionWithLink
from newscrawl.processes.pool import ProcessPool
from newscrawl.records import Article
from newscrawl.storage.lookup import open_store
from newscrawl.storage.saved_pages import SavedPages
from newscrawl.storage.store import Entry, Store, write_each

logger = logging.getLogger(__name__)

ARTICLES_PER_BATCH = 200
PROGRESS_INTERVAL = 10


@dataclass(slots=True)
class ReextractCounts:
    """How many versions a re-extraction changed, left the same, or could not do. Each is counted once."""

    changed: int = 0
    same: int = 0
    no_page: int = 0
    # The extractors now find no text, so the old article stays.
    kept: int = 0
    failed: int = 0

    def __str__(self) -> str:
        usual = f"{self.changed} changed, {self.same} the same, {self.no_page} with no saved page"
        kept = f", {self.kept} kept because no text was found" if self.kept else ""
        return usual + kept + (f", {self.failed} failed" if self.failed else "")


def reextract(configuration: Configuration, selection: Selection) -> ReextractCounts:
    settings = configuration.settings
    sites = configuration.read_sites(required=False)
    with ExitStack() as held:
        with existing_ledger(configuration) as ledger, ledger.transaction(writes=False) as connection:
            selection.conditions(connection)  # A mistyped site is reported before any store is touched.
        ledger = held.enter_context(exclusive(configuration))
        stores = [held.enter_context(open_store(name, configuration)) for name in configuration.stores]
        pages = held.enter_context(closing(SavedPages(configuration)))
        pool = held.enter_context(ProcessPool(settings.crawler.workers, settings.crawler.extraction_timeout))
        run = _Reextraction(configuration, sites, pages, pool)
        asyncio.run(run.revise(_batches(ledger, selection), stores, ledger))
    return run.counts


def _batches(ledger: Ledger, selection: Selection) -> Iterator[list[VersionWithLink]]:
    """An article's current version decides whether it is chosen, and its earlier versions go with it."""
    with ledger.transaction(writes=False) as connection:
        conditions = selection.conditions(connection)
    after = 0
    while True:
        with ledger.transaction(writes=False) as connection:
            keys = revisions.next_articles(connection, conditions, after, ARTICLES_PER_BATCH)
            batch = revisions.versions(connection, list(keys.values()))
        if not keys:
            return
        after = max(keys)
        yield batch


class _Reextraction:
    """Extracts batches of stored versions again, and counts the results."""

    def __init__(
        self, configuration: Configuration, sites: Sequence[Site], pages: SavedPages, pool: ProcessPool
    ) -> None:
        self.counts = ReextractCounts()
        self._working_path = configuration.working_path
        self._pages, self._pool = pages, pool
        # These pages were judged when they were stored.
        self._options = {site.name: site.extraction_options(heuristics=None) for site in sites}
        self._unlisted_options = replace(configuration.unlisted_site().extraction, heuristics=None)

    async def revise(self, batches: Iterator[list[VersionWithLink]], stores: Sequence[Store], ledger: Ledger) -> None:
        revised: list[VersionWithLink] = []
        reported = time.monotonic()
        for batch in batches:
            reading = asyncio.gather(*map(self._revised, batch))
            # Hands this batch to the pool, which then extracts it while the last one is being written.
            await asyncio.sleep(0)
            self._save(revised, stores, ledger)
            revised = [each for each in await reading if each]
            if time.monotonic() - reported >= PROGRESS_INTERVAL:
                reported = time.monotonic()
                logger.info("So far: %s", self.counts)
        self._save(revised, stores, ledger)

    async def _revised(self, version: VersionWithLink) -> VersionWithLink | None:
        old = version.article
        if (saved := self._pages.find(self._entry(version), version.encoding)) is None:
            self.counts.no_page += 1
            return None
        options = self._options.get(old.site or "", self._unlisted_options)
        try:
            new = await self._pool.call(reread, saved.read, old, version.link, options)
        except Drop as drop:
            self._fail(version, drop)
            return None
        if new.get_serializable_dict() == old.get_serializable_dict():
            self.counts.same += 1
        elif _is_emptied(old, new):
            logger.warning("%s: no text was found in the saved page, so the article stays as it is", old.url)
            self.counts.kept += 1
        else:
            return replace(version, article=new)
        return None

    def _save(self, revised: Sequence[VersionWithLink], stores: Sequence[Store], ledger: Ledger) -> None:
        for store in stores:
            refusals = write_each(store, [self._entry(each) for each in revised]) if revised else []
            for version, refusal in zip(revised, refusals, strict=True):
                if refusal:
                    self._fail(version, refusal)
            revised = [each for each, refusal in zip(revised, refusals, strict=True) if not refusal]
        if revised:
            with ledger.transaction() as connection:
                revisions.rewrite(connection, revised)
        self.counts.changed += len(revised)

    def _fail(self, version: VersionWithLink, cause: Exception) -> None:
        logger.warning("%s: %s", version.article.url, cause)
        self.counts.failed += 1

    def _entry(self, version: VersionWithLink) -> Entry:
        """It has no page, so HTML and WARC files stay untouched."""
        return Entry(version.key, version.article, self._working_path / version.path)


def _is_emptied(old: Article, new: Article) -> bool:
    return not (new.maintext or "").strip() and bool(old.maintext or (old.title and not new.title))
