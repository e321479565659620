"""The step from schema 1 to 2: guids, aliases, partial texts, takedown notices, origins and the crawls' terms."""

import orjson
from sqlalchemy import Connection, case, inspect, select, update
from sqlalchemy.schema import CreateColumn

from newscrawl.extraction import identity
from newscrawl.extraction.verdict import is_teaser
from newscrawl.ledger.matching import save_aliases
from newscrawl.ledger.origins import BITS, INCOMPLETE
from newscrawl.ledger.schema import Standing, aliases, articles, links, notices, sites
from newscrawl.records import Article, Origin

ARTICLES_AT_ONCE = 2000


def upgrade(connection: Connection) -> None:
    inspector = inspect(connection)
    tables = ("sites", "links", "articles")
    columns = {(table, each["name"]) for table in tables for each in inspector.get_columns(table)}
    if any(index["name"] == "articles_by_copy" for index in inspector.get_indexes("articles")):
        connection.exec_driver_sql(
            "DROP INDEX articles_by_copy" + " ON articles" * (connection.dialect.name == "mysql")
        )
    if ("articles", "copy_key") in columns:
        # Its digests match no extractor's, which is right for these articles, and a rename copies no row.
        connection.exec_driver_sql("ALTER TABLE articles RENAME COLUMN copy_key TO extraction")
    terms = sites.c["host", "first_day", "last_day", "run_day"]
    for column in (*terms, links.c.guid, links.c.origins, articles.c.guid, articles.c.is_partial):
        if (column.table.name, column.name) not in columns:
            definition = CreateColumn(column).compile(connection)
            connection.exec_driver_sql(f"ALTER TABLE {column.table.name} ADD COLUMN {definition}")
    for table in (aliases, notices):
        table.create(connection, checkfirst=True)
    # Links from WARC files had the origin of those from a site's dated pages.
    of_captures = select(sites.c.id).where(sites.c.name.endswith(" (WARC)"), sites.c.last_run.is_(None))
    captured = links.c.site_id.in_(of_captures), links.c.origin == Origin.ARCHIVE
    connection.execute(update(links).where(*captured).values(origin=Origin.WARC, origins=BITS[Origin.WARC]))
    surest = case({origin.value: bit | INCOMPLETE for origin, bit in BITS.items()}, value=links.c.origin)
    connection.execute(update(links).where(links.c.origins == 0).values(origins=surest))
    _describe_articles(connection)


def _describe_articles(connection: Connection) -> None:
    """Give each its aliases, and mark the teasers, so that new headers fetch them again. No record changes."""
    query = select(*articles.c["id", "key", "site_id", "standing", "record"]).order_by(articles.c.id)
    last_id = 0
    while rows := connection.execute(query.where(articles.c.id > last_id).limit(ARTICLES_AT_ONCE)).all():
        last_id, teasers = rows[-1].id, []
        holders: dict[int, int] = {}
        for row in rows:
            if row.standing == Standing.CURRENT:
                article = Article.from_record(orjson.loads(row.record))
                holders |= dict.fromkeys(identity.aliases(identity.CrawledArticle(article, row.site_id)), row.key)
                teasers += [row.id] if is_teaser(article) else []
        save_aliases(connection, holders)
        connection.execute(update(articles).where(articles.c.id.in_(teasers)).values(is_partial=True))
