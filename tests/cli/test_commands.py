import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from support.command import wait_until
from support.pages import article, headline, hub

from newscrawl.config.folder import load
from newscrawl.registry import FEATURE_SECTIONS, imported


def test_the_demo_crawls_its_newspaper(corpus):
    run = corpus.run_bare("demo", "-o", corpus.folder)
    assert "5 new, 0 known" in run.out
    assert all(each["authors"] and each["date_publish_utc"] and each["maintext"] for each in corpus.articles())
    assert len(corpus.articles()) == 5


def test_init_names_no_site_and_overwrites_nothing(corpus):
    assert "newscrawl init" in corpus.run_bare(expect=2).err
    corpus.run_bare("init")
    assert "lists no site" in corpus.run_bare(expect=2).err
    (corpus.home / "newscrawl/config.cfg").write_text("# mine")
    corpus.run_bare("init")
    assert (corpus.home / "newscrawl/config.cfg").read_text() == "# mine"


def test_the_commented_lines_of_the_starter_files_are_the_defaults_and_valid_sites(corpus):
    defaults = load(corpus.folder).settings
    corpus.run("init")
    settings, site_list = corpus.folder / "config.cfg", corpus.folder / "input_data.hjson"
    lines = settings.read_text().splitlines()
    settings.write_text(
        "\n".join(line[2:] if " = " in line or line.startswith(("#     ", "# }")) else line for line in lines)
    )
    site_list.write_text(site_list.read_text().replace("# {", "{").replace("#   ", "").replace("# }", "}"))
    written = load(corpus.folder).settings
    assert written.model_dump(exclude=set(FEATURE_SECTIONS)) == defaults.model_dump()
    for model in (imported(spec.model) for spec in FEATURE_SECTIONS.values()):
        assert written.section(model).model_dump() == model().model_dump()
    assert len(load(corpus.folder).read_sites()) == 3


def test_urls_are_crawled_with_no_config_files(web, corpus):
    url = web.with_feed(web.publish([1, 2])).removeprefix("http://")
    run = corpus.run_bare("crawl", url, "-o", "corpus", "--limit", 1, "--crawler", "rsscrawler")
    assert corpus.paths() == ["/news/1"]
    assert "1 left for later" in run.out
    assert str(corpus.folder / "data") in run.out
    assert [(each["site"], each["state"]) for each in json.loads(corpus.run("status", "--json").out)] == [(url, "ok")]
    assert corpus.run("why", f"{web.host}/news/1").out.startswith(web.url("/news/1"))


def test_a_crawl_names_the_folder_in_use_by_its_whole_path(web, corpus):
    corpus.configure(web.with_feed(web.publish([1])))
    run = corpus.run_bare("-c", "corpus")
    assert f"from {corpus.folder / 'input_data.hjson'} into {corpus.folder}" in run.err


def test_a_broken_entry_stops_everything_before_any_request(web, corpus):
    run = corpus.configure(web.url(), {"url": web.url(), "crawler": "Sitemap"}).run(expect=2)
    assert run.err.count("\n") == 1
    assert "input_data.hjson: entry 2" in run.err
    assert not web.seen


def test_a_missing_site_list_is_one_line_with_the_remedy(corpus):
    (corpus.folder / "config.cfg").touch()
    assert corpus.run(expect=2).err == (
        f"newscrawl: {corpus.folder / 'input_data.hjson'} does not exist; "
        f"`newscrawl init {corpus.folder}` writes one to fill in\n"
    )


@pytest.mark.parametrize("arguments", [["--since", "1/2/2024"], ["--crawler", "x"], ["--limit", "0"], ["--bogus"]])
def test_bad_usage_exits_2(corpus, arguments):
    assert arguments[0] in corpus.run(*arguments, expect=2).err


def test_check_says_what_each_site_offers_and_stores_nothing(web, serve, corpus):
    plain, dead = serve(), serve()
    web.with_sitemap(web.publish(range(5)))["/"] = hub([], feeds=[web.with_feed(["/news/1"])])
    plain["/"] = hub([])
    dead.close()
    corpus.configure({"url": web.url(), "crawler": "RssCrawler"}, plain.url(), dead.url())
    assert "Both files are valid" in corpus.run("check", "--offline").out
    assert not web.seen
    run = corpus.run("check", expect=1)
    for line in ("/feed (1 link)", "/sitemap.xml (5 links)", "crawled by RecursiveCrawler", "cannot be crawled"):
        assert line in run.out
    assert not web.requested("/news")
    assert sorted(path.name for path in corpus.folder.iterdir()) == ["config.cfg", "input_data.hjson"]


def test_extract_reads_a_file_a_url_or_standard_input(web, corpus):
    page = article(1).replace(
        "</article>", "<h2>What comes next for the harbour</h2><p>The work goes on.</p></article>"
    )
    (corpus.home / "saved.html").write_text(page)
    web["/news/1"] = page
    for source in ("saved.html", web.url("/news/1"), "-"):
        assert json.loads(corpus.run_bare("extract", source, stdin=page).out)["title"] == headline(1)
    assert "## What comes next" in corpus.run_bare("extract", "saved.html", "--markdown").out
    assert "404" in corpus.run_bare("extract", web.url("/gone"), expect=1).err
    assert "cannot read" in corpus.run_bare("extract", "gone.html", expect=2).err
    assert not (corpus.home / "newscrawl").exists()


def test_extract_reads_a_page_as_its_site_entry_would(web, corpus):
    web["/news/1"] = article(1, published=None, extra='<b class="stamp">03/04/2024</b>')
    keys = {"selectors": {"date_publish": ".stamp"}, "date_order": "DMY", "headers": {"Cookie": "consent=1"}}
    corpus.configure({"url": web.url(), "name": "Gazette", "end_date": "2024-03"} | keys)
    run = corpus.run("extract", web.url("/news/1"))
    assert [json.loads(run.out)[name] for name in ("site", "date_publish")] == ["Gazette", "2024-04-03 00:00:00"]
    assert "would skip this page: out of date range" in run.err
    assert web.seen[-1].headers["Cookie"] == "consent=1"


def test_a_folder_in_the_wrong_place_is_told_its_option(web, corpus):
    corpus.configure(web.url())
    for arguments in (["corpus"], ["crawl", "corpus"], ["check", "corpus"], ["export", "-o", "corpus", "all.csv"]):
        assert "write: -c corpus" in corpus.run_bare(*arguments, expect=2).err
    assert "write: -c" not in corpus.run_bare("crawl", "-o", "corpus", "--bogus", expect=2).err
    (corpus.home / "input_data.hjson").touch()
    assert "add: -c ." in corpus.run_bare("status", expect=2).err
    assert "--unique" in corpus.run_bare("help", "export").out
    assert not web.seen


def test_a_site_whose_pages_are_all_skipped_points_to_why(web, corpus):
    corpus.configure(web.with_feed(web.publish([1])))
    assert "newscrawl why" in corpus.run("--since", "2025").out
    assert "newscrawl why" not in corpus.run().out


def test_a_daemon_that_is_told_to_stop_exits_0_though_a_site_is_failing(web, corpus):
    daemon = corpus.configure({"url": web.url("/feed"), "daemonize": "1h"}).start()
    wait_until(lambda: "failed" in daemon.err)
    corpus.run("ctl", "stop")
    assert "1 of 1 sites failed" in daemon.finish(expect=0).out


def test_progress_is_live_on_a_terminal_and_plain_otherwise(web, corpus):
    corpus.configure({"url": web.with_feed(web.publish(range(4))), "delay": 0.3, "name": "[bold]Gazette"})
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "newscrawl", "-c", corpus.folder]
    process = subprocess.Popen(command, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
        while chunk := reader.read(4096):
            shown += chunk
    assert process.wait() == 0
    assert b"1 sites in progress" in shown
    run = corpus.run()
    assert "\x1b" not in run.out + run.err
    assert "[bold]Gazette" in run.out
