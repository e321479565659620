"""The templates, and the ways in which they show times, links and languages."""

import re
import time
from urllib.parse import urlencode

from flask import request
from jinja2 import Environment

from newscrawl.corpus.citations import moment
from newscrawl.corpus.differences import changed_paragraphs
from newscrawl.corpus.html import templates
from newscrawl.times import DAY, HOUR
from newscrawl.urls import absolute
from newscrawl.web.dashboard_data import DashboardData

_RIGHT_TO_LEFT = frozenset(("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"))
# What a list is chosen and ordered by. Its links repeat these values, and no others.
_LISTS_BY = frozenset(("q", "site", "since", "until", "language", "name", "state", "sort"))
# Each unit is used from two of it up.
_UNITS = (("days", DAY), ("h", HOUR), ("min", 60))


class Renderer:
    """Renders the dashboard's templates."""

    def __init__(self, source: DashboardData) -> None:
        self._source = source
        self._templates = _environment()
        # Compiling one takes longer than any page may.
        for name in self._templates.list_templates():
            self._templates.get_template(name)

    def __call__(self, template: str, **values: object) -> str:
        shared = {
            "corpus_name": self._source.configuration.working_path.name,
            "problem": self._source.problem,
            "path": request.path,
            "asked": request.args,
            "now": time.time(),
        }
        return self._templates.get_template(template).render(shared | values)


def link(path: str, **values: object) -> str:
    query = urlencode({name: value for name, value in values.items() if value})
    return f"{path}?{query}" if query else path


def duration(seconds: float) -> str:
    unit, length = next(((unit, length) for unit, length in _UNITS if seconds >= 2 * length), ("s", 1))
    return f"{round(seconds / length):,} {unit}"


def writing(language: str | None) -> dict[str, str]:
    """The attributes of text in a language. Left to guess, a browser goes by the first letter, which may be Latin."""
    code = language if language and re.fullmatch("[a-z]{2,3}", language) else ""
    return {"lang": code, "dir": "rtl" if code in _RIGHT_TO_LEFT else "auto"}


def this_page_with(**changes: object) -> str:
    kept = {name: value for name, value in request.args.items() if name in _LISTS_BY}
    return link(request.path, **kept | changes)


def _environment() -> Environment:
    environment = templates("newscrawl.web")
    environment.filters |= {"duration": duration, "moment": moment, "web_address": absolute}
    environment.globals |= {
        "link": link,
        "this_page_with": this_page_with,
        "writing": writing,
        "changed_paragraphs": changed_paragraphs,
    }
    return environment
