"""Plain text with the address of one site or article on each line."""

import re
from pathlib import Path

from newscrawl.config.files import read_text
from newscrawl.importers.imported import Imported

_COMMENT = re.compile(r"(?:^|\s)#.*")
# A site list takes any word or number for a host. Here that is more likely a heading, a label or a total.
_ADDRESS = re.compile(
    r"""
      https?://\S+
    | (?://)? (?:[^\s/@:]+:[^\s/@]*@)?
      (?: (?:[\w-]+\.)+ [^\W\d_][\w-]+ | \d{1,3}(?:\.(?:0|[1-9]\d{0,2})){3} | localhost | [^\W\d][\w-]*(?=:\d\d) )
      (?::\d+)? (?:[/?]\S*)?
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def import_file(path: Path) -> Imported:
    imported = Imported()
    for number, line in enumerate(read_text(path).splitlines(), 1):
        text = _COMMENT.sub("", line).strip()
        if is_address(text):
            imported.entries.append({"url": text})
        elif text:
            imported.left_out.append(f"line {number} is not one web address")
    if not imported.entries:
        raise ValueError("holds no web address, and is in no other format that can be imported")
    return imported
