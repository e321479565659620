"""Decides what becomes of a page that is a stored article: a new version, a new address, a copy, or nothing."""

import asyncio
import time
from contextlib import closing, suppress
from dataclasses import replace
from typing import NoReturn

from newscrawl.context import CrawlContext
from newscrawl.discovery.url_shapes import bare_path, extends, is_same_page
from newscrawl.drops import Drop, Reason
from newscrawl.extraction import edits
from newscrawl.extraction.identity import Relation
from newscrawl.extraction.overlap import Overlap
from newscrawl.extraction.rereading import reread
from newscrawl.extraction.stand_ins import GONE_STATUSES, stand_in_for
from newscrawl.fetching.fetcher import FetchOptions
from newscrawl.ledger import articles, matching, revisions
from newscrawl.ledger.articles import VersionRequest
from newscrawl.ledger.matching import StoredMatch, StoredVersion
from newscrawl.pipelines.item import AlreadyStored, Item
from newscrawl.pipelines.stores import StorePipeline
from newscrawl.records import Article, Origin, Page
from newscrawl.storage.saved_pages import SavedPage, SavedPages
from newscrawl.storage.store import Entry
from newscrawl.urls import host_of, is_within, normalise

PENDING_PAUSE = 0.05
LONGEST_PENDING = 30
NEIGHBOURS = 8
# An original that lacks more of its copy's text becomes a version, so that nothing is lost.
LEAST_KEPT_OF_COPY = 0.9


class MatchReview:
    """Compares one item with the stored articles that the ledger finds for it."""

    def __init__(self, item: Item, context: CrawlContext) -> None:
        self._item, self._context, self._ledger = item, context, context.ledger
        self._url = item.page.url or ""
        self._began = time.monotonic()
        # A watched page is kept as it is, whatever it shows.
        self._is_watched = item.page.link is not None and item.page.link.origin is Origin.WATCHED_PAGE

    async def next_request(self, request: VersionRequest, match: StoredMatch) -> VersionRequest:
        """What to ask of the ledger now. Raises if there is no version to store."""
        stored, relation, article = match.stored, match.relation, self._item.article
        if article.archive_url and not stored.article.archive_url and relation is not Relation.PERHAPS_MOVED:
            # A capture is no newer version of a live page, and its dead address no new home for one.
            raise Drop(Reason.COPY, f"the same article as {stored.article.url}")
        if stored.article.archive_url and not article.archive_url and relation in (Relation.TWIN, Relation.MOVED):
            relation = Relation.ORIGINAL
        elif relation in (Relation.TWIN, Relation.PERHAPS_MOVED) and await self._has_moved(match):
            relation = Relation.MOVED
        elif relation is Relation.TWIN and extends(stored.found.url, self._url):
            relation = Relation.ORIGINAL
        if relation is Relation.PERHAPS_MOVED:
            return replace(request, search=replace(request.search, dismissed=request.search.dismissed | {stored.key}))
        if relation is Relation.COPY or (relation is Relation.TWIN and await self._adds_nothing(stored)):
            raise Drop(Reason.COPY, f"the same article as {stored.article.url}")
        if stored.is_pending:
            await self._wait_for(stored)
            return request
        if not self._is_watched and (stand_in := stand_in_for(stored.article, article, self._item.page.link)):
            self._item.stand_in = stand_in
            raise stand_in.drop()
        overlap = Overlap.between(article.maintext, stored.article.maintext)
        if relation is Relation.ORIGINAL and overlap.of_old >= LEAST_KEPT_OF_COPY:
            await self._replace(stored, request)
        if await self._is_edited(stored, request):
            return replace(request, follows=stored.id)
        if relation is Relation.TWIN:
            raise Drop(Reason.COPY, f"the same article as {stored.article.url}")
        if relation is not Relation.SAME_PAGE or match.has_notice:
            back = replace(stored.article, url=self._url, canonical_url=article.canonical_url, date_removed=None)
            # WARC files know a version's page by its address.
            page = None if relation is Relation.SAME_PAGE else await asyncio.to_thread(self._moved_page, stored)
            await amend(self._context, stored, replace(stored, article=back), page)
        raise AlreadyStored

    async def _has_moved(self, match: StoredMatch) -> bool:
        """Whether the article has left its stored address for this one."""
        item, stored = self._item, match.stored
        old_url, is_twin = stored.article.url or "", match.relation is Relation.TWIN
        is_same_path = (host_of(old_url), bare_path(old_url)) == (host_of(self._url), bare_path(self._url))
        is_live = not (self._context.is_offline or item.page.archive_url)
        if not (is_live and self._is_from_earlier_run(stored)) or (is_twin and is_same_path):
            return False
        if is_twin and is_within(self._url, item.site.host) and not is_within(old_url, item.site.host):
            return True
        arrived = Drop(Reason.COPY, "is the page at hand")
        options = FetchOptions(
            screen=lambda target: arrived if is_same_page(normalise(target) or "", self._url) else None
        )
        try:
            with self._context.fetcher.capacity.releasing(len(item.page.body)):
                await self._context.fetcher.get(old_url, item.site, options)
        except Drop as drop:
            is_same_text = Overlap.between(item.article.maintext, stored.article.maintext).of_shorter == 1
            is_gone = drop.status in GONE_STATUSES and host_of(old_url) == host_of(self._url)
            return drop.reason is arrived.reason or (is_gone and (is_twin or is_same_text))
        return False

    async def _adds_nothing(self, stored: StoredVersion) -> bool:
        """Two addresses that word one story differently must not take turns at being its newest version."""
        if not self._is_from_earlier_run(stored) and (not self._context.is_offline or stored.is_pending):
            return True
        return await self._ledger.call(matching.has_had_text, stored.key, self._item.article.content_hash)

    def _is_from_earlier_run(self, stored: StoredVersion) -> bool:
        return not stored.is_pending and stored.stored_at < self._item.run.started.timestamp()

    async def _wait_for(self, stored: StoredVersion) -> None:
        if time.monotonic() - self._began > LONGEST_PENDING:
            raise Drop(Reason.TIMEOUT, f"{stored.article.url}, the same article, is still being stored", temporary=True)
        await asyncio.sleep(PENDING_PAUSE)

    async def _is_edited(self, stored: StoredVersion, request: VersionRequest) -> bool:
        """Whether it was the publisher who changed the words, and not a counter, a pipeline or a better extractor."""
        item = self._item
        if not await self._differ(stored.article, item.article):
            return False
        if earlier := await self._read_again(stored):
            title, text = item.extracted
            return await self._differ(earlier, Article(title=title, maintext=text))
        was_read_otherwise = stored.extraction != request.extraction and not stored.article.is_partial
        if was_read_otherwise and await self._context.pool.call(edits.still_shows, item.page, stored.article):
            # With no saved page, a longer text may be an addition or a better reading. Neither is lost this way.
            await self._replace(stored, request)
        return True

    async def _differ(self, old: Article, new: Article) -> bool:
        if self._is_watched or old.content_hash == new.content_hash:
            return old.content_hash != new.content_hash
        latest = await self._ledger.call(articles.latest_of_site, self._item.queued.site_id, NEIGHBOURS + 1)
        others = [each for each in latest if each.title != new.title]
        return edits.is_edited(old, new, others)

    async def _read_again(self, stored: StoredVersion) -> Article | None:
        """What today's extractor makes of the page that the version came from."""
        item = self._item
        if saved := await asyncio.to_thread(self._saved_page, stored):
            options = item.site.extraction_options()
            with suppress(Drop):
                return await self._context.pool.call(reread, saved.read, stored.article, item.page.link, options)
        return None

    def _saved_page(self, stored: StoredVersion) -> SavedPage | None:
        with closing(SavedPages(self._context.configuration)) as pages:
            return pages.find(Entry(stored.key, stored.article, self._ledger.folder / stored.path), stored.encoding)

    def _moved_page(self, stored: StoredVersion) -> Page | None:
        if saved := self._saved_page(stored):
            with suppress(Drop):
                return replace(saved, url=self._url).read()
        return None

    async def _replace(self, stored: StoredVersion, request: VersionRequest) -> NoReturn:
        """Put the item in the stored version's place, under its number and path."""
        old, page = stored.article, self._item.page
        kept = {name: getattr(old, name) for name in ("version", "site", "filename", "localpath")}
        article = replace(self._item.article, **kept)
        guid = request.search.found.guid or stored.guid
        new = replace(stored, article=article, guid=guid, encoding=page.encoding, extraction=request.extraction)
        await amend(self._context, stored, new, page)
        raise AlreadyStored


async def amend(context: CrawlContext, old: StoredVersion, new: StoredVersion, page: Page | None = None) -> None:
    """Rewrite a version in every store, and last in the ledger, so that the next try redoes whatever was missed."""
    entry = Entry(new.key, new.article, context.ledger.folder / new.path, page)
    for store in context.pipelines.of_type(StorePipeline):
        await store.write(entry)
    await context.ledger.call(revisions.amend, new, old.article.url or "")
