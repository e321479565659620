"""Reads the Hjson of a site list."""

import re
from typing import Any

import hjson
from hjson.decoder import make_scanner, scantfnns

from newscrawl.names import choose, spelled

_LINE_END = re.compile(r",?(?:\s+(?:#(?!\d)|//|/\*).*)?$")


class _Decoder(hjson.HjsonDecoder):  # type: ignore[misc]
    """An Hjson decoder whose unquoted values end before a trailing comma or comment, as users intend."""

    def __init__(self) -> None:
        super().__init__(object_pairs_hook=_without_repeats)
        self.parse_tfnns = self._unquoted
        self.scan_once, self.scan_object_once = make_scanner(self)

    @staticmethod
    def _unquoted(context: object, text: str, start: int) -> tuple[object, int]:
        value, end = scantfnns(context, text, start)
        return _LINE_END.sub("", value, count=1) if isinstance(value, str) else value, end


def parse_site_list(text: str, may_be_one_entry: bool = False) -> list[Any]:
    """The entries of `base_urls`, not yet validated."""
    try:
        document = _Decoder().decode(text)
    except hjson.HjsonDecodeError as error:
        # Its own message may quote the line, and with it a secret.
        problem = re.split(r"[:(]| '", error.msg)[0].strip()
        raise ValueError(
            f"line {error.lineno}: {problem}; check brackets and quotes: unquoted text runs to the end of its line"
        ) from None
    except (RecursionError, IndexError):
        raise ValueError("a bracket, quote or comment is never closed") from None
    if isinstance(document, dict) and may_be_one_entry and not any(spelled(key, ["base_urls"]) for key in document):
        return [document] if document else []
    if isinstance(document, dict):
        document = {choose("key", key, ["base_urls"]): value for key, value in document.items()}.get("base_urls", [])
    if not isinstance(document, list):
        raise ValueError('expected { base_urls: [ { url: "https://example.com/" } ] }')
    return document


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    values: dict[str, object] = {}
    for key, value in pairs:
        if values.setdefault(key, value) != value:
            raise ValueError(f"{key} is set twice within one {{ }}; give each site its own {{ }}, or use a list")
    return values
