"""The options that both components take, and how Haystack saves them."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, fields
from os import PathLike
from typing import Any, Self

from haystack import default_from_dict, default_to_dict
from haystack.utils import Secret

from newscrawl.library.options import Config, FilePath


@dataclass(eq=False, repr=False)
class Options:
    """The options that both Haystack components take."""

    headers: Mapping[str, str | Secret] | None = None
    request_timeout: float | None = None
    lang: str | None = None
    metadata: bool = True
    summary: bool = False
    keywords: bool = False
    path: FilePath | None = None
    load: bool = False
    config: Config | None = None

    def to_dict(self) -> dict[str, Any]:
        """A `Secret` saves only the name of its variable."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values["headers"] = self.headers and {
            name: value.to_dict() if isinstance(value, Secret) else value for name, value in self.headers.items()
        }
        paths = {name: str(value) for name, value in values.items() if isinstance(value, PathLike)}
        return default_to_dict(self, **values | paths)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        parameters = dict(data.get("init_parameters", {}))
        if headers := parameters.get("headers"):
            parameters["headers"] = {
                name: Secret.from_dict(dict(value)) if isinstance(value, dict) else value
                for name, value in headers.items()
            }
        return default_from_dict(cls, data | {"init_parameters": parameters})

    def _for_run(self, **changes: Any) -> Self:
        changed = copy(self)
        vars(changed).update(_given(changes))
        return changed

    def _for_library(self, **more: Any) -> dict[str, Any]:
        headers = {
            name: value.resolve_value() if isinstance(value, Secret) else value
            for name, value in (self.headers or {}).items()
        }
        options = {
            "headers": _given(headers),
            "timeout": self.request_timeout,
            "language": self.lang,
            "summary": self.summary,
            "keywords": self.keywords,
            "config": self.config,
        }
        return _given(options | more)


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
