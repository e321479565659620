"""Chooses a page's next page: by its address, then by a row of page numbers, and last by a link's label."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from urllib.parse import urlencode

import turbohtml

from newscrawl.discovery.next_page.addresses import LAST_UNNAMED_PAGE, PagedAddress, Step, paged_address, step
from newscrawl.discovery.next_page.labels import Label, label_of, names_story
from newscrawl.discovery.next_page.pagers import after_current
from newscrawl.discovery.url_shapes import UrlShape, shape_of, slug
from newscrawl.urls import absolute, host_of, identity, normalise, path_of, registered_domain
from newscrawl.words import words

_LINKS = (
    "a[href], link[rel~=next i], button, form, [hx-get], [data-url], [data-href], [data-next], [data-next-url], "
    "[data-next-page], [data-endpoint], [data-more], [data-load-more], [data-more-url], [onclick]"
)
_ADDRESS_ATTRIBUTE = re.compile(
    r"href|hx-get|formaction|data-.*(?:url|href|next|next-page|link|endpoint|more|api|action|source)"
)
_ADDRESS = re.compile(r"https?://|\.{0,2}/|[\w/.-]*\?")
_QUOTED = re.compile(r"""['"]([^'"\s]*[^'"\s=])['"](?!\s*\+)""")
_POSITION = re.compile(r"(?:page|paged|offset|start)[=/]\d")
_MAY_HOLD_POSITION = re.compile(r"[\d?]")
_MOST_WORDS_OF_LABEL = 4
_COUNTING = (Step.NUMBER_ADDED, Step.NUMBER_RAISED)
_COMMENTS = re.compile(r"comment[_-]?page|[?&]cpage=|/comments\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Target:
    """An address that an element of the page leads to."""

    url: str
    address: PagedAddress
    step: Step


def next_pages(tree: turbohtml.Document, url: str) -> Iterator[str]:
    """The addresses that may be the next page's, the likeliest first. `url` is the page's own, normalised."""
    links = _links(tree, url)
    targets = {element: target for element, target in links.items() if target}
    labels = {
        element: label
        for element, target in targets.items()
        if target.step not in (Step.OTHER, Step.OTHER_DATE) and (label := label_of(element))
    }
    newer = {targets[element].url for element, label in labels.items() if label is Label.NEWER}
    following = (target for target in targets.values() if target.step is Step.FOLLOWING)
    candidates = chain(
        (targets[each] for each, label in labels.items() if label is Label.OLDER and _counts_down(targets[each], each)),
        (target for each, target in targets.items() if _counts_from_zero(target, each, labels.get(each))),
        sorted(following, key=lambda target: target.address.offset or 0),
        (targets[each] for each, number in after_current(links) if _may_be_page(targets[each], each, number)),
        (targets[each] for each, label in labels.items() if _agrees_with(label, targets[each], each)),
        (target for each, target in targets.items() if target.step is Step.FURTHER and len(words(each.text)) > 1),
    )
    return (target.url for target in candidates if target.url not in newer)


def labelled_next_pages(tree: turbohtml.Document, url: str) -> Iterator[str]:
    """For a page that is known to be a list: those that only a label names, at an address of any form."""
    for element, target in reversed(_links(tree, url).items()):
        if not target or target.step is Step.EARLIER or not _MAY_HOLD_POSITION.search(path_of(target.url)):
            continue
        if (shape_of(target.url) is UrlShape.ARTICLE and slug(target.url)) or element.closest("h2, h3, h4") is not None:
            continue
        label = label_of(element) if len(words(element.text)) <= _MOST_WORDS_OF_LABEL else None
        # A plain link that says "more" mostly leads to a story or a section.
        is_button = element.tag != "a" or not _has_own_address(element)
        is_for_paging = is_button or "next" in (element.attr("rel") or "") or target.step in _COUNTING
        if (label is Label.OLDER or (is_for_paging and label in (Label.NEXT, Label.MORE))) and not names_story(element):
            yield target.url


def _counts_down(target: _Target, element: turbohtml.Element) -> bool:
    """For a link to older entries. Some sites number their pages from the oldest."""
    if target.step is Step.SIMILAR:
        return not names_story(element)
    return target.step is Step.EARLIER and bool(target.address.page)


def _counts_from_zero(target: _Target, element: turbohtml.Element, label: Label | None) -> bool:
    """Drupal's second page is `?page=1`, and its first also links to the third, `?page=2`."""
    is_second = label in (Label.NEXT, Label.OLDER, Label.MORE) or re.findall(r"\d+", element.text) == ["2"]
    return target.step is Step.FURTHER and target.address.page == 1 and is_second


def _may_be_page(target: _Target, element: turbohtml.Element, number: int) -> bool:
    """A count of comments, a year and "Formula 1" also stand among other numbers."""
    if target.step in (Step.EARLIER, Step.OTHER_DATE):
        return False
    if target.address.is_paged:
        return True
    last_number = re.findall(r"\d+", target.address.list_name)[-1:]
    is_plausible = target.step is not Step.OTHER or (last_number == [str(number)] and number <= LAST_UNNAMED_PAGE)
    return is_plausible and not any(map(str.isalpha, element.text))


def _agrees_with(label: Label, target: _Target, element: turbohtml.Element) -> bool:
    """Sites also put "next" and "more" on a link to another story."""
    match target.step:
        case _ if label is Label.PREVIOUS:
            return target.step in (Step.NUMBER_ADDED, Step.FURTHER) and not names_story(element)
        case Step.NUMBER_ADDED:
            return label is not Label.MORE
        case Step.NUMBER_RAISED:
            return label is Label.OLDER or (label is Label.NEXT and not names_story(element))
        case _:
            return target.step in (Step.FURTHER, Step.PAGED)


def _links(tree: turbohtml.Document, url: str) -> dict[turbohtml.Element, _Target | None]:
    """Each element that leads somewhere on the site. None stands for this page itself."""
    base, here = tree.base_url(url), paged_address(url)
    links: dict[turbohtml.Element, _Target | None] = {}
    for element in tree.select(_LINKS):
        written = _written_address(element)
        target = normalise(written, base) if written else None
        if not written or not target or identity(target) == identity(url):
            links[element] = None
        elif not _COMMENTS.search(target) and _is_same_site(host_of(target), here.host):
            there = paged_address(target)
            links[element] = _Target(absolute(written, base) or target, there, step(here, there))
    return links


def _has_own_address(element: turbohtml.Element) -> bool:
    return not ((element.attr("href") or "").strip() or "#").lower().startswith(("#", "javascript:"))


def _written_address(element: turbohtml.Element) -> str | None:
    if _has_own_address(element):
        return element.attr("href")
    if element.tag == "form":
        fields = [(each.attr("name") or "", each.attr("value") or "") for each in element.select("[name][value]")]
        is_plain = (element.attr("method") or "get").lower() == "get" and element.select_one("select") is None
        return (
            f"{(element.attr('action') or '').partition('?')[0]}?{urlencode(fields)}" if is_plain and fields else None
        )
    values = (element.attr(name) or "" for name in element.attrs if _ADDRESS_ATTRIBUTE.fullmatch(name))
    address = next(filter(_ADDRESS.match, chain(values, _QUOTED.findall(element.attr("onclick") or ""))), None)
    # Such a script appends the position. `data-page` may be that of this page or of the next.
    page, offset = element.attr("data-next-page") or element.attr("data-page") or "", element.attr("data-offset") or ""
    position = f"page={page if page != '1' else 2}" if page.isdecimal() else offset.isdecimal() and f"offset={offset}"
    if address and position and not _POSITION.search(address):
        return f"{address}{'&' if '?' in address else '?'}{position}"
    return address


def _is_same_site(host: str, other: str) -> bool:
    return host == other or registered_domain(host) == registered_domain(other)
