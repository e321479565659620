"""Made-up pages of the kinds that the corpus lacks: front, section, tag and author pages, and plain news items.

Articles and listings share their frames, markup and words, so that only what really separates them can be learned.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from random import Random

from benchmarks.corpus import Label

_SECTIONS = "World Politics Business Sport Culture Science Opinion Local Health Travel Wirtschaft Société Deportes"
_PEOPLE = ("Ada Lindqvist", "Tomás Herrera", "Mei Tanaka", "Jonas Weber", "Priya Nair", "Sam Okafor", "Léa Martin")
_SITES = ("The Daily Courier", "Harbour Post", "Tagesbote", "El Faro", "Valley News", "Metro Wire", "Gazette")
_NOTICES = (
    "© 2024 {site}. All rights reserved.",
    "Copyright {site}",
    "We use cookies to improve your experience. By continuing to browse this site you agree to our use of cookies.",
    "{site} is an independent newspaper, published six days a week and owned by its readers since 1921.",
    "Sign up for our newsletter and get the day's top stories in your inbox every morning.",
)
_ADVERTS = ("Advertisement", "Anzeige", "Sponsored: save 20% on garden furniture this week only.", "Buy now and save!")
_DEAD_ENDS = (
    ("404", "This page does not exist."),
    ("Not Found", "The requested URL was not found on this server."),
    ("Oops! Page not found", "We could not find the page that you asked for.", "Try a search, or go to the home page."),
    ("Seite nicht gefunden", "Die Seite ist leider nicht mehr verfügbar."),
    ("Página no encontrada", "Lo sentimos, la página que busca no existe."),
    ("Page introuvable", "Cette page n'existe pas."),
    ("Access denied", "You do not have permission to view this page."),
    ("Just a moment...", "Enable JavaScript and cookies to continue."),
    ("Sign in", "Enter your email address and password.", "Forgotten your password?"),
    ("Error", "Sorry, something went wrong. Please try again later."),
    ("Contact", "Telephone: 555 0100", "Email: desk@example.org"),
)
_LISTING_KINDS = ("front", "section", "tag", "author", "archive", "search")
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=。)")


@dataclass(frozen=True, slots=True)
class SourceText:
    """The title and paragraphs of a real article, from which pages are made up."""

    title: str
    paragraphs: Sequence[str]


class PageWriter:
    """Writes one page, in one site's manner, from the words of some stories."""

    def __init__(self, random: Random, stories: Sequence[SourceText]) -> None:
        self.random = random
        self.stories = stories
        self.site = random.choice(_SITES)
        self.has_classes = self._chance(0.55)

    def article(self) -> tuple[Label, str]:
        choice, story = self.random.choice, self.random.choice(self.stories)
        source = story.paragraphs if self._chance(0.5) else _sentences(story)
        paragraphs = list(source[: choice((1, 1, 2, 2, 2, 3, 3, 3, 4, 6, 9))])
        title = story.title if self._chance(0.7) else " ".join(story.title.split()[: choice((2, 3, 4))])
        parts = [f"<p>{escape(text)}</p>" for text in paragraphs]
        if len(parts) > 2 and self._chance(0.4):
            at, heading = self.random.randrange(1, len(parts)), " ".join(choice(self.stories).title.split()[:4])
            items = [" ".join(text.split()[: choice((2, 4, 9))]) for text in _sentences(story)[-3:]]
            inserted, markup = choice(
                (
                    ([heading], f"<h2>{escape(heading)}</h2>"),
                    (items, f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"),
                    (items[-1:], f"<blockquote><p>{escape(items[-1])}</p></blockquote>"),
                )
            )
            paragraphs[at:at], parts[at] = inserted, markup + parts[at]
        if self._chance(0.25):
            parts.insert(self.random.randint(1, len(parts)), self._furniture())
        half = len(parts) // 2
        if half and self._chance(0.3):
            advert = f'<div class="{choice(("ad", "advert", "ad-slot", "promo"))}">{choice(_ADVERTS)}</div>'
            text = advert.join(self._box("div", "text part", "".join(each)) for each in (parts[:half], parts[half:]))
        else:
            text = self._maybe_box("div", "article-body entry-content story-text content", "".join(parts))
        byline = self._box(choice(("p", "div")), "byline meta", f"By {choice(_PEOPLE)} {self._date()}")
        opening = (byline, self._box("p", "date", self._date()), "", "")
        main = f"<h1>{escape(title)}</h1>{choice(opening)}{self._figure() * self._chance(0.2)}{text}"
        main = self._maybe_box(choice(("article", "article", "div")), "article post story", main)
        if self._chance(0.3):
            related = f"<h2>{choice(('Related', 'More news', 'Most read'))}</h2>{self.teasers(choice((2, 3, 6)))}"
            main += f'<{(tag := choice(("aside", "div")))} class="{choice(("related", "sidebar"))}">{related}</{tag}>'
        main += self._comments() * self._chance(0.2)
        slug, number = _slug(title), self.random.randrange(1, 10 ** choice((1, 3, 7)))
        path = choice((f"news/{slug}", f"2024/05/14/{slug}/", f"story/{number}", f"{slug}.html", f"?p={number}",
                       f"{self._section().lower()}/{number}.html", f"news/{slug.partition('-')[0]}", "a"))  # fmt: skip
        head = self._declarations(choice(("article", "article", "website")), choice(("NewsArticle", "Article")))
        label = {"url": self._url(path), "text": "\n".join(paragraphs), "title": title, "is_article": True}
        return label, self._page(title, head, main)

    def continued(self) -> tuple[Label, str]:
        """An article that goes on beside the box with its headline, in sections or in a live blog's entries."""
        choice, story = self.random.choice, self.random.choice(self.stories)
        paragraphs = story.paragraphs[:16]
        cut = choice((len(paragraphs) - 1, self.random.randrange(1, len(paragraphs))))
        opening, rest = "".join(f"<p>{escape(text)}</p>" for text in paragraphs[:cut]), paragraphs[cut:]
        tag, name = choice(("div", "section", "article")), choice(("story-text", "article-body", "content"))
        if len(rest) > 2 and self._chance(0.6):
            item, line = choice(("div", "article", "li")), choice(("<p>{}</p>", "<div>{}</div>"))
            clock, entry = choice(("time", "span", "b")), choice(("entry", "live-post", "update"))
            entries = "".join(
                self._box(item, entry, f"<{clock}>1{number % 10}:30</{clock}>{line.format(escape(text))}")
                for number, text in enumerate(rest)
            )
            sequel = self._box("ol" if item == "li" else "div", "liveblog live-feed ticker", entries)
        else:
            advert = f'<div class="ad">{choice(_ADVERTS)}</div>' * self._chance(0.5)
            sequel = advert + self._box(tag, name, "".join(f"<p>{escape(text)}</p>" for text in rest))
        main = self._box(tag, name, f"<h1>{escape(story.title)}</h1>{opening}") + sequel
        main += self._comments() * self._chance(0.3)
        label = {"url": self._url(f"news/{_slug(story.title)}"), "text": "\n".join(paragraphs), "is_article": True}
        return label, self._page(story.title, "", main)

    def listing(self) -> tuple[Label, str]:
        label, title, head, main = self.listing_parts()
        return label, self._page(title, head, main)

    def notice(self) -> tuple[Label, str]:
        title, *texts = self.random.choice(_DEAD_ENDS)
        main = f"<h1>{title}</h1>" + "".join(f"<p>{text}</p>" for text in texts)
        path = self.random.choice(("login", "404", f"news/{_slug(self.random.choice(self.stories).title)}"))
        return {"url": self._url(path), "is_article": False, "kind": "notice"}, self._page(title, "", main)

    def listing_parts(self) -> tuple[Label, str, str, str]:
        """A listing's label, title, declarations and main content."""
        choice = self.random.choice
        kind, section, person = choice(_LISTING_KINDS), self._section(), choice(_PEOPLE)
        topic = " ".join(choice(self.stories).title.split()[: choice((1, 2, 3))])
        title, path = {
            "front": (choice((self.site, f"{self.site}: breaking news, sport and opinion")), choice(("", "", "en/"))),
            "section": (choice((section, f"{section} news")), choice(("", "news/", "category/")) + section.lower()),
            "tag": (choice((topic, f"Tag: {topic}", f"Latest news and analysis about {topic}")),
                    choice(("tag/", "topics/", "thema/", "news/", "")) + _slug(topic)),
            "author": (choice((person, f"Articles by {person}")), choice(("author/", "by/", "team/")) + _slug(person)),
            "archive": ("Archive for May 2024", choice(("2024/05/", "archive/2024-05-14", "news/page/2", "?page=3"))),
            "search": (f"Search results for {topic}", f"search?q={_slug(topic)}"),
        }[kind]  # fmt: skip
        main = f"<h1>{escape(title)}</h1>" * self._chance(0.5 if kind == "front" else 0.9)
        if self._chance({"author": 0.85, "tag": 0.4, "section": 0.3}.get(kind, 0.1)):
            about = "".join(f"<p>{escape(text)}</p>" for text in _sentences(choice(self.stories))[: choice((1, 1, 2))])
            main += self._maybe_box("div", "bio description intro", about)
            main += f"<h2>{choice(('Latest', 'Recent articles'))}</h2>" * self._chance(0.4)
        for _ in range(groups := choice((1, 2, 4)) if kind == "front" else 1):
            heading = f"<h2>{self._section()}</h2>" * (groups > 1)
            main += self._maybe_box("section", "block latest", heading + self.teasers(choice((3, 4, 5, 8, 12, 20))))
        main += self._box("div", "pagination", '<a href="?page=2">Next page</a>') * self._chance(0.4)
        og_type = choice(("website", "website", "article", "profile" if kind == "author" else "website"))
        head = self._declarations(og_type, choice(("CollectionPage", "WebPage", "WebSite", "ItemList")))
        return {"url": self._url(path), "is_article": False, "kind": kind}, title, head, main

    def teasers(self, count: int) -> str:
        choice = self.random.choice
        tag = choice(("article", "div", "li", "td", ""))
        heading = choice(("h2", "h2", "h3", "h3", "h4", "p", "div", "b"))
        name = choice(("teaser", "card", "post", "story", "item", "entry", "article"))
        summary, link = choice(("none", "sentence", "sentence", "cut", "paragraph", "long")), self.random.random()
        dated, pictured, more = self._chance(0.4), self._chance(0.4), self._chance(0.2)
        # Old templates part their lines with breaks.
        line = "<br>{}" if heading == "b" else "<p>{}</p>"
        teasers = []
        for story in self.random.choices(self.stories, k=count):
            anchor, title = f'<a href="/news/{_slug(story.title)}">', escape(story.title)
            texts = {"none": [], "sentence": _sentences(story)[:1], "cut": [story.paragraphs[0][:140] + "…"],
                     "paragraph": story.paragraphs[:1], "long": story.paragraphs[:2]}[summary]  # fmt: skip
            rest = self._box("div", "meta", self._date()) * dated + "".join(line.format(escape(t)) for t in texts)
            if link < 0.15:
                inner = f"{anchor}<{heading}>{title}</{heading}>{rest}</a>"
            elif link < 0.22:
                inner = f"<{heading}>{title}</{heading}>{rest}{anchor}Read more</a>"
            else:
                inner = f"<{heading}>{anchor}{title}</a></{heading}>{rest}" + f"{anchor}Read more</a>" * more
            inner = '<img src="/thumb.jpg">' * pictured + inner
            teasers.append(self._box(tag, name, inner) if tag else f"{inner}<hr>")
        if tag == "td":
            return self._box("table", "list", "".join(f"<tr>{teaser}</tr>" for teaser in teasers))
        return self._box("ul", "list", "".join(teasers)) if tag == "li" else "".join(teasers)

    def _page(self, title: str, head: str, main: str) -> str:
        choice = self.random.choice
        shown = choice((title, f"{title} | {self.site}", f"{title} - {self.site}", self.site, ""))
        if self._chance(0.7):
            links = [f'<a href="/{name.lower()}">{name}</a>' for name in _SECTIONS.split()[: choice((2, 4, 10))]]
            menu = choice((" ".join(links), f"<ul><li>{'<li>'.join(links)}</ul>"))
            header = self._box("header", "masthead", f'<a href="/">{self.site}</a>{self._box("nav", "menu", menu)}')
            notice = choice(_NOTICES).format(site=self.site)
            footer = self._box("footer", "footer", choice((notice, f"<p>{notice}</p>", f"{menu}<p>{notice}</p>")))
            main = choice((header, f"<nav>{menu}</nav>")) + self._maybe_box("main", "main content", main) + footer
        return f"<!doctype html><meta charset=utf-8><title>{escape(shown)}</title>{head}<body>{main}"

    def _declarations(self, og_type: str, schema_type: str) -> str:
        if self._chance(0.55):
            return ""
        entity, is_dated = {"@type": schema_type}, "Article" in schema_type
        if is_dated:
            entity["datePublished"] = "2024-05-14"
        return (
            f'<meta property="og:type" content="{og_type}">' * self._chance(0.7)
            + f'<script type="application/ld+json">{json.dumps(entity)}</script>' * self._chance(0.5)
            + '<meta property="article:published_time" content="2024-05-14">' * self._chance(0.5 if is_dated else 0.03)
        )

    def _box(self, tag: str, names: str, inner: str) -> str:
        name = f' class="{self.random.choice(names.split())}"' * self.has_classes
        return f"<{tag}{name}>{inner}</{tag}>"

    def _maybe_box(self, tag: str, names: str, inner: str) -> str:
        return self._box(tag, names, inner) if self._chance(0.6) else inner

    def _furniture(self) -> str:
        choice = self.random.choice
        link = f'<a href="/other">{escape(choice(self.stories).title)}</a>'
        return choice(
            (
                self._figure(),
                f"<p>{choice(('Read more: ', 'Related: ', 'Lesen Sie auch: ', 'Lire aussi : '))}{link}</p>",
                f'<div class="{choice(("newsletter", "signup", "promo"))}"><p>{_NOTICES[-1]}</p></div>',
            )
        )

    def _comments(self) -> str:
        choice = self.random.choice
        outer, tag = choice((("ol", "li"), ("ul", "li"), ("div", "div"), ("section", "article")))
        stories = self.random.choices(self.stories, k=choice((1, 3, 8, 15)))
        comments = (f"<b>{choice(_PEOPLE)}</b><p>{escape(choice(story.paragraphs))}</p>" for story in stories)
        thread = "".join(f'<{tag} class="comment">{comment}</{tag}>' for comment in comments)
        heading = "<h3>Comments</h3>" * self._chance(0.5)
        return f'<div {choice(("id", "class"))}="comments">{heading}<{outer}>{thread}</{outer}></div>'

    def _figure(self) -> str:
        caption = escape(_sentences(self.random.choice(self.stories))[-1][:120])
        return f'<figure><img src="/photo.jpg"><figcaption>{caption}</figcaption></figure>'

    def _date(self) -> str:
        day = self.random.randint(10, 28)
        return self.random.choice((f'<time datetime="2024-05-{day}">{day} May 2024</time>', f"May {day}, 2024"))

    def _url(self, path: str) -> str:
        return f"https://example.org/{path}"

    def _section(self) -> str:
        return self.random.choice(_SECTIONS.split())

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability


def _sentences(story: SourceText) -> list[str]:
    return [sentence for text in story.paragraphs[:12] for sentence in _SENTENCE_END.split(text) if sentence]


def _slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower())[:8])
