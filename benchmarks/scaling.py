"""Show how extraction's CPU time grows on awkward pages, and whether memory stays level over many pages."""

import json
import time
from contextlib import suppress

import psutil

import newscrawl
from newscrawl.discovery.nesting import NestingError

SENTENCE = "Report {}: the new harbour bridge opened to traffic this morning, three years later than promised."
SIZES = (1_000_000, 10_000_000)
PAGES = 5000

# Each shape is an opening, and a piece that is repeated to fill the page.
SHAPES = {
    "paragraphs": ("<h1>Bridge</h1>", f"<p>{SENTENCE}</p>"),
    "one paragraph": ("<p>", SENTENCE),
    "nested elements": ("", f"<div>{SENTENCE}"),
    "nested lists": ("<ul><li>" * 200, f'<a href="/a">Link</a> {SENTENCE}<br>'),
    "nested tables, refused": ("<table><td>" * 130, f"{SENTENCE}<br>"),
    "table with huge spans": ("<table>", f'<tr><td colspan="{10**12}">{SENTENCE}<td>1'),
    "teasers": ("", f'<article><h2><a href="/a">{SENTENCE}</a></h2><p>{SENTENCE}</p></article>'),
    "long JSON-LD body": (
        f'<script type="application/ld+json">{json.dumps({"articleBody": SENTENCE * 5000})}</script>',
        f"<p>{SENTENCE}</p>",
    ),
}


def filled(opening: str, piece: str, size: int) -> str:
    return opening + "".join(piece.replace("{}", str(number)) for number in range(size // len(piece)))


def seconds_for(html: str) -> float:
    started = time.process_time()
    with suppress(NestingError):
        newscrawl.from_html(html)
    return time.process_time() - started


def main() -> None:
    for number in range(1, PAGES + 1):
        html = filled(f'<h1 class="c{number}">Story {number}</h1>', f"<p>{number} {SENTENCE}</p>", 3000)
        newscrawl.from_html(html, f"https://site{number}.example/news/{number}")
        if number in (PAGES // 10, PAGES):
            print(f"memory after {number} pages: {psutil.Process().memory_info().rss / 1e6:.1f} MB")
    for name, shape in SHAPES.items():
        print(f"{name:<22}", *(f"{size / 1e6:4.0f} MB {seconds_for(filled(*shape, size)):6.2f} s" for size in SIZES))


if __name__ == "__main__":
    main()
