"""Parses the HTML that sites send. What is nested too deeply to parse in good time is refused with a `Drop`."""

from functools import partial

import turbohtml

from newscrawl.discovery.nesting import check_nesting


def parse_html(markup: bytes | str, encoding: str | None = None) -> turbohtml.Document:
    """`encoding` is what the server declared."""
    check_nesting(markup)
    parse = partial(turbohtml.parse, markup, detect_encoding=True, positions=False)
    try:
        return parse(encoding=encoding)
    except (LookupError, UnicodeEncodeError):
        # Servers declare labels such as `utf8mb4`. Browsers ignore them too.
        return parse()


def parse_fragment(markup: str) -> turbohtml.Element:
    check_nesting(markup)
    return turbohtml.parse_fragment(markup, positions=False)
