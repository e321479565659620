"""The type of each stored field, from which the stores derive their schemas."""

from datetime import datetime
from typing import Literal, get_args, get_origin, get_type_hints

from newscrawl.records import STORED_FIELDS, Article


def stored_type(hint: object) -> type:
    """One of `str`, `int`, `bool`, `datetime`, `list` (of text) and `dict` (any other JSON, as a list of objects)."""
    if get_origin(hint) in (list, dict):
        return list if get_origin(hint) is list and _is_text(*get_args(hint)) else dict
    return next((each for each in (datetime, bool, int) if each in (hint, *get_args(hint))), str)


def _is_text(hint: object) -> bool:
    return get_origin(hint) is Literal or (isinstance(hint, type) and issubclass(hint, str))


def _hint(name: str) -> object:
    member = getattr(Article, name)
    return get_type_hints(member.fget)["return"] if isinstance(member, property) else get_type_hints(Article)[name]


FIELD_TYPES = {name: stored_type(_hint(name)) for name in STORED_FIELDS}
# What each field is in a version that was stored before the field existed.
DEFAULTS = Article().get_serializable_dict()
