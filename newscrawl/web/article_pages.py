"""The pages about articles. They use the index as it is, and say how much it still lacks."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from flask import redirect
from werkzeug import Response
from werkzeug.exceptions import BadRequest, NotFound

from newscrawl.corpus.citations import Citation, article_key_at
from newscrawl.corpus.duplicates import copies_of
from newscrawl.corpus.history import revision_of
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.index.full_text import FullText, Search, documents
from newscrawl.corpus.index.groups import Grouping
from newscrawl.corpus.query import parse_query
from newscrawl.corpus.search import Hit, matching, newest
from newscrawl.corpus.selection import Selection
from newscrawl.errors import ConfigError, StoreError
from newscrawl.ledger.database import Ledger
from newscrawl.ledger.opening import NotCrawledError
from newscrawl.urls import normalise
from newscrawl.web import asking
from newscrawl.web.asking import Paging
from newscrawl.web.dashboard_data import DashboardData
from newscrawl.web.rendering import Renderer, link, this_page_with

HITS_ON_A_PAGE = 20
MOST_COPIES = 20
MOST_SITES_SUGGESTED = 1000


@dataclass(frozen=True, slots=True)
class _SearchResults:
    """One page of search results. `behind` counts the changes to the ledger that are not yet indexed."""

    total: int = 0
    articles: list[Hit] | list[Citation] = field(default_factory=list)
    behind: int = 0
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class ArticlePages:
    """The dashboard's search page and article page."""

    source: DashboardData
    render: Renderer

    def search(self) -> Response | tuple[str, int]:
        """After a mistake, the form comes back as it was filled in."""
        if url := self._stored_url(asking.text("q")):
            return redirect(link("/article", url=url))
        form = self._suggestions()
        try:
            asked = Paging.asked(HITS_ON_A_PAGE)
            found = self._search(asking.text("q", asking.LONGEST_QUERY), asking.selection(), asked)
        except BadRequest as error:
            return self.render("search.html", mistake=error.description, **form), 400
        if (paging := asked.among(found.total)).number < asked.number:
            return redirect(this_page_with(page=paging.number))
        return self.render("search.html", mistake=None, found=found, paging=paging, **form), 200

    def article(self) -> str:
        url, number = asking.text("url"), asking.number("version")
        try:
            with self.source.opened() as ledger:
                if (key := ledger.read(article_key_at, url)) is None:
                    raise NotFound("No article is stored for this address; `newscrawl why URL` says why.")
                if (revision := ledger.read(revision_of, key, number)) is None:
                    raise NotFound("The article has no such version.")
                copies = self._copies(ledger, key)
        except NotCrawledError:
            raise NotFound("Nothing has been crawled yet.") from None
        return self.render("article.html", revision=revision, copies=copies)

    def _suggestions(self) -> dict[str, list[str]]:
        if not (survey := self.source.surveys.result):
            return {"sites": [], "languages": []}
        sites = (name for name, totals in survey.sites.items() if totals.stored)
        return {"sites": list(islice(sites, MOST_SITES_SUGGESTED)), "languages": survey.languages}

    def _stored_url(self, typed: str) -> str | None:
        if url := normalise(typed):
            with suppress(NotCrawledError), self.source.opened() as ledger:
                return url if ledger.read(article_key_at, url) else None
        return None

    def _search(self, words: str, selection: Selection, paging: Paging) -> _SearchResults:
        try:
            with self.source.opened() as ledger:
                return self._find(ledger, words, selection, paging)
        except NotCrawledError:
            return _SearchResults()
        except ConfigError as error:
            raise BadRequest(str(error)) from None

    def _find(self, ledger: Ledger, words: str, selection: Selection, paging: Paging) -> _SearchResults:
        if not words:
            return _SearchResults(*ledger.read(newest, selection, paging.size, paging.offset))
        query, filters = parse_query(words), ledger.read(selection.filters, documents)
        if not query.wanted:
            return _SearchResults()
        with Index(ledger).as_it_is(FullText()) as (snapshot, behind):
            asked = Search(query, filters, paging.size, paging.offset, is_hurried=True)
            total, hits = matching(snapshot, asked) if snapshot else (0, [])
        return _SearchResults(total, hits, behind, self._indexing_problem())

    def _copies(self, ledger: Ledger, key: int) -> _SearchResults:
        """The article itself can be read whatever is wrong with the index."""
        try:
            with Index(ledger).as_it_is(Grouping()) as (snapshot, behind):
                total, copies = copies_of(snapshot, key, MOST_COPIES) if snapshot else (0, [])
        except StoreError as error:
            return _SearchResults(problem=str(error))
        return _SearchResults(total, copies, behind, self._indexing_problem())

    def _indexing_problem(self) -> str | None:
        problem = self.source.indexing.problem
        return str(problem) if problem else None
