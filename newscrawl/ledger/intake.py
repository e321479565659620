"""Adds what a crawler finds to the queue, and decides when a link that is already known deserves another visit."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

import orjson
from sqlalchemy import Connection, Row, bindparam, insert, select, update

from newscrawl.batching import chunks
from newscrawl.discovery.hints import month_in_url
from newscrawl.drops import Drop, Reason
from newscrawl.ledger.origins import BITS
from newscrawl.ledger.schema import Fate, links
from newscrawl.records import Link, Origin
from newscrawl.times import DAY, unix_time
from newscrawl.urls import url_key

# Hubs down to this depth are visited on every run; deeper ones only when the page that links to them has news.
HUB_DEPTH = 2
# Some sitemaps date every entry "now". After this many visits that found no change, a moved date counts once a week.
MOST_FUTILE_VISITS = 2

# How surely a link from each origin is an article.
_STRENGTH = {
    Origin.PAGE: 0,
    Origin.SITEMAP: 1,
    Origin.ARCHIVE: 1,
    Origin.SECTION: 1,
    Origin.WEB_ARCHIVE: 0,
    Origin.WARC: 1,
    Origin.GDELT: 2,
    Origin.NEWS_SITEMAP: 2,
    Origin.LISTING: 2,
    Origin.FEED: 3,
    Origin.WATCHED_PAGE: 4,
    Origin.GIVEN: 4,
}
_HUB_REASONS = (Reason.NOT_ARTICLE, Reason.NOT_INCLUDED)
_KNOWN = select(
    *links.c[
        "id",
        "key",
        "origin",
        "origins",
        "title",
        "guid",
        "published",
        "modified",
        "details",
        "fate",
        "reason",
        "visited_at",
        "futile_visits",
        "page_date",
    ]
).where(links.c.site_id == bindparam("site_id"), links.c.key.in_(bindparam("keys", expanding=True)))
_UPDATE = update(links).where(links.c.id == bindparam("link_id"))


@dataclass(frozen=True, slots=True)
class Intake:
    """What `add` needs to know of a site's run. `screen` says why a link is to be skipped, if it is."""

    site_id: int
    started: float
    refresh_after: float
    screen: Callable[[Link], Drop | None]


@dataclass(slots=True)
class Added:
    """How many of the offered links were unknown, were queued, and were skipped for each reason."""

    unknown: int = 0
    queued: int = 0
    skipped: Counter[Reason] = field(default_factory=Counter)


def add(connection: Connection, intake: Intake, found: Sequence[Link]) -> Added:
    now, added = time.time(), Added()
    by_key: dict[int, Link] = {}
    # Only for the few links that are offered from several origins at once.
    further: dict[int, int] = {}
    for link in found:
        key = url_key(link.url)
        if (twin := by_key.get(key)) and twin.origin is not link.origin:
            further[key] = further.get(key, 0) | BITS[twin.origin]
        by_key[key] = link
    known = [
        (by_key.pop(row.key), row)
        for keys in chunks(list(by_key))
        for row in connection.execute(_KNOWN, {"site_id": intake.site_id, "keys": keys}).all()
    ]
    added.unknown = len(by_key)
    for chunk in chunks(list(by_key.items())):
        rows = []
        for key, link in chunk:
            row = _described(link, now) | {"site_id": intake.site_id, "key": key, "url": link.url, "found_at": now}
            row["origins"] = BITS[link.origin] | further.get(key, 0)
            if drop := intake.screen(link):
                added.skipped[drop.reason] += 1
                rows.append(row | {"fate": Fate.SKIPPED, "reason": drop.reason, "detail": drop.detail})
            else:
                added.queued += 1
                rows.append(row | {"fate": Fate.QUEUED, "reason": None, "detail": None})
        connection.execute(insert(links), rows)

    has_news, changes, sightings = added.queued > 0, [], []
    for link, seen in known:
        is_due = _is_due(link, seen, intake, now, has_news)
        added.queued += is_due
        is_surer = _STRENGTH[link.origin] > _STRENGTH[seen.origin] or (link.guid and not seen.guid)
        if is_due or is_surer or _is_edited(link, seen):
            fate, reason = (Fate.QUEUED, None) if is_due else (seen.fate, seen.reason)
            changes.append(_merged(link, seen, now) | {"link_id": seen.id, "fate": fate, "reason": reason})
        if (origins := seen.origins | BITS[link.origin] | further.get(seen.key, 0)) != seen.origins:
            sightings.append({"link_id": seen.id, "origins": origins})
    for updates in filter(None, (changes, sightings)):
        connection.execute(_UPDATE, updates)
    return added


def _is_due(link: Link, seen: Row[Any], intake: Intake, now: float, has_news: bool) -> bool:
    if link.origin is Origin.PAGE and link.depth == 0 and seen.fate not in (Fate.QUEUED, Fate.TAKEN):
        return True
    if seen.fate in (Fate.QUEUED, Fate.TAKEN, Fate.RETRY):
        return False
    if seen.visited_at is None:
        # Its old listing ruled it out, and this one may not.
        is_news = _has_moved(link, seen) or _is_reused(link, seen)
        return seen.reason in (Reason.DATE, Reason.NOT_INCLUDED) and is_news and not intake.screen(link)
    if seen.reason == Reason.NOT_ARTICLE and _STRENGTH[link.origin] > max(1, _STRENGTH[seen.origin]):
        return True
    # An API may report an edit only once, even within a run that is resumed.
    if _is_edited(link, seen):
        return True
    if seen.visited_at >= intake.started:
        return False
    if link.origin is Origin.PAGE:
        may_be_hub = seen.reason in _HUB_REASONS or (seen.fate == Fate.FAILED and now - seen.visited_at > DAY)
        return may_be_hub and (link.depth <= HUB_DEPTH or has_news)
    if _is_reused(link, seen):
        return True
    if link.origin is Origin.GIVEN and seen.fate == Fate.FAILED:
        return True
    if seen.fate == Fate.SKIPPED and seen.reason != Reason.NOT_ARTICLE:
        return False
    if link.is_live:
        return True
    age = now - seen.visited_at
    if link.origin in (Origin.FEED, Origin.GIVEN) and age >= intake.refresh_after:
        return True
    return _has_moved(link, seen) and (seen.futile_visits < MOST_FUTILE_VISITS or age > 7 * DAY)


def _is_edited(link: Link, seen: Row[Any]) -> bool:
    if link.content is not None:
        return bool(_details(link) != seen.details)
    return link.origin is Origin.LISTING and seen.modified is not None and _has_moved(link, seen)


def _is_reused(link: Link, seen: Row[Any]) -> bool:
    """Whether the same kind of listing now announces another story at this address."""
    if link.origin != seen.origin:
        return False
    is_later = link.published and seen.published and link.published.date() > date.fromisoformat(seen.published[:10])
    is_renamed = link.guid and seen.guid and link.guid != seen.guid
    # Some feeds stamp every item with the time of asking, or give it a new guid each time.
    return bool((is_later or is_renamed) and (link.title != seen.title or seen.futile_visits < MOST_FUTILE_VISITS))


def _has_moved(link: Link, seen: Row[Any]) -> bool:
    if link.modified is None:
        return False
    if seen.modified is None:
        return seen.visited_at is None or unix_time(link.modified) > seen.visited_at
    return unix_time(link.modified) > unix_time(datetime.fromisoformat(seen.modified))


def _described(link: Link, now: float) -> dict[str, Any]:
    dated = link.published or link.modified or (None if link.origin is Origin.PAGE else month_in_url(link.url))
    # What a feed lists is fresh, even without a date.
    usual_position = (
        -max(0, int(unix_time(dated))) if dated else -int(now) if link.origin is Origin.FEED else link.depth
    )
    return {
        "origin": link.origin,
        "found_on": link.found_on,
        "title": link.title,
        "guid": link.guid,
        "published": link.published and link.published.isoformat(),
        "modified": link.modified and link.modified.isoformat(),
        "details": _details(link),
        "depth": link.depth,
        "position": usual_position if link.position is None else link.position,
    }


def _details(link: Link) -> str | None:
    has_any = link.facts or link.content is not None
    return orjson.dumps({"facts": link.facts, "content": link.content}).decode() if has_any else None


def _merged(link: Link, seen: Row[Any], now: float) -> dict[str, Any]:
    """What both sightings say. Dates and titles of the surer origin stand."""
    merged = _described(link, now)
    is_weaker = _STRENGTH[link.origin] < _STRENGTH[seen.origin]
    for name in ("origin", "title", "guid", "published", "details"):
        if is_weaker or merged[name] is None:
            merged[name] = getattr(seen, name) or merged[name]
    if seen.modified and not _has_moved(link, seen):
        merged["modified"] = seen.modified
    # The date that the page had says nothing about a new story at its address.
    return merged | {"page_date": None if _is_reused(link, seen) or _has_moved(link, seen) else seen.page_date}
