import re
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import lxml.html
import pytest
from prometheus_client.parser import text_string_to_metric_families
from support.command import Corpus, wait_until
from support.pages import sentences
from support.shelf import Shelf

from newscrawl.config.folder import load
from newscrawl.drops import Drop, Reason
from newscrawl.ledger import sites
from newscrawl.ledger.opening import open_ledger

HOSTILE = '"><img src=/x onerror=alert(1)><script>alert(1)</script>\u202e\x1b\\{{7*7}}' + "long" * 40
STORY = "\n".join(sentences(part, 4) for part in range(4))


@dataclass
class Answer:
    status: int
    headers: object
    body: str

    def texts(self, selector):
        return [" ".join(each.text_content().split()) for each in lxml.html.fromstring(self.body).cssselect(selector)]

    def links(self, selector):
        return [each.get("href") for each in lxml.html.fromstring(self.body).cssselect(selector)]


class Dashboard:
    """The real command, and a client that reaches it on loopback."""

    def __init__(self, corpus, *arguments, **options):
        self.corpus, self.process = corpus, corpus.start("serve", "--port", 0, *arguments, **options)
        printed = corpus.home / f"out-{len(corpus.processes) - 1}.txt"
        wait_until(lambda: printed.read_text().endswith("\n") or self.process.popen.poll() is not None)
        assert re.fullmatch(r"http://\S+:\d+/\n", printed.read_text()), self.process.err
        self.port = urlsplit(printed.read_text().strip()).port
        self.root = f"http://127.0.0.1:{self.port}"

    def get(self, path, headers=None, method="GET", **values):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, f"{path}?{urlencode(values)}" if values else path, headers=headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())

    def metrics(self):
        """Each sample by its name, less the prefix, and its label's value."""
        families = text_string_to_metric_families(self.get("/metrics").body)
        samples = (sample for family in families for sample in family.samples)
        return {(each.name.removeprefix("newscrawl_"), *each.labels.values()): each.value for each in samples}

    def wait_for_count(self):
        wait_until(lambda: self.get("/metrics").status == 200)
        return self

    def wait_for_index(self, url):
        self.wait_for_count()
        wait_until(lambda: not self.get("/search", q="any").texts(".notice"))
        wait_until(lambda: not self.get("/article", url=url).texts(".notice"))


@pytest.fixture
def dashboard(corpus):
    return lambda *arguments, **options: Dashboard(corpus, *arguments, **options)


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    """One dashboard for all the tests that change nothing."""
    with closing(Corpus(tmp_path_factory.mktemp("dashboard"))) as corpus:
        idle = [f"https://idle-{number:02}.example/" for number in range(55)]
        corpus.configure({"url": "https://gazette.example/", "daemonize": 600}, "https://wire.example/", *idle)
        with open_ledger(load(corpus.folder)) as ledger:
            _fill(Shelf(ledger), now := int(time.time()))
        served = Dashboard(corpus)
        served.last_run = now
        served.wait_for_index("https://gazette.example/wall")
        yield served
        served.process.stop()


def _fill(shelf, now):
    days = [date(2024, 3, 1) + timedelta(at) for at in (*range(10), *range(15, 20))]
    shelf.store(
        [shelf.article(f"{day}-{at}", "The tram ran.", published=f"{day}T0{at}:00") for day in days for at in range(3)]
    )
    shelf.add("undated", "The tram waits.")
    for count in ("Two", "Three", "Four"):
        text = f"{count} people were hurt.\n{STORY}"
        shelf.add("wall", text, title="Storm breaches the wall", published="2024-03-05", authors=["Ada Quill"])
    shelf.add("copy", STORY, site="wire.example", title="Wall gives way", published="2024-03-04")
    shelf.add("ar", "Sea Star عبّارة جديدة", site="wire.example", title="الجدار البحري", language="ar")
    shelf.add("zh", "市议会批准了海堤维修计划。", site="wire.example", title="海堤", language="zh")
    shelf.meet("gone", Drop(Reason.STATUS, "404 Not Found"))
    shelf.meet("hub", Drop(Reason.NOT_ARTICLE, "a list of links"))
    shelf.meet("later")
    for ending in ("", HOSTILE):
        fields = dict.fromkeys(("title", "description", "section"), HOSTILE) | {"authors": [HOSTILE], "tags": [HOSTILE]}
        nasty = shelf.article("x", f"payload {HOSTILE} {ending}", image_url="javascript:alert(1)", **fields)
        nasty.url, nasty.site, nasty.language = 'https://evil.example/"><b>', HOSTILE, '"><b>'
        shelf.store([nasty])
    with shelf.ledger.transaction() as connection:
        sites.record_health(connection, "wire.example", sites.Health(last_run=1.7e9, last_error=HOSTILE, failures=3))
        well = sites.Health("RssCrawler", last_run=now, last_success=now, run_interval=600, next_run=now + 600)
        sites.record_health(connection, "gazette.example", well)
