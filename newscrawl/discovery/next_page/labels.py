"""What a link or a button says of where it leads: by its words, its arrow, its `rel` or its class."""

import re
from enum import Enum, auto
from functools import cache
from itertools import islice
from pathlib import Path

import turbohtml

from newscrawl.text import single_spaced
from newscrawl.words import words

# Anything longer is a headline.
LONGEST_LABEL = 40

_ARROW = re.compile(r"[>›»→⟩〉❯▶►▸⇒➔➜]+")
_OLDER_NAME = re.compile(r"older", re.IGNORECASE)
_NEXT_NAME = re.compile(r"(?<!prev.)next(?!.?prev)|load.?more|infinite", re.IGNORECASE)
_MORE_NAME = re.compile(r"more", re.IGNORECASE)
_STRINGS_COMPARED = 4


class Label(Enum):
    """Which way a link says that it leads."""

    NEWER = auto()
    OLDER = auto()
    NEXT = auto()
    # Also the label of a teaser's link to its story.
    MORE = auto()
    # On a blog's first page, that means older.
    PREVIOUS = auto()


def label_of(element: turbohtml.Element) -> Label | None:
    if len(text := single_spaced(element.text)) > LONGEST_LABEL:
        return None
    said, names = _said(element), _names(element)
    is_named = {
        Label.OLDER: _OLDER_NAME.search(names),
        Label.NEXT: _NEXT_NAME.search(names) or _ARROW.fullmatch(text),
        Label.MORE: _MORE_NAME.search(names),
    }
    return next((each for each in Label if is_named.get(each) or any(map(_words(each.name).search, said))), None)


def names_story(element: turbohtml.Element) -> bool:
    """Whether its `title` is a headline, or it has words such as "next story"."""
    is_headline = len(single_spaced(element.attr("title") or "")) > LONGEST_LABEL
    return is_headline or any(map(_words("story").search, _said(element)))


def _names(element: turbohtml.Element) -> str:
    """Its `rel`, class and id, those of its icon, and those of a wrapper that holds no other text."""
    named, parent = [element, *element.select("*")], element.parent
    if isinstance(parent, turbohtml.Element) and _first_strings(parent) == _first_strings(element):
        named.append(parent)
    return " ".join(each.attr(name) or "" for each in named for name in ("rel", "class", "id"))


def _first_strings(element: turbohtml.Element) -> list[str]:
    return list(islice(element.stripped_strings, _STRINGS_COMPARED))


def _said(element: turbohtml.Element) -> list[str]:
    pictures = (each.attr("alt") for each in element.select("img[alt]"))
    texts = (element.text, element.attr("aria-label"), element.attr("title"), element.attr("value"), *pictures)
    return [_folded(text) for text in texts if text and len(single_spaced(text)) <= LONGEST_LABEL]


def _folded(text: str) -> str:
    return b" ".join(words(text)).decode()


@cache
def _words(section: str) -> re.Pattern[str]:
    listed = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split(f"[{section.lower()}]")[1]
    phrases = filter(None, re.split("[,\n]", listed.partition("[")[0]))
    patterns = (re.escape(_folded(each)) + ("" if each.endswith("*") else "(?!\\S)") for each in phrases)
    return re.compile(rf"(?<!\S)(?:{'|'.join(patterns)})")
