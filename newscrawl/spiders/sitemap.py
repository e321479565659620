"""Finds a site's sitemaps and reads them, the newest first."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from newscrawl.discovery.hints import Hint, HintKind, series_of
from newscrawl.discovery.listing import ListingKind
from newscrawl.drops import Drop, Reason
from newscrawl.ledger.listings import ListingState
from newscrawl.records import Link
from newscrawl.spiders.crawler import Crawler, Unsupported
from newscrawl.spiders.listing_reader import ListingReader, is_retired, parent_host
from newscrawl.spiders.problems import ListingProblem
from newscrawl.times import DAY, unix_time
from newscrawl.urls import absolute, path_of, root_of

USUAL_PATHS = (
    "/sitemap.xml",
    "/sitemap_index.xml",
    "/wp-sitemap.xml",
    "/news-sitemap.xml",
    "/sitemap-news.xml",
    "/sitemap-index.xml",
    "/sitemap_news.xml",
    "/sitemap.xml.gz",
    "/sitemap.txt",
)
DEEPEST_INDEX = 5
MOST_SITEMAPS = 100_000
# An index's newest sitemaps are asked for on every run, whatever dates it gives them.
ALWAYS_CHECKED = 10
# The protocol lets a feed serve as a sitemap.
SITEMAP_KINDS = (ListingKind.SITEMAP, ListingKind.SITEMAP_INDEX, ListingKind.FEED)


class SitemapCrawler(Crawler):
    """Queues the links of the given sitemap, or of those that robots.txt names or that lie at the usual paths."""

    def __init__(self, sources: ListingReader) -> None:
        super().__init__(sources)
        self._visited: set[str] = set()
        # The sitemaps that no index led to, and that have listed something.
        self._tops: list[str] = []
        self._has_sitemap = self._has_links = self._has_articles = False

    async def discover(self) -> None:
        if path_of(self.site.url) != "/":
            given = await self.sources.listing(self.site.url, (*SITEMAP_KINDS, ListingKind.PAGE))
            if given and given.kind is not ListingKind.PAGE:
                await self._walk(self.site.url)
            elif self.sources.lost_at(self.site.url):
                await self._follow_move(has_page=bool(given))
                return
        if not self._has_sitemap:
            try:
                await self._search()
            finally:
                # Also when a limit ends the search early.
                await self.sources.note_found(
                    ListingKind.SITEMAP, self.site.url, self._tops if self._has_articles else []
                )
            if not self._has_articles:
                # robots.txt may be a wall or a parking page, which names none of them.
                for url in await self.sources.found_before(ListingKind.SITEMAP, self.site.url):
                    await self._walk(url, is_guess=True, rests=is_retired)
        if not self._has_links:
            raise Unsupported("its sitemaps are empty" if self._has_sitemap else "no sitemap found", self._has_sitemap)

    async def _follow_move(self, has_page: bool) -> None:
        """Read the sitemaps that robots.txt names, if the user's has become a page and is no longer among them."""
        root = root_of(self.site.url)
        declared = [absolute(url, root) for url in await self.sources.declared_sitemaps(root)] if has_page else []
        for url in () if self.site.url in declared else filter(None, declared):
            await self._walk(url)

    async def _search(self) -> None:
        own = root_of(self.site.url)
        parent = own.replace(self.site.host, parent_host(self.site.host))
        roots = list(dict.fromkeys([own, parent] if self.sources.settings.sitemap_allow_subdomains else [parent]))
        for pattern in self.sources.settings.sitemap_patterns:
            if url := absolute(pattern, self.site.url):
                await self._walk(url, is_guess=True)
        for root in roots:
            declared = filter(None, (absolute(url, root) for url in await self.sources.declared_sitemaps(root)))
            for sitemap in _newest_first([Link(url) for url in declared]):
                await self._walk(sitemap.url)
            for number, path in enumerate(USUAL_PATHS if root == roots[0] else ()):
                if not self._has_links:
                    await self._walk(root + path[1:], is_guess=True, rests=_is_settled if number else None)
            if self._has_links:
                return

    async def _walk(
        self,
        url: str,
        depth: int = 0,
        *,
        is_guess: bool = False,
        listed: datetime | None = None,
        rests: Callable[[ListingState], bool] | None = None,
    ) -> None:
        if url in self._visited:
            return
        if depth > DEEPEST_INDEX or len(self._visited) >= MOST_SITEMAPS:
            limit = (
                f"nested more than {DEEPEST_INDEX} deep" if depth > DEEPEST_INDEX else f"more than {MOST_SITEMAPS:,}"
            )
            self.sources.problems.append(ListingProblem(url, Drop(Reason.TOO_LARGE, f"sitemaps are {limit}"), False))
            return
        self._visited.add(url)
        state = await self.sources.listing(
            url, SITEMAP_KINDS, is_guess=is_guess, is_advertised=depth == 0, listed=listed, rests=rests
        )
        if state is None:
            return
        self._has_sitemap = True
        self._has_links |= state.size > 0
        self._has_articles |= state.lists_articles
        if depth == 0 and state.has_delivered:
            self._tops.append(url)
        for number, child in enumerate(_newest_first(state.children)):
            family = f"{HintKind.MODIFIED} in the index of {series_of(child.url)}"
            is_trusted = family not in self.sources.hints.wrong
            if child.modified and is_trusted and self.site.window.starts_after(child.modified):
                self._has_links = self._has_articles = True
                self.sources.note_working()
                self.sources.hints.skipped_sitemaps.setdefault(family, child)
                continue
            rests = partial(_is_settled, listed=child.modified) if number >= ALWAYS_CHECKED and is_trusted else None
            await self._walk(child.url, depth + 1, listed=child.modified, rests=rests)
            if child.modified and (read := self.sources.read.get(child.url)) and read.latest:
                is_borne_out = Hint(HintKind.MODIFIED, child.modified).allows(read.latest)
                self.sources.hints.confirmed_sitemaps[family] = (
                    is_borne_out and self.sources.hints.confirmed_sitemaps.get(family, True)
                )


def _is_settled(last: ListingState, listed: datetime | None = None) -> bool:
    """Whether a sitemap can be skipped as unchanged. Indexes misreport dates, so none is skipped for long."""
    age = time.time() - last.read_at
    if last.kind is None:
        return age < DAY
    if listed is None or listed != last.listed:
        return False
    was_finished = last.read_at - unix_time(listed) > 2 * DAY
    return was_finished and age < 7 * DAY


def _newest_first(sitemaps: list[Link]) -> list[Link]:
    """By date. Without one, news sitemaps come first, and then the higher numbers, which tend to be newer."""

    def age(sitemap: Link) -> tuple[float, bool, list[int]]:
        changed = sitemap.modified or datetime.max.replace(tzinfo=UTC)
        numbers = [int(number) for number in re.findall(r"\d{1,18}", path_of(sitemap.url))]
        return unix_time(changed), "news" in path_of(sitemap.url), numbers

    return sorted(sitemaps, key=age, reverse=True)
