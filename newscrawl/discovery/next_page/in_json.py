"""The next page of a list that comes as JSON."""

import re
from typing import Any

from w3lib.url import add_or_replace_parameter

from newscrawl.discovery.next_page.addresses import with_position
from newscrawl.urls import host_of, normalise

_NEXT = re.compile(r"(?:next|more|older|loadmore)(?:page)?(?:url|uri|link|href)?")
_HAS_MORE = re.compile(r"(?:has|is)?(?:more|next)(?:page|posts|items|results)?")
_CURSOR = re.compile(r"(?:next|end)?(?:page)?(?:cursor|token)|after|before|next(?:offset|start|before|after)")
_ADDRESS = re.compile(r"https?://|\.{0,2}/|\?")


def next_in_json(data: Any, url: str, otherwise: str | None) -> str | None:
    """`otherwise` holds if the answer neither names a next page nor says that there is none."""
    found = _members(data)
    for name, value in found:
        if _NEXT.fullmatch(name) and isinstance(value, str) and _ADDRESS.match(value):
            target = normalise(value, url)
            return target if target and host_of(target) == host_of(url) else None
    if any(_HAS_MORE.fullmatch(name) and value is False for name, value in found):
        return None
    for name, value in found:
        if (_NEXT.fullmatch(name) or _CURSOR.fullmatch(name)) and not isinstance(value, bool | dict | list):
            if value in (None, ""):
                return None
            return with_position(url, str(value)) or add_or_replace_parameter(url, "cursor", str(value))
    return otherwise


def _members(data: Any, depth: int = 2) -> list[tuple[str, Any]]:
    """Those of an object and of the objects in it, such as `meta` and `pagination`, by their letters in lower case."""
    if not isinstance(data, dict):
        return []
    own = [(re.sub(r"[\W_]", "", name).lower(), value) for name, value in data.items()]
    return own + [each for _, value in own if depth for each in _members(value, depth - 1)]
