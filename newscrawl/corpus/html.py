"""Renders the HTML templates. Every value is escaped and loses its control characters, so crawled text stays text."""

from datetime import datetime

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from newscrawl.corpus import charts
from newscrawl.corpus.coverage import Coverage, share
from newscrawl.corpus.day_kinds import KINDS, counted_days
from newscrawl.discovery.days import named
from newscrawl.text import plain_line
from newscrawl.version import __version__


def templates(*packages: str) -> Environment:
    """The report's templates, and those of `packages`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(each) for each in (*packages, "newscrawl.corpus")]),
        autoescape=True,
        finalize=_harmless,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "share": share, "named": named, "counted_days": counted_days}
    environment.globals |= {"charts": charts, "day_kinds": KINDS, "version": __version__}
    return environment


def report_page(report: Coverage, corpus_name: str, now: datetime) -> str:
    """One page that needs no other file and runs no script."""
    return templates().get_template("report.html").render(report=report, corpus_name=corpus_name, now=now)


def _harmless(value: object) -> object:
    # What a macro returns has been through here already.
    return value if hasattr(value, "__html__") else plain_line(str(value))
