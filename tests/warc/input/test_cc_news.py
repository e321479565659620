"""`newscrawl cc-news`, against a local copy of the archive's layout."""

import gzip
from datetime import UTC, datetime
from itertools import pairwise

import pytest
from support.captures import packed, story
from support.command import wait_until
from support.web import Answer, redirect

from newscrawl.config.folder import load
from newscrawl.errors import NewscrawlError
from newscrawl.warc.input import download
from newscrawl.warc.input.cc_news import CcNews

MARCH = ("--since", "2024-03", "--until", "2024-03")
LIST = "/crawl-data/CC-NEWS/2024/03/warc.paths.gz"
CONTENT = packed(*map(story, range(3)))
SLOW_DOWN = Answer("<Error><Code>SlowDown</Code></Error>", 503)


def ranged(content, cut_at=None):
    def answer(handler):
        first = int((handler.headers["Range"] or "bytes=0-")[6:-1])
        if first >= len(content):
            return Answer(status=416, headers={"Content-Range": f"bytes */{len(content)}"})
        span = f"Content-Range: bytes {first}-{len(content) - 1}/{len(content)}\r\n" * bool(first)
        head = f"HTTP/1.1 {206 if first else 200} OK\r\n{span}Content-Length: {len(content) - first}\r\n\r\n"
        handler.wfile.write(head.encode() + content[first:cut_at])
        return None

    return answer


class Mirror:
    """Every test gets its folder from here, so that none can reach the default address."""

    def __init__(self, corpus, web):
        self.corpus, self.web, self._lists = corpus, web, {}
        self.cache = corpus.folder / "cc-news"
        self.configure()

    def configure(self, **keys):
        self.corpus.configure(CcNews={"base_url": self.web.url(), "retries": 1} | keys)

    def add(self, begun, answer):
        month = f"crawl-data/CC-NEWS/{begun[:4]}/{begun[4:6]}"
        path = f"{month}/CC-NEWS-{begun:0<14}-00001.warc.gz"
        self._lists[month] = f"{self._lists.get(month, '')}{path}\n"
        self.web[f"/{month}/warc.paths.gz"] = gzip.compress(self._lists[month].encode())
        self.web[f"/{path}"] = answer
        return f"/{path}"

    def cached(self, path, content, ending=""):
        self.cache.mkdir(exist_ok=True)
        (self.cache / f"{path.rpartition('/')[2]}{ending}").write_bytes(content)

    def downloads(self):
        return [each for each in self.web.requested() if each.endswith(".warc.gz")]

    def ranges(self):
        return [each.headers["Range"] for each in self.web.seen if each.path.endswith(".warc.gz")]

    def archive(self):
        return CcNews(load(self.corpus.folder), keep=False)

    def fetched(self):
        archive = self.archive()
        (file,) = archive.files(datetime(2024, 3, 1), datetime(2024, 3, 31))
        archive.fetch(file)
        assert list(self.cache.iterdir()) == [file.path]
        return file.path.read_bytes()


@pytest.fixture
def mirror(corpus, web, monkeypatch):
    monkeypatch.setattr(download, "SHORTEST_WAIT", 0.01)
    monkeypatch.setenv("no_proxy", "*")
    return Mirror(corpus, web)


def test_files_are_picked_by_date_before_any_is_downloaded(mirror, corpus, web):
    mirror.add("20170306", CONTENT)
    second = mirror.add("20240331235959", packed(story(2), story(3, "post.test")))
    first = mirror.add("20240306", packed(story(1), story(4, published="2009-01-01T09:00:00Z")))
    april = mirror.add("20240401", packed(story(5)))
    no_tools = {"PATH": ""}

    assert corpus.run("cc-news", *MARCH, "--dry-run", env=no_tools).out.split() == [web.url(first), web.url(second)]
    assert web.requested() == [LIST]
    assert not (corpus.folder / "ledger.sqlite").exists()

    assert "2 of 2 files done" in corpus.run("cc-news", *MARCH, "--host", "gazette.test", env=no_tools).out
    assert (corpus.paths(), mirror.downloads()) == (["/news/1", "/news/2"], [first, second])
    assert list(mirror.cache.iterdir()) == []

    corpus.run("cc-news", *MARCH, "--host", "gazette.test", "--files-until", "2024-04-01", "--keep")
    assert (corpus.paths(), mirror.downloads()) == (["/news/1", "/news/2", "/news/5"], [first, second, april])
    assert [each.read_bytes() for each in mirror.cache.iterdir()] == [packed(story(5))]


def test_an_interrupted_download_is_resumed_by_the_next_run(mirror, corpus, web):
    def stall(handler):
        ranged(CONTENT, cut_at=500)(handler)
        web.closing.wait()

    mirror.add("20240306", [stall, ranged(CONTENT)])
    process = corpus.start("cc-news", *MARCH)
    wait_until(lambda: [each.stat().st_size for each in mirror.cache.glob("*.part")] == [500])
    process.stop()
    assert "3 new" in corpus.run("cc-news", *MARCH).out
    assert mirror.ranges() == [None, "bytes=500-"]


def test_a_missing_month_or_file_fails_the_run_and_costs_no_other(mirror, corpus):
    mirror.add("20240304", Answer(status=404))
    mirror.add("20240305", "<Error/>")
    mirror.add("20240306", CONTENT)
    run = corpus.run("cc-news", "--since", "2024-02", "--until", "2024-03", expect=1)
    assert all(each in run.err for each in ("2024/02/warc.paths.gz: 404", ".warc.gz: 404", "is not a WARC file"))
    assert "3 new, 0 known; 1 of 3 files done" in run.out
    assert list(mirror.cache.iterdir()) == []


def test_a_refusal_ends_the_run_once_the_file_in_hand_is_read(mirror, corpus):
    paths = [mirror.add("20240304", CONTENT), mirror.add("20240305", Answer(status=401))]
    mirror.add("20240306", CONTENT)
    run = corpus.run("cc-news", *MARCH, expect=1)
    assert "401 Unauthorized" in run.err
    assert (len(corpus.paths()), mirror.downloads()) == (3, paths)


def test_without_a_start_date_nothing_is_requested(mirror, corpus, web):
    assert "give --since" in corpus.run("cc-news", expect=2).err
    assert web.seen == []


def test_the_rate_limits_403_is_waited_out_beyond_the_number_of_retries(mirror, web):
    mirror.add("20240306", [*[Answer(status=403)] * 4, CONTENT])
    web[LIST] = [Answer(status=403), web.routes[LIST]]
    assert mirror.fetched() == CONTENT


def test_a_403_that_outlasts_all_patience_is_named(mirror, corpus, web):
    mirror.add("20240306", Answer(status=403))
    corpus.configure(CcNews={"base_url": web.url(), "patience": 0.05})
    with pytest.raises(NewscrawlError, match=r"403 Forbidden, for longer than .CcNews. patience"):
        mirror.fetched()


def test_a_busy_server_is_waited_for_as_long_as_it_asks(mirror, web):
    path = mirror.add("20240306", [Answer(status=503, headers={"Retry-After": 1}), *[SLOW_DOWN] * 4, CONTENT])
    web[LIST] = [SLOW_DOWN, web.routes[LIST]]
    assert mirror.fetched() == CONTENT
    gaps = [later - earlier for earlier, later in pairwise(web.times(path))]
    assert gaps[0] >= 1
    assert min(gaps) >= download.SHORTEST_WAIT


@pytest.mark.parametrize(
    ("answer", "message", "tries"),
    [
        (Answer(status=503, headers={"Retry-After": 86400}), "patience", 1),
        (Answer(status=500), "500 Internal Server Error", 2),
        (ranged(CONTENT, cut_at=0), "cut short", 2),
        (redirect("/elsewhere"), "correct .CcNews. base_url", 1),
    ],
)
def test_a_download_is_given_up_with_its_cause(mirror, web, answer, message, tries):
    path = mirror.add("20240306", answer)
    with pytest.raises(NewscrawlError, match=message):
        mirror.fetched()
    assert web.requested() == [LIST, *[path] * tries]


def test_a_download_of_unstated_size_is_checked(mirror):
    def unsized(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n" + CONTENT[:-100])

    mirror.add("20240306", [unsized, CONTENT])
    assert mirror.fetched() == CONTENT


def test_a_download_that_keeps_getting_further_is_never_given_up(mirror):
    mirror.add("20240306", [ranged(CONTENT, cut_at) for cut_at in (100, 200, 300, None)])
    assert mirror.fetched() == CONTENT
    assert mirror.ranges() == [None, "bytes=100-", "bytes=200-", "bytes=300-"]


@pytest.mark.parametrize(
    ("ending", "left", "answer", "ranges"),
    [
        ("", CONTENT, CONTENT, []),
        ("", b"<Error><Code>SlowDown</Code></Error>", CONTENT, [None]),
        ("", b"", CONTENT, [None]),
        ("", CONTENT[:-20], CONTENT, [None]),
        ("", CONTENT[:900] + b"xx" + CONTENT[902:], CONTENT, [None]),
        (".part", CONTENT, ranged(CONTENT), [f"bytes={len(CONTENT)}-"]),
        (".part", CONTENT[:99], CONTENT, ["bytes=99-"]),
        (".part", CONTENT[:90] + bytes(9), ranged(CONTENT), ["bytes=99-", None]),
        (".part", bytes(9999), ranged(CONTENT), ["bytes=9999-", None]),
    ],
    ids=["sound", "XML", "empty", "short", "altered", "whole part", "Range ignored", "altered part", "long part"],
)
def test_what_an_earlier_run_left_is_checked(mirror, ending, left, answer, ranges):
    mirror.cached(mirror.add("20240306", answer), left, ending)
    assert mirror.fetched() == CONTENT
    assert mirror.ranges() == ranges


@pytest.mark.parametrize(
    "listed",
    [
        b"<html>Sign in</html>",
        b"",
        gzip.compress(b"../../CC-NEWS-20240306000000-00001.warc.gz"),
        packed(b"x" * 99)[:-9],
    ],
    ids=["a page", "nothing", "a path upwards", "cut short"],
)
def test_a_list_that_is_none_is_an_error(mirror, web, listed):
    web[LIST] = listed
    with pytest.raises(NewscrawlError, match="is not a list of CC-NEWS files"):
        mirror.fetched()


def test_no_list_is_requested_from_before_the_archive_or_after_today(mirror, web):
    archive, now = mirror.archive(), datetime.now(UTC)
    archive.files(datetime(2001, 1, 1), datetime(2016, 9, 30))
    archive.files(now, datetime(2999, 1, 1))
    assert [each[20:27] for each in web.requested()] == ["2016/08", "2016/09", f"{now:%Y/%m}"]
