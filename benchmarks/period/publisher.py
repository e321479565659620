"""Puts together the pages, lists, feeds and sitemaps of an invented site."""

import calendar
import gzip
import json
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime
from itertools import groupby
from random import Random

from benchmarks import rig
from benchmarks.period.languages import Language
from benchmarks.period.serving import Reply, Site, from_pages, redirect, reply
from benchmarks.period.stories import Period, Story, year_of_stories
from benchmarks.period.theme import Theme, items, link

XML = "application/xml; charset=utf-8"
BUTTONS = [
    '<button type="button" class="load-more" data-url="{path}">{label}</button>',
    '<a class="btn js-more" href="#" data-href="{path}">{label}</a>',
    '<div class="more"><button hx-get="{path}" hx-target="closest div" hx-swap="outerHTML">{label}</button></div>',
    '<div class="btn btn-block" role="button" data-next-page="{path}">{label}</div>',
]
Stamp = Callable[[Story], datetime | None]
Paging = Callable[[str, str, list[Story]], None]


def published(story: Story) -> datetime:
    return story.published


def chunks(stories: list[Story], size: int) -> list[list[Story]]:
    return [stories[at : at + size] for at in range(0, len(stories), size)]


class Publisher:
    """A site being built. A list is published by one of the methods that take its path, heading and stories."""

    def __init__(self, name: str, words: Language, random: Random, period: Period) -> None:
        self.random, self.period = random, period
        self.now = datetime.combine(period.today, datetime.min.time(), UTC)
        self.stories = year_of_stories(words, random, period.today)
        host = f"{random.choice(['', 'www.'])}{name}.example"
        self.theme = Theme(host, words, self.stories, random, period.today)
        self.sticky = [random.choice(self.stories[30:])]
        self.has_related = random.random() < 0.7
        self.pages: dict[str, Reply] = {}
        self.captures: list[tuple[str, datetime, Reply]] = []
        self.missing = reply(
            self.theme.page(self.theme.missing_label, f"<h1>{self.theme.missing_label}</h1>"), status=404
        )
        self.site = Site(name, host, self.stories, {}, from_pages(self.pages, self.missing))
        self.pages["/robots.txt"] = reply("User-agent: *\nDisallow: /admin/\nDisallow: /search\n", "text/plain")

    def publish(
        self, front: Paging | None = None, sections: Paging | None = None, topics: Paging | None = None
    ) -> None:
        """Publishes the stories and the lists. A list shows only its first page unless its paging is given."""
        theme, stories = self.theme, self.stories
        for at, story in enumerate(stories):
            earlier = [each for each in stories[at + 1 : at + 30] if each.section == story.section]
            related = theme.box("related", theme.related_label, earlier[: 3 * self.has_related])
            self.put_story(
                theme.path(story),
                story,
                theme.page(story.title, theme.article(story) + related, theme.article_head(story)),
            )
        for (label, path), text in zip(theme.static.items(), theme.words.notices.split("|"), strict=True):
            self.pages[path] = reply(
                theme.page(label, f'<h1>{label}</h1><div class="page-content"><p>{text}</p></div>')
            )
        (front or self.first_page)("/", theme.home, stories)
        for name, path in theme.sections.items():
            (sections or self.first_page)(path, name, [each for each in stories if each.section == name])
        for name, path in (theme.tags | theme.authors).items():
            (topics or self.first_page)(path, name, [each for each in stories if name in (*each.tags, each.author)])

    def put_story(self, path: str, story: Story, html: str) -> None:
        self.pages[path], self.site.addresses[path] = reply(html), story

    def first_page(self, base: str, heading: str, stories: list[Story]) -> None:
        self._put_list(base, heading, stories[: self.theme.page_size])

    def numbered(self, base: str, heading: str, stories: list[Story]) -> None:
        self._put_pages(lambda number: self.theme.page_path(base, number), heading, stories, self.theme.numbered_pager)

    def older(self, base: str, heading: str, stories: list[Story]) -> None:
        self._put_pages(lambda number: self.theme.page_path(base, number), heading, stories, self.theme.older_pager)

    def older_by_cursor(self, base: str, heading: str, stories: list[Story]) -> None:
        paths = [base, *(f"{base}?before={self.random.getrandbits(64):x}" for _ in stories)]
        self._put_pages(lambda number: paths[number - 1], heading, stories, self.theme.older_pager)

    def load_more(self, answer: str) -> Paging:
        """Lists that go on by a button, which fetches `html`, `html-in-json` or `json`."""
        theme, button = self.theme, self.random.choice(BUTTONS if answer == "html" else BUTTONS[:2])
        address = self.random.choice(
            ["/ajax/more?list={}&page={}", "/api/lists/{}/{}", "/more.php?cat={}&offset={offset}"]
        )

        def put(base: str, heading: str, stories: list[Story]) -> None:
            name, parts = base.strip("/").rpartition("/")[2] or "latest", chunks(stories, theme.page_size)
            paths = [address.format(name, at + 1, offset=at * theme.page_size) for at in range(len(parts))]
            for at, (part, following) in enumerate(zip(parts, [*paths[1:], None], strict=True)):
                more = button.format(path=following.replace("&", "&amp;"), label=theme.more) if following else ""
                if at == 0:
                    self._put_list(base, heading, part, more)
                if answer == "html":
                    self.pages[paths[at]] = reply(theme.cards(part) + more)
                    continue
                rows = [
                    {"id": s.number, "title": s.title, "url": theme.path(s), "date": s.published.isoformat()}
                    for s in part
                ]
                data = {"items": rows, "next": following}
                if answer == "html-in-json":
                    data = {"success": True, "html": theme.cards(part), "has_more": bool(following)}
                self.pages[paths[at]] = reply(json.dumps(data).replace("/", r"\/"), "application/json")

        return put

    def calendar(self) -> None:
        """An archive that opens on this month. Each month is a table of days, with links to its neighbours."""
        theme = self.theme
        base = theme.archive = f"/{theme.archive_word}/"
        month_path, day_path = self.random.choice(
            [
                ("{:%Y/%m}/", "{:%Y/%m/%d}/"),
                ("?month={:%Y-%m}", "?date={:%Y-%m-%d}"),
                ("{:%m-%Y}.html", "{:%d-%m-%Y}.html"),
            ]
        )
        days = {day: list(group) for day, group in groupby(self.stories, lambda story: story.day)}
        months = sorted({day.replace(day=1) for day in days})
        lists_months = self.random.random() < 0.5

        def cell(month: date, number: int) -> str:
            day = month.replace(day=number or 1)
            return f"<td>{link(base + day_path.format(day), number) if number and day in days else number or ''}</td>"

        for at, month in enumerate(months):
            weeks = calendar.monthcalendar(month.year, month.month)
            rows = "".join(f"<tr>{''.join(cell(month, number) for number in week)}</tr>" for week in weeks)
            others = {"«": months[:at][-1:], "»": months[at + 1 : at + 2]}
            steps = [link(base + month_path.format(each), sign) for sign, near in others.items() for each in near]
            steps += [link(base + month_path.format(each), f"{each:%m/%Y}") for each in months if lists_months]
            table = f'<table class="calendar"><caption>{month:%m/%Y}</caption>{rows}</table><ul>{items(steps)}</ul>'
            page = reply(theme.page(theme.archive_label, f"<h1>{theme.archive_label}</h1>{table}"))
            self.pages[base] = self.pages[base + month_path.format(month)] = page
            for day in (day for day in days if day.replace(day=1) == month):
                self._put_list(
                    base + day_path.format(day), f"{theme.archive_label}: {theme.day(day)}", days[day], table
                )

    def feed(self, size: int = 20, stamp: Stamp = published, is_paged: bool = False) -> None:
        theme = self.theme
        base = theme.feed = self.random.choice(["/feed/", "/rss.xml", "/rss/news", "/atom.xml"])
        parts = chunks(self.stories, size)[: None if is_paged else 1]
        for number, part in enumerate(parts, 1):
            entries = [(story, theme.origin + theme.path(story), stamp(story)) for story in part]
            following = f'link rel="next" href="{theme.origin}{base}?page={number + 1}"' if number < len(parts) else ""
            if "atom" in base:
                text = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>{theme.name}</title><id>{theme.origin}/</id>'
                text += f"<updated>{self.now.isoformat()}</updated>" + (following and f"<{following}/>")
                text += "".join(
                    f'\n<entry><title>{story.title}</title><link href="{url}"/><id>{url}</id>'
                    f"<published>{at.isoformat()}</published><updated>{at.isoformat()}</updated>"
                    f"<summary>{story.standfirst}</summary></entry>"
                    for story, url, at in entries
                )
                text += "</feed>"
            else:
                text = (
                    f'<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>{theme.name}</title>'
                )
                text += f"<link>{theme.origin}/</link><description/>" + (following and f"<atom:{following}/>")
                text += "".join(
                    f"\n<item><title>{story.title}</title><link>{url}</link><guid>{url}</guid><pubDate>"
                    f"{format_datetime(at)}</pubDate><description>{story.standfirst}</description></item>"
                    for story, url, at in entries
                )
                text += "</channel></rss>"
            path = base if number == 1 else f"{base}?page={number}"
            self.pages[path] = reply(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}', XML)

    def sitemap(self, stories: list[Story], stamp: Stamp = published, index_stamp: Stamp | None = None) -> None:
        """Lists the published addresses of these stories: in one file, by month, or in numbered parts."""
        layout = "parts" if index_stamp else self.random.choice(["single", "months", "parts"])
        form = self.random.choice(["{:%Y-%m-%d}", "{:%Y-%m-%dT%H:%M:%S}+00:00"])
        suffix = self.random.choice([".xml", ".xml", ".xml.gz"])

        def entry(tag: str, path: str, at: datetime | None = None) -> str:
            lastmod = f"<lastmod>{form.format(at.astimezone(UTC))}</lastmod>" if at else ""
            return f"\n<{tag}><loc>{self.theme.origin}{path.replace('&', '&amp;')}</loc>{lastmod}</{tag}>"

        def entries(part: list[Story]) -> list[str]:
            listed = set(part)
            return [entry("url", path, stamp(story)) for path, story in self.site.addresses.items() if story in listed]

        others = [entry("url", path) for path in ("/", *self.theme.sections.values(), *self.theme.static.values())]
        if layout == "single":
            return self._put_sitemap("/sitemap.xml", rig.sitemap(others + entries(stories)))
        parts = {f"/post-sitemap{at}": part[::-1] for at, part in enumerate(chunks(stories[::-1], 100), 1)}
        if layout == "months":
            parts = {path: list(part) for path, part in groupby(stories, lambda story: f"/sitemaps/{story.day:%Y-%m}")}
        index = [entry("sitemap", "/page-sitemap.xml")]
        self.pages["/page-sitemap.xml"] = reply(rig.sitemap(others), XML)
        for path, part in parts.items():
            plain = reply(rig.sitemap(entries(part)), XML)
            packed = Reply(gzip.compress(plain.body), {"Content-Type": "application/x-gzip"})
            self.pages[path + suffix] = plain if suffix == ".xml" else packed
            index.append(entry("sitemap", path + suffix, (index_stamp or stamp)(part[0])))
        return self._put_sitemap(
            self.random.choice(["/sitemap.xml", "/sitemap_index.xml"]), rig.sitemap(index, "sitemapindex")
        )

    def news_sitemap(self) -> None:
        theme = self.theme
        entries = (
            f"\n<url><loc>{theme.origin}{theme.path(story)}</loc><news:news><news:publication><news:name>{theme.name}"
            f"</news:name><news:language>{theme.words.code}</news:language></news:publication><news:publication_date>"
            f"{story.published.isoformat()}</news:publication_date><news:title>{story.title}</news:title></news:news></url>"
            for story in self.stories
            if story.published > self.now - timedelta(2)
        )
        namespace = '<urlset xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
        self._put_sitemap("/sitemap-news.xml", rig.sitemap(entries).replace("<urlset", namespace))

    def copies(self) -> None:
        """Gives each story an AMP page, which names the original, and a print page, which does not."""
        theme = self.theme
        amp = self.random.choice(["{path}/amp/", "/amp{path}", "{path}?amp=1"])
        printed = self.random.choice(["{path}/print/", "/print{path}", "{path}?print=1"])
        for story in self.stories:
            own = theme.path(story)
            amp_path, print_path = (each.format(path=own).replace("//", "/") for each in (amp, printed))
            html = self.pages[own].body.decode().replace("</head>", f'<link rel="amphtml" href="{amp_path}"></head>')
            self.put_story(own, story, html.replace('<ul class="tags">', link(print_path, "⎙") + '<ul class="tags">'))
            light = theme.bare_page(story.title, theme.article(story), theme.article_head(story))
            self.put_story(amp_path, story, light.replace("<html", "<html amp"))
            self.put_story(print_path, story, theme.bare_page(story.title, theme.article(story)))

    def capture(self) -> None:
        """Captures the site as an archive would: most stories within days, some weeks later, and lists often."""
        self.pages["/static/site.css"] = reply("body { margin: 0 }", "text/css")
        for path, page in self.pages.items():
            story = self.site.addresses.get(path)
            for at in self._capture_times(story):
                self.captures.append((path, min(at, self.now), page))
            if story:
                self.captures.append((f"/img/{story.number}.jpg", story.published, reply("JFIF", "image/jpeg")))

    def delete(self, stories: list[Story], leaves_redirect: bool) -> None:
        """Takes stories off the site. The archive has also seen some of them gone."""
        gone = set(stories)
        self.stories = [story for story in self.stories if story not in gone]
        self.sticky, self.theme.most_read = self.stories[30:31], self.stories[:10:2]
        self.pages.clear()
        for story in stories:
            path = self.theme.path(story)
            self.pages[path] = redirect(f"{self.theme.origin}/") if leaves_redirect else self.missing
            if self.random.random() < 0.3:
                self.captures.append((path, self.now + timedelta(seconds=1), self.pages[path]))

    def _capture_times(self, story: Story | None) -> Iterator[datetime]:
        if not story:
            yield from (self.now - timedelta(self.random.uniform(0, 365)) for _ in range(4))
            return
        first = story.published + timedelta(self.random.uniform(0, self.random.choices([1, 7, 40], [7, 2, 1])[0]))
        yield first
        if self.random.random() < 0.4:
            yield first + timedelta(self.random.uniform(1, 90))

    def _put_list(self, path: str, heading: str, stories: list[Story], pager: str = "") -> None:
        pinned = f'<div class="featured">{self.theme.cards(self.sticky)}</div>' if path == "/" else ""
        self.pages[path] = reply(
            self.theme.page(heading, f"<h1>{heading}</h1>{pinned}{self.theme.teasers(stories)}{pager}")
        )

    def _put_pages(
        self, path: Callable[[int], str], heading: str, stories: list[Story], pager: Callable[..., str]
    ) -> None:
        parts = chunks(stories, self.theme.page_size)
        for number, part in enumerate(parts, 1):
            self._put_list(path(number), heading, part, pager(path, number, len(parts)))

    def _put_sitemap(self, path: str, text: str) -> None:
        self.pages[path] = reply(text, XML)
        if path != "/sitemap.xml" or self.random.random() < 0.7:
            self.pages["/robots.txt"] = reply(
                f"User-agent: *\nDisallow: /admin/\nSitemap: {self.theme.origin}{path}\n", "text/plain"
            )
