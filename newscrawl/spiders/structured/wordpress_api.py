"""The posts of the WordPress REST API, and the requests that page through them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, Literal, Self
from urllib.parse import urlencode

from newscrawl.discovery.decoding import decoded, parse_json, unescaped_url
from newscrawl.discovery.entries import ListingEntry
from newscrawl.discovery.entry_layout import EntryLayout
from newscrawl.discovery.finders import PathFinder
from newscrawl.discovery.listing import Listing, ListingKind, listed_time
from newscrawl.discovery.window import DateWindow
from newscrawl.drops import Drop, Reason
from newscrawl.records import Link, Origin

LARGEST_PAGE = 100
SECOND = timedelta(seconds=1)
# Clocks go back an hour, and scheduled posts appear late, so the latest hours are asked for again.
UNSETTLED = timedelta(hours=2)
# Without the text, which the server is slow to render.
_BRIEF = "id,guid,link,title,date,date_gmt,modified,modified_gmt,_links,_embedded"


@dataclass(frozen=True, slots=True)
class Span:
    """The posts published, or modified, strictly between two times on the site's clock.

    Paging goes by time, since page numbers shift as posts come and go. A span without `before` is open: it is polled.
    One with an `offset` is a single second that holds more than a page of posts.
    """

    order: Literal["date", "modified"]
    after: datetime | None = None
    before: datetime | None = None
    offset: int | None = None

    def time_of(self, post: Link) -> datetime | None:
        return post.published if self.order == "date" else post.modified

    def renewed(self, newest: datetime, now: datetime) -> Self:
        """The span for the next poll. Without a zone, the site's clock may be up to 12 hours behind UTC."""
        zone = newest.tzinfo or timezone(timedelta(hours=-12))
        # Whole hours keep the address the same between polls, so that an unchanged answer is not parsed again.
        settled = min(_on_clock(newest), _on_clock(now.astimezone(zone) - UNSETTLED).replace(minute=0, second=0))
        return replace(self, after=max(settled, self.after or settled))

    def rest(self, newest: datetime, oldest: datetime, count: int) -> list[Self]:
        """What remains after a page of `count` posts."""
        newest, oldest = _on_clock(newest), _on_clock(oldest)
        if self.offset is not None:
            return [replace(self, offset=self.offset + count)]
        # The first look at edits only learns where they stand: the walk by date reads all that came before.
        if oldest <= self.after if self.after else self.order == "modified":
            return []
        if newest == oldest:
            return [
                replace(self, after=oldest - SECOND, before=oldest + SECOND, offset=0),
                replace(self, before=oldest),
            ]
        return [replace(self, before=oldest + SECOND)]

    def is_ignored_by(self, first: datetime, last: datetime) -> bool:
        """Whether the server ignored the span's end or order, given the times of a page's first and last posts."""
        if self.before is None:
            return False
        first, last = _on_clock(first), _on_clock(last)
        return first >= self.before or (last > first and last + SECOND >= self.before)


@dataclass(frozen=True, slots=True)
class PostsQuery:
    """A site's filters, dates and page size for one endpoint, which give the URL for each span."""

    endpoint: str
    filters: Mapping[str, str]
    window: DateWindow
    page_size: int
    layout: EntryLayout

    def url(self, span: Span) -> str:
        entry_options = self.layout.entry_options
        parameters: dict[str, object] = {
            **self.filters,
            "per_page": self.page_size,
            # Only by their numbers do the posts of one second have a fixed order.
            "orderby": span.order if span.offset is None else "id",
            "offset": span.offset,
            "_embed": "wp:term,wp:featuredmedia" + (",author" if entry_options.stores_content else ""),
        }
        if not (entry_options.stores_content or entry_options.content_attachments or self.layout.reads_entries):
            parameters["_fields"] = _BRIEF
        after, before = _widened(self.window.start, -1), _widened(self.window.end, 1)
        if span.order == "date":
            after = max(filter(None, (after, span.after)), default=None)
            before = min(filter(None, (before, span.before)), default=None)
        else:
            parameters |= {"modified_after": span.after, "modified_before": span.before}
        parameters |= {"after": after, "before": before}
        given = {
            name: value.isoformat(timespec="seconds") if isinstance(value, datetime) else value
            for name, value in parameters.items()
            if value is not None
        }
        return f"{self.endpoint}{'&' if '?' in self.endpoint else '?'}{urlencode(given, safe=':,')}"


@dataclass(frozen=True, slots=True)
class PostsParser:
    """Parses a page of posts. The listing's `children` are its first and last post, skipped or not."""

    endpoint: str
    layout: EntryLayout
    image_size: str

    def __call__(self, body: bytes, url: str, encoding: str | None) -> Listing:
        posts = parse_json(decoded(body, encoding))
        if not isinstance(posts, list) or not all(isinstance(post, dict) and "link" in post for post in posts):
            raise Drop(Reason.UNREADABLE, "JSON, but not a list of WordPress posts")
        entries = [self._entry(post) for post in posts]
        ends = [
            Link(url, Origin.LISTING, published=each.published, modified=each.modified, position=position)
            for position, each in enumerate(entries)
            if position in (0, len(entries) - 1)
        ]
        links = self.layout.links(zip(posts, entries, strict=True), Origin.LISTING, self.endpoint)
        return Listing(ListingKind.API_PAGE, links, ends)

    def _entry(self, post: dict[str, Any]) -> ListingEntry:
        def texts(*steps: str) -> list[str]:
            return PathFinder(steps).texts(post)

        def address(*steps: str) -> str | None:
            return next(iter(PathFinder(steps).addresses(post)), None)

        terms = PathFinder(("_embedded", "wp:term", "*", "*")).find(post)
        media = ("_embedded", "wp:featuredmedia")
        return ListingEntry(
            id=address("id"),
            guid=unescaped_url(address("guid") or ""),
            link=address("link"),
            title=" ".join(texts("title")),
            description=" ".join(texts("excerpt")) if self.layout.entry_options.stores_content else None,
            content=address("content"),
            is_locked=any(flag is True for flag in PathFinder(("content", "protected")).find(post)),
            published=_zoned(post, "date"),
            modified=_zoned(post, "modified"),
            image_url=address(*media, "media_details", "sizes", self.image_size, "source_url")
            or address(*media, "source_url"),
            authors=texts("_embedded", "author", "name") if self.layout.entry_options.stores_content else [],
            categories=_names(terms, "category"),
            tags=_names(terms, "post_tag"),
        )


def _names(terms: list[Any], taxonomy: str) -> list[str]:
    return PathFinder(("name",)).texts(
        [term for term in terms if isinstance(term, dict) and term.get("taxonomy") == taxonomy]
    )


def _zoned(post: Mapping[str, Any], name: str) -> datetime | None:
    """WordPress gives each time on the site's clock and in GMT, and neither with a zone."""
    local, universal = listed_time(post.get(name)), listed_time(post.get(f"{name}_gmt"))
    if local is None or universal is None:
        return local or (universal and universal.replace(tzinfo=UTC))
    offset = _on_clock(local) - _on_clock(universal)
    is_zone = abs(offset) <= timedelta(hours=14) and not offset % timedelta(minutes=15)
    return local.replace(tzinfo=timezone(offset)) if is_zone else local


def _widened(end: datetime | None, direction: int) -> datetime | None:
    """The API's bounds are exclusive and on the site's clock, which a time with a zone may be a day off."""
    return end and _on_clock(end) + direction * (timedelta(days=2) if end.tzinfo else SECOND)


def _on_clock(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None, microsecond=0)
