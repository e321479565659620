"""The main commands and calls, and all that differs between Linux, macOS and Windows. It runs on each of them."""

import csv
import json
import os
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from importlib.util import find_spec
from urllib.parse import urlsplit

import psutil
import pytest
from support.command import PATIENCE, has_ended, wait_until
from support.pages import article, headline, hub
from support.web import Answer

pytestmark = pytest.mark.slow

TITLE = "Паром 渡轮 is back in the harbour"
QUICK = {"Scrapy": {"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0}, "Crawler": {"workers": 1}}


@pytest.fixture
def script(tmp_path):
    """Starts a Python program, whose temporary files go to `tmp`."""
    started = []
    (tmp_path / "tmp").mkdir()

    def start(text):
        (tmp_path / "my script.py").write_text(text, encoding="utf-8")
        variables = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        variables["TMPDIR"] = str(tmp_path / "tmp")
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "my script.py"]
        started.append(subprocess.Popen(command, cwd=tmp_path, env=variables, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def stuck_crawl(web, corpus):
    """A crawl that has stored one article, and waits for a page that never comes."""
    paths = web.publish([1, 2])
    web["/news/2"] = web.silence
    crawl = corpus.configure(web.with_feed(paths)).start()
    wait_until(lambda: corpus.articles() and web.requested("/news/2"))
    return crawl


def finished(process):
    return (*process.communicate(timeout=PATIENCE), process.returncode)


def kill_and_await_descendants(process, module):
    descendants = psutil.Process(process.pid).children(recursive=True)
    assert any(module in each.cmdline() for each in descendants)
    process.kill()
    wait_until(lambda: all(map(has_ended, descendants)))


def test_the_demo_stores_articles(corpus):
    corpus.run_bare("demo", "-o", corpus.folder)
    assert corpus.articles()
    assert all(each["title"] and each["maintext"] for each in corpus.articles())


def test_a_crawl_is_stored_once_and_exported_in_any_script(web, corpus):
    web.with_sitemap(web.publish([1, 2]))["/"] = hub([])
    web["/news/2"] = article(2, title=TITLE)
    corpus.configure(web.url())
    assert ["2 new" in corpus.run("crawl").out for _ in range(2)] == [True, False]
    assert [each["title"] for each in corpus.articles()] == [headline(1), TITLE]
    for _ in range(2):  # The second replaces the first.
        corpus.run("export", table := corpus.home / "статьи.csv")
    with table.open(encoding="utf-8-sig", newline="") as file:
        assert sorted(row["title"] for row in csv.DictReader(file)) == [headline(1), TITLE]
    assert TITLE in corpus.run("search", "Паром").out


def test_the_dashboard_counts_in_the_background_keeps_its_port_and_leaves_no_process(web, corpus):
    corpus.configure({"url": web.with_feed(web.publish([1, 2])), "name": "gazette"}).run()
    served = corpus.start("serve", "--port", 0)
    wait_until(lambda: served.out.endswith("\n"))
    port = urlsplit(served.out.strip()).port

    def get(path):
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    wait_until(lambda: 'newscrawl_articles{site="gazette"} 2' in get("/metrics"))
    wait_until(lambda: "2 articles" in get("/search?q=harbour"))
    assert "already in use" in corpus.run("serve", "--port", port, expect=1).err
    kill_and_await_descendants(served.popen, "newscrawl.processes.worker_main")


def test_the_library_fetches_discovers_and_crawls_and_leaves_no_file(web, script, tmp_path):
    web.with_sitemap(web.publish([1, 2]))["/"] = hub([])
    web["/news/1"] = article(1, title=TITLE)
    out, err, status = finished(
        script(f"""
import json, newscrawl
title = newscrawl.from_url({web.url("/news/1")!r}, config={QUICK!r}).title
counts = [len(list(call({web.url()!r}, config={QUICK!r}))) for call in (newscrawl.discover, newscrawl.crawl)]
print(json.dumps([title, counts]))
""")
    )
    assert (err, status) == ("", 0)
    assert json.loads(out) == [TITLE, [2, 2]]
    assert list((tmp_path / "tmp").iterdir()) == []


def test_the_library_leaves_no_process_and_no_file_when_its_caller_is_killed(web, script, tmp_path):
    url = web.url(*web.publish([1]))
    caller = script(f"import newscrawl\nprint(newscrawl.from_url({url!r}, config={QUICK!r}).title)\ninput()")
    assert caller.stdout.readline() == f"{headline(1)}\n"
    kill_and_await_descendants(caller, "newscrawl.library.engine_main")
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_killed_crawl_leaves_no_worker_and_the_next_run_finishes_it(web, corpus, stuck_crawl):
    kill_and_await_descendants(stuck_crawl.popen, "newscrawl.processes.worker_main")
    web.publish([2])
    corpus.run()
    assert corpus.paths() == ["/news/1", "/news/2"]


def test_an_aborted_crawl_still_gives_its_summary(corpus, stuck_crawl):
    corpus.run("ctl", "abort")
    assert "127.0.0.1" in stuck_crawl.finish(expect=130).out


def test_a_crawl_writes_a_warc_file_that_can_be_read_back(web, corpus):
    steps = [f"newscrawl.pipelines.{name}" for name in ("ArticleMasterExtractor", "WarcStorage")]
    corpus.configure(web.with_feed(web.publish([1, 2])), Scrapy={"ITEM_PIPELINES": steps}).run()
    corpus.run_bare("warc", corpus.folder / "warc", "-o", corpus.folder / "again")
    assert corpus.paths() == ["/news/1", "/news/2"]


@pytest.mark.skipif(not find_spec("yt_dlp"), reason="needs yt-dlp")
def test_a_crawl_downloads_a_video(web, corpus):
    web["/"], web["/clips/1"] = hub(["/clips/1"]), article(1, extra='<video src="/film.mp4"></video>')
    web["/film.mp4"] = Answer(film := bytes(range(256)) * 100, content_type="video/mp4")
    corpus.configure({"urls": web.url(), "videoregex": "/clips/"}).run()
    assert [each.read_bytes() for each in corpus.folder.glob("videos/*/*/*.mp4")] == [film]


def test_a_program_that_restarts_keeps_its_state_and_seems_one_process(script):
    program = script("""
import sys
from newscrawl.processes.restarting import make_restartable, restart
state = make_restartable() or ""
print(len(state), flush=True)
sys.exit(7) if len(state) == 4 else restart(state + '"ж')
""")
    assert finished(program) == ("0\n2\n4\n", "", 7)


@pytest.mark.skipif(sys.platform != "win32", reason="other systems know this code")
def test_a_time_code_that_windows_lacks_is_refused_before_the_crawl(web, corpus):
    corpus.configure(web.url(), Files={"local_data_directory": "%working_path/%time_download(%-d)/%url_file_name"})
    assert "has a code that this system lacks" in corpus.run(expect=2).err
    assert not web.requested()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize(("limits", "raised"), [((256, 2000), 1024), ((256, 300), 300), ((1500, 2000), 1500)])
def test_a_low_limit_on_open_files_is_raised(script, limits, raised):
    program = script(f"""
from resource import RLIMIT_NOFILE, getrlimit, setrlimit
from newscrawl.processes.current import allow_open_files
setrlimit(RLIMIT_NOFILE, {limits})
allow_open_files()
print(getrlimit(RLIMIT_NOFILE)[0])
""")
    assert finished(program) == (f"{raised}\n", "", 0)
