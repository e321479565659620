"""`crawl`, and the processes behind every call."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

import psutil
import pytest
from support.command import PATIENCE, has_ended, wait_until
from support.pages import article, headline, hub

from newscrawl import ConfigError, NewscrawlError, crawl, from_url


@pytest.fixture
def script(tmp_path, quick):
    """Starts a plain script, with a temporary folder of its own."""
    started = []
    (tmp_path / "tmp").mkdir()

    def start(text):
        (tmp_path / "script.py").write_text(f"import newscrawl\nquick = {quick!r}\n{text}")
        command = [sys.executable, "-X", "dev", "script.py"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = os.environ | {"TMPDIR": str(tmp_path / "tmp"), "HOME": str(tmp_path)}
        started.append(psutil.Popen(command, cwd=tmp_path, env=environment, text=True, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            if process.poll() is None:
                process.kill()


def assert_nothing_is_left(tmp_path, processes):
    assert processes
    wait_until(lambda: all(map(has_ended, processes)))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["script.py", "tmp"]


def test_crawl_yields_the_articles_in_range_and_logs_a_site_that_fails(web, serve, quick, caplog):
    dead = serve()
    old, new = web.publish([1], published="2023-01-01"), web.publish([2, 3])
    web["/list"] = hub(new)
    web.with_sitemap([*old, *new, "/list"])
    found = list(crawl([web.url(), dead.url()], since="2024", summary=True, config=quick))
    assert sorted(each.title for each in found) == [headline(2), headline(3)]
    assert {(each.site, each.localpath, bool(each.summary)) for each in found} == {(web.host, None, True)}
    assert [each.levelname for each in caplog.records if f"{dead.host} failed" in each.message] == ["ERROR"]


def test_a_crawl_that_comes_to_nothing_raises(web, quick):
    with pytest.raises(NewscrawlError, match="404"):
        list(crawl(web.url(), config=quick))
    with pytest.raises(ConfigError, match="'soon' is not a date"):
        list(crawl(web.url(), since="soon", config=quick))


def test_a_slow_caller_slows_the_crawl_and_a_stop_ends_it(web, quick):
    web.with_sitemap(web.publish(range(400)))
    before = set(psutil.Process().children())
    with closing(crawl(web.url(), delay=0.02, config=quick)) as articles:
        next(articles)
        (engine,) = set(psutil.Process().children()) - before
        wait_until(lambda: time.monotonic() - web.seen[-1].at > 0.7)
        assert len(web.requested("/news/")) < 100
        assert len(list(islice(articles, 100))) == 100
    assert not engine.is_running()
    assert len(web.requested("/news/")) < 200


def test_with_output_a_stopped_crawl_goes_on_with_exactly_what_its_caller_has_not_had(web, corpus):
    web.with_sitemap(web.publish(range(30)))
    corpus.configure()
    with closing(crawl(web.url(), output=corpus.folder, config=corpus.folder)) as articles:
        first = list(islice(articles, 5))
    assert sorted(each["url"] for each in corpus.articles()) == sorted(each.url for each in first)
    rest = list(crawl(web.url(), output=corpus.folder, config=corpus.folder))
    assert sorted(each.title for each in first + rest) == sorted(map(headline, range(30)))
    assert all(each.title in Path(each.localpath).read_text() for each in first + rest)


def test_a_config_s_own_pipelines_run_to_their_end_and_its_stores_do_not(web, corpus):
    web.with_sitemap(web.publish([1, 2]))
    (corpus.folder / "mine.py").write_text(
        "from scrapy.exceptions import DropItem\n"
        "class Odd:\n"
        "    def process_item(self, item):\n"
        "        print('noise')\n"
        "        if '2' in item.article.title: raise DropItem('even')\n"
        "        return item\n"
        "    def close_spider(self):\n"
        "        import time; time.sleep(1.5); open(__file__ + '.closed', 'w').close()\n"
    )
    steps = ["newscrawl.pipelines.ArticleMasterExtractor", "mine.Odd", "newscrawl.pipelines.JsonFileStorage"]
    corpus.configure(Scrapy={"ITEM_PIPELINES": steps}, Files={"local_data_directory": f"{corpus.folder}/data/a.html"})
    assert [each.title for each in crawl(web.url(), config=corpus.folder)] == [headline(1)]
    assert corpus.articles() == []
    assert (corpus.folder / "mine.py.closed").exists()


def test_a_plain_script_can_call_again_and_again_and_keeps_its_own_logging_and_signals(web, script, tmp_path):
    web.with_sitemap(web.publish(range(5)))["/"] = hub([])
    process = script(f"""
import asyncio, logging, os, signal, sys
def state():
    return [*map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))], logging.root.level, logging.root.handlers[:]
def work():
    links = list(newscrawl.discover({web.url()!r}, config=quick))
    print(len(links), len(list(newscrawl.crawl({web.url()!r}, limit=2, config=quick))), flush=True)
async def in_a_loop():
    work()
before = state()
work()
asyncio.run(in_a_loop(), debug=False)
try:
    next(newscrawl.discover({web.url()!r}, site={{"preprocessor": work}}, config=quick))
except newscrawl.ConfigError as error:
    assert "defined in __main__" in str(error)
else:
    sys.exit("a function of the script's own was taken")
assert state() == before and "scrapy" not in sys.modules
unfinished = newscrawl.crawl({web.url()!r}, config=quick)
next(unfinished)
print(flush=True)
input()
""")
    assert [process.stdout.readline() for _ in range(3)] == ["5 2\n", "5 2\n", "\n"]
    children = process.children(recursive=True)
    assert (*process.communicate("\n", PATIENCE), process.returncode) == ("", "", 0)
    assert_nothing_is_left(tmp_path, children)


def test_a_killed_script_leaves_no_process_and_no_file(web, script, tmp_path):
    web.with_sitemap(web.publish(range(50)))
    process = script(f"""
for article in newscrawl.crawl({web.url()!r}, config=quick):
    newscrawl.from_url(article.url, config=quick)
    print(flush=True)
    input()
""")
    process.stdout.readline()
    children = process.children(recursive=True)
    process.kill()
    assert_nothing_is_left(tmp_path, children)


def test_calls_work_after_ctrl_c_and_on_both_sides_of_a_fork(web, script):
    web["/slow"], web["/1"] = web.silence, article(1)
    process = script(f"""
import os, sys, warnings
warnings.simplefilter("ignore")
try:
    newscrawl.from_url({web.url("/slow")!r}, config=quick)
except KeyboardInterrupt:
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
    print(newscrawl.from_url({web.url("/1")!r}, config=quick).title)
""")
    wait_until(lambda: web.requested("/slow"))
    os.killpg(process.pid, signal.SIGINT)
    assert (*process.communicate(timeout=PATIENCE), process.returncode) == (f"{headline(1)}\n" * 2, "", 0)
    assert len(web.requested("/robots.txt")) == 2


def test_an_engine_that_dies_fails_its_call_and_is_replaced(web, quick):
    config, before = quick | {"DateFilter": {}}, set(psutil.Process().children())
    web["/fatal"] = lambda _: (set(psutil.Process().children()) - before).pop().kill()
    with pytest.raises(NewscrawlError, match="ended with status -9"):
        from_url(web.url("/fatal"), config=config)
    assert from_url(web.url(*web.publish([1])), config=config).title == headline(1)
