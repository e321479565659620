"""The one walk over a page, which splits its text into blocks and notes the boxes that hold them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from turbohtml import Element, Node, Text

_UNREAD, _INLINE, _LINK, _EMPHASIS, _BREAK, _BOX, _MAYBE_FRAME, _IMAGE = range(8)
_TAGS_BY_ROLE = {
    _UNREAD: "head title script style template svg iframe object canvas video audio select datalist textarea "
    "input source link meta map rt rp noembed annotation annotation-xml",
    _INLINE: "span font small big sub sup abbr acronym time code kbd samp tt var q cite mark u s strike del ins nobr "
    "wbr bdi bdo data dfn ruby rb picture label",
    _LINK: "a",
    _EMPHASIS: "b strong i em",
    _BREAK: "br hr",
    _BOX: "body div p h1 h2 h3 h4 h5 h6 ol li dl dt dd table caption thead tbody tfoot tr td th article section "
    "main aside header figure figcaption blockquote pre address form fieldset legend details summary "
    "dialog center hgroup menu",
    _MAYBE_FRAME: "ul nav footer button",
    _IMAGE: "img amp-img",
}
_ROLES = {tag: role for role, tags in _TAGS_BY_ROLE.items() for tag in tags.split()}
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\xa0 \t\r\n"
_SPACES_AND_CONTINUATIONS = b" \t\r\n" + bytes(range(0x80, 0xC0))

_FEWEST_MENU_ITEMS = 4
_LONGEST_MENU_ITEM = 30
_MENU_LINKED = 0.8
_NOT_IN_MENUS = 'h1, time, a[rel="author"], a[href*="/author/"]'
_OWNS_A_FOOTER = "article, main, blockquote, .post, .hentry"
# Each list is read ahead once for every list around it, which only a limit keeps linear.
_DEEPEST_MENU = 32


@dataclass(slots=True)
class Blocks:
    """Runs of text between line breaks, such as paragraphs, headings and menu items. Each list has an entry a block."""

    text: list[str] = field(default_factory=list)
    box: list[int] = field(default_factory=list)
    nodes: list[list[Text]] = field(default_factory=list)
    linked: list[int] = field(default_factory=list)
    """Characters inside links."""
    emphasised: list[int] = field(default_factory=list)
    """Characters in bold or italics."""
    images_before: list[int] = field(default_factory=list)
    """Images since the previous block."""

    def __len__(self) -> int:
        return len(self.text)

    def linked_share(self, block: int) -> float:
        return self.linked[block] / len(self.text[block])


@dataclass(slots=True)
class Boxes:
    """Block-level elements with text in them: the blocks from `start` up to `end`. The outermost is its own parent."""

    element: list[Element] = field(default_factory=list)
    tag: list[str] = field(default_factory=list)
    parent: list[int] = field(default_factory=list)
    start: list[int] = field(default_factory=list)
    end: list[int] = field(default_factory=list)

    def count(self, box: int) -> int:
        return self.end[box] - self.start[box]


@dataclass(frozen=True, slots=True)
class PageLayout:
    """A page's blocks and boxes in document order, as columns: those are quicker than objects to fill and to sum."""

    blocks: Blocks = field(default_factory=Blocks)
    boxes: Boxes = field(default_factory=Boxes)
    region: Element = field(default_factory=lambda: Element("body"))
    """The part of the page that was read."""

    def tag_of(self, block: int) -> str:
        return self.boxes.tag[self.blocks.box[block]]


def is_unread(element: Element) -> bool:
    return _ROLES.get(element.tag) == _UNREAD


def _is_frame(element: Element, tag: str) -> bool:
    """Menus, buttons and the page's footer hold half of its blocks, so passing over them halves every later step."""
    if tag == "button":
        # Inside a heading, a button folds a section of the text.
        return not element.closest("h1, h2, h3, h4")
    if tag == "footer":
        return element.select_one("h1, time, article, main") is None and not element.closest(_OWNS_A_FOOTER)
    return _is_menu(element)


def _is_menu(element: Element) -> bool:
    links = element.find_all("a")
    if len(links) < _FEWEST_MENU_ITEMS:
        return False
    linked = printed_length("".join([link.text for link in links]))
    return (
        linked <= _LONGEST_MENU_ITEM * len(links)
        and linked >= _MENU_LINKED * printed_length(element.text)
        and element.select_one(_NOT_IN_MENUS) is None
    )


def printed_length(text: str) -> int:
    return len(text.encode(errors="replace").translate(None, _SPACES_AND_CONTINUATIONS))


def read_layout(tree: Node, region: Element | None = None) -> PageLayout:
    """Split the text of a page, or of one region of it, into blocks. Menus and the like are left out.

    This is the extractor's hottest loop, so it keeps its state in local variables.
    """
    root = tree.find("body") or Element("body")
    region = region if region and region.tag != "html" else root
    blocks, boxes = Blocks(), Boxes([root], ["body"], [0], [0], [0])
    nodes: list[Text] = []
    pieces: list[str] = []
    box = count = linked = emphasised = images = open_links = open_emphases = 0

    def end_block() -> None:
        nonlocal nodes, count, linked, emphasised, images
        text = "".join(pieces).strip()
        # Every kind of space but the plain one is unprintable, and most texts need no tidying.
        if "  " in text or not text.isprintable():
            text = " ".join(text.split()) if text.strip(_INVISIBLE) else ""
        if text:
            blocks.text.append(text)
            blocks.box.append(box)
            blocks.nodes.append(nodes)
            blocks.linked.append(linked)
            blocks.emphasised.append(emphasised)
            blocks.images_before.append(images)
            count, images = count + 1, 0
        nodes = []
        pieces.clear()
        linked = emphasised = 0

    children: Iterator[Node] = iter(root if region is root else [region])
    unfinished: list[tuple[Iterator[Node], int]] = []
    while True:
        for node in children:
            if type(node) is Text:
                piece = node.data
                if pieces or not piece.isspace():
                    nodes.append(node)
                    pieces.append(piece)
                    if open_links:
                        linked += len(piece.strip())
                    if open_emphases:
                        emphasised += len(piece.strip())
            elif type(node) is Element:
                tag = node.tag
                role = _ROLES.get(tag)
                if role is None:
                    # Custom elements serve both as containers and as marks inside a sentence.
                    role = _INLINE if pieces or boxes.tag[box] == "p" else _BOX
                elif role == _MAYBE_FRAME:
                    role = _BREAK if len(unfinished) < _DEEPEST_MENU and _is_frame(node, tag) else _BOX
                if role == _BOX:
                    if pieces:
                        end_block()
                    if not len(node):
                        continue
                    boxes.element.append(node)
                    boxes.tag.append(tag)
                    boxes.parent.append(box)
                    boxes.start.append(count)
                    box = len(boxes.end)
                    boxes.end.append(count)
                elif role == _LINK:
                    open_links += 1
                elif role == _EMPHASIS:
                    open_emphases += 1
                elif role != _INLINE:
                    if role == _IMAGE:
                        images += 1
                    elif role == _BREAK and pieces:
                        end_block()
                    continue
                unfinished.append((children, role))
                children = iter(node)
                break
        else:
            if not unfinished:
                break
            children, role = unfinished.pop()
            if role == _BOX:
                if pieces:
                    end_block()
                boxes.end[box] = count
                is_empty, box = boxes.start[box] == count, boxes.parent[box]
                if is_empty:
                    del boxes.element[-1], boxes.tag[-1], boxes.parent[-1], boxes.start[-1], boxes.end[-1]
            elif role == _LINK:
                open_links -= 1
            elif role == _EMPHASIS:
                open_emphases -= 1
    end_block()
    boxes.end[0] = count
    return PageLayout(blocks, boxes, region)
