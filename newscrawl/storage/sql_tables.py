"""`CurrentVersions` and `ArchiveVersions`, in MySQL and PostgreSQL alike."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

import orjson
from sqlalchemy import ARRAY, JSON, BigInteger, Boolean, Column, DateTime, Index, Integer, MetaData, Table, Text
from sqlalchemy.dialects.mysql import LONGTEXT
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.types import TypeEngine

from newscrawl.storage.field_types import DEFAULTS, FIELD_TYPES

# The columns by which a table is known to be news-please's or ours.
TELLING_COLUMNS = frozenset({"id", "url", "ancestor", "descendant", "version"})
# news-please's names in MySQL. Where a table has them they are filled too, so that queries written for it still work.
OLD_NAMES = {
    "local_path": "localpath",
    "modified_date": "date_modify",
    "download_date": "date_download",
    "html_title": "title_page",
    "rss_title": "title_rss",
}

_COLUMN_TYPES: dict[type, TypeEngine[Any]] = {
    str: Text().with_variant(LONGTEXT(charset="utf8mb4"), "mysql"),
    int: Integer(),
    bool: Boolean(),
    datetime: DateTime(),
    list: JSON().with_variant(ARRAY(Text), "postgresql"),
    dict: JSON().with_variant(JSONB(), "postgresql"),
}


def versions_table(name: str, schema: str | None, is_archive: bool, old_names: Collection[str] = ()) -> Table:
    return Table(
        name,
        MetaData(schema=schema),
        # A row keeps its id when it moves to the archive.
        Column("id", BigInteger, primary_key=True, autoincrement=not is_archive),
        *(Column(each, _COLUMN_TYPES[FIELD_TYPES[OLD_NAMES.get(each, each)]]) for each in (*FIELD_TYPES, *old_names)),
        Column("ancestor", BigInteger, nullable=False, server_default="0"),
        Column("descendant", BigInteger, nullable=False, server_default="0"),
        # Null in the rows that newscrawl did not write.
        Column("article_key", BigInteger),
        Index(f"{name}_by_key", "article_key", "version", unique=True),
        # A B-tree cannot hold a whole long URL.
        Index(f"{name}_by_url", "url", mysql_length=190, postgresql_using="hash"),
        mysql_engine="InnoDB",
        mysql_charset="utf8mb4",
    )


def default_clause(name: str, dialect: str) -> str:
    """For a column that is added: gives the rows that are there already the article's default, without a rewrite."""
    if (value := DEFAULTS.get(name)) is None:
        return ""
    if FIELD_TYPES[name] is list and dialect == "postgresql":
        return " DEFAULT '{}'"
    spelled = orjson.dumps(value).decode()
    if FIELD_TYPES[name] in (bool, int):
        return f" DEFAULT {spelled}"
    # MySQL takes a default for JSON and text only as an expression.
    return f" DEFAULT ('{value if isinstance(value, str) else spelled}')"
