"""The headline: the best of the page's headings and declared titles."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from turbohtml import Element

from newscrawl.extraction.builtin.metadata.story import Story, declared_text
from newscrawl.extraction.builtin.scorer import Floats
from newscrawl.extraction.builtin.trees import Forest
from newscrawl.text import comparable, single_spaced

_SEPARATOR = re.compile(r" [-–—|•·»«›/~:]{1,2} | ?[|｜│ㅣ丨] ?|(?<=[^\x00-\u2e7f])[_-]")
_WORD = re.compile(r"[\u2e80-\u9fff]|\w+")
_LEVELS = {"h1": 1, "h2": 2, "h3": 3}
_NO_HEADING = 4
_LONGEST = 400
_MOST_HEADINGS = 12
_FAR = 1000


@dataclass(slots=True)
class Headline:
    """A text that may be the headline, with each way in which the page offers it."""

    text: str
    key: str
    declared: list[int] = field(default_factory=lambda: [0, 0, 0, 0])
    """For each kind of declared title: 2 if it is this text, and 1 if it is once a part is cut off."""
    cut_site_name: bool = False
    cut_length: int = 0
    block: int | None = None
    level: int = _NO_HEADING
    share: float = 0
    """How much of its heading the text is."""
    element: Element | None = None
    words: set[str] = field(default_factory=set)
    overlaps: list[float] = field(default_factory=list)
    """For each kind of declared title, the share of words that it has in common with this text."""


class Headlines:
    """The candidates for a page's headline."""

    def __init__(self, story: Story) -> None:
        self._story = story
        meta = story.document.first_meta
        titles = (
            next(iter(story.stated_texts("headline")), None),
            meta("og:title"),
            meta("twitter:title", "title", "dc.title", "parsely-title", "sailthru.title", "citation_title"),
            story.page_title,
        )
        self._titles = [declared_text(title)[:_LONGEST] for title in titles]
        self._by_key: dict[str, Headline] = {}
        self._add_headings()
        # Most pages leave no doubt, and then there is no need for further candidates.
        self._undisputed = self._likeliest = self._find_undisputed()
        if not self._undisputed:
            shown = (each for each in self.candidates if each.block is not None)
            self._likeliest = max(shown, key=self._fit, default=None)

    @cached_property
    def candidates(self) -> list[Headline]:
        self._add_repeats()
        self._add_declared()
        candidates = [each for each in self._by_key.values() if each.key]
        title_words = [_words(title) for title in self._titles]
        for each in candidates:
            words = each.words = _words(each.text)
            each.overlaps = [len(words & other) / len(words | other) if other else -1 for other in title_words]
        return candidates

    @property
    def block(self) -> int:
        """Where the article starts on the page."""
        likeliest = self._likeliest
        if likeliest and likeliest.block is not None and (self._undisputed or self._fit(likeliest) > 0.25):
            return likeliest.block
        return self._story.body_start

    def best(self, forest: Forest) -> str | None:
        if not (self._undisputed or self.candidates):
            return None
        chosen = self._undisputed or self.candidates[int(forest.log_odds(self.rows()).argmax())]
        # Some templates repeat the whole `<title>` as the heading.
        for cut in _SEPARATOR.finditer(chosen.text):
            rest, names = comparable(chosen.text[cut.end() :]), self._story.site_names
            is_branding = "|" in cut[0] and len(rest) < cut.start() and any(name in rest for name in names)
            if cut.start() and (rest in names or is_branding):
                return chosen.text[: cut.start()]
        return chosen.text

    def rows(self) -> Floats:
        story = self._story
        title_keys = [comparable(title) for title in self._titles]
        main_headings = sum(each.level == 1 and each.share == 1 for each in self.candidates)
        best_key, best_fit = (self._likeliest.key, self._fit(self._likeliest)) if self._likeliest else ("", -1)
        address = comparable(story.url.rpartition("//")[2].partition("/")[2][:_LONGEST])
        headline_is_shown = any(each.declared[0] and each.block is not None for each in self.candidates)
        rows = []
        for each in self.candidates:
            key, shown = each.key, each.block is not None
            names = f"{each.element.attr('class')} {each.element.attr('itemprop')}".lower() if each.element else ""
            rows.append([
                *each.declared,
                *each.overlaps,
                *(len(key) / len(title) if key in title else 0 for title in title_keys),
                sum(map(bool, each.declared)),
                max(each.overlaps),
                each.cut_site_name,
                each.cut_length,
                each.level,
                each.share,
                each.block - story.body_start if each.block is not None else _FAR,
                story.layout.blocks.linked_share(each.block) if each.block is not None else -1,
                "title" in names or "headline" in names,
                self._fit(each) - best_fit if shown else -2,
                best_fit,
                len(best_key) / len(key) if best_key and best_key in key else 0,
                len(key) / len(best_key) if key in best_key else 0,
                main_headings,
                story.is_news,
                headline_is_shown,
                len(each.text),
                len(_SEPARATOR.findall(each.text)),
                key in story.site_names,
                any(key.endswith(name) or key.startswith(name) for name in story.site_names),
                sum(word in address for word in each.words) / len(each.words),
            ])  # fmt: skip
        return np.array(rows, np.float32)

    def _find_undisputed(self) -> Headline | None:
        """A whole main heading that JSON-LD and Open Graph agree with, or the `<title>` of a page without them."""
        titles = {title for title in self._titles[:2] if title} or {self._titles[3]}
        for each in self._by_key.values():
            is_main = each.level == each.share == 1 and each.key
            if is_main and all(_is_mostly(title, each.key) for title in titles):
                return None if each.key in self._story.site_names else each
        return None

    def _fit(self, headline: Headline) -> float:
        """A rough score for a heading: like a declared title, of a high level, and shortly before the body."""
        distance = self._story.body_start - (headline.block or 0)
        remoteness = min(0.3, distance / 200) if distance >= -2 else min(0.6, 0.2 - distance / 100)
        is_site_name = headline.key in self._story.site_names
        return max(0, *headline.overlaps) + (0.6, 0.2, 0.1, 0)[headline.level - 1] - remoteness - is_site_name

    def _candidate(self, text: str) -> Headline:
        key = comparable(text)
        if key not in self._by_key:
            self._by_key[key] = Headline(text, key)
        return self._by_key[key]

    def _add_headings(self) -> None:
        blocks, boxes, start = self._story.layout.blocks, self._story.layout.boxes, self._story.body_start
        headings = [
            (level > 1, abs(boxes.start[box] - start), box)
            for box, level in enumerate(map(_LEVELS.get, boxes.tag))
            if level and (level == 1 or -8 <= boxes.start[box] - start <= 1) and boxes.count(box) <= 4
        ]
        for *_, box in sorted(headings)[:_MOST_HEADINGS]:
            first, end = boxes.start[box], boxes.end[box]
            parts = blocks.text[first:end]
            if len(whole := " ".join(parts)) <= _LONGEST:
                # Headings also hold kickers, labels and subtitles.
                parts += (single_spaced(node.data) for nodes in blocks.nodes[first:end] for node in nodes)
                for text in dict.fromkeys([whole, *parts]):
                    if 4 * len(text) > len(whole):
                        self._add_shown(text, first, box, len(text) / len(whole))

    def _add_repeats(self) -> None:
        """Other blocks that repeat a declared title."""
        story, blocks, declared = self._story, self._story.layout.blocks, "\n".join(self._titles)
        texts = blocks.text[: story.body_end + 1]
        repeats = [index for index, text in enumerate(texts) if len(text) >= 10 and text in declared]
        for index in sorted(repeats, key=lambda index: abs(index - story.body_start))[:_MOST_HEADINGS]:
            self._add_shown(texts[index], index, blocks.box[index], 1)

    def _add_shown(self, text: str, block: int, box: int, share: float) -> None:
        boxes = self._story.layout.boxes
        headline, level = self._candidate(text.replace("\xad", "")), _LEVELS.get(boxes.tag[box], _NO_HEADING)
        if level < headline.level or headline.block is None:
            headline.level, headline.block, headline.element, headline.share = level, block, boxes.element[box], share

    def _add_declared(self) -> None:
        for title in dict.fromkeys(filter(None, self._titles)):
            kinds = [kind for kind, each in enumerate(self._titles) if each == title]
            for kept, dropped in [(title, ""), *_cuts(title)]:
                headline = self._candidate(kept)
                for kind in kinds:
                    headline.declared[kind] = headline.declared[kind] or (1 if dropped else 2)
                if rest := comparable(dropped):
                    headline.cut_length = len(dropped)
                    headline.cut_site_name |= any(name in rest for name in self._story.site_names)


def _is_mostly(title: str, key: str) -> bool:
    """Whether a folded text is a title, or the larger part of it."""
    return comparable(title) == key or any(
        len(kept) > len(rest) and comparable(kept) == key for kept, rest in _cuts(title)
    )


def _cuts(title: str) -> list[tuple[str, str]]:
    """The ways to cut a part off a title: what is kept, and what is dropped."""
    cuts = list(_SEPARATOR.finditer(title))
    ends = [(title[: cut.start()], title[cut.end() :]) for cut in cuts[-3:]]
    return ends + [(title[cut.end() :], title[: cut.start()]) for cut in cuts[:2]]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
