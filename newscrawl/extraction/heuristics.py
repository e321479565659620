"""Decides whether a page is kept: the enabled heuristics, what each must give, and how they combine."""

from __future__ import annotations

import logging
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from newscrawl.extraction import condition as conditions
from newscrawl.extraction.page_signs import SIGNS, Candidate
from newscrawl.extraction.user_code import function_name, load_function

if TYPE_CHECKING:
    from newscrawl.extraction.document import Document
    from newscrawl.records import Article

logger = logging.getLogger(__name__)

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_THRESHOLD = re.compile(r"(?:(?P<comparison>[<>]=?)|==?)?\s*(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
_QUOTED = re.compile(r"""(["'])(?P<text>.*)\1""", re.DOTALL)
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True, slots=True)
class Threshold:
    """A comparison with a number, such as `<=0.65`, that a heuristic's value must meet."""

    comparison: str
    number: float

    def __str__(self) -> str:
        return f"{self.comparison}{self.number:g}"


# What a heuristic must give: any true value, a number within a threshold, or exactly this text.
Wanted = bool | Threshold | str


def heuristic_name(name: str) -> str:
    """The proper spelling of a built-in heuristic, or a dotted path that is shown to lead to a function."""
    return function_name("heuristic", name, SIGNS)


@dataclass(frozen=True, slots=True)
class Heuristics:
    """The test that a site's pages must pass. With no `condition`, every page does."""

    condition: conditions.Condition | None
    wanted: tuple[tuple[str, Wanted], ...]
    min_headlines: int

    @classmethod
    def parse(cls, enabled: Mapping[str, object], condition: str | None, min_headlines: int) -> Self:
        """From `enabled_heuristics`, `pass_heuristics_condition` and `min_headlines_for_linked_test`."""
        if min_headlines < 0:
            raise ValueError(f"min_headlines_for_linked_test is {min_headlines}; use 0 or more, such as 5")
        settings = {heuristic_name(name): setting for name, setting in enabled.items()}
        wanted = {name: _read_setting(name, setting) for name, setting in settings.items()}

        def if_enabled(typed: str) -> str | None:
            name = heuristic_name(typed)
            return None if wanted.setdefault(name, _read_setting(name, True)) is False else name

        if condition and condition.strip():
            expression = conditions.parse(condition, if_enabled)
        else:
            names = [name for name in SIGNS if name in wanted] + sorted(wanted.keys() - SIGNS.keys())
            expression = conditions.join("and", map(if_enabled, names))
        kept = tuple((name, wanted[name]) for name in sorted(wanted) if wanted[name] is not False)
        return cls(expression, kept, min_headlines)

    def rejection(self, document: Document, article: Article, site_url: str) -> str | None:
        """None if the page passes, and otherwise the heuristics that failed it, with their values."""
        if self.condition is None:
            return None
        candidate = Candidate(document, article, site_url, self.min_headlines)
        wanted = dict(self.wanted)
        findings: dict[str, _HeuristicResult] = {}

        def passes(name: str) -> bool | None:
            if name not in findings:
                findings[name] = _examine(name, wanted[name], candidate)
            return findings[name].passed

        verdict = conditions.evaluate(self.condition, passes)
        return None if verdict.holds else "; ".join(f"{name} {findings[name].account}" for name in verdict.reasons)


def _read_setting(name: str, setting: object) -> Wanted:
    wanted = _read_wanted(name, setting)
    if name not in SIGNS or wanted is False:
        return wanted
    limit = SIGNS[name].usual_limit
    if limit is None:
        if wanted in (True, Threshold("=", 1), Threshold("=", 0)):
            return wanted != Threshold("=", 0)
        raise ValueError(f"the heuristic {name} says yes or no, so {setting!r} cannot apply; write True or False")
    if wanted is True:
        return Threshold("<=", limit)
    if isinstance(wanted, Threshold) and 0 <= wanted.number <= 1:
        return wanted
    raise ValueError(f'the heuristic {name} is a share from 0 to 1, so {setting!r} cannot apply; try "<={limit}"')


def _read_wanted(name: str, setting: object) -> Wanted:
    text = str(setting).strip()
    if isinstance(setting, str | int | float):
        if text.lower() in _SWITCHES:
            return _SWITCHES[text.lower()]
        if threshold := _THRESHOLD.fullmatch(text):
            return Threshold(threshold["comparison"] or "=", float(threshold["number"]))
        if quoted := _QUOTED.fullmatch(text):
            return quoted["text"]
        if isinstance(setting, str) and text and text[0] not in "<>=!":
            return text
    raise ValueError(f'cannot read {setting!r} for the heuristic {name}; write True, False or a limit such as "<=0.65"')


@dataclass(frozen=True, slots=True)
class _HeuristicResult:
    """Whether a page passed one heuristic, and the words that report it."""

    passed: bool | None
    """None if the heuristic raised an error."""
    account: str


def _examine(name: str, wanted: Wanted, candidate: Candidate) -> _HeuristicResult:
    try:
        if name in SIGNS:
            return _compare(SIGNS[name].measure(candidate), wanted)
        return _compare(load_function("heuristic", name)(candidate.document, candidate.article), wanted)
    except Exception as error:
        account = f"failed ({type(error).__name__}: {error})"
        logger.warning("The heuristic %s %s on %s", name, account, candidate.document.page.url)
        return _HeuristicResult(None, account)


def _compare(value: object, wanted: Wanted) -> _HeuristicResult:
    if isinstance(value, bool) or wanted is True:
        return _HeuristicResult(bool(value), f"is {bool(value)}")
    if isinstance(wanted, Threshold) and isinstance(value, int | float):
        passed = _COMPARISONS[wanted.comparison](value, wanted.number)
        return _HeuristicResult(passed, f"is {value:.4g}, which is {'' if passed else 'not '}{wanted}")
    if isinstance(wanted, str) and isinstance(value, str):
        return (
            _HeuristicResult(True, f"is {value!r}")
            if value == wanted
            else _HeuristicResult(False, f"is {value!r}, not {wanted!r}")
        )
    raise TypeError(f"its value {value!r} cannot be compared with {wanted}")
