"""An invented newspaper on loopback, with a front page, a feed and a sitemap."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

PAPER = "The Tidewater Post"


class _DemoStory(NamedTuple):
    """One article of the invented newspaper."""

    section: str
    headline: str
    author: str
    paragraphs: tuple[str, ...]

    @property
    def path(self) -> str:
        return f"/{self.section.lower()}/{self.headline.lower().replace(' ', '-')}"


_STORIES = (
    _DemoStory(
        "Local",
        "Harbour bridge reopens after two years of repairs",
        "Ada Marsh",
        (
            "The swing bridge over the inner harbour carried its first bus in two years this morning, three weeks "
            "earlier than the council had promised.",
            "Engineers replaced the main bearing and nearly half of the deck. Shop owners on the east quay, who say "
            "that the detour cost them a third of their trade, met the bus with coffee and a brass band.",
        ),
    ),
    _DemoStory(
        "Business",
        "Oyster farmers report their best season in a decade",
        "Tomas Reed",
        (
            "A mild spring and cleaner water have given the estuary's eleven oyster farms their largest harvest since "
            "the growers' cooperative began to keep records.",
            "Prices have held up because most of the extra catch goes abroad. The cooperative will spend the surplus "
            "on a shared hatchery, which should open next autumn.",
        ),
    ),
    _DemoStory(
        "Culture",
        "Library finds a lost sea chart behind a bookcase",
        "Ines Calloway",
        (
            "Builders at the town library have uncovered a hand-coloured chart of the bay that was reported missing "
            "more than ninety years ago.",
            "The chart shows two sandbanks and a village that the sea has since taken. It will go on show in the "
            "reading room once a conservator has flattened it.",
        ),
    ),
    _DemoStory(
        "Sport",
        "Rowers win the coastal cup by half a length",
        "Bo Lindqvist",
        (
            "The women's crew of the Tidewater rowing club came from fourth place at the last buoy to win the coastal "
            "cup in a rising wind.",
            "It is the club's first title in nineteen years. Its coach said afterwards that the crew had trained all "
            "winter in worse weather, and had been hoping for rain as well.",
        ),
    ),
    _DemoStory(
        "Science",
        "Seals return to the northern sandbank",
        "Ada Marsh",
        (
            "Volunteers counted forty-two grey seals on the northern sandbank at the weekend, where there were none "
            "five years ago.",
            "Biologists credit the ban on fixed nets in the outer bay. They ask people in boats to keep three hundred "
            "metres away until the pups can swim.",
        ),
    ),
)


@contextmanager
def newspaper() -> Iterator[str]:
    """Serve the paper, and give its address."""
    files: dict[str, tuple[str, str]] = {}

    class PaperHandler(BaseHTTPRequestHandler):
        """Serves the newspaper's pages."""

        def do_GET(self) -> None:
            media_type, text = files.get(self.path, ("text/plain", "Not found"))
            self.send_response(200 if self.path in files else 404)
            self.send_header("Content-Type", f"{media_type}; charset=utf-8")
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), PaperHandler) as server:
        root = f"http://127.0.0.1:{server.server_port}"
        files.update(_files(root))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"{root}/"
        finally:
            server.shutdown()


def _files(root: str) -> dict[str, tuple[str, str]]:
    morning = datetime.now(UTC).replace(hour=7, minute=30, second=0, microsecond=0)
    dated = [(story, morning - timedelta(days=age)) for age, story in enumerate(_STORIES, 1)]
    teasers = "".join(f'<h2><a href="{story.path}">{story.headline}</a></h2>' for story in _STORIES)
    items = "".join(
        f"<item><title>{story.headline}</title><link>{root}{story.path}</link>"
        f"<pubDate>{format_datetime(published)}</pubDate></item>"
        for story, published in dated[:3]
    )
    entries = "".join(f"<url><loc>{root}{path}</loc></url>" for path in ("/", *(story.path for story in _STORIES)))
    return {
        "/": ("text/html", _page(PAPER, '<link rel="alternate" type="application/rss+xml" href="/feed">', teasers)),
        "/robots.txt": ("text/plain", f"User-agent: *\nAllow: /\nSitemap: {root}/sitemap.xml\n"),
        "/feed": ("application/rss+xml", f'<rss version="2.0"><channel><title>{PAPER}</title>{items}</channel></rss>'),
        "/sitemap.xml": ("text/xml", f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'),
    } | {story.path: ("text/html", _article(story, published)) for story, published in dated}


def _article(story: _DemoStory, published: datetime) -> str:
    head = f'<meta property="og:type" content="article"><meta property="article:section" content="{story.section}">'
    text = "".join(f"<p>{paragraph}</p>" for paragraph in story.paragraphs)
    body = (
        f'<article><h1>{story.headline}</h1><p class="byline">By <a rel="author">{story.author}</a>, '
        f'<time datetime="{published.isoformat()}">{published:%d %B %Y}</time></p>{text}</article>'
        '<aside><a href="/subscribe">Subscribe today and get a free tide table</a></aside>'
    )
    return _page(f"{story.headline} | {PAPER}", head, body)


def _page(title: str, head: str, body: str) -> str:
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head><body>'
        f'<nav><a href="/">{PAPER}</a></nav><main>{body}</main><footer>All invented.</footer></body></html>'
    )
