"""The headline: the best of the page's headings and declared titles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from turbohtml import Element

from newscrawl.extraction.builtin.metadata.story import Story, folded, plain_text
from newscrawl.extraction.builtin.trees import Floats, Forest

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
        self._titles = [plain_text(title)[:_LONGEST] for title in titles]
        self._by_key: dict[str, Headline] = {}
        self._add_shown()
        self._add_declared()
        self.candidates = [each for each in self._by_key.values() if each.key]
        title_words = [_words(title) for title in self._titles]
        for each in self.candidates:
            words = _words(each.text)
            each.overlaps = [len(words & other) / len(words | other) if other else -1 for other in title_words]
        self._likeliest = max((each for each in self.candidates if each.block is not None), key=self._fit, default=None)

    @property
    def block(self) -> int:
        """Where the article starts on the page."""
        likeliest = self._likeliest
        if likeliest and likeliest.block is not None and self._fit(likeliest) > 0.25:
            return likeliest.block
        return self._story.body_start

    def best(self, forest: Forest) -> str | None:
        if not self.candidates:
            return None
        chosen = self._likeliest
        if not (chosen and self._is_undisputed(chosen)):
            chosen = self.candidates[int(forest.log_odds(self.rows()).argmax())]
        # Some templates repeat the whole `<title>` as the heading.
        for cut in _SEPARATOR.finditer(chosen.text):
            rest, names = folded(chosen.text[cut.end() :]), self._story.site_names
            is_branding = "|" in cut[0] and len(rest) < cut.start() and any(name in rest for name in names)
            if cut.start() and (rest in names or is_branding):
                return chosen.text[: cut.start()]
        return chosen.text

    def rows(self) -> Floats:
        story = self._story
        title_keys = [folded(title) for title in self._titles]
        main_headings = sum(each.level == 1 and each.share == 1 for each in self.candidates)
        best_key, best_fit = (self._likeliest.key, self._fit(self._likeliest)) if self._likeliest else ("", -1)
        address = folded(story.url.rpartition("//")[2].partition("/")[2][:_LONGEST])
        headline_is_shown = any(each.declared[0] and each.block is not None for each in self.candidates)
        rows = []
        for each in self.candidates:
            key, shown = each.key, each.block is not None
            names = f"{each.element.attr('class')} {each.element.attr('itemprop')}".lower() if each.element else ""
            words = _words(each.text)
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
                sum(word in address for word in words) / len(words),
            ])  # fmt: skip
        return np.array(rows, np.float32)

    def _is_undisputed(self, headline: Headline) -> bool:
        """Whether a whole main heading is also what JSON-LD and Open Graph say, as far as the page has them."""
        agreement = [how for how, title in zip(headline.declared, self._titles[:2], strict=False) if title]
        is_branded = headline.key in self._story.site_names
        return headline.level == headline.share == 1 and 2 in agreement and all(agreement) and not is_branded

    def _fit(self, headline: Headline) -> float:
        """A rough score for a heading: like a declared title, of a high level, and shortly before the body."""
        distance = self._story.body_start - (headline.block or 0)
        remoteness = min(0.3, distance / 200) if distance >= -2 else min(0.6, 0.2 - distance / 100)
        is_site_name = headline.key in self._story.site_names
        return max(0, *headline.overlaps) + (0.6, 0.2, 0.1, 0)[headline.level - 1] - remoteness - is_site_name

    def _candidate(self, text: str) -> Headline:
        key = folded(text)
        return self._by_key.setdefault(key, Headline(text, key))

    def _add_shown(self) -> None:
        start = self._story.body_start
        shown = sorted(self._shown(), key=lambda each: (each[0] > 1, abs(each[1] - start)))
        for level, index, element, texts in shown[:_MOST_HEADINGS]:
            for text in texts:
                headline = self._candidate(text.replace("\xad", ""))
                if level < headline.level or headline.block is None:
                    headline.level, headline.block, headline.element = level, index, element
                    headline.share = len(text) / len(texts[0])

    def _shown(self) -> Iterator[tuple[int, int, Element, list[str]]]:
        """The level, block, element and texts of headings, and of other blocks that repeat a declared title."""
        blocks, boxes = self._story.layout.blocks, self._story.layout.boxes
        start = self._story.body_start
        for box in [box for box, tag in enumerate(boxes.tag) if tag in _LEVELS]:
            level, first, end = _LEVELS[boxes.tag[box]], boxes.start[box], boxes.end[box]
            if (level == 1 or -8 <= first - start <= 1) and end - first <= 4:
                parts = blocks.text[first:end]
                whole = " ".join(parts)
                if len(whole) <= _LONGEST:
                    # Headings also hold kickers, labels and subtitles.
                    parts += (" ".join(node.data.split()) for nodes in blocks.nodes[first:end] for node in nodes)
                    yield level, first, boxes.element[box], [whole, *(p for p in parts if 4 * len(p) > len(whole))]
        declared = "\n".join(self._titles)
        for index, text in enumerate(blocks.text[: self._story.body_end + 1]):
            if len(text) >= 10 and text in declared:
                box = blocks.box[index]
                yield _LEVELS.get(boxes.tag[box], _NO_HEADING), index, boxes.element[box], [text]

    def _add_declared(self) -> None:
        for kind, title in enumerate(self._titles):
            self._candidate(title).declared[kind] = 2
            cuts = list(_SEPARATOR.finditer(title))
            pairs = [(title[: cut.start()], title[cut.end() :]) for cut in cuts[-3:]]
            pairs += [(title[cut.end() :], title[: cut.start()]) for cut in cuts[:2]]
            for kept, dropped in pairs:
                headline = self._candidate(kept)
                headline.declared[kind] = headline.declared[kind] or 1
                headline.cut_length = len(dropped)
                headline.cut_site_name |= any(name in folded(dropped) for name in self._story.site_names)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
