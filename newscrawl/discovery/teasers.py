"""The links of a page that look as if they lead to its site's articles, judged without a request."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import turbohtml

from newscrawl.discovery.decoding import decoded
from newscrawl.discovery.markup import parse_html
from newscrawl.discovery.next_page.addresses import paged_address
from newscrawl.discovery.next_page.labels import Label, label_of
from newscrawl.discovery.url_shapes import directory_of, is_front_page, is_same_page, names_a_listing, slug
from newscrawl.records import Link, Origin
from newscrawl.text import single_spaced
from newscrawl.urls import host_of, is_within, normalise, path_of
from newscrawl.words import words

# In bytes, a headline is about as long in Chinese as in English.
SHORTEST_HEADLINE = 20
# A name or a section has fewer.
FEWEST_WORDS = 4
# A slug of four words or more, or an article's number.
_ARTICLE_PATH = re.compile(r"(?:[-_][^\W_]+){3}|\d{5}")
_DATE_AT_END = re.compile(r"(?<!\d)(?:19|20)\d\d(?:(?:[/_-]\d\d?){0,2}|[/_-]?(?:0\d|1[0-2])(?:\d\d)?)(?:/|\.\w+)?$")
# Such as `/a/12`, `/story-12.html` or `/show.php?id=12`.
_NUMBERED_PATH = re.compile(r"[^\d?]*\d+(?:/|\.\w+)?|[^?]*[^\d?]{2}[/-]\d{1,3}(?:/|\.\w+)?|.*[?&](?:p|\w*id)=\d+")
_NUMBER = re.compile(r"\d+")
# On a page with fewer clear headlines, and none in a heading, the stories may all have short ones.
_FEWEST_CLEAR = 6
# If this share of the links of one place and depth lead to stories, the rest do too.
_CONVINCING_SHARE = 0.25
_NO_STORY = re.compile(r"/(?:tags?|authors?|autor|topics?)/[^/]+/?$|\.(?:jpe?g|png|gif|webp|pdf|xml|mp[34])$")
_LANDMARKS = (
    "nav, aside, body > header, body > footer, [role=navigation], [role=complementary], [role=banner], "
    "[role=contentinfo], .sidebar, #sidebar, .menu, #menu, .pagination, .pager, .calendar"
)
_BOX = re.compile(
    r"most[_-]?(?:read|viewed|popular|shared|commented)|\bpopular\b|\btrending\b|meistgelesen", re.IGNORECASE
)
_HEADING = re.compile(r"\bh[2-4]\b")
_LINKS = "a[href]:not([rel~=nofollow i], [rel~=tag i], [rel~=author i])"


@dataclass(frozen=True, slots=True)
class Teaser:
    """A link to a story. `card` is the largest element around it that holds no other story."""

    url: str
    text: str
    card: turbohtml.Element


@dataclass(frozen=True, slots=True)
class _Anchor:
    """A link into the site. `place` names the elements around it."""

    element: turbohtml.Element
    url: str
    text: str
    place: str

    @property
    def kind(self) -> tuple[str, int]:
        """Its place, and the number of steps in its address."""
        return self.place, self.url.rstrip("/").count("/")

    @property
    def form(self) -> str:
        """Its address, whatever the numbers in that."""
        return _NUMBER.sub("#", self.url)

    @property
    def is_pager(self) -> bool:
        """Whether it reads as a page number, an arrow, or a word such as "older"."""
        if self.text and not any(map(str.isalpha, self.text)):
            return True
        return label_of(self.element) not in (None, Label.MORE)

    @property
    def is_headline(self) -> bool:
        if len(self.text.encode()) >= SHORTEST_HEADLINE and len(words(self.text)) >= FEWEST_WORDS:
            return True
        path = path_of(self.url)
        if _DATE_AT_END.search(path):
            return False
        return bool(_ARTICLE_PATH.search(path)) or (bool(_HEADING.search(self.place)) and not names_a_listing(self.url))


def teasers(body: bytes, url: str, encoding: str | None) -> list[Link]:
    """All that a page has outside its menus."""
    tree = parse_html(decoded(body, encoding))
    menus = set(tree.select("nav, body > footer"))
    by_url: defaultdict[str, list[_Anchor]] = defaultdict(list)
    for each in _anchors(tree, url, host_of(url), menus):
        by_url[each.url].append(each)
    found = (_clearest(same) for same in by_url.values() if any(each.is_headline for each in same))
    return [Link(each.url, Origin.PAGE, url, each.text or None, depth=1) for each in found]


def teaser_groups(tree: turbohtml.Document, url: str, host: str) -> dict[str, list[Teaser]]:
    """The teasers outside a page's margins, by their place."""
    kept = _to_stories(_anchors(tree, url, host, margins_of(tree)))
    # A story may also be in a box elsewhere on the page, and then counts in both places.
    stories = [_clearest(same) for _, same in groupby(kept, key=lambda each: each.url)]
    owners: dict[turbohtml.Node, int] = defaultdict(int)
    for each in stories:
        for around in each.element.ancestors:
            owners[around] += 1
    groups: defaultdict[str, list[Teaser]] = defaultdict(list)
    for each in stories:
        own = [
            around for around in each.element.ancestors if owners[around] == 1 and isinstance(around, turbohtml.Element)
        ]
        groups[each.place].append(Teaser(each.url, each.text, own[-1] if own and len(stories) > 1 else each.element))
    return dict(groups)


def margins_of(tree: turbohtml.Document) -> set[turbohtml.Element]:
    """A page's menus, sidebars and boxes such as "most read"."""
    boxes = [each for each in tree.select("[class], [id]") if _BOX.search(f"{each.attr('class')} {each.attr('id')}")]
    # Pages also give such names to what wraps them whole.
    wrappers = {each for core in tree.select("main, body") for each in (core, *core.ancestors)}
    return {*boxes, *tree.select(_LANDMARKS)} - wrappers


def _to_stories(anchors: list[_Anchor]) -> list[_Anchor]:
    """The clear headlines, the short ones at a story's kind of address, and the links that stand among those."""
    clear = {each for each in anchors if each.is_headline}
    has_headings = any(_HEADING.search(each.place) for each in clear)
    is_plain = not has_headings and len({each.url for each in clear}) < _FEWEST_CLEAR
    forms = {each.form for each in clear}
    likely = clear | {each for each in anchors if (is_plain or each.form in forms) and _is_short_headline(each)}
    places, likely_places = Counter(each.place for each in anchors), Counter(each.place for each in likely)
    kinds, likely_kinds = Counter(each.kind for each in anchors), Counter(each.kind for each in likely)
    directories = {directory_of(each.url) for each in likely}

    def is_story(each: _Anchor) -> bool:
        if each.text and each in likely:
            return True
        is_in_their_place = 2 * likely_places[each.place] > places[each.place]
        if directory_of(each.url) not in directories:
            return is_in_their_place and not each.is_pager
        is_of_their_kind = likely_kinds[each.kind] >= _CONVINCING_SHARE * kinds[each.kind]
        return is_in_their_place or bool(each.text and is_of_their_kind and not names_a_listing(each.url))

    return list(filter(is_story, anchors))


def _is_short_headline(anchor: _Anchor) -> bool:
    is_named = len(words(anchor.text)) > 1 and slug(anchor.url)
    is_addressed = is_named or _NUMBERED_PATH.fullmatch(path_of(anchor.url))
    return bool(is_addressed and anchor.text and not names_a_listing(anchor.url) and not anchor.is_pager)


def _anchors(tree: turbohtml.Document, url: str, host: str, margins: set[turbohtml.Element]) -> list[_Anchor]:
    base, found = tree.base_url(url), []
    for element in tree.select(_LINKS):
        around = [each for each in (element, *element.ancestors) if isinstance(each, turbohtml.Element)]
        target = normalise(element.attr("href") or "", base) if margins.isdisjoint(around) else None
        if target and is_within(target, host) and not _leads_to_no_story(target, url):
            headings = "".join(f" {each.tag}" for each in element.select("h2, h3, h4")[:1])
            place = " ".join(each.tag for each in reversed(around)) + headings
            found.append(_Anchor(element, target, single_spaced(element.text), place))
    return found


def _leads_to_no_story(target: str, url: str) -> bool:
    if is_front_page(target) or is_same_page(target, url) or _NO_STORY.search(path_of(target)):
        return True
    address = paged_address(target)
    return address.has_cursor or (address.is_paged and address.path == paged_address(url).path)


def _clearest(anchors: Iterable[_Anchor]) -> _Anchor:
    """A picture, a headline and "read more" often link to the same story."""
    return max(anchors, key=lambda each: (bool(_HEADING.search(each.place)), len(each.text)))
