"""Knows the site's own heading at the top of a page, whose date is that of the visit and not of the article."""

from itertools import islice, takewhile

from turbohtml import Element, Node

from newscrawl.extraction.builtin.metadata.positions import Positions
from newscrawl.extraction.date_text import Mention

_STORY = "article, main, .post, .hentry"
_MASTHEAD = (
    'header, nav, #header, .header, .site-header, [role="banner"], [class*="masthead" i], [id*="masthead" i],'
    '[class*="topbar" i], [class*="top-bar" i], [class*="today" i], [id*="today" i], :has(nav, a[href="/"])'
)
_FEWEST_MENU_LINKS = 3
_MOST_NODES = 500
_MOST_LEVELS = 12


def is_masthead_date(positions: Positions, index: int, mention: Mention) -> bool:
    """Whether a date in the block `index` is the masthead's, by its markup, by a menu below it or by being today's."""
    story, blocks = positions.story, positions.story.layout.blocks
    if index >= max(positions.headline, story.body_start):
        return False
    node = blocks.nodes[index][0]
    if node.closest(_STORY):
        return False
    today = story.document.page.downloaded.date()
    is_today = any(abs((moment.value.date() - today).days) <= 1 for moment in mention.readings.values())
    if index >= positions.headline:
        # The site's name can pass for the headline.
        return is_today and node.closest("header:has(nav)") is not None
    return (
        (is_today and positions.container not in node.ancestors)
        or _is_marked(positions, index)
        or _is_menu_between(node, blocks.nodes[positions.headline][0])
    )


def _is_marked(positions: Positions, index: int) -> bool:
    """Whether a box around the block, which ends before the headline, is marked up as a masthead."""
    boxes, box = positions.story.layout.boxes, positions.story.layout.blocks.box[index]
    for _ in range(_MOST_LEVELS):
        if boxes.end[box] > positions.headline:
            break
        if boxes.element[box].matches(_MASTHEAD):
            return True
        box = boxes.parent[box]
    return False


def _is_menu_between(date: Node, headline: Node) -> bool:
    between = takewhile(lambda node: node is not headline, islice(date.following, _MOST_NODES))
    # Buttons for sharing lead to other sites, or nowhere.
    addresses = (node.attr("href") or "#" for node in between if type(node) is Element and node.tag == "a")
    return sum(":" not in address and address[0] != "#" for address in addresses) >= _FEWEST_MENU_LINKS
