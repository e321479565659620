"""The tables. A change here needs a step in `migrations.py`.

Times of the crawl are Unix seconds. Publishers' times are ISO 8601 text, which keeps their zone or its absence.
"""

from enum import StrEnum

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    false,
)

from newscrawl.ledger.column_types import AnyText, ClockTime, HostText, Id, ShortText

metadata = MetaData()


class Fate(StrEnum):
    """The state of a link: waiting, being visited, or what its last visit came to."""

    QUEUED = "queued"
    TAKEN = "taken"
    STORED = "stored"
    SKIPPED = "skipped"
    RETRY = "retry"
    FAILED = "failed"


class Standing(StrEnum):
    """The state of one version of an article."""

    # Its number and path are reserved, and the stores are still writing.
    PENDING = "pending"
    CURRENT = "current"
    # A newer version has replaced it.
    SUPERSEDED = "archived"


# One row. `identity` keeps two fleets apart on one broker.
about = Table(
    "newscrawl_ledger",
    metadata,
    Column("version", Integer, nullable=False),
    Column("identity", ShortText, nullable=False),
)

sites = Table(
    "sites",
    metadata,
    Column("id", Id, primary_key=True),
    Column("key", BigInteger, nullable=False, unique=True),
    Column("name", AnyText, nullable=False),
    Column("digests", JSON, nullable=False),
    Column("crawler", AnyText),
    Column("unfinished_since", Double),
    Column("last_run", Double),
    Column("last_success", Double),
    Column("last_error", AnyText),
    Column("failures", Integer, nullable=False, default=0),
    Column("pace", Double, nullable=False, default=1.0),
    Column("run_interval", Double),
    Column("next_run", Double),
    # What its crawls were asked for: see `terms.py`.
    Column("host", AnyText),
    Column("first_day", Date),
    Column("last_day", Date),
    Column("run_day", Date),
)

links = Table(
    "links",
    metadata,
    Column("id", Id, primary_key=True),
    Column("site_id", BigInteger, nullable=False),
    Column("key", BigInteger, nullable=False),
    Column("url", AnyText, nullable=False),
    # The surest of its origins, and all of them as the bits in `origins.py`.
    Column("origin", ShortText, nullable=False),
    Column("origins", Integer, nullable=False, server_default="0"),
    Column("found_on", AnyText),
    Column("found_at", Double, nullable=False),
    Column("title", AnyText),
    Column("guid", AnyText),
    Column("published", AnyText),
    Column("modified", AnyText),
    # The link's facts and content as JSON, if it has any.
    Column("details", AnyText),
    Column("depth", Integer, nullable=False),
    # The queue is served from the lowest position up.
    Column("position", BigInteger, nullable=False),
    Column("fate", ShortText, nullable=False),
    Column("reason", ShortText),
    Column("detail", AnyText),
    Column("visited_at", Double),
    Column("retry_at", Double),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("futile_visits", Integer, nullable=False, server_default="0"),
    # The page's own date, which spares a download when the date range changes.
    Column("page_date", AnyText),
    Column("article_key", BigInteger),
    Index("links_by_key", "site_id", "key", unique=True),
    Index("links_by_article", "article_key"),
    # A queued link has no reason, so this one index serves the queue in order, and the dropped links by reason.
    Index("links_by_fate", "site_id", "fate", "reason", "position").ddl_if(
        callable_=lambda *_, dialect, **__: dialect.name != "postgresql"
    ),
    # The others end every index with the id by themselves.
    Index("links_by_fate_and_id", "site_id", "fate", "reason", "position", "id").ddl_if(dialect="postgresql"),
)

articles = Table(
    "articles",
    metadata,
    Column("id", Id, primary_key=True),
    # Shared by all versions of an article, even when its URL changes.
    Column("key", BigInteger, nullable=False),
    Column("version", Integer, nullable=False),
    Column("standing", ShortText, nullable=False),
    Column("site_id", BigInteger, nullable=False),
    Column("url_key", BigInteger, nullable=False),
    Column("guid", AnyText),
    # A digest of the extractor and settings that last read this text off the page.
    Column("extraction", BigInteger, nullable=False),
    Column("path_key", BigInteger, nullable=False, unique=True),
    Column("path", AnyText, nullable=False),
    # The charset that the server declared, which the saved page may not repeat.
    Column("encoding", ShortText),
    Column("content_hash", ShortText, nullable=False),
    Column("stored_at", Double, nullable=False),
    # Rises with each change to a confirmed version, so that whatever is derived from them can catch up.
    Column("serial", BigInteger),
    # The member of a fleet that reserved it.
    Column("writer", BigInteger),
    Column("date_publish", ClockTime),
    Column("date_publish_utc", ShortText),
    Column("language", ShortText),
    Column("paywalled", Boolean, nullable=False),
    Column("is_partial", Boolean, nullable=False, server_default=false()),
    # The stored article, as JSON.
    Column("record", AnyText, nullable=False),
    Index("articles_by_key", "key", "version", unique=True),
    Index("articles_by_url", "url_key"),
    Index("articles_by_serial", "serial"),
    # Gives exports their order, and reports all that they count.
    Index("articles_by_date", "standing", "date_publish", "key", "site_id", "language", "paywalled"),
    Index("articles_by_standing", "standing", "site_id", "stored_at"),
)

# Further keys that lead to an article, such as its guid and its headline. The last article to have one holds it.
aliases = Table(
    "aliases",
    metadata,
    Column("alias", BigInteger, primary_key=True, autoincrement=False),
    Column("article_key", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# The notices, such as takedowns, that were found at the addresses of stored articles.
notices = Table(
    "notices",
    metadata,
    Column("id", Id, primary_key=True),
    Column("article_key", BigInteger, nullable=False),
    Column("version", Integer, nullable=False),
    Column("seen_at", Double, nullable=False),
    Column("detail", AnyText, nullable=False),
    Column("title", AnyText),
    Column("text", AnyText),
    # False while it may only be a passing fault.
    Column("is_removal", Boolean, nullable=False),
    # When the article was seen again.
    Column("ended_at", Double),
    Index("notices_by_article", "article_key"),
)

sources = Table(
    "sources",
    metadata,
    Column("site_id", BigInteger, primary_key=True, autoincrement=False),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("record", AnyText, nullable=False),
)

# Stores that were emptied on their own, and that the next crawl or `sync` fills from `articles`.
refills = Table("refills", metadata, Column("store", ShortText, primary_key=True))

pauses = Table(
    "pauses",
    metadata,
    Column("host", HostText, primary_key=True),
    Column("until", Double, nullable=False),
)

members = Table(
    "members",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", ShortText, nullable=False, unique=True),
    Column("home", AnyText, nullable=False),
    Column("token", ShortText, nullable=False, unique=True),
    Column("places", Integer, nullable=False),
    Column("expires", Double, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("label", AnyText, nullable=False),
    # What to do, and how far it has come, as JSON.
    Column("task", AnyText, nullable=False),
    Column("report", AnyText),
    Column("member", BigInteger),
    Column("is_recalled", Boolean, nullable=False, default=False),
    Column("is_finished", Boolean, nullable=False, default=False),
)

host_leases = Table(
    "host_leases",
    metadata,
    Column("host", HostText, primary_key=True),
    Column("member", BigInteger, nullable=False),
    Column("successor", BigInteger),
)

# Versions that were taken back from a silent worker. It may yet write to their paths, so no other version gets them.
abandoned = Table(
    "abandoned",
    metadata,
    Column("path_key", BigInteger, primary_key=True, autoincrement=False),
    Column("path", AnyText, nullable=False),
    Column("key", BigInteger, nullable=False),
    Column("version", Integer, nullable=False),
    Column("worker", ShortText, nullable=False),
)

# One row for each process that a command is sent to.
commands = Table(
    "commands",
    metadata,
    Column("id", Id, primary_key=True),
    Column("recipient", ShortText, nullable=False),
    Column("verb", ShortText, nullable=False),
    Column("sites", JSON, nullable=False),
    Column("sender", AnyText, nullable=False),
    Column("sent_at", Double, nullable=False),
    Column("is_taken", Boolean, nullable=False, default=False),
    Column("answer", JSON),
    # A late answer must not reach the command that came next.
    sqlite_autoincrement=True,
)

# What holds until it is lifted, also for later runs: a pause, and sites that are polled at the shortest interval.
# A fleet also keeps the time of its last stop here.
orders = Table(
    "orders",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("kind", ShortText, nullable=False),
    Column("site", AnyText, nullable=False),
    Column("since", Double, nullable=False),
    Column("sender", AnyText, nullable=False),
)
