"""Gets a recursive crawl out of calendars, endless paging and parameter mazes.

URLs are grouped by shape. A shape is followed for as long as its pages lead, however indirectly, to new articles.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from newscrawl.drops import Drop, Reason
from newscrawl.records import Link
from newscrawl.urls import host_of, path_of

PATIENCE = 30
GREATEST_PATIENCE = 1000
MOST_REPEATS = 3
_HAS_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class _PatternStats:
    """What the pages of one URL shape have led to."""

    articles: int = 0
    barren_pages: int = 0
    was_cut_off: bool = False
    reached_from: set[str] = field(default_factory=set)


class TrapDetector:
    """Cuts off the URL shapes whose pages keep leading to no new article."""

    def __init__(self) -> None:
        self._shapes: defaultdict[str, _PatternStats] = defaultdict(_PatternStats)
        self._texts: set[int] = set()
        self._has_relented = False

    def rejection(self, link: Link) -> Drop | None:
        segments = Counter(each for each in path_of(link.url).partition("?")[0].split("/") if not each.isdigit())
        if any(segment and count > MOST_REPEATS for segment, count in segments.items()):
            return Drop(Reason.TRAP, "its path repeats itself")
        name = _shape_of(link.url)
        shape = self._shapes[name]
        if shape.barren_pages < min(PATIENCE + shape.articles, GREATEST_PATIENCE):
            return None
        shape.was_cut_off = True
        return Drop(Reason.TRAP, f"the last {shape.barren_pages} pages like {name} led to no new article")

    def record(self, link: Link, content_hash: str | None, is_revisit: bool) -> None:
        """Note a visit. `content_hash` is None unless the page is an article."""
        name = _shape_of(link.url)
        if link.found_on:
            self._shapes[name].reached_from.add(_shape_of(link.found_on))
        if content_hash is None or hash(content_hash) in self._texts:
            # The start page's own links are finite, and a known hub is revisited in the hope of news, mostly in vain.
            self._shapes[name].barren_pages += link.depth > 1 and not is_revisit
            return
        self._texts.add(hash(content_hash))
        credited, waiting = {name}, [name]
        while waiting:
            shape = self._shapes[waiting.pop()]
            self._has_relented |= shape.was_cut_off
            shape.articles += 1
            shape.barren_pages, shape.was_cut_off = 0, False
            waiting += shape.reached_from - credited
            credited |= shape.reached_from

    def has_relented(self) -> bool:
        """Whether, since the last call, a shape that was cut off has led to an article after all."""
        relented, self._has_relented = self._has_relented, False
        return relented


def _shape_of(url: str) -> str:
    path, query_mark, _ = path_of(url).partition("?")
    words = [segment for segment in path.split("/") if segment]
    segments = ["#" if _HAS_DIGIT.search(segment) else segment for segment in words]
    if len(words) > 1 and not words[-1].isdigit():
        # Sections and their articles often share a folder, and differ in that only an article has a long name.
        segments[-1] = "*-*" if len(re.split("[-_]", words[-1])) > 2 else "*"
    return "/".join([host_of(url), *segments]) + query_mark
