"""Splits a byline into clean names."""

import re

from newscrawl.extraction.builtin.metadata import phrases
from newscrawl.extraction.date_text import find_dates

_LEAD_IN = re.compile(rf"(?<![\w-])(?:(?:{phrases.BYLINE})(?: ?[:：/／|] ?| |$)|(?:记者|記者)(?=\w))")
_NAME_SHAPE = re.compile(
    r"""
    (?:^|[,|·•/–—-]\ )
    ([^\W\d][^\s\d,|]*+) (?:\ [^\s\d,|]++){0,3}? \ ([^\W\d][^\s\d,|]*+)
    (?=$|,|\ [|·•/–—(-])
    """,
    re.VERBOSE,
)
# Feeds write `address (Name)`, so that bracket is no aside.
_ADDRESS = r"(?<!\S)\S*(?:@|://)\S*(?: \((?=[^()]*\)$))?"
_ASIDE = re.compile(rf"{_ADDRESS}|[(（\[<][^()（）\[\]<>]*[)）\]>]|[〕】。].*")
_NICKNAME = re.compile(r"^(\w+) \(\w+\) (\w+)$")
_SEPARATOR = re.compile(r"[,;|/·•、，／：&+()]| [-–—] |: ")
_CONJUNCTION = re.compile(rf" ({phrases.CONJUNCTIONS}|And|AND|UND) ")
# What follows a name: when, where or for whom it was written.
_TAIL = re.compile(
    r" (?:on|am|le|el|il|in|im|at|um|for|für|from|aus|vom|published|updated|posted|last updated"
    r"|fotos?|photos?|illustration)(?: .*|$)| \d.*"
    r"| ?(?:기자|특파원|記者|记者)(?: .*|$)",
    re.IGNORECASE,
)
_ROLE = re.compile(rf"(?:^| )(?:{phrases.ROLES})\.?(?: |$)", re.IGNORECASE)
_SUFFIX = re.compile(r", (?=(?:Jr|Sr|II|III|Inc|Ltd)\b)")
_NAME_START = re.compile(r"\d{0,3}[^\W\d]")
_LONGEST_BYLINE = 400
_LONGEST_NAME = 60
_MOST_WORDS = 6


def split_names(byline: str) -> list[str]:
    """The names in a text such as `By Ada Example and Bo Sample, Science Editor`."""
    text = _NICKNAME.sub(r"\1 \2", byline[:_LONGEST_BYLINE])
    text = _SUFFIX.sub(" ", _ASIDE.sub(",", text)).strip(" ,")
    if date := next(find_dates(text), None):
        text = f"{text[: date.start]}, {text[date.end :]}".strip(" ,")
    text = after_lead_in(text) or text
    pieces = (name for piece in _SEPARATOR.split(text) for name in _split_at_conjunctions(piece.strip()))
    return [name for piece in pieces if (name := _cleaned(piece))]


def after_lead_in(text: str) -> str | None:
    """What follows a word such as `by` where that introduces names, and otherwise None."""
    # Searching lower case is far quicker than ignoring case. Only İ would change the text's length.
    if not (match := _LEAD_IN.search(text.replace("İ", "I").lower())):
        return None
    before, word, rest = text[: match.start()].rstrip(), text[match.start() : match.end()], text[match.end() :]
    if not before[-1:].isalpha() or not word.endswith(" ") or word.endswith(": "):
        # `Di` is also a first name.
        return None if word == "Di " and " " not in rest else rest
    if before.count(" ") > 4:
        return None
    # These tell `Column by Ada Example` from `Ada von Example` and from prose.
    if word.lower() == "by " or phrases.PUBLISHED.search(before.lower()) or is_name_shaped(rest.partition(",")[0]):
        return rest
    return None


def is_name_shaped(text: str) -> bool:
    """Whether a part of the text is a few words of which the first and last are capitalised."""
    return any(match[1][0].isupper() and match[2][0].isupper() for match in _NAME_SHAPE.finditer(text))


def _split_at_conjunctions(text: str) -> list[str]:
    first, *rest = _CONJUNCTION.split(f" {text} ")
    names = [first.strip()]
    for word, name in zip(rest[::2], rest[1::2], strict=True):
        # Short ones also join surnames, as in `Ortega y Gasset`.
        if len(word) <= 2 and names[-1] and word != "et" and not (" " in names[-1] and " " in name.strip()):
            names[-1] += f" {word} {name.strip()}"
        else:
            names.append(name.strip())
    return names


def _cleaned(text: str) -> str | None:
    name = _TAIL.sub("", text).strip(" -–—:*\"'“”«»~_\u200b")
    if name.endswith(".") and len(name.rpartition(" ")[2]) > 4:
        name = name[:-1]
    if role := _ROLE.search(name):
        # A job title alone is no name, and one after a full name is cut off.
        words = name[: role.start()].split()
        name = " ".join(words[:2]) if len(words) > 2 else ""
    is_phrase = name.islower() and name.count(" ") >= 2
    plausible = 2 <= len(name) <= _LONGEST_NAME and name.count(" ") < _MOST_WORDS and _NAME_START.match(name)
    return name if plausible and not is_phrase and not phrases.NOT_A_NAME.search(name.lower()) else None
