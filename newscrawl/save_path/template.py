"""Where an article's files go: `[Files] local_data_directory`, checked once and filled in per article."""

import os
import re
from datetime import datetime
from pathlib import Path

from newscrawl.save_path.file_names import MAX_NAME_BYTES, digest, portable_name
from newscrawl.save_path.tokens import PathSubject, TextToken, Token, read_pieces

DEFAULT_TEMPLATE = (
    "%working_path/data/%time_execution(%Y)/%time_execution(%m)/%time_execution(%d)/%appendmd5_full_domain(32)/"
    "%appendmd5_url_directory_string(60)_%appendmd5_max_url_file_name_%timestamp_download.html"
)

_VARIANT_DIGITS = 8
_VARIANT_LENGTH = len("_") + _VARIANT_DIGITS
# Windows' classic limit, less the same room for suffixes that each name leaves.
_MAX_PATH_LENGTH = 259 - (255 - MAX_NAME_BYTES) - _VARIANT_LENGTH
# Below a deep folder, a long path is better than a name that says nothing.
_MIN_ELASTIC_LENGTH = 64

_WORKING_PATH = re.compile(r"%working_path(?![\w(])/*", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,8}\Z")


class PathTemplate:
    """A save path with tokens. Every path that it gives lies below `root`, the folder before its first token."""

    def __init__(self, template: str, working_path: Path, base: Path) -> None:
        self.template = template
        text = template.strip().replace("\\", "/")
        if start := _WORKING_PATH.match(text):
            base, text = base / working_path.expanduser(), f"./{text[start.end() :]}"
        if not text.isprintable():
            raise ValueError(f"the save path {template!r} holds a control character; write it on one line, with /")
        folder, pieces = _split_root(list(read_pieces(text)))
        # Neither may fail or touch the disk, as `Path.expanduser` and `Path.resolve` do.
        self.root = Path(os.path.abspath(base / os.path.expanduser(folder)))  # noqa: PTH100, PTH111

        layout = "".join(_escaped(each) if isinstance(each, str) else "{}" for each in pieces)
        *folders, name = layout.split("/")
        if name in ("", ".", ".."):
            raise ValueError(f"the save path {template!r} names a folder; end it with, say, /%url_file_name.html")
        if ".." in folders:
            raise ValueError(f"the save path {template!r} has '..' after a token; move it before the first one")
        self._extension = match[0] if (match := _EXTENSION.search(name)) else ""
        self._layout = "/".join(
            [*(each for each in folders if each not in ("", ".")), name.removesuffix(self._extension)]
        )
        self._tokens = [each for each in pieces if not isinstance(each, str)]
        self._elastic = {
            index: token for index, token in enumerate(self._tokens) if isinstance(token, TextToken) and token.elastic
        }
        self._room = _MAX_PATH_LENGTH - len(f"{self.root}/{self._extension}")

    def __repr__(self) -> str:
        return f"<PathTemplate {self.template!r} below {self.root}>"

    def render(self, url: str, downloaded: datetime, started: datetime, variant: int = 0) -> Path:
        """The absolute path for a page. If it is taken, each higher `variant` gives another."""
        *folders, stem = self._filled(PathSubject(url, downloaded, started)).split("/")
        stem = portable_name(stem, MAX_NAME_BYTES - _VARIANT_LENGTH - len(self._extension))
        if stem[-5:].lower() == ".json":
            # Under a template with no extension, this would be the JSON file of another page.
            stem = f"{stem[:-5]}_{stem[-4:]}"
        if variant:
            stem += _variant_suffix(url, variant)
        return self.root / "/".join([*map(portable_name, folders), stem + self._extension])

    def _filled(self, download: PathSubject) -> str:
        texts = ["" if index in self._elastic else token.text(download) for index, token in enumerate(self._tokens)]
        if self._elastic:
            share = (self._room - len(self._layout.format(*texts))) // len(self._elastic)
            for index, token in self._elastic.items():
                texts[index] = token.text(download, max(share, _MIN_ELASTIC_LENGTH))
        return self._layout.format(*texts)


def _split_root(pieces: list[str | Token]) -> tuple[str, list[str | Token]]:
    """The fixed folder that starts a template, and the pieces below it."""
    fixed = ""
    while pieces and isinstance(first := pieces[0], str):
        fixed, pieces = fixed + first, pieces[1:]
    folder, slash, rest = fixed.rpartition("/")
    return folder + slash, [rest, *pieces]


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _variant_suffix(url: str, variant: int) -> str:
    # Adding the variant to the hash, where hashing both could collide, keeps a URL's variants apart for certain.
    number = (int(digest(url), 16) + variant) % 16**_VARIANT_DIGITS
    return f"_{number:0{_VARIANT_DIGITS}x}"
