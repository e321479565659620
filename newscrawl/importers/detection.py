"""Finds the files to import, and tells which tool each one is from."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from newscrawl.config.files import check_size
from newscrawl.importers.imported import Imported

_HEAD_SIZE = 16_384
_BY_SUFFIX = {
    ".py": "newsgrabber",
    ".yaml": "corpusbuilder",
    ".yml": "corpusbuilder",
    ".json": "saffron",
    ".opml": "opml",
    ".csv": "spreadsheet",
    ".tsv": "spreadsheet",
}
_BY_CONTENT = {
    "opml": re.compile(r"\A\s*<"),
    "saffron": re.compile(r"\A\s*[\[{]"),
    "newsgrabber": re.compile(r"^(?:urls|regex|refresh) *=", re.MULTILINE),
    "corpusbuilder": re.compile(r"""^["']?site_schemas["']? *:""", re.MULTILINE),
}
# In a folder, any other file is likely to be a licence or a read-me.
_SUFFIXES_IN_FOLDERS = (*_BY_SUFFIX, ".js", ".txt", ".xml")


def files_at(path: Path) -> Iterator[Path]:
    """The file itself, or the site files in and below a folder."""
    if not path.is_dir():
        yield path
        return
    for each in sorted(path.rglob("*")):
        is_hidden = any(part.startswith((".", "__")) for part in each.relative_to(path).parts)
        if each.suffix.lower() in _SUFFIXES_IN_FOLDERS and each.is_file() and not is_hidden:
            yield each


def import_file(path: Path) -> Imported:
    if not path.is_file():
        raise ValueError("is not a regular file; save it as one first")
    check_size(path)
    if path.suffix.lower() == ".js":
        raise ValueError("is JavaScript, and no code is run; write its sources as JSON")
    importer = _BY_SUFFIX.get(path.suffix.lower()) or _by_content(path)
    imported: Imported = import_module(f"newscrawl.importers.{importer}").import_file(path)
    return imported


def _by_content(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(_HEAD_SIZE)
    return next((importer for importer, sign in _BY_CONTENT.items() if sign.search(head)), "url_list")
