"""A stand-in for WordPress's posts endpoint, written from the REST API handbook."""

import json
import random
from datetime import datetime, timedelta
from urllib.parse import parse_qsl, urlsplit

from support.pages import article, headline, sentences
from support.web import Answer

ZONE = timedelta(hours=2)
FIRST_DAY = datetime(2024, 3, 1, 9)
CATEGORIES = {3: "Ports &amp; ships", 4: "Schools"}


class WordPress:
    def __init__(self, web, pretty=True, advertised=True, ignores=()):
        self.web, self.pretty, self.ignores = web, pretty, ignores
        self.posts, self.queries = {}, []
        self.is_newest_first, self.protected = True, set()
        self.before_answer = lambda: None
        root = web.url("/wp-json/" if pretty else "/index.php?rest_route=/")
        self.home = f'<!doctype html><link rel="https://api.w.org/" href="{root}">' if advertised else "<!doctype html>"
        web.otherwise = self._answer

    def publish(self, numbers, date=None, modified=None, text=None):
        """By default, post n is published n hours after the first day."""
        for number in numbers:
            published = date or FIRST_DAY + timedelta(hours=number)
            self.posts[number] = {"id": number, "date": published, "modified": modified or published, "text": text}
            self.web[f"/news/{number}"] = article(number, published=None, text=text)

    def _answer(self, handler):
        address = urlsplit(handler.path)
        query = dict(parse_qsl(address.query))
        if query.get("rest_route") != "/wp/v2/posts" and not (self.pretty and address.path == "/wp-json/wp/v2/posts"):
            return self.home if address.path == "/" else Answer("Not found", 404)
        self.queries.append(query)
        if answer := self.before_answer():
            return answer
        query = {name: value for name, value in query.items() if name not in self.ignores}
        size, offset = int(query.get("per_page", 10)), int(query.get("offset", 0))
        if not 1 <= size <= 100:
            return Answer('{"code": "rest_invalid_param"}', 400)
        posts = [post for post in self.posts.values() if self._matches(post, query)]
        # The database orders posts of one second as it likes.
        random.Random(len(self.queries)).shuffle(posts)
        posts.sort(
            key=lambda post: post[query.get("orderby", "date")],
            reverse=self.is_newest_first and query.get("order") != "asc",
        )
        page = [self._shown(post, query) for post in posts[offset : offset + size]]
        return Answer(json.dumps(page), content_type="application/json; charset=UTF-8")

    @staticmethod
    def _matches(post, query):
        def time(name, otherwise):
            return datetime.fromisoformat(query[name]) if name in query else otherwise

        return (
            time("after", datetime.min) < post["date"] < time("before", datetime.max)
            and time("modified_after", datetime.min) < post["modified"] < time("modified_before", datetime.max)
            and str(3 + post["id"] % 2) in query.get("categories", "3,4").split(",")
        )

    def _shown(self, post, query):
        number = post["id"]
        sizes = {"thumbnail": {"source_url": self.web.url(f"/{number}-150.jpg")}}
        embedded = {
            "author": [{"name": "Ada Reyes"}],
            "wp:featuredmedia": [{"source_url": self.web.url(f"/{number}.jpg"), "media_details": {"sizes": sizes}}],
            "wp:term": [
                [{"taxonomy": "category", "name": CATEGORIES[3 + number % 2]}],
                [{"taxonomy": "post_tag", "name": "ferry"}],
            ],
        }
        text = sentences(post["text"] or number, 2)
        shown = {
            "id": number,
            "link": self.web.url(f"/news/{number}"),
            "guid": {"rendered": f"post-{number}"},
            "title": {"rendered": f"{headline(number)} &#8211; <em>now</em>"},
            "excerpt": {"rendered": "<p>In brief.</p>\n"},
            "content": {"rendered": f'<p>{text}</p>\n<ul><li><a href="/plan.pdf">Plan</a></li></ul>'},
            "_links": {},
            "_embedded": {name: embedded[name] for name in query.get("_embed", "").split(",") if name},
        }
        if number in self.protected:
            shown["content"] = {"rendered": "", "protected": True}
        for name in ("date", "modified"):
            shown |= {name: post[name].isoformat(), f"{name}_gmt": (post[name] - ZONE).isoformat()}
        return {name: value for name, value in shown.items() if name in query.get("_fields", name).split(",")}
