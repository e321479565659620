"""How many parts a listing may have. Bytes alone do not bound its memory, as every tiny part is an object."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from newscrawl.drops import Drop, Reason

# Ten times what the sitemap protocol allows.
MOST_LINKS = 500_000
MOST_ENTRIES = 100_000
MOST_MARKS = 2_000_000
LONGEST_LINE = 8192

Part = TypeVar("Part")


def at_most(most: int, parts: Iterable[Part], name: str) -> list[Part]:
    """All the parts, or a refusal as soon as there is one too many."""
    found = list(islice(parts, most + 1))
    if len(found) > most:
        raise Drop(Reason.TOO_LARGE, f"it has more than {most:,} {name}")
    return found


def check_markup(text: str) -> None:
    if text.count("<") + text.count("&") + text.count("=") > MOST_MARKS:
        raise Drop(Reason.TOO_LARGE, f"it has more than {MOST_MARKS:,} tags, attributes and entities")


def check_json(text: str) -> None:
    if text.count("{") + text.count("[") + text.count(",") > MOST_MARKS:
        raise Drop(Reason.TOO_LARGE, f"it has more than {MOST_MARKS:,} values")
