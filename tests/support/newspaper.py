"""A site with one story a day, and the lists that such sites have."""

import json
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from support.pages import article, feed, headline
from support.web import Answer

TODAY = datetime.now(UTC).date()
PAGE_SIZE = 8
SECTIONS = ("harbour", "council", "sport")


def day(age):
    return TODAY - timedelta(days=age)


def period(newest, oldest):
    """The options for the stories of these ages in days, both included."""
    return "--since", str(day(oldest)), "--until", str(day(newest))


def path(age):
    return f"/{SECTIONS[age % len(SECTIONS)]}/s{(age * 7919) % 10007}"


def paths(newest, oldest):
    return sorted(map(path, range(newest, oldest + 1)))


def teasers(ages, dated=False):
    return "".join(
        f'<article><h2><a href="{path(age)}">{headline(age)}</a></h2>'
        + (f'<time datetime="{day(age)}"></time>' if dated else "")
        + '<a href="/author/kim">Kim Berg</a></article>'
        for age in ages
    )


class Newspaper:
    """A story is named by its age in days. Only the stories are served until a test adds lists."""

    def __init__(self, web, days=200):
        self.web, self.ages = web, list(range(days))
        self.head, self.menu = "", ""
        for age in self.ages:
            self.publish(age)

    def publish(self, age, dated=None):
        self.web[path(age)] = article(age, published=f"{day(age if dated is None else dated)}T00:00:01Z")

    def page(self, content):
        popular = "".join(f'<li><a href="{path(age)}">{headline(age)}</a>' for age in self.ages[3::45])
        return (
            f'<!doctype html><html lang="en"><head><title>Gazette</title>{self.head}</head><body><nav>{self.menu}</nav>'
            f'<div>{content}</div><div class="box"><ol>{popular}</ol></div></body></html>'
        )

    def with_feed(self, ages=range(5)):
        self.web["/rss"] = feed((self.web.url(path(age)), f"{day(age)}T00:00:01Z") for age in ages)
        self.head += '<link rel="alternate" type="application/rss+xml" href="/rss">'
        return self

    def with_front(self, content=""):
        self.web["/"] = self.page(teasers(self.ages[:PAGE_SIZE]) + content)
        return self

    def with_list(self, address, ages=None, dated=False, label="Older", most_pages=None):
        """`address` gives that of each page, from its number and the stories before it."""
        ages = self.ages if ages is None else ages
        starts = range(0, len(ages), PAGE_SIZE)[:most_pages]
        urls = [address(number, ages[:start]) for number, start in enumerate(starts, 1)]
        for url, start, onward in zip(urls, starts, [*urls[1:], None], strict=True):
            link = f'<a href="{onward}">{label}</a>' if onward else ""
            self.web[url] = self.page(teasers(ages[start : start + PAGE_SIZE], dated) + link)
        return self

    def with_sections(self, names=SECTIONS, **options):
        self.menu = "".join(f'<a href="/{name}/">{name}</a>' for name in SECTIONS)
        for name in names:
            ages = [age for age in self.ages if path(age).startswith(f"/{name}/")]
            self.with_list(numbered(f"/{name}/"), ages, **options)
        return self

    def with_endpoint(self, answer):
        """Serves `/more?…` with what `answer` makes of the parameters, as HTML or as JSON."""
        otherwise = self.web.otherwise

        def serve(handler):
            parts = urlsplit(handler.path)
            if parts.path != "/more":
                return otherwise
            body = answer({name: values[0] for name, values in parse_qs(parts.query).items()})
            return body if isinstance(body, str) else Answer(json.dumps(body), content_type="application/json")

        self.web.otherwise = serve
        return self


def numbered(first="/"):
    return lambda number, _: first if number == 1 else f"{first}page/{number}/"


def by_cursor(number, before):
    return f"/?before=c{before[-1] * 31}x" if before else "/"
