"""Finds the terms of a text and weighs them: by their count, and by being early, in the title, or a name."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import log1p

from newscrawl.extraction.summary.terms import WordRun, folded, runs, stop_words

MOST_TERMS = 40
MOST_WORDS, MOST_SYLLABLES = 3, 8
# A term that has one neighbour in more than this share of its uses is only part of a longer term.
BOUND_SHARE = 0.7
SHORTEST_STEM, LONGEST_ENDING = 4, 3
LEAD_UNITS = 100
TITLE_BONUS, NAME_BONUS, LEAD_BONUS = 2.0, 0.5, 0.5
# A shorter list leaves many of a language's function words out.
FULL_STOP_LIST = 500
LONGEST_FUNCTION_WORD, SYLLABLES_IN_A_WORD = 4, 4

_SPACED_BY_SYLLABLE = ("vi", "ko")
_Units = tuple[str, ...]


@dataclass(slots=True)
class _Uses:
    """Where and how one term occurs in a text."""

    is_spaced: bool
    # Units from the start of the text. The title's are negative.
    positions: list[int] = field(default_factory=list)
    capitalised: int = 0
    has_filled_a_run: bool = False


def weighed_terms(title: str, text: str, language: str | None) -> dict[str, float]:
    """The terms in lower case, the weightiest first."""
    stops = stop_words(language)
    uses = _uses(list(runs(title)), list(runs(text)), stops)
    whole = {term: each for term, each in uses.items() if _may_stand_alone(term, each, stops, language)}
    parts = set(_parts(whole))
    weights = {
        _spelling(term, each): _weight(term, each, len(stops) >= FULL_STOP_LIST or language == "ja")
        for term, each in whole.items()
        if term not in parts
    }
    kept: dict[str, float] = {}
    for term in sorted(weights, key=weights.__getitem__, reverse=True):
        if not any(_repeats(term, other) for other in kept):
            kept[term] = weights[term]
            if len(kept) == MOST_TERMS:
                break
    return kept


def _uses(title: list[WordRun], text: list[WordRun], stops: frozenset[str]) -> dict[_Units, _Uses]:
    uses: dict[_Units, _Uses] = {}
    position = -sum(len(run.units) for run in title)
    for run in (*title, *text):
        units = [folded(unit) for unit in run.units]
        for start, written in enumerate(run.units):
            for end in range(start, min(start + (MOST_WORDS if run.is_spaced else MOST_SYLLABLES), len(units))):
                if run.is_spaced and (units[end] in stops or units[end][0].isdigit()):
                    break
                each = uses.setdefault(tuple(units[start : end + 1]), _Uses(run.is_spaced))
                each.positions.append(position)
                each.capitalised += start > 0 and position >= 0 and written[0].isupper()
                each.has_filled_a_run |= start == 0 and end == len(units) - 1 < SYLLABLES_IN_A_WORD
            position += 1
    return uses


def _may_stand_alone(term: _Units, uses: _Uses, stops: frozenset[str], language: str | None) -> bool:
    if len(term) == 1:
        return uses.is_spaced and len(term[0]) > 1
    if uses.is_spaced:
        # A word of one or two letters that no list has caught is still likely to be grammar.
        is_rounded = min(len(term[0]), len(term[-1])) > 2 or language in _SPACED_BY_SYLLABLE
        return is_rounded and sum(position >= 0 for position in uses.positions) > 1
    if len(uses.positions) < 2 and not uses.has_filled_a_run:
        return False

    edges = ("".join(edge) for size in range(1, len(term) + 1) for edge in (term[:size], term[-size:]))
    if language in ("zh", "ja"):
        return not any(_is_chinese_grammar(edge, stops) for edge in edges)
    return not any(edge in stops for edge in edges)


def _is_chinese_grammar(edge: str, stops: frozenset[str]) -> bool:
    # The list holds many single characters that also start or end ordinary words.
    return edge in "的了在是和与與及也就都而被把这這那个個们們将將并並等说說" if len(edge) == 1 else edge in stops


def _parts(terms: dict[_Units, _Uses]) -> Iterator[_Units]:
    """The terms that seldom occur outside a longer one."""
    most_within: defaultdict[_Units, int] = defaultdict(int)
    for term, uses in terms.items():
        for size in range(1, len(term)):
            for start in range(len(term) - size + 1):
                part = term[start : start + size]
                most_within[part] = max(most_within[part], len(uses.positions))
    return (term for term, uses in terms.items() if most_within[term] > BOUND_SHARE * len(uses.positions))


def _spelling(term: _Units, uses: _Uses) -> str:
    return (" " if uses.is_spaced else "").join(term).removesuffix("་")


def _weight(term: _Units, uses: _Uses, knows_function_words: bool) -> float:
    count, first = len(uses.positions), uses.positions[0]
    weight = log1p(count) ** 2
    weight *= 1 + TITLE_BONUS * (first < 0 and count > 1) + LEAD_BONUS * LEAD_UNITS / (LEAD_UNITS + max(first, 0))
    weight *= 1 + NAME_BONUS * uses.capitalised / count
    if not knows_function_words and uses.capitalised * 2 < count:
        # In every language, the commonest words are the shortest.
        weight *= min(1, sum(map(len, term)) / (LONGEST_FUNCTION_WORD + 1)) ** 3
    return weight


def _repeats(term: str, other: str) -> bool:
    """Whether one term is another form of the other, or a part of it."""
    shorter, longer = sorted((term, other), key=len)
    if " " in longer:
        return f" {shorter} " in f" {longer} "
    if not next(runs(shorter)).is_spaced:
        return shorter in longer
    stem = max(SHORTEST_STEM, len(longer) - LONGEST_ENDING)
    return term[:stem] == other[:stem]
