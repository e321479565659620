"""NewsGrabber's service files: Python modules that only assign literals. They are parsed, and never run."""

import ast
import re
import tokenize
import warnings
from collections.abc import Iterator
from importlib.util import decode_source
from io import StringIO
from itertools import accumulate
from pathlib import Path

from newscrawl.config.files import blaming
from newscrawl.errors import ConfigError
from newscrawl.importers.imported import Imported
from newscrawl.spiders.watch.keys import WatchKeys

# Older files give `refresh` as a code. No newer one gives so few seconds.
_SECONDS_BY_CODE = dict(enumerate((5, 30, 60, 300, 1800, 3600, 7200, 21600, 43200, 86400, 172800), 1))
_LISTS = ("urls", "regex", "videoregex", "liveregex")
_VARIABLES = (*_LISTS, "refresh", "version", "wikidata")
# NewsGrabber adds these to every site. It matches inside words too, and so takes "covid" for a video.
_IMPLIED = {
    "videoregex": r"^https?://[^/]+/.*\b(vid(eo)?s?|tv|movies?)\b",
    "liveregex": r"^https?://[^/]+/.*\blive(blog|stream|ticker)?\b",
}
_STARTS_AN_ITEM = re.compile(r"""\w*['"]+\s*(?:https?://|\^)""")


def import_file(path: Path) -> Imported:
    imported = Imported()
    values = dict(_assignments(_parsed(path, imported.left_out), imported.left_out))
    lists = {key: _usable(key, values.get(key), imported.left_out) for key in _LISTS}
    if not lists["urls"]:
        raise ValueError("has no urls to watch")
    if not lists["regex"]:
        raise ValueError("has no regex, so it would keep no link")
    for key, pattern in _IMPLIED.items():
        lists[key].append(pattern)
    refresh = values.get("refresh")
    entry = {
        "name": re.sub(r"^web_+", "", path.stem),
        "crawler": "WatchCrawler",
        "refresh": _SECONDS_BY_CODE.get(refresh, refresh) if type(refresh) is int else refresh,
        "version": values.get("version"),
        "wikidata": values.get("wikidata") or None,
        **lists,
    }
    imported.entries.append({key: value for key, value in entry.items() if value is not None})
    return imported


def _parsed(path: Path, left_out: list[str]) -> ast.Module:
    try:
        # Patterns are often written without the r prefix, which Python 3 warns of.
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("".join(_mended(decode_source(path.read_bytes()), left_out)))
    except SyntaxError as error:
        raise ValueError(f"is not a Python module: {error.msg} (line {error.lineno or 1})") from None
    except (tokenize.TokenError, RecursionError, MemoryError):
        raise ValueError("has a bracket or quote that is never closed, or is nested too deeply") from None


def _mended(source: str, left_out: list[str]) -> Iterator[str]:
    """The source in pieces, with what its author meant where Python would read something else."""
    lines = StringIO(source).readlines()
    offsets = list(accumulate(map(len, lines), initial=0))
    copied = 0
    before = last = tokenize.TokenInfo(tokenize.NEWLINE, "", (1, 0), (1, 0), "")
    for token in tokenize.generate_tokens(iter(lines).__next__):
        if token.type in (tokenize.NL, tokenize.COMMENT):
            continue
        mended = None
        if token.type == last.type == tokenize.STRING and _STARTS_AN_ITEM.match(token.string):
            left_out.append(f"line {token.start[0]}: the comma before this item is missing; it is read as if there")
            mended = f",{token.string}"
        elif token.type == last.type == tokenize.STRING:
            left_out.append(f"line {token.start[0]}: this text is joined to the one before; is a comma missing?")
        elif token.type == tokenize.NUMBER and (before.string, last.string) == ("version", "="):
            mended = repr(token.string)  # As a number, 20240305.10 would lose its last digit.
        if mended:
            start = offsets[token.start[0] - 1] + token.start[1]
            yield source[copied:start] + mended
            copied = start + len(token.string)
        before, last = last, token
    yield source[copied:]


def _assignments(module: ast.Module, left_out: list[str]) -> Iterator[tuple[str, object]]:
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) if name not in _VARIABLES:
                left_out.append(f"line {statement.lineno}: {name} is not one of NewsGrabber's variables")
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                try:
                    yield name, ast.literal_eval(value)
                except (ValueError, TypeError, RecursionError):
                    left_out.append(f"line {statement.lineno}: {name} is computed, and no code is run")
            case ast.Expr(value=ast.Constant()):
                pass
            case _:
                left_out.append(f"line {statement.lineno}: this is code, and no code is run")


def _usable(key: str, items: object, left_out: list[str]) -> list[str]:
    """One bad URL or pattern costs only itself."""
    usable: list[str] = []
    for number, item in enumerate(items if isinstance(items, list | tuple) else filter(None, [items]), 1):
        try:
            with blaming(f"item {number}"):
                usable += getattr(WatchKeys.model_validate({key: [item]}), key)
        except ConfigError as error:
            left_out.append(str(error))
    return list(dict.fromkeys(usable))
