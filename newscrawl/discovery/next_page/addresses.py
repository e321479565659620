"""What two addresses show of their order in a paged list or article."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import parse_qsl, unquote

from w3lib.url import add_or_replace_parameter

from newscrawl.urls import host_of, path_of

_PAGE = (
    "page[ds]?|pg|pag|p[aá]gina|seite|sida|side|sivu|strona|stran(?:a|ka|ica|itsa)?|oldal|sayfa|halaman|trang"
    "|страница|сторінка|σελίδα|صفحة|صفحه"
)
_PAGE_IN_PATH = re.compile(rf"(?:[/_,.-](?:{_PAGE})[/_,:=-]?|/+p)(\d{{1,5}})(?=(?:\.\w{{3,5}})?/?$)")
_PAGE_PARAMETER = re.compile(
    rf"(?:.*[_\[-]|cur(?:rent)?|start)?(?<!per[_-])(?:{_PAGE}|pn)[_-]?(?:n[or]?|num|number|index)?(?:_\d)?\]?"
)
_OFFSET_PARAMETER = re.compile(r"(?:limit)?start|offset|skip|from|st")
_CURSOR_PARAMETER = re.compile(r".*(?:before|after|cursor|until|older|token|updated-max|max_?id|last_?(?:id|date)).*")
_BACKWARD_CURSOR = re.compile(r"before|until|older|max")
# These do not say which list a page belongs to.
_SIZE_PARAMETER = re.compile(r"limit|count|size|ipp|max-results|per[_-]?page|page[_-]?size")
_SESSION = re.compile(r"[0-9a-f]{32}")
_ENDING = re.compile(r"(?:/index|/default)?(?:\.(?:[sp]?html?|php|aspx?|jsp))?/*$")
_DATE = re.compile(r"(?:19|20)\d\d(?:[/-]\d\d?){1,2}(?!\d)|\b(?:day|month|year|date)=[\d-]+")
_TOKEN = re.compile(r"\d{1,18}|[^\W\d_]+")
LAST_UNNAMED_PAGE = 999
# A longer number is a story's.
_MOST_DIGITS = 5
# Such as `/index2.html` or `?view=list&n=2`.
_MOST_ADDED_WORDS = 3


class Step(Enum):
    """Where one address leads from another."""

    # In the same list, by a page number or an offset that the address calls so.
    FOLLOWING = auto()
    EARLIER = auto()
    # In the same list, by a cursor that leads back in time, or from no number to page 1 if pages count from 0.
    FURTHER = auto()
    # Paged, but with another path or further parameters, as the address of a "load more" button is.
    PAGED = auto()
    # The same address with a small number added, which may be a page's.
    NUMBER_ADDED = auto()
    # One number higher, which may as well be the next story's.
    NUMBER_RAISED = auto()
    # The same words with other numbers, or with a few more.
    SIMILAR = auto()
    OTHER_DATE = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class PagedAddress:
    """An address, split into the list that it names and the position in that list."""

    host: str
    path: str
    parameters: tuple[tuple[str, str], ...]
    page: int | None
    offset: int | None
    cursor_name: str | None

    @property
    def has_cursor(self) -> bool:
        return self.cursor_name is not None

    @property
    def leads_back(self) -> bool:
        return bool(_BACKWARD_CURSOR.search(self.cursor_name or ""))

    @property
    def is_paged(self) -> bool:
        return self.page is not None or self.offset is not None or self.has_cursor

    @property
    def list_name(self) -> str:
        return f"{self.host}{self.path}?{'&'.join(f'{name}={value}' for name, value in self.parameters)}"


def paged_address(url: str) -> PagedAddress:
    path, _, query = path_of(url).partition("?")
    path = unquote(path).lower()
    in_path = _PAGE_IN_PATH.search(path)
    page, offset, cursor_name, kept = int(in_path[1]) if in_path else None, None, None, []
    for name, value in parse_qsl(query.lower()):
        is_number = value.isdecimal() and len(value) < 8
        # WordPress numbers its posts with `p`.
        is_short_name = name == "p" and len(value) < 3 and path != "/"
        if is_number and (is_short_name or _PAGE_PARAMETER.fullmatch(name)):
            page = int(value)
        elif is_number and _OFFSET_PARAMETER.fullmatch(name):
            offset = int(value)
        elif _CURSOR_PARAMETER.fullmatch(name) or _OFFSET_PARAMETER.fullmatch(name):
            cursor_name = name
        elif not _SIZE_PARAMETER.fullmatch(name) and not _SESSION.fullmatch(value):
            kept.append((name, value))
    path = _ENDING.sub("", _PAGE_IN_PATH.sub("", path), count=1)
    return PagedAddress(host_of(url), path, tuple(sorted(kept)), page, offset, cursor_name)


def following_address(url: str, page_size: int) -> str | None:
    """The next page's address by counting on, if this one has a page number or an offset."""
    address = paged_address(url)
    if address.has_cursor or not address.is_paged:
        return None
    return with_position(url, str((address.offset or 0) + page_size if address.page is None else address.page + 1))


def with_position(url: str, position: str) -> str | None:
    """With another cursor, page number or offset. None if it has none."""
    names = [name for name, _ in parse_qsl(url.partition("?")[2], keep_blank_values=True)]
    for pattern in (_CURSOR_PARAMETER, _PAGE_PARAMETER, _OFFSET_PARAMETER):
        if name := next((each for each in names if pattern.fullmatch(each.lower())), None):
            return add_or_replace_parameter(url, name, position)
    path, mark, query = url.partition("?")
    if (found := _PAGE_IN_PATH.search(path)) and position.isdecimal():
        return f"{path[: found.start(1)]}{position}{path[found.end(1) :]}{mark}{query}"
    return None


def step(here: PagedAddress, there: PagedAddress) -> Step:
    is_same_list = here.list_name == there.list_name
    if there.page is not None and there.page != here.page:
        advance = there.page - (1 if here.page is None else here.page)
    elif there.offset is not None:
        # Any greater offset may be the next one, as the page's size is unknown.
        advance = min(there.offset - (here.offset or 0), 1)
    elif there.has_cursor:
        return Step.FURTHER if is_same_list and (there.leads_back or not here.is_paged) else Step.PAGED
    elif is_same_list:
        return Step.EARLIER if here.is_paged and not there.is_paged else Step.OTHER
    else:
        return _unnamed_step(here.list_name, there.list_name)
    if advance < 0:
        return Step.EARLIER
    if is_same_list and advance == 1:
        return Step.FOLLOWING
    if is_same_list and there.page == 1 and not here.is_paged:
        return Step.FURTHER
    # The first page is followed by the highest if pages count from the oldest.
    return Step.PAGED if advance == 1 or not here.is_paged else Step.SIMILAR if is_same_list else Step.OTHER


def _unnamed_step(here: str, there: str) -> Step:
    if _DATE.findall(here) != _DATE.findall(there):
        return Step.OTHER_DATE
    ours, theirs = Counter(_TOKEN.findall(here)), Counter(_TOKEN.findall(there))
    removed, added = list((ours - theirs).elements()), list((theirs - ours).elements())
    numbers = [int(token) for token in added if token.isdecimal()]
    if not numbers or not all(map(str.isdecimal, removed)) or len(added) - len(numbers) > _MOST_ADDED_WORDS:
        return Step.OTHER
    if any(len(token) > _MOST_DIGITS for token in added if token.isdecimal()):
        return Step.OTHER
    if not removed:
        # Pages count from 0 or from 1.
        return Step.NUMBER_ADDED if numbers[-1] in (1, 2) else Step.SIMILAR
    is_raised = len(removed) == 1 and int(removed[0]) + 1 in numbers and int(removed[0]) < LAST_UNNAMED_PAGE
    return Step.NUMBER_RAISED if is_raised else Step.SIMILAR
