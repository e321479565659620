"""`ctl` and WARC files: those that a crawl writes, and those that `warc` reads."""

import gzip
from contextlib import closing

import pytest
from support.archives import ONLY_WARC, finished, records, still_open
from support.captures import packed, story
from support.command import wait_until
from support.internet_archive import InternetArchive, error

from newscrawl.config.folder import load
from newscrawl.control.controls import Controls

pytestmark = pytest.mark.slow

HOLDER = """
import asyncio, pathlib

class Holder:
    async def process_item(self, item):
        while item.article.url.endswith("/2") and pathlib.Path("hold").exists():
            await asyncio.sleep(0.02)
        return item
"""


@pytest.fixture
def archive():
    with closing(InternetArchive()) as stand_in:
        yield stand_in


def recording(corpus, web, warc):
    site = {"url": web.with_feed(web.publish([1, 2])), "name": "Gazette", "daemonize": "1d"}
    daemon = corpus.configure(site, Warc=warc, Scrapy={"ITEM_PIPELINES": ONLY_WARC}).start()
    wait_until(lambda: "2 new" in daemon.err)
    return daemon


def controls(corpus):
    return Controls(load(corpus.folder), "tester")


def test_rotate_finishes_the_open_file_and_the_next_record_begins_another(web, corpus):
    daemon = recording(corpus, web, {})
    said = corpus.run("ctl", "rotate").out
    (file,) = finished(corpus.folder)
    assert (said, still_open(corpus.folder)) == (f"Finished {file.name}.\n", [])
    assert {"/news/1", "/news/2"} < {each.path for each in records(file)}
    assert controls(corpus).rotate().lines == ["No WARC file is open."]
    assert "move_to is not set" in corpus.run("ctl", "move", expect=1).err

    controls(corpus).grab("Gazette")
    assert controls(corpus).stop().went_well
    daemon.finish()
    assert (len(finished(corpus.folder)), still_open(corpus.folder)) == (2, [])


def test_an_upload_that_failed_in_the_background_is_made_good_on_command(web, corpus, archive):
    archive.ingests_at_once = True
    archive.answers += [error(503, "SlowDown")] * 2
    daemon = recording(corpus, web, archive.settings)
    controls(corpus).rotate()
    wait_until(lambda: "SlowDown" in daemon.err)
    assert "503 SlowDown" in corpus.run("ctl", "upload", expect=1).err
    assert controls(corpus).upload().lines == ["WARC files: 1 sent, 1 confirmed, 0 awaiting confirmation."]
    assert list(archive.files) == [each.name for each in finished(corpus.folder)]
    controls(corpus).stop()
    daemon.finish(expect=0)


def test_move_needs_no_crawl_and_finishes_what_a_killed_one_left_open(web, corpus):
    daemon = recording(corpus, web, {"move_to": "ready"})
    daemon.popen.kill()
    daemon.popen.wait()
    assert corpus.run("ctl", "move").out == f"Moved 1 WARC file to {corpus.folder / 'ready'}.\n"
    assert "/news/2" in {each.path for each in records(*(corpus.folder / "ready").iterdir())}
    assert controls(corpus).move().lines == ["No finished WARC file is waiting to be moved."]


@pytest.mark.parametrize(("action", "status"), [("stop", 0), ("abort", 130)])
def test_reading_a_warc_file_is_ended_and_taken_up_again(corpus, action, status):
    (corpus.folder / "mine.py").write_text(HOLDER)
    corpus.configure(Scrapy={"ITEM_PIPELINES": {"newscrawl.pipelines.JsonFileStorage": 200, "mine.Holder": 300}})
    (file := corpus.home / "a.warc.gz").write_bytes(packed(*map(story, [1, 2, 3])))
    (corpus.home / "hold").touch()
    process = corpus.start("warc", file)
    wait_until(lambda: len(corpus.articles()) == 3)
    assert getattr(controls(corpus), action)().went_well
    assert "unfinished" in process.finish(status).out
    assert "/news/2" not in corpus.paths()

    (corpus.home / "hold").unlink()
    if action == "stop":
        controls(corpus).pause(anyway=True)
        assert "this run does nothing" in corpus.run("warc", file).err
        assert "/news/2" not in corpus.paths()
        controls(corpus).resume()
    corpus.run("warc", file)
    assert corpus.paths() == ["/news/1", "/news/2", "/news/3"]


def test_cc_news_is_stopped_in_the_middle_of_a_download(web, corpus):
    path = "crawl-data/CC-NEWS/2024/03/CC-NEWS-20240306000000-00001.warc.gz"
    web["/crawl-data/CC-NEWS/2024/03/warc.paths.gz"], web[f"/{path}"] = gzip.compress(path.encode()), web.drip
    corpus.configure(CcNews={"base_url": web.url()})
    process = corpus.start("cc-news", "--since", "2024-03", "--until", "2024-03")
    wait_until(lambda: list(corpus.folder.glob("cc-news/*.part")))
    assert controls(corpus).stop().went_well
    assert "0 of 1 file done" in process.finish().out
    assert list(corpus.folder.glob("cc-news/*.part"))
