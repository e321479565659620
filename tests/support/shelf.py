"""A corpus that a test fills without crawling."""

from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import count

from click.testing import CliRunner
from sqlalchemy import select

from newscrawl.cli.main import newscrawl
from newscrawl.corpus.coverage import coverage
from newscrawl.corpus.duplicates import largest_groups
from newscrawl.corpus.index.file import Index
from newscrawl.corpus.search import search
from newscrawl.corpus.selection import Selection
from newscrawl.discovery.days import DayRange
from newscrawl.extraction.identity import CrawledArticle, Relation
from newscrawl.ledger import articles, intake, queue, reach, schema, sites
from newscrawl.ledger.matching import ArticleLookup
from newscrawl.records import Article, Link, Origin


class Shelf:
    """A ledger that a test fills through the crawl's own queries, and the tools that read it."""

    def __init__(self, ledger):
        self.ledger, self.folder, self.index = ledger, ledger.folder, Index(ledger)
        self._numbers = count()

    def article(self, name=None, text="", site="gazette.example", published=None, **fields):
        name = next(self._numbers) if name is None else name
        return Article(
            url=f"https://{site}/{name}",
            site=site,
            maintext=text,
            date_publish=published and datetime.fromisoformat(published),
            date_download=datetime(2024, 6, 1, tzinfo=UTC),
            **{"title": f"Story {name}", "language": "en"} | fields,
        )

    def add(self, *arguments, **fields):
        self.store([self.article(*arguments, **fields)])

    def store(self, stored, confirmed=True):
        with self.ledger.transaction() as connection:
            site_ids = {name: self._site_id(connection, name) for name in {each.site for each in stored}}
            ids = [reserve(connection, each, site_ids[each.site], self._place(each), self.folder).id for each in stored]
            assert all(ids)
            articles.confirm(connection, ids if confirmed else [])

    def meet(self, name, drop=None, site="gazette.example", published=None, origin=Origin.FEED, **details):
        """A link that is dropped after a visit, or else left in the queue."""
        listed = published and datetime.fromisoformat(published)
        link = Link(f"https://{site}/{name}", origin, f"https://{site}/feed", published=listed, **details)
        with self.ledger.transaction() as connection:
            site_id = self._site_id(connection, site)
            intake.add(connection, intake.Intake(site_id, 0, 0, lambda _: None), [link])
            if drop:
                queue.settle(connection, [queue.Outcome(queue.take(connection, site_id, 1)[0], drop)])

    def store_listed(self, stored, listings):
        """Store one site's articles, after each origin in `listings` has offered its part of them."""
        self.store(stored)
        with self.ledger.transaction() as connection:
            site_id = self._site_id(connection, stored[0].site)
            for origin, listed in listings.items():
                offered = [Link(each.url, origin) for each in listed]
                intake.add(connection, intake.Intake(site_id, 0, 0, lambda _: None), offered)
            taken = queue.take(connection, site_id, len(stored))
            queue.settle(connection, [queue.Outcome(each, article_key=each.stored_elsewhere) for each in taken])

    def reach(self, *ranges, origin=Origin.SITEMAP, site="gazette.example"):
        """Each range is the first and last day that the source reaches."""
        with self.ledger.transaction() as connection:
            days = [DayRange(*map(date.fromisoformat, each)) for each in ranges]
            reach.extend(connection, self._site_id(connection, site), origin, days)

    def found(self, query, limit=100, offset=0, **filters):
        return [_name(hit) for hit in search(self.index, query, Selection(**filters), limit, offset).hits]

    def groups(self, **filters):
        return [list(map(_name, group)) for group in largest_groups(self.index, Selection(**filters), 100).groups]

    def coverage(self, by=None, **filters):
        with self.ledger.transaction(writes=False) as connection:
            return coverage(connection, Selection(**filters), date(2025, 1, 1), by)

    def run(self, *arguments, expect=0):
        """The command in this process, printing as it would to a terminal."""
        result = CliRunner().invoke(
            newscrawl, [*map(str, arguments), "-c", str(self.folder)], color=True, catch_exceptions=False
        )
        assert result.exit_code == expect, result.output
        return result

    def _place(self, article):
        return lambda nth: self.folder / "data" / f"{hash(article.url)}-{nth}.html"

    def _site_id(self, connection, name):
        known = connection.scalar(select(schema.sites.c.id).where(schema.sites.c.name == name))
        return known or sites.begin_run(connection, name, {}).site_id


def _name(article):
    return article.url.rpartition("/")[2]


def reserve(connection, article, site_id, place, folder, writer=None):
    """As the crawl would for a new article, or for an edit of a stored one."""
    request = articles.VersionRequest(ArticleLookup.of(CrawledArticle(article, site_id)), place)
    (reservation,) = articles.reserve(connection, [request], folder, writer)
    while match := reservation.match:
        if match.relation is Relation.SAME_PAGE:
            request = replace(request, follows=match.stored.id)
        else:
            request = replace(
                request, search=replace(request.search, dismissed=request.search.dismissed | {reservation.key})
            )
        (reservation,) = articles.reserve(connection, [request], folder, writer)
    return reservation
