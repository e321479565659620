"""What every section and site entry shares: forgiving keys, and errors that name the place and the fix."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, get_args

from pydantic import BaseModel, ConfigDict, SecretStr, ValidationError, model_validator

from newscrawl.config.ini import Written
from newscrawl.names import choose, spelled

_EXPECTED = {
    "bool": "True or False",
    "int": "a whole number",
    "float": "a number",
    "string": "text",
    "dict": "names and values in { }; is a bracket, quote or comma missing?",
    "model": "names and values in { }",
    "tuple": "a list in [ ]",
}


class Model(BaseModel):
    """The base of every section and site entry: frozen, with keys matched in any case and spelling."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True)
    # Keys that are allowed beside the fields, such as those that a library takes.
    passed_on: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _read(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            return data
        values: dict[str, object] = {}
        for typed, value in data.items():
            name = cls._name_of(str(typed))
            if name in values:
                raise ValueError(f"{name} is set twice; keep one of them")
            values[name] = cls._meant(name, value) if isinstance(value, Written) else value
        # A key that is left empty takes its default.
        return {name: value for name, value in values.items() if value is not None}

    @classmethod
    def _name_of(cls, typed: str) -> str:
        if cls.model_config.get("extra") == "allow" and not cls.passed_on:
            return spelled(typed, cls.model_fields) or typed.upper()
        return choose("key", typed, [*cls.model_fields, *cls.passed_on])

    @classmethod
    def _meant(cls, name: str, value: Written) -> object:
        annotation = cls.model_fields[name].annotation if name in cls.model_fields else None
        kinds = get_args(annotation) if type(None) in get_args(annotation) else (annotation,)
        if value.literal is None or (not value.text and SecretStr not in kinds):
            return None
        if annotation is None and value.text.lower() in ("true", "false"):
            return value.text.lower() == "true"
        return value.text if annotation is str or SecretStr in kinds or kinds[0] is str else value.literal


def complaints(error: ValidationError) -> Iterator[tuple[list[str], str]]:
    """Each problem's keys and message. Values are left out, as any of them may be a secret."""
    for problem in error.errors(include_input=False):
        yield [key for key in problem["loc"] if isinstance(key, str)], _message(problem)


def _message(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    if problem["type"] == "missing":
        return "is missing"
    expected = _EXPECTED.get(problem["type"].partition("_")[0])
    return f"expected {expected}" if expected else str(problem["msg"]).replace("Input should", "must")
