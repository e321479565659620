"""Reads the answers of the two kinds of index, the Wayback Machine's and pywb's, in a worker process.

Each parser is given the body, and the address of the query. It raises a `Drop` for what is no such answer.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from typing import Any
from urllib.parse import parse_qsl, urlencode

import orjson

from newscrawl.drops import Drop, Reason
from newscrawl.web_archive.captures import Capture, IndexPage, RecordRange

# pywb ends an answer at its `limit`, and does not say so.
MOST_PYWB_ROWS = 50_000
MOST_PAGES = 20_000
HTML_TYPES = ("text/html", "application/xhtml+xml")
_CRAWL_ID = re.compile(r"CC-MAIN-(\d{4})(?:-(\d{4})|-(\d\d))?")
_WARC_FILE = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*", re.ASCII)
# A crawl takes some two weeks, and is named for one of them.
_CRAWL_LENGTH = timedelta(days=21)
_STAMP = "%Y%m%d%H%M%S"


def parameters_of(query: str) -> dict[str, str]:
    return dict(parse_qsl(query.partition("?")[2]))


def with_parameters(query: str, **changes: object) -> str:
    """The same query with other values. None takes a parameter away."""
    endpoint, _, old = query.partition("?")
    kept = [(name, value) for name, value in parse_qsl(old) if name not in changes]
    return f"{endpoint}?{urlencode([*kept, *((name, value) for name, value in changes.items() if value is not None)])}"


def parse_wayback(body: bytes, query: str) -> IndexPage:
    with _expecting_an_index(body):
        answer = orjson.loads(body)
        if "showNumPages" in parameters_of(query):
            return IndexPage(queries=_pages(query, int(answer), output="json"))
        if not isinstance(answer, list):
            raise TypeError
        names, *rows = answer or [[]]
        # The key to resume with comes after an empty row.
        resumed = [with_parameters(query, resumeKey=rows.pop()[0])] if len(rows) > 1 and not rows[-2] else []
        fields = (dict(zip(names, row, strict=True)) for row in rows if row)
        captures = (Capture.listed(each["original"], each["timestamp"], each.get("digest")) for each in fields)
        return IndexPage(list(filter(None, captures)), [each for each in resumed if each != query])


def parse_pywb(body: bytes, query: str) -> IndexPage:
    """Only a ZipNum index has pages. Any other answers the question for their number with all its rows."""
    with _expecting_an_index(body):
        rows = [orjson.loads(line) for line in body.splitlines() if line.strip()]
        if rows and "pages" in rows[0]:
            return IndexPage(queries=_pages(query, int(rows[0]["pages"])))
        captures = list(filter(None, map(_pywb_capture, rows)))
        return IndexPage(captures, _halves(query, captures) if len(rows) >= MOST_PYWB_ROWS else [])


def parse_crawls(body: bytes) -> list[tuple[str, date, date]]:
    """Common Crawl's crawls, the earliest first, each with its first and last day."""
    with _expecting_an_index(body):
        listed = [(crawl, found) for crawl in orjson.loads(body) if (found := _CRAWL_ID.fullmatch(crawl["id"]))]
        if not listed:
            raise ValueError
        return sorted(((crawl["id"], *_days_of(crawl, found)) for crawl, found in listed), key=lambda each: each[1])


def _days_of(crawl: dict[str, Any], named: re.Match[str]) -> tuple[date, date]:
    if crawl.get("from") and crawl.get("to"):
        return date.fromisoformat(crawl["from"][:10]), date.fromisoformat(crawl["to"][:10])
    year, last_year, week = named.groups()
    if week is None:
        return date(int(year), 1, 1), date(int(last_year or year), 12, 31)
    middle = date(int(year), 1, 1) + timedelta(weeks=int(week) - 1)
    return middle - _CRAWL_LENGTH, middle + _CRAWL_LENGTH


def _pages(query: str, count: int, **changes: object) -> list[str]:
    if count > MOST_PAGES:
        raise Drop(Reason.TOO_LARGE, f"the index has {count:,} pages for this site; the limit is {MOST_PAGES:,}")
    return [with_parameters(query, showNumPages=None, page=number, **changes) for number in range(count)]


def _pywb_capture(row: dict[str, Any]) -> Capture | None:
    url, timestamp = row["url"], row["timestamp"]
    types = {str(row.get(name)).partition(";")[0].lower() for name in ("mime", "mime-detected")}
    # A revisit has no status or type. Its digest tells whether it repeats a capture that is known already.
    if "warc/revisit" not in types and (str(row.get("status", 200)) != "200" or types.isdisjoint(HTML_TYPES)):
        return None
    file, offset, length = (str(row.get(name)) for name in ("filename", "offset", "length"))
    has_record = _WARC_FILE.fullmatch(file) and offset.isdecimal() and length.isdecimal()
    record = RecordRange(file, int(offset), int(length)) if has_record else None
    return Capture.listed(url, timestamp, row.get("digest"), record)


def _halves(query: str, captures: Iterable[Capture]) -> list[str]:
    """Two queries that share the time of one whose answer was cut off."""
    asked, times = parameters_of(query), sorted({each.timestamp for each in captures})
    if not times or asked.get("from", "") == asked.get("to"):
        raise Drop(Reason.TOO_LARGE, f"the index has over {MOST_PYWB_ROWS:,} captures that no time tells apart")
    middle = times[(len(times) - 1) // 2]
    moment = datetime.strptime(middle, _STAMP).replace(tzinfo=UTC)
    before, after = ((moment + timedelta(seconds=step)).strftime(_STAMP) for step in (-1, 1))
    if len(times) > 1:
        return [with_parameters(query, to=middle), with_parameters(query, **{"from": after})]
    parts = ({"to": before}, {"from": middle, "to": middle}, {"from": after})
    return [with_parameters(query, **each) for each in parts]


@contextmanager
def _expecting_an_index(body: bytes) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError):
        detail = "an answer that is not its index" if body.strip() else "an empty answer"
        raise Drop(Reason.UNREADABLE, detail, temporary=True) from None
