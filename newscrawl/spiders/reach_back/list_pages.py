"""Parses one page of a list that nobody has described: HTML, a fragment of it, JSON or a feed."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain, islice, pairwise
from typing import Any

from newscrawl.discovery.decoding import decoded, parse_json
from newscrawl.discovery.formats import parse_listing, root_name
from newscrawl.discovery.limits import check_markup
from newscrawl.discovery.listing import Listing
from newscrawl.discovery.markup import parse_html
from newscrawl.discovery.next_page.addresses import following_address, paged_address
from newscrawl.discovery.next_page.finder import labelled_next_pages, next_pages
from newscrawl.discovery.next_page.in_json import next_in_json
from newscrawl.discovery.teasers import Teaser, teaser_groups
from newscrawl.discovery.url_shapes import directory_of
from newscrawl.extraction.date_text import parse_date, usual_order
from newscrawl.records import Link, Locale, Origin
from newscrawl.spiders.reach_back.dated_addresses import DatedAddress, dated_addresses
from newscrawl.spiders.reach_back.menus import menu_links, year_links
from newscrawl.text import single_spaced
from newscrawl.urls import is_within, normalise
from newscrawl.words import words

_JSON = re.compile(r"\s*[\[{]")
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|head|body)\b", re.IGNORECASE)
_ADDRESS_KEY = re.compile(r"(?:web|canonical|article|share)?_?(?:url|uri|link|permalink|href|path)", re.IGNORECASE)
_DATE_KEY = re.compile(r"^(?!.*(?:updat|modif)).*(?:date|publi|creat|time)", re.IGNORECASE)
_DAY_IN_URL = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)[/-]")
_LAST_NUMBER = re.compile(r"(https?://[^/]+/.*?(?<!\d))(\d{1,4})(/|\.[a-z]{3,4})?")
_HEAD = 16_384
_STRINGS_OF_TEASER = 40
_LONGEST_DATE_LINE = 80
_DEEPEST_JSON = 8
_MOST_WORDS_OF_PAGER = 2


@dataclass(frozen=True, slots=True)
class ListPage:
    """The links of one page of a list. `groups` has them by their place in the markup, and in its order."""

    url: str
    groups: dict[str, list[Link]]
    next_url: str | None = None
    # The links that may lead to further lists, the forms of those to dated pages, and those to an archive's years.
    menu: list[str] = field(default_factory=list)
    dated: list[DatedAddress] = field(default_factory=list)
    years: list[str] = field(default_factory=list)

    @property
    def urls(self) -> list[str]:
        return [link.url for group in self.groups.values() for link in group]


ListParser = Callable[[bytes, str, str | None], ListPage]


@dataclass(frozen=True, slots=True)
class TeaserParser:
    """Finds a page's teasers and their dates by their markup. `host` is the site's."""

    host: str
    locale: Locale
    origin: Origin = Origin.SECTION

    def __call__(self, body: bytes, url: str, encoding: str | None) -> ListPage:
        text = decoded(body, encoding)
        if root_name(text[:_HEAD]) or (_JSON.match(text) and "jsonfeed.org" in text[:_HEAD]):
            return ListingParser(parse_listing)(body, url, encoding)
        if _JSON.match(text):
            return self._of_json(parse_json(text), url)
        page = self._of_html(text, url)
        if page.next_url or _WHOLE_PAGE.search(text, 0, _HEAD):
            return page
        # The button that loaded this fragment stays on its page.
        return replace(page, next_url=_counted_on(page))

    def _of_html(self, text: str, url: str) -> ListPage:
        check_markup(text)
        tree = parse_html(text)
        tag = root.attr("lang") if (root := tree.select_one("html")) is not None else None
        language = self.locale.language or (tag and tag[:2].lower())
        locale = Locale(language, date_order=self.locale.date_order or usual_order(tag or language))
        teasers = teaser_groups(tree, url, self.host)
        urls = {each.url for group in teasers.values() for each in group}
        headlines = _amid_stories(teasers.values())
        candidates = filter(None, map(normalise, chain(next_pages(tree, url), labelled_next_pages(tree, url))))
        onward = next((each for each in candidates if each not in headlines or paged_address(each).is_paged), None)
        groups = {
            place: [Link(each.url, self.origin, url, each.text, _date_of(each, locale)) for each in stories]
            for place, group in teasers.items()
            if (stories := [each for each in group if each.url != onward])
        }
        # A link with a short label may be a story or a section, so those that look like stories come last.
        menu = sorted((each for each in menu_links(tree, url, self.host) if each != onward), key=urls.__contains__)
        return ListPage(url, groups, onward, menu, dated_addresses(tree, url), year_links(tree, url))

    def _of_json(self, data: Any, url: str) -> ListPage:
        values = list(_nested(data))
        markup = "".join(value for value, _ in values if isinstance(value, str) and "<a " in value)
        by_depth: dict[int, list[Link]] = {}
        for value, depth in values:
            if isinstance(value, dict) and (link := self._described_by(value, url)):
                by_depth.setdefault(depth, []).append(link)
        # Deeper objects are a story's authors and sections.
        lists = [links for _, links in sorted(by_depth.items())]
        stories = next((links for links in lists if len(links) > 1), [] if markup or not lists else lists[0])
        page = ListPage(url, {"": stories}) if stories else self._of_html(markup, url)
        return replace(page, next_url=next_in_json(data, url, page.next_url or _counted_on(page)))

    def _described_by(self, story: dict[str, Any], url: str) -> Link | None:
        texts = {key: value for key, value in story.items() if isinstance(value, str)}
        targets = (normalise(value, url) for key, value in texts.items() if _ADDRESS_KEY.fullmatch(key))
        if (target := next((each for each in targets if each and is_within(each, self.host)), None)) is None:
            return None
        moments = (parse_date(str(value)) for key, value in story.items() if _DATE_KEY.search(key))
        return Link(target, self.origin, url, published=next((each.value for each in moments if each), None))


@dataclass(frozen=True, slots=True)
class ListingParser:
    """Reads a page of a feed, or of a listing that its user has described."""

    parse: Callable[[bytes, str, str | None], Listing]

    def __call__(self, body: bytes, url: str, encoding: str | None) -> ListPage:
        listing = self.parse(body, url, encoding)
        return ListPage(url, {"": listing.links}, listing.next_url)


def _counted_on(page: ListPage) -> str | None:
    size = max(map(len, page.groups.values()), default=0)
    if not size or paged_address(page.url).is_paged:
        return following_address(page.url, size) if size else None
    # If a number without a name is an offset, this still passes over no story.
    found = _LAST_NUMBER.fullmatch(page.url)
    return f"{found[1]}{int(found[2]) + 1}{found[3] or ''}" if found else None


def _amid_stories(groups: Collection[list[Teaser]]) -> set[str]:
    """The links of several words that stand before others like them, as "Older voters rally" may. None is a pager."""
    return {
        each.url
        for group in groups
        for each, following in pairwise(group)
        if len(words(each.text)) > _MOST_WORDS_OF_PAGER and directory_of(each.url) == directory_of(following.url)
    } - {group[-1].url for group in groups}


def _nested(value: Any, depth: int = 0) -> Iterator[tuple[Any, int]]:
    yield value, depth
    if isinstance(value, dict | list) and depth < _DEEPEST_JSON:
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _nested(inner, depth + 1)


def _date_of(teaser: Teaser, locale: Locale) -> datetime | None:
    stamps = (each.attr("datetime") or "" for each in teaser.card.select("[datetime]"))
    # A date in the headline or the summary may be that of an event.
    lines = (single_spaced(each) for each in islice(teaser.card.stripped_strings, _STRINGS_OF_TEASER))
    texts = (*stamps, *(line for line in lines if line not in teaser.text and len(line) < _LONGEST_DATE_LINE))
    if moment := next(filter(None, (parse_date(each, locale.date_order, locale.language) for each in texts)), None):
        return moment.value
    with suppress(ValueError):
        if found := _DAY_IN_URL.search(teaser.url):
            return datetime(int(found[1]), int(found[2]), int(found[3]))
    return None
