"""Whether two pages are the same article: the one rule, from guids, redirects, canonical links, dates and text.

Addresses, guids and canonical links are only claims. Sites reuse an address, feeds repeat a guid, and some templates
point every page at one story. So these find the candidates, and headline, date and text must then agree.
"""

from dataclasses import dataclass, replace
from datetime import timedelta
from enum import Enum, auto

from newscrawl.discovery.url_shapes import (
    are_related,
    is_copy_address,
    is_front_page,
    is_same_page,
    original_address,
    original_path,
    outlet,
    share_path_and_id,
)
from newscrawl.extraction.edits import is_edited
from newscrawl.extraction.overlap import Overlap, have_same_words, share_of_words
from newscrawl.extraction.stand_ins import NOTICE, SENTENCE, has_listed_headline, has_shrunk, was_stand_in
from newscrawl.records import Article, Link, Origin
from newscrawl.text import hash64
from newscrawl.urls import identity, is_within, normalise, url_key
from newscrawl.words import is_shorter_than, words

# Parts of the shorter text.
LEAST_SHARED_BY_REVISION = 0.3
LEAST_SHARED_BY_STORY = 0.5
LEAST_SHARED_BY_COPY = 0.8

_LEAST_WORDS_OF_FLASH = 0.9
# A story is renamed while it is news.
_LONGEST_RENAMING = timedelta(days=2)
# Under these, one site entry covers many outlets.
_ANY_OUTLET = (Origin.GIVEN, Origin.GDELT)


class Relation(Enum):
    """How a page is related to a stored article that it is the same as."""

    # It is at the article's address.
    SAME_PAGE = auto()
    # The article's old address leads here.
    MOVED = auto()
    # The stored page is an AMP, print or mobile copy of this one.
    ORIGINAL = auto()
    COPY = auto()
    # It is at another address, and neither outranks the other.
    TWIN = auto()
    # Only asking the old address can tell a renamed story from another of the same template.
    PERHAPS_MOVED = auto()


@dataclass(frozen=True, slots=True)
class CrawledArticle:
    """An article, with the site and the link by which it was found."""

    article: Article
    site_id: int
    link: Link | None = None

    @property
    def url(self) -> str:
        return self.article.url or ""

    @property
    def guid(self) -> str | None:
        """None for a guid that only repeats the address."""
        link = self.link
        return link.guid if link and link.guid and normalise(link.guid) != link.url else None

    @property
    def guid_name(self) -> str | None:
        """A guid that is a URI is unique by itself, and any other only within its site."""
        return self.guid and f"guid {'' if ':' in self.guid else self.site_id} {self.guid}"

    @property
    def canonical(self) -> str | None:
        claimed = normalise(self.article.canonical_url) if self.article.canonical_url else None
        return claimed if claimed and not is_front_page(claimed) else None


def addresses(found: CrawledArticle) -> list[int]:
    """The keys of the addresses where an earlier version may be stored."""
    listed = found.link.url if found.link else None
    return [url_key(url) for url in dict.fromkeys((found.url, listed or found.url, found.canonical or found.url))]


def aliases(found: CrawledArticle) -> list[int]:
    """Keys that an article shares with itself under another address, and seldom with other articles."""
    article, host, title = found.article, outlet(found.url), b" ".join(words(found.article.title)).decode()
    longest_line = max((article.maintext or "").split("\n"), key=len)
    names = [f"title {host} {title}", f"path {original_path(found.url)} {title}"]
    names += [] if is_shorter_than(longest_line, SENTENCE) else [f"line {host} {longest_line}"]
    names += [found.guid_name] if found.guid_name else []
    canonical = found.canonical
    return [
        *map(hash64, names),
        *([url_key(canonical)] if canonical and not is_same_page(canonical, found.url) else []),
    ]


def original_of(found: CrawledArticle) -> Link | None:
    """A link to the page that a listed AMP, print or mobile page names as its original."""
    link, canonical = found.link, found.canonical
    if link is None or canonical is None or not link.is_judged or not is_copy_address(found.url):
        return None
    is_original = outlet(canonical) == outlet(found.url) and not is_copy_address(canonical)
    return replace(link, url=canonical) if is_original else None


def relation(new: CrawledArticle, old: CrawledArticle, is_linked: bool = False) -> Relation | None:
    """None for different articles. `is_linked` says that the link to `new` gave `old` before."""
    ours, theirs = new.article, old.article
    is_same_address = identity(new.url) == identity(old.url)
    if is_same_address and ours.content_hash == theirs.content_hash:
        return Relation.SAME_PAGE
    overlap = Overlap.between(ours.maintext, theirs.maintext)
    if overlap.of_shorter < LEAST_SHARED_BY_STORY and _is_later_story(new, old):
        return None
    if is_same_address:
        return Relation.SAME_PAGE

    has_same_title = have_same_words(ours.title, theirs.title)
    is_revision = has_same_title or overlap.of_shorter >= LEAST_SHARED_BY_REVISION
    if is_revision and new.link and identity(new.link.url) == identity(old.url):
        return Relation.COPY if is_copy_address(new.url) and not is_copy_address(old.url) else Relation.MOVED
    has_same_guid = new.guid_name is not None and new.guid_name == old.guid_name
    # Outlets that take one agency's feed may keep its guids.
    has_same_guid &= new.site_id == old.site_id or outlet(new.url) == outlet(old.url)
    if (is_revision and (is_linked or has_same_guid)) or _is_copy(new, old, has_same_title, overlap):
        return _by_rank(new, old)
    days = [each.date_publish.date() for each in (ours, theirs) if each.date_publish]
    is_alike = overlap.of_shorter >= LEAST_SHARED_BY_STORY and (not days or max(days) - min(days) <= _LONGEST_RENAMING)
    is_near = outlet(new.url) == outlet(old.url) or original_path(new.url) == original_path(old.url)
    return Relation.PERHAPS_MOVED if is_alike and is_near else None


def _is_later_story(new: CrawledArticle, old: CrawledArticle) -> bool:
    """For another text at an address that a site may reuse."""
    ours, theirs, link = new.article, old.article, new.link
    has_same_title = have_same_words(ours.title, theirs.title)
    has_other_guid = bool(new.guid and old.guid and new.guid != old.guid)
    is_short = is_shorter_than(ours.maintext, NOTICE)
    if has_same_title:
        # One changed word costs a flash the only sentence that it could share.
        is_corrected = share_of_words(ours.maintext, theirs.maintext) >= _LEAST_WORDS_OF_FLASH
        is_same = is_short and (is_corrected or has_shrunk(theirs, ours))
    else:
        # A notice may well bear today's date.
        is_announced = has_other_guid or (link is not None and has_listed_headline(ours, link))
        is_same = not is_announced and (is_short or (link is not None and has_listed_headline(theirs, link)))
    if is_same or was_stand_in(theirs, ours) or (link and link.origin is Origin.WATCHED_PAGE):
        return False
    return _differ_in_day(ours, theirs) or (has_other_guid and not has_same_title)


def _is_copy(new: CrawledArticle, old: CrawledArticle, has_same_title: bool, overlap: Overlap) -> bool:
    """For pages that no redirect or guid ties together."""
    ours, theirs = new.article, old.article
    if not ours.maintext or not theirs.maintext or overlap.of_shorter < LEAST_SHARED_BY_STORY:
        return False
    if original_address(new.url) == original_address(old.url):
        # A print page's heading is often the site's name, and its date the day of printing.
        return overlap.of_shorter >= LEAST_SHARED_BY_COPY or has_same_title
    if _differ_in_day(ours, theirs) or not _is_same_outlet(new, old):
        return False
    is_named, is_related = _names(new, old) or _names(old, new), are_related(new.url, old.url)
    # Stories from one template each have words of their own, where a copy at most adds a line.
    is_contained = overlap.of_shorter == 1 and overlap.of_longer >= LEAST_SHARED_BY_STORY
    if is_contained or ((is_named or share_path_and_id(new.url, old.url)) and not is_edited(theirs, ours)):
        return has_same_title or is_named or is_related
    is_tied = is_related or is_copy_address(new.url) != is_copy_address(old.url)
    return has_same_title and is_tied and overlap.of_shorter >= LEAST_SHARED_BY_COPY


def _is_same_outlet(new: CrawledArticle, old: CrawledArticle) -> bool:
    """Another outlet's copy of a story is that outlet's article."""
    if is_within(new.url, outlet(old.url)) or is_within(old.url, outlet(new.url)):
        return True
    is_one_site = new.site_id == old.site_id and not (new.link and new.link.origin in _ANY_OUTLET)
    return is_one_site and (original_path(new.url) == original_path(old.url) or _names(new, old) or _names(old, new))


def _by_rank(new: CrawledArticle, old: CrawledArticle) -> Relation:
    ours, theirs = _rank(new, old), _rank(old, new)
    if ours == theirs and is_copy_address(new.url) and original_address(new.url) == original_address(old.url):
        return Relation.COPY
    return Relation.ORIGINAL if ours > theirs else Relation.COPY if ours < theirs else Relation.TWIN


def _rank(one: CrawledArticle, other: CrawledArticle) -> tuple[bool, bool, bool]:
    is_own_canonical = one.canonical is None or is_same_page(one.canonical, one.url)
    return not is_copy_address(one.url), _names(other, one) and not _names(one, other), is_own_canonical


def _names(one: CrawledArticle, other: CrawledArticle) -> bool:
    return one.canonical is not None and is_same_page(one.canonical, other.url)


def _differ_in_day(article: Article, other: Article) -> bool:
    ours, theirs = article.date_publish, other.date_publish
    if ours is None or theirs is None or ours.date() == theirs.date():
        return False
    # One page may give the moment in UTC, and the other in the publisher's zone.
    return article.date_publish_utc is None or article.date_publish_utc != other.date_publish_utc
