"""The language of `pass_heuristics_condition`: names, `and`, `or`, `not` and brackets, with Python's precedence."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

MAX_NESTING = 32

Operator = Literal["and", "or"]

_NAME = re.compile(r"\w[\w.:-]*")
_WORD = re.compile(rf"{_NAME.pattern}|[()]|[^\w\s()]+")
_KEYWORDS = ("and", "or", "not")


@dataclass(frozen=True, slots=True)
class Not:
    """The negation of a condition."""

    operand: "Condition"


@dataclass(frozen=True, slots=True)
class Joined:
    """Conditions that are joined by `and` or `or`."""

    operator: Operator
    operands: tuple["Condition", ...]


Condition = str | Not | Joined


class ConditionResult(NamedTuple):
    """Whether a condition holds, and the names that settled it."""

    holds: bool
    reasons: tuple[str, ...]


def parse(text: str, resolve: Callable[[str], str | None]) -> Condition | None:
    """Reads a condition. `resolve` gives each name's proper spelling, or None to drop it from the expression."""
    return _Parser(text, resolve).whole()


def join(operator: Operator, operands: Iterable[Condition | None]) -> Condition | None:
    """The operands that are left, joined; None if there are none."""
    kept = tuple(each for each in operands if each is not None)
    return Joined(operator, kept) if len(kept) > 1 else next(iter(kept), None)


def evaluate(condition: Condition, holds: Callable[[str], bool | None], negated: bool = False) -> ConditionResult:
    """Asks about names from left to right, and only until the answer is known.

    A name with no answer counts against the whole condition, also under `not`.
    """
    if isinstance(condition, str):
        answer = holds(condition)
        return ConditionResult(negated if answer is None else answer, (condition,))
    if isinstance(condition, Not):
        inner = evaluate(condition.operand, holds, not negated)
        return ConditionResult(not inner.holds, inner.reasons)
    decisive = condition.operator == "or"
    reasons: list[str] = []
    for operand in condition.operands:
        verdict = evaluate(operand, holds, negated)
        if verdict.holds == decisive:
            return verdict
        reasons += verdict.reasons
    return ConditionResult(not decisive, tuple(dict.fromkeys(reasons)))


class _Parser:
    """A recursive-descent parser of conditions."""

    def __init__(self, text: str, resolve: Callable[[str], str | None]) -> None:
        self._text = text
        self._resolve = resolve
        self._unread: list[str] = _WORD.findall(text)[::-1]

    def whole(self) -> Condition | None:
        condition = self._alternatives(depth=0)
        if self._unread:
            raise self._expected("'and' or 'or'")
        return condition

    def _alternatives(self, depth: int) -> Condition | None:
        operands = [self._requirements(depth)]
        while self._take("or"):
            operands.append(self._requirements(depth))
        return join("or", operands)

    def _requirements(self, depth: int) -> Condition | None:
        operands = [self._operand(depth)]
        while self._take("and"):
            operands.append(self._operand(depth))
        return join("and", operands)

    def _operand(self, depth: int) -> Condition | None:
        if depth > MAX_NESTING:
            raise ValueError(f"the condition nests more than {MAX_NESTING} deep; remove some brackets or 'not's")
        if self._take("not"):
            operand = self._operand(depth + 1)
            return None if operand is None else Not(operand)
        if self._take("("):
            inner = self._alternatives(depth + 1)
            if not self._take(")"):
                raise self._expected("'and', 'or' or ')'")
            return inner
        if not _NAME.fullmatch(self._next) or self._next.lower() in _KEYWORDS:
            raise self._expected("the name of a heuristic")
        return self._resolve(self._unread.pop())

    @property
    def _next(self) -> str:
        return self._unread[-1] if self._unread else ""

    def _take(self, word: str) -> bool:
        found = self._next.lower() == word
        if found:
            self._unread.pop()
        return found

    def _expected(self, wanted: str) -> ValueError:
        found = repr(self._next) if self._unread else "its end"
        hint = "; a threshold belongs in enabled_heuristics" if self._next.startswith(("<", ">", "=")) else ""
        return ValueError(f"cannot read the condition {self._text!r}: expected {wanted}, but found {found}{hint}")
