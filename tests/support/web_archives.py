"""A real pywb, and servers that answer as the Wayback Machine and Common Crawl are documented to."""

import gzip
import json
import os
import re
from base64 import b32encode
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime
from hashlib import sha1
from http.client import HTTPConnection, responses
from itertools import groupby
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from newscrawl.config.folder import load
from newscrawl.ledger import reach
from newscrawl.ledger.opening import open_ledger
from support.captures import packed, response
from support.pages import article
from support.servers import HOST, Server, program
from support.web import Answer, redirect


@dataclass
class Captured:
    url: str
    body: str
    at: str = "2024-03-06"
    status: int = 200
    headers: dict = field(default_factory=dict)
    warc_fields: dict = field(default_factory=dict)

    @property
    def moment(self):
        return datetime.fromisoformat(self.at).replace(hour=10, tzinfo=UTC)

    @property
    def timestamp(self):
        return f"{self.moment:%Y%m%d%H%M%S}"

    @property
    def key(self):
        return url_key(self.url)

    @property
    def digest(self):
        return b32encode(sha1(self.body.encode()).digest()).decode()

    @property
    def mime(self):
        return self.headers.get("Content-Type", "text/html")

    @property
    def record(self):
        status, date = f"{self.status} {responses[self.status]}", f"{self.moment:%Y-%m-%dT%H:%M:%SZ}"
        fields = {"WARC-Payload-Digest": f"sha1:{self.digest}", **self.warc_fields}
        return packed(response(self.url, self.body, status, self.headers, date=date, fields=fields))


def url_key(url):
    return re.sub(r"^(?:https?://)?(?:www\.)?|:80(?=/)", "", url.lower()).removesuffix("/")


def _matching(captures, asked):
    wanted, is_exact = url_key(asked["url"][0]), "matchType" not in asked
    found = (each for each in captures if (each.key if is_exact else each.key.partition("/")[0]) == wanted)
    return sorted(found, key=lambda each: (each.key, each.timestamp))


class Pywb(Server):
    """Each test makes a collection of its own."""

    # Its interpreter may lie in root's home.
    refuses_root = False

    def collection(self, captures, blocked=(), excluded=()):
        """Its address."""
        self._manage("init", name := self._new_name())
        self.add(url := f"http://{HOST}:{self.port}/{name}/", captures)
        for access, urls in (("block", blocked), ("exclude", excluded)):
            for each in urls:
                self._manage("acl", "add", name, each, access)
        return url

    def add(self, collection, captures):
        (file := self.folder / f"{self._new_name()}.warc.gz").write_bytes(b"".join(each.record for each in captures))
        self._manage("add", collection.split("/")[-2], file)

    def _manage(self, *arguments):
        self._run(self._program("wb-manager"), *arguments)

    def _program(self, name):
        return program(name, Path(os.environ.get("NEWSCRAWL_TEST_PYWB", "/opt/newscrawl-pywb")) / "bin")

    def _prepare(self):
        self._manage("init", "empty")

    def _command(self):
        return [self._program("wayback"), "-b", HOST, "-p", str(self.port)]

    def _ping(self):
        connection = HTTPConnection(HOST, self.port, timeout=5)
        connection.request("GET", "/")
        connection.getresponse().read()
        connection.close()


class _Imitation:
    """`faults` maps a pattern for the path to answers, which are given first, one to each request that matches."""

    def __init__(self, web):
        self.web, self.captures, self.faults = web, [], {}
        web.otherwise = self._respond
        web["/robots.txt"] = "User-agent: *\nDisallow: /"

    def _respond(self, handler):
        for pattern, answers in self.faults.items():
            if answers and re.search(pattern, handler.path):
                answer = answers.pop(0)
                return answer(handler) if callable(answer) else answer
        return self._answer(handler, urlsplit(handler.path).path, parse_qs(urlsplit(handler.path).query))


class Wayback(_Imitation):
    """Its numbered pages are cut before filtering, and lack the last 30 days. An unpaged query reads few rows."""

    rows_per_page = 1000
    most_rows_per_answer = 1000

    @property
    def section(self):
        return {"wayback_url": self.web.url(), "wayback_queries_per_minute": 1e6, "wayback_captures_per_minute": 1e6}

    def _answer(self, handler, path, asked):
        return self._index(asked) if path == "/cdx/search/cdx" else self._replay(handler.path)

    def _index(self, asked):
        rows = _matching(self.captures, asked)
        settled = [each for each in rows if (datetime.now(UTC) - each.moment).days > 30]
        pages = [settled[at : at + self.rows_per_page] for at in range(0, len(settled), self.rows_per_page)]
        if "showNumPages" in asked:
            return Answer(f"{len(pages)}\n", content_type="text/plain")
        if "page" in asked:
            if int(asked["page"][0]) >= len(pages):
                return Answer("Bad page", 400, content_type="text/plain")
            rows = pages[int(asked["page"][0])]
        names = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"]
        rows = [[each.key, each.timestamp, each.url, each.mime, str(each.status), each.digest, "-"] for each in rows]
        rows = [row for row in rows if row[1] >= asked.get("from", [""])[0]]
        for name, _, pattern in (each.partition(":") for each in asked.get("filter", ())):
            rows = [row for row in rows if re.fullmatch(pattern, row[names.index(name)])]
        for name in asked.get("collapse", ()):
            rows = [next(same) for _, same in groupby(rows, key=lambda row, name=name: row[names.index(name)])]
        if "showResumeKey" in asked:
            rows = [row for row in rows if f"{row[0]}+{row[1]}%21" > asked.get("resumeKey", [""])[0]]
            if len(rows) > (most := min(int(asked["limit"][0]), self.most_rows_per_answer)):
                rows = [*rows[:most], [], [f"{rows[most - 1][0]}+{rows[most - 1][1]}%21"]]
        return Answer(json.dumps([names, *rows] if rows else []), content_type="application/json")

    def _replay(self, path):
        timestamp, url = re.fullmatch(r"/web/(\d{14})id_/(.*)", path).groups()
        if not (own := [each for each in self.captures if each.key == url_key(url)]):
            return Answer("The Wayback Machine has not archived that URL.", 404)
        nearest = min(own, key=lambda each: abs(int(each.timestamp) - int(timestamp)))
        if nearest.timestamp != timestamp:
            return redirect(f"/web/{nearest.timestamp}id_/{nearest.url}")
        headers = {"Memento-Datetime": format_datetime(nearest.moment, usegmt=True), "Content-Encoding": "gzip"}
        return Answer(gzip.compress(nearest.body.encode()), nearest.status, headers, nearest.mime)


class CommonCrawl(_Imitation):
    """It has a crawl for each month with a capture, and each crawl's records are in one file."""

    rows_per_page = 1000

    @property
    def section(self):
        places = {"commoncrawl_index_url": self.web.url(), "commoncrawl_data_url": self.web.url("/data/")}
        return places | {"commoncrawl_queries_per_minute": 1e6, "commoncrawl_captures_per_minute": 1e6}

    def _crawls(self):
        crawls = {"CC-MAIN-2008-2009": []}
        for each in self.captures:
            crawls.setdefault(f"CC-MAIN-{each.moment.replace(day=15):%G-%V}", []).append(each)
        return crawls

    def _answer(self, handler, path, asked):
        crawls = self._crawls()
        if path == "/collinfo.json":
            listed = [{"id": name, "cdx-api": self.web.url(f"/{name}-index")} for name in sorted(crawls, reverse=True)]
            return Answer(json.dumps(listed), content_type="application/json")
        name = re.search(r"CC-MAIN-\d+-\d+", path)[0]
        if path.endswith("-index"):
            return self._index(name, crawls[name], asked)
        first, last = map(int, handler.headers["Range"].removeprefix("bytes=").split("-"))
        whole = b"".join(each.record for each in crawls[name])
        return Answer(whole[first : last + 1], 206, content_type="application/octet-stream")

    def _index(self, name, captures, asked):
        found = _matching(captures, asked)
        pages = [found[at : at + self.rows_per_page] for at in range(0, len(found), self.rows_per_page)]
        if "showNumPages" in asked:
            return Answer(json.dumps({"pages": len(pages), "pageSize": 5, "blocks": 5 * len(pages)}))
        if not pages:
            return Answer(json.dumps({"message": f"No Captures found for: {asked['url'][0]}"}), 404)
        rows = (
            {"url": each.url, "timestamp": each.timestamp, "mime": each.mime, "status": str(each.status)}
            | {"digest": each.digest, "filename": f"crawl-data/{name}/0.warc.gz", "length": str(len(each.record))}
            | {"offset": str(sum(len(earlier.record) for earlier in captures[: captures.index(each)]))}
            for each in pages[int(asked.get("page", [0])[0])]
        )
        return Answer("".join(f"{json.dumps(row)}\n" for row in rows), content_type="text/x-ndjson")


def stories(web, numbers, at="2024-03-06", **details):
    return [Captured(web.url(f"/news/{number}"), article(number, **details), at) for number in numbers]


def paths(numbers):
    return sorted(f"/news/{number}" for number in numbers)


def reached(corpus):
    """The days that the archives have reached for the only site, as text."""
    with open_ledger(load(corpus.folder)) as ledger:
        return [str(each) for each in ledger.read(reach.recall, 1).sources["web_archive"]]
