import threading
from contextlib import contextmanager
from functools import partial
from itertools import count

import pytest
from support.command import wait_until
from support.pages import article


class Fleet:
    """A config folder with a ledger and a broker on real servers, and the sites that it lists."""

    def __init__(self, corpus, serve, database, broker):
        self.corpus, self.database, self.broker, self.webs = corpus, database, broker, []
        # While clear, no article is answered.
        self.is_serving = threading.Event()
        self.is_serving.set()
        # Once set, articles have no latency.
        self.is_quick = threading.Event()
        self._serve, self._numbers = serve, count()
        corpus.sections["Fleet"] = {"ledger": database.new_url(), "broker": broker.new_url(), "lease_seconds": 4}

    def sites(self, sites, pages, latency=0):
        """The URLs of the sitemaps of new sites."""
        webs = [self._serve() for _ in range(sites)]
        self.webs += webs
        return [web.with_sitemap(self.publish(web, pages, latency)).url("/sitemap.xml") for web in webs]

    def publish(self, web, pages, latency=0):
        def slowly(page, _):
            self.is_serving.wait(60)
            self.is_quick.wait(latency)
            return page

        numbers = [next(self._numbers) for _ in range(pages)]
        for number in numbers:
            web[f"/news/{number}"] = partial(slowly, article(number))
        return [f"/news/{number}" for number in numbers]

    @contextmanager
    def unfinished(self):
        """The last article is not answered within the block, so the crawl cannot end before what the block does."""
        web, is_over = self.webs[-1], threading.Event()
        path = [each for each in web.routes if each.startswith("/news/")][-1]
        answer = web.routes[path]
        web[path] = lambda handler: is_over.wait(60) and answer(handler)
        yield
        is_over.set()

    def configure(self, *sites, fleet=None, **sections):
        self.corpus.sections["Fleet"] |= fleet or {}
        self.corpus.configure(*sites, **sections)

    def workers(self, *names):
        started = [self.corpus.start("worker", "--name", name) for name in names]
        for worker in started:
            wait_until(lambda worker=worker: "takes up to" in worker.err or worker.popen.poll() is not None)
            assert worker.popen.poll() is None, worker.err
        return started

    def busy(self):
        return {name for (name,) in self.corpus.sql("select name from members join jobs on jobs.member = members.id")}

    def stored(self):
        return self.corpus.sql("select count(*) from articles where standing = 'current'")[0][0]

    def published(self):
        return sorted(web.url(path) for web in self.webs for path in web.routes if path.startswith("/news/"))

    def assert_each_stored_once(self):
        assert [each["url"] for each in self.corpus.articles()] == self.published()
        assert len(self.corpus.files()) == 2 * len(self.published())
        assert self.corpus.sql("select standing, count(*) from articles group by standing") == [
            ("current", len(self.published()))
        ]


@pytest.fixture
def make_fleet(corpus, serve, request):
    return lambda *servers: Fleet(corpus, serve, *map(request.getfixturevalue, servers))


@pytest.fixture
def fleet(make_fleet):
    return make_fleet("postgresql", "redis")
