"""Gathers imported entries into a site list that is sure to load."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from newscrawl.config.files import blaming
from newscrawl.config.given import entries_for
from newscrawl.config.settings import Settings
from newscrawl.config.site import build_site
from newscrawl.config.site_entry import SiteEntry
from newscrawl.config.site_list import parse_site_list
from newscrawl.errors import ConfigError
from newscrawl.importers.detection import files_at, import_file
from newscrawl.importers.imported import Imported

_INDENT = "  "
_PLAIN_KEY = re.compile(r"\w+", re.ASCII)


class SiteListBuilder:
    """Collects imported entries, checks that each loads, and writes them as a site list."""

    def __init__(self) -> None:
        self._settings = Settings()
        self._entries: dict[str, Mapping[str, object]] = {}
        self._texts: set[str] = set()
        self._namesakes: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._entries)

    def __str__(self) -> str:
        return as_hjson({"base_urls": list(self._entries.values())})

    def take_in(self, *paths: Path) -> Iterator[str]:
        """Add the sites of files and folders, and yield a line for each thing that is not carried over as it stands."""
        refused: dict[Path, str] = {}
        companions: set[Path] = set()
        for file in chain.from_iterable(map(files_at, paths)):
            try:
                with blaming(str(file)):
                    imported = import_file(file)
                    companions.update(each.resolve() for each in imported.companions)
            except ConfigError as error:
                refused[file] = str(error)
            else:
                yield from (f"{file}: {remark}" for remark in chain(imported.left_out, self._add_all(imported)))
        for file, why in refused.items():
            if file.resolve() not in companions:
                yield from why.splitlines()

    def _add_all(self, imported: Imported) -> Iterator[str]:
        entries = entries_for(urls) if (urls := imported.bare_urls) else imported.entries
        for number, entry in enumerate(entries, 1):
            try:
                with blaming(f"{entry.get('name') or f'site {number}'} is left out"):
                    self._add(entry)
            except ConfigError as error:
                yield from str(error).splitlines()

    def _add(self, entry: Mapping[str, object]) -> None:
        # What is checked is the very text that will be printed, read as a crawl reads it.
        text = as_hjson(entry)
        if text in self._texts:
            raise ValueError("it is listed already")
        (typed,) = parse_site_list(f"[{text}]")
        name = wanted = build_site(SiteEntry.parse(typed), self._settings).name
        while name in self._entries:
            self._namesakes[wanted] += 1
            name = f"{wanted} #{self._namesakes[wanted] + 1}"
        self._texts.add(text)
        self._entries[name] = entry if name == wanted else {**entry, "name": name}


def as_hjson(value: object, margin: str = "") -> str:
    """All text is quoted. The `hjson` package would leave it bare, and a site list reads `a # b` or `a,` as `a`."""
    inner = margin + _INDENT
    if isinstance(value, Mapping) and value:
        keys = (key if _PLAIN_KEY.fullmatch(key) else as_hjson(key) for key in map(str, value))
        pairs = (f"{inner}{key}: {as_hjson(each, inner)}\n" for key, each in zip(keys, value.values(), strict=True))
        return f"{{\n{''.join(pairs)}{margin}}}"
    if isinstance(value, list | tuple) and value:
        items = (f"{inner}{as_hjson(each, inner)}\n" for each in value)
        return f"[\n{''.join(items)}{margin}]"
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    return text if text.isprintable() else json.dumps(value, default=str)
