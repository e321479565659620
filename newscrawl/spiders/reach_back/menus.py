"""The links of a page that may lead to a site's sections or to its archive."""

import re
from urllib.parse import unquote

import turbohtml

from newscrawl.discovery.next_page.addresses import paged_address
from newscrawl.discovery.url_shapes import UrlShape, is_copy_address, is_front_page, is_same_page, shape_of
from newscrawl.text import single_spaced
from newscrawl.urls import host_of, is_within, normalise, path_of
from newscrawl.words import is_shorter_than

_MENUS = "nav, header, [role=navigation], [class*=menu i], [class*=nav i], [id*=menu i], [id*=nav i]"
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_LABEL = 30
_ARCHIVE = re.compile(r"ar[ck]h?[ií]e?[vfw]|ar[şs]i[vp]|arhiv|arquivo|arkisto|hemeroteca|[ck]alend|арх[иі]в")
_NO_SECTION = re.compile(
    r"(?:^|[/?&_.-])(?:tags?|authors?|autor(?:en)?|auteur|log-?in|sign-?(?:in|up)|register|account|cart|search|subscribe"
    r"|newsletters?|about|contact|kontakt|privacy|terms|cookies?|impressum|imprint|datenschutz|advertis\w+|feeds?|rss|wp-\w+)"
    r"(?:$|[/?=_.-])|\.(?:pdf|xml|json|txt|jpe?g|png|zip)$"
)


def menu_links(tree: turbohtml.Document, url: str, host: str) -> list[str]:
    """The archive comes first, then the menus, and then any other link with a short label."""
    base, ranks = tree.base_url(url), dict[str, int]()
    for anchor in tree.select("a[href]:not([rel~=nofollow i], [rel~=tag i], [rel~=author i])"):
        label, target = single_spaced(anchor.text), normalise(anchor.attr("href") or "", base)
        if not (target and label and is_shorter_than(label, _LONGEST_LABEL)) or label.isdecimal():
            continue
        # The front page of a subdomain may be a section.
        is_home = is_front_page(target) and host_of(target) in (host, host_of(url))
        if not is_within(target, host) or is_home or is_same_page(target, url) or is_copy_address(target):
            continue
        if (paged_address(target).page or 0) > 1:
            continue
        path = unquote(path_of(target)).lower()
        if shape_of(target) is not UrlShape.ARTICLE and not _NO_SECTION.search(path):
            is_in_menu = anchor.closest(_MENUS) is not None and anchor.closest("article") is None
            rank = 0 if _ARCHIVE.search(f"{label.lower()} {path}") else 1 if is_in_menu else 2
            ranks[target] = min(rank, ranks.get(target, rank))
    return sorted(ranks, key=ranks.__getitem__)


def year_links(tree: turbohtml.Document, url: str) -> list[str]:
    base = tree.base_url(url)
    anchors = (each for each in tree.select("a[href]") if _YEAR.fullmatch(each.text.strip()))
    targets = (normalise(each.attr("href") or "", base) for each in anchors)
    return [each for each in targets if each and host_of(each) == host_of(url) and not is_same_page(each, url)]


def names_archive(url: str) -> bool:
    return bool(_ARCHIVE.search(unquote(path_of(url)).lower()))
