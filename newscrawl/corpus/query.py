"""Reads a search query. Whatever is typed means something, so there is no syntax error."""

import re
from dataclasses import dataclass

from newscrawl.words import fold

_QUOTES = str.maketrans(dict.fromkeys("“”„«»「」『』＂", '"'))
_TERM = re.compile(r'(?P<minus>(?<!\S)-(?=[\w"]))?(?:"(?P<phrase>[^"]*)"|(?P<word>[^\s",;，、；]+))(?P<star>\*)?')


@dataclass(frozen=True, slots=True)
class Term:
    """A word or phrase of a query. With `is_prefix`, its last word may go on."""

    words: tuple[bytes, ...]
    is_prefix: bool = False

    @property
    def expression(self) -> str:
        # Folded words hold no punctuation, so nothing can close the quotes.
        return f'"{b" ".join(self.words).decode()}"' + "*" * self.is_prefix


@dataclass(frozen=True, slots=True)
class Query:
    """A parsed query. An article matches if it has a term from each of `wanted`, and none of `unwanted`."""

    wanted: tuple[tuple[Term, ...], ...]
    unwanted: tuple[Term, ...]

    @property
    def terms(self) -> list[Term]:
        return [term for choices in self.wanted for term in choices]

    def expression(self, column: str | None = None) -> str:
        """In the syntax of FTS5. With a column, the wanted terms must be in it."""
        wanted = f"{column + ':' if column else ''}({' AND '.join(map(_any_of, self.wanted))})"
        return f"{wanted} NOT {_any_of(self.unwanted)}" if self.unwanted else wanted


def parse_query(text: str) -> Query:
    wanted: list[list[Term]] = []
    unwanted = []
    operator = None
    found = list(_TERM.finditer(text.translate(_QUOTES)))
    for each in found:
        typed = each["phrase"] or each["word"] or ""
        # An operator with nothing on one side is a word.
        if each[0] in ("AND", "OR", "NOT") and wanted and each is not found[-1]:
            operator = each[0]
        elif words := tuple(fold(typed).split()):
            term = Term(words, is_prefix=each[0].endswith("*"))
            if each["minus"] or operator == "NOT":
                unwanted.append(term)
            elif operator == "OR":
                wanted[-1].append(term)
            else:
                wanted.append([term])
            operator = None
    return Query(tuple(dict.fromkeys(map(tuple, wanted))), tuple(unwanted))


def _any_of(terms: tuple[Term, ...]) -> str:
    return f"({' OR '.join(term.expression for term in terms)})"
