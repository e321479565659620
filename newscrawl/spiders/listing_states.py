"""Makes the ledger's record of a listing from what was read, and compares two polls."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from hashlib import sha256

from newscrawl.discovery.days import ONE_DAY
from newscrawl.discovery.listing import Listing, ListingKind
from newscrawl.fetching.reply import Reply
from newscrawl.ledger.listings import ListingState
from newscrawl.records import Link
from newscrawl.text import hash64
from newscrawl.times import unix_time
from newscrawl.urls import identity, path_of

_LANDING_PATH = re.compile(r"/[a-z]*")


def digest_of(reply: Reply) -> str:
    return sha256(reply.body).hexdigest()


def state_of(url: str, listing: Listing, reply: Reply, last: ListingState | None, today: date) -> ListingState:
    links, is_polled = listing.links, listing.kind.is_polled
    state = ListingState(
        url,
        listing.kind,
        len(links),
        links if is_polled else [],
        listing.children,
        digest_of(reply),
        reply.validators,
        fingerprint=hash64("\n".join(sorted({link.url for link in links}))),
        was_filled=bool(last and last.has_delivered),
        is_placeholder=_is_placeholder(listing),
        next_url=listing.next_url,
        latest=_latest(links),
    )
    if not is_polled:
        return state
    since = last.unbroken_since if last and not has_gap(last, state) else None
    return replace(state, unbroken_since=since or _first_whole_day(links, today))


def has_gap(last: ListingState, state: ListingState) -> bool:
    """Whether two polls have no item in common, so that some were missed in between."""
    return bool(state.links and last.links) and _marks(state.links).isdisjoint(_marks(last.links))


def _is_placeholder(listing: Listing) -> bool:
    is_single = listing.kind is ListingKind.SITEMAP and len(listing.links) == 1 and not listing.is_cut
    return is_single and bool(_LANDING_PATH.fullmatch(path_of(listing.links[0].url)))


def _latest(links: Iterable[Link]) -> datetime | None:
    return max((moment for link in links if (moment := link.published or link.modified)), key=unix_time, default=None)


def _first_whole_day(links: Iterable[Link], today: date) -> date:
    """Today, if a polled listing goes back to an earlier day. What lies before is judged by its pages."""
    older = sum(link.published is not None and link.published.date() < today for link in links)
    return today if older > 1 else today + ONE_DAY


def _marks(links: Iterable[Link]) -> set[str]:
    """The URLs and guids by which the next poll recognises these items."""
    return {mark for link in links for mark in (identity(link.url), link.guid) if mark}
