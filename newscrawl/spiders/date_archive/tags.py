"""Tag sets: which fields corpusbuilder's tagged format takes from a page, and how it writes them."""

import re
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from newscrawl.config.model import Model
from newscrawl.config.values import Verbatim, printable
from newscrawl.discovery.patterns import Pattern
from newscrawl.spiders.date_archive.regex_slices import RegexSlice, check_replacement

_COMMON = "common"
_REPLACEMENT = "_repl"


def _without_controls(text: str) -> str:
    printable(re.sub(r"[\n\r\t]", " ", text))
    return text


# Unlike a regex for URLs, one for markup may hold line breaks.
Piece = Annotated[Verbatim, AfterValidator(_without_controls)]
FieldName = Annotated[str, Field(pattern=r"^[^<>\\\n]+$")]


class Tag(Model):
    """The regexes that cut one field out of a page."""

    open: Piece = ""
    inside: Piece
    close: Piece = ""

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        RegexSlice(self.open, self.inside, self.close).check()
        for edge in (self.open, self.close):
            check_replacement(edge, "")
        return self

    def written(self, name: str, markup: str) -> str:
        """Empty if the page lacks the field. An `open` or `close` inside it is rewritten like those at its ends."""
        is_unused = not (self.open or self.inside or self.close)
        if is_unused or (inside := RegexSlice(self.open, self.inside, self.close).first(markup)) is None:
            return ""
        opening, closing = f"<{name}>\n", f" </{name}>\n"
        for edge, mark in ((self.open, opening), (self.close, closing)):
            if edge and not Pattern(edge).match(""):
                inside = Pattern(edge).sub(mark, inside)
        return opening + inside + closing


class Common(Model):
    """The `common` part of `tags.yaml`: the marks around each article, and the cleaning rules."""

    article_begin_mark: Verbatim = "<article>\n"
    article_end_mark: Verbatim = "</article>\n"
    general_cleaning_rules: dict[str, Piece] = Field(default={})

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        for name in self.general_cleaning_rules:
            if name.removesuffix(_REPLACEMENT) not in self.general_cleaning_rules:
                raise ValueError(f"{name} has no rule {name.removesuffix(_REPLACEMENT)} to go with it")
        for name, pattern, replacement in self.rules:
            try:
                check_replacement(pattern, replacement)
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        return self

    @property
    def rules(self) -> list[tuple[str, str, str]]:
        """The name, regex and replacement of each, in order."""
        rules = self.general_cleaning_rules
        names = (name for name in rules if rules[name] and not name.endswith(_REPLACEMENT))
        return [(name, rules[name], rules.get(name + _REPLACEMENT, "")) for name in names]


class Tags(Model):
    """The content of `tags.yaml`: its common part, and the fields of each tag set."""

    common: Common = Common()
    sets: dict[str, dict[FieldName, Tag]]

    @staticmethod
    def arranged(written: Mapping[object, object]) -> dict[str, object]:
        """From the layout of `tags.yaml`, where `common` stands among the sets."""
        sets = {name: fields for name, fields in written.items() if name != _COMMON}
        for name, fields in sets.items():
            if isinstance(fields, Mapping) and isinstance(fields.get("inside"), str):
                raise ValueError(f"{name} is a field; put it in a named set, as in {{ news: {{ {name}: ... }} }}")
        return {"common": written.get(_COMMON), "sets": sets}

    def document(self, set_name: str, markup: str) -> str:
        text = "".join(tag.written(name, markup) for name, tag in self.sets[set_name].items())
        for _, pattern, replacement in self.common.rules:
            text = Pattern(pattern).sub(replacement, text)
        return self.common.article_begin_mark + text + self.common.article_end_mark
