"""The addresses and the markup of an invented site, drawn from the habits of real ones."""

import json
from collections.abc import Callable
from datetime import date
from random import Random

from benchmarks.period.languages import Language
from benchmarks.period.stories import Story, Writer, slug_of

UNDATED_PATHS = [
    "/{section}/{slug}/",
    "/{section}/{slug}-{number}.html",
    "/{section}/{slug}-id{number}",
    "/news/{number}/{slug}",
    "/{slug}/",
    "/articles/{number}",
    "/story.php?id={number}",
]
DATED_PATHS = ["/{at:%Y/%m/%d}/{slug}/", "/{at:%Y/%m}/{slug}.html", "/{section}/{at:%Y%m%d}/{slug}.html"]
LATER_PAGES = [
    "{base}{word}/{number}/",
    "{base}?page={number}",
    "{base}?page={from_zero}",
    "{base}?start={offset}",
    "{base}?{word}={number}",
    "{base}?PAGEN_1={number}",
    "{base}index_{number}.html",
]
TEASERS = [
    (
        '<div class="teasers">{}</div>',
        '<article class="teaser"><a href="{path}"><img src="/img/{number}.jpg" alt=""></a>{kicker}'
        '<h2 class="teaser__title"><a href="{path}">{title}</a></h2><p>{standfirst}</p>{date}</article>',
    ),
    ('<ul class="news-list">{}</ul>', '<li>{date} <a href="{path}">{title}</a> {kicker}</li>'),
    (
        '<div class="view-content">{}</div>',
        '<div class="views-row"><div class="views-field views-field-title"><span class="field-content">'
        '<a href="{path}">{title}</a></span></div><div class="views-field views-field-created">{date}</div>'
        '<div class="views-field views-field-body">{standfirst}</div></div>',
    ),
    (
        '<div class="grid gap-4 md:grid-cols-3">{}</div>',
        '<div class="css-1x9k2m"><a class="block" href="{path}"><h3 class="text-lg font-bold">{title}</h3>'
        '<p class="mt-2">{standfirst}</p></a><div class="text-sm">{byline} · {date}</div></div>',
    ),
]
ARTICLES = [
    '<article class="post"><header><h1 class="entry-title">{title}</h1><p class="lead">{standfirst}</p>'
    '<div class="entry-meta">{byline} {date}</div></header><div class="entry-content">{text}</div>{tags}</article>',
    '<div class="story"><h1>{title}</h1><div class="story-info">{date} | {byline}</div>'
    '<div class="story-intro">{standfirst}</div><div class="story-body">{text}</div>{tags}</div>',
    '<article><h1 class="text-3xl">{title}</h1><p class="text-xl">{standfirst}</p><div class="flex">{byline}{date}'
    '</div><figure><img src="/img/{number}.jpg" alt=""></figure><section class="prose">{text}</section>'
    "{tags}</article>",
]
LAYOUTS = [
    '<header class="site-header">{masthead}<nav><ul class="menu">{menu}</ul></nav></header><main>{main}</main>'
    '<aside class="sidebar">{side}</aside><footer><ul>{foot}</ul></footer>',
    '<div id="top">{masthead}<ul id="nav">{menu}</ul></div><div id="wrap"><div id="left">{side}</div>'
    '<div id="content">{main}</div></div><div id="bottom"><ul>{foot}</ul></div>',
]


def link(path: str, label: object, attributes: str = "") -> str:
    return f'<a href="{path}"{attributes}>{label}</a>'


def items(parts: list[str]) -> str:
    return "".join(f"<li>{part}</li>" for part in parts)


class Theme:
    """One site's choices of address, date format and markup. A kind of site may overrule them before it is built."""

    def __init__(self, host: str, words: Language, stories: list[Story], random: Random, today: date) -> None:
        self.origin, self.words, self.today = f"http://{host}", words, today
        self.name = f"{Writer(words, random).name()} {random.choice(['24', 'Online', 'Post', 'Journal'])}"
        self.story_path = random.choice(UNDATED_PATHS + DATED_PATHS)
        self.later_page = random.choice(LATER_PAGES)
        self.page_size = random.choice([10, 10, 12, 15, 20])
        self.has_dated_teasers = True
        self.feed: str | None = None
        self.archive: str | None = None
        self.most_read = random.sample(stories[:25], 5)
        self.next, self.older, self.more = (
            random.choice(each.split("|")) for each in (words.next, words.older, words.more)
        )
        self._date_format = random.choice(words.dates.split("|"))
        self._has_time_tags, self._has_rel, self._shows_last = (random.random() < 0.5 for _ in range(3))
        self._metadata = random.choice(["json-ld", "json-ld", "open-graph", "open-graph", "none"])
        self._teasers, self._article, self._layout = map(random.choice, (TEASERS, ARTICLES, LAYOUTS))
        self._pager_class = random.choice(["pagination", "pager", "nav-links", "flex justify-center"])
        self.page_word, self.archive_word, tag, author, *static = words.paths.split("|")
        self.home, self.archive_label, *labels = words.menu.split("|")
        self.static = {label: f"/{path}/" for label, path in zip(labels, static, strict=True)}
        self.most_read_label, self.related_label, self.missing_label = words.boxes.split("|")
        plain = ["region", "politics", "economy", "sport", "culture"]
        self._slugs = {name: slug_of(name) or plain[at] for at, name in enumerate(words.sections.split("|"))}
        prefix = random.choice(["", "", "/category"])
        self.sections = {name: f"{prefix}/{slug}/" for name, slug in self._slugs.items()}
        self.tags = {name: f"/{tag}/{slug_of(name) or at}/" for at, name in enumerate(words.tags.split("|"), 1)}
        names = sorted({story.author for story in stories})
        self.authors = {name: f"/{author}/{slug_of(name) or at}/" for at, name in enumerate(names, 1)}

    def path(self, story: Story) -> str:
        section = self._slugs[story.section]
        return self.story_path.format(section=section, slug=story.slug, number=story.number, at=story.published)

    def page_path(self, base: str, number: int) -> str:
        counts = {"number": number, "from_zero": number - 1, "offset": (number - 1) * self.page_size}
        return base if number == 1 else self.later_page.format(base=base, word=self.page_word, **counts)

    def day(self, day: date) -> str:
        month = self.words.months.split("|")[day.month - 1]
        return self._date_format.format(y=day.year, m=day.month, d=day.day, month=month)

    def page(self, title: str, main: str, head: str = "") -> str:
        menu = [link("/", self.home), *(link(path, name) for name, path in self.sections.items())]
        foot = [link(path, label) for label, path in self.static.items()]
        foot += [link(self.archive, self.archive_label)] if self.archive else []
        if self.feed:
            kind = "atom" if "atom" in self.feed else "rss"
            head += f'<link rel="alternate" type="application/{kind}+xml" title="{self.name}" href="{self.feed}">'
            foot.append(link(self.feed, "RSS"))
        body = self._layout.format(
            masthead=f'<a class="logo" href="/">{self.name}</a><span class="today">{self.day(self.today)}</span>',
            menu=items(menu),
            main=main,
            side=self.box("most-read", self.most_read_label, self.most_read),
            foot=items([*foot, f"© 2009–{self.today.year} {self.name}"]),
        )
        return self.bare_page(title, body, head + '<link rel="stylesheet" href="/static/site.css">')

    def bare_page(self, title: str, body: str, head: str = "") -> str:
        return (
            f'<!DOCTYPE html>\n<html lang="{self.words.code}"><head><meta charset="utf-8">'
            f"<title>{title} | {self.name}</title>{head}</head>\n<body>{body}</body></html>"
        )

    def box(self, kind: str, heading: str, stories: list[Story]) -> str:
        links = items([link(self.path(story), story.title) for story in stories])
        return f'<div class="{kind}"><h3>{heading}</h3><ol>{links}</ol></div>' if stories else ""

    def cards(self, stories: list[Story]) -> str:
        shown = {} if self.has_dated_teasers else {"date": ""}
        return "\n".join(self._teasers[1].format_map(self._fields(story) | shown) for story in stories)

    def teasers(self, stories: list[Story]) -> str:
        return self._teasers[0].format(self.cards(stories))

    def article(self, story: Story) -> str:
        text = "\n".join(f"<p>{paragraph}</p>" for paragraph in story.paragraphs)
        tags = items([link(self.tags[tag], tag, ' rel="tag"') for tag in story.tags])
        return self._article.format(text=text, tags=f'<ul class="tags">{tags}</ul>', **self._fields(story))

    def article_head(self, story: Story) -> str:
        head = f'<meta name="description" content="{story.standfirst}">'
        head += f'<link rel="canonical" href="{self.origin}{self.path(story)}">'
        if self._metadata == "json-ld":
            data = {"@context": "https://schema.org", "@type": "NewsArticle", "headline": story.title}
            data |= {"datePublished": story.published.isoformat(), "author": {"@type": "Person", "name": story.author}}
            head += f'<script type="application/ld+json">{json.dumps(data)}</script>'
        if self._metadata == "open-graph":
            head += f'<meta property="article:published_time" content="{story.published.isoformat()}">'
        if self._metadata != "none":
            head += f'<meta property="og:type" content="article"><meta property="og:title" content="{story.title}">'
        return head

    def numbered_pager(self, path: Callable[[int], str], number: int, last: int) -> str:
        near = range(max(1, number - 2), min(last, number + 2) + 1)
        parts = [link(path(number - 1), self.words.previous, ' rel="prev"' * self._has_rel)] if number > 1 else []
        parts += [f'<span class="current">{each}</span>' if each == number else link(path(each), each) for each in near]
        parts += ["…", link(path(last), last)] if self._shows_last and last not in near else []
        parts += [link(path(number + 1), self.next, ' rel="next"' * self._has_rel)] if number < last else []
        return f'<ul class="{self._pager_class}">{items(parts)}</ul>'

    def older_pager(self, path: Callable[[int], str], number: int, last: int) -> str:
        older = link(path(number + 1), self.older) if number < last else ""
        newer = link(path(number - 1), self.words.newer) if number > 1 else ""
        return f'<div class="{self._pager_class}"><div class="left">{older}</div><div class="right">{newer}</div></div>'

    def _fields(self, story: Story) -> dict[str, object]:
        shown = f"{self.day(story.day)} {story.published:%H:%M}"
        stamp = f'<time datetime="{story.published.isoformat()}">{shown}</time>'
        return {
            "path": self.path(story),
            "number": story.number,
            "title": story.title,
            "standfirst": story.standfirst,
            "kicker": link(self.sections[story.section], story.section, ' class="kicker"'),
            "byline": link(self.authors[story.author], story.author, ' class="author"'),
            "date": stamp if self._has_time_tags else f'<span class="date">{shown}</span>',
        }
