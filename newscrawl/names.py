"""Names as users type them: any letter case, near misses, dotted paths to their own code, and file paths."""

from collections.abc import Iterable
from difflib import get_close_matches
from os.path import expanduser
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from newscrawl.text import comparable

MOST_LISTED = 25


def spelled(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` spells, whatever its case, spaces, dashes and underscores."""
    return next((each for each in known if comparable(each) == comparable(name)), None)


def choose(kind: str, name: str, known: Iterable[str]) -> str:
    """Like `spelled`, but an unknown name is a `ValueError` that suggests the likely one."""
    choices = list(known)
    if match := spelled(name, choices):
        return match
    by_letters = {comparable(each): each for each in choices}
    near = get_close_matches(comparable(name), by_letters, n=1) or [
        letters for letters in by_letters if letters.startswith(comparable(name))
    ]
    listed = ", ".join(choices[:MOST_LISTED]) + (", ..." if len(choices) > MOST_LISTED else "")
    hint = f"did you mean {by_letters[near[0]]!r}?" if near else f"choose from {listed}"
    raise ValueError(f"unknown {kind} {name!r}; {hint}")


def choose_or_import(kind: str, name: str, known: Iterable[str]) -> str:
    """Like `choose`, but a dotted path is kept as it is, once it is shown to import."""
    if "." not in name:
        return choose(kind, name, known)
    load(kind, name)
    return name


def load(kind: str, dotted_path: str) -> Any:
    """The user's own class or function."""
    try:
        return resolve_name(dotted_path)
    except Exception as error:
        raise ValueError(
            f"cannot import the {kind} {dotted_path!r} ({type(error).__name__}: {error}); "
            "its module must be installed, or lie in the config folder"
        ) from error


def path_in(folder: Path, typed: str) -> Path:
    """A path from a setting: absolute, from `~`, or relative to `folder`."""
    return (folder / expanduser(typed)).resolve()  # noqa: PTH111 - pathlib's own fails on an unknown user
