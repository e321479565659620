"""`newscrawl reextract`. An extractor of the user's stands for the one of an earlier release."""

import json
import shutil
import signal

import pytest
from support.archives import WARC_AND_JSON, finished, records
from support.command import wait_until
from support.pages import article, feed, headline
from support.web import Answer, redirect

from newscrawl.config.folder import load
from newscrawl.ledger.opening import exclusive

FILES = {"newscrawl.pipelines.HtmlFileStorage": 200, "newscrawl.pipelines.JsonFileStorage": 300}
EXTRACTORS = """
import os, time
from newscrawl import Article

def old(document):
    return Article(title="Old title", maintext=f"Old text of {document.page.url}, {len(document.page.body)} long")

def blind(document):
    if document.page.url.endswith("/3"):
        os._exit(7)
    return Article(title="Only a title")

def stuck(document):
    if document.page.url.endswith("/stuck"):
        open("is-stuck", "w").close()
        time.sleep(100)
    return Article()
"""


def configure(corpus, site, extractors, pipelines=FILES):
    (corpus.folder / "mine.py").write_text(EXTRACTORS)
    return corpus.configure(
        *([site] if isinstance(site, dict | str) else site),
        ArticleMasterExtractor={"extractors": extractors},
        Scrapy={"ITEM_PIPELINES": pipelines},
        Crawler={"workers": 2, "hours_to_pass_for_redownload_by_rss_crawler": 0},
    )


def counts(corpus, *arguments, **options):
    return {
        name: count
        for name, count in json.loads(corpus.run("reextract", "--json", *arguments, **options).out).items()
        if count
    }


def ledger_records(corpus):
    found = [json.loads(record) for (record,) in corpus.sql("SELECT record FROM articles")]
    return sorted(found, key=lambda each: (each["url"], each["version"]))


OLD, TODAY = ["mine.old", "newscrawl_extractor"], ["newscrawl_extractor"]


@pytest.mark.parametrize("pipelines", [FILES, WARC_AND_JSON], ids=["HTML", "WARC"])
def test_versions_are_rewritten_in_place_and_a_later_crawl_sees_no_change(corpus, web, pipelines):
    paths = [*web.publish([1]), *web.publish([2], published=None), "/news/3"]
    # Only the server names this charset, and the page names a wrong one.
    body = article(3, title="Привет из гавани", published="2024-03-05T09:00:00").encode("koi8-r")
    web["/news/3"] = Answer(body, content_type="text/html; charset=koi8-r")
    web["/feed"] = feed((web.url(path), "Tue, 05 Mar 2024 23:30:00 GMT") for path in paths)
    site = {"url": web.url("/feed"), "timezone": "Europe/Berlin"}
    configure(corpus, site, OLD, pipelines).run()
    web.publish([1], title="A corrected headline")
    corpus.run()
    before, asked = corpus.articles(), len(web.seen)
    pages = {path: path.read_bytes() for path in [*corpus.files(), *finished(corpus.folder)] if path.suffix != ".json"}
    ((serial,),) = corpus.sql("SELECT max(serial) FROM articles")

    assert counts(configure(corpus, site, TODAY, pipelines)) == {"changed": 4}

    after = corpus.articles()
    assert [each["title"] for each in after] == [headline(1), "A corrected headline", headline(2), "Привет из гавани"]
    for old, new in zip(before, after, strict=True):
        assert {name for name in old if old[name] != new[name]} == {"title", "maintext", "content_hash"}
    assert (after[2]["title_rss"], after[2]["date_publish"]) == ("Feed title", "2024-03-06 00:30:00")
    assert ledger_records(corpus) == after
    assert corpus.sql(f"SELECT count(*) FROM articles WHERE serial > {serial}") == [(4,)]
    assert {
        path: path.read_bytes() for path in [*corpus.files(), *finished(corpus.folder)] if path.suffix != ".json"
    } == pages
    assert len(web.seen) == asked

    corpus.run()
    assert len(web.requested("/news/3")) == 3
    assert corpus.articles() == after


def test_a_missing_page_a_crash_or_an_empty_result_costs_no_article(corpus, web):
    site = web.with_feed(web.publish([1, 2, 3]))
    configure(corpus, site, TODAY).run()
    before = corpus.articles()
    next(corpus.folder.rglob(before[0]["filename"])).unlink()
    run = configure(corpus, site, ["mine.blind"]).run("reextract", expect=1)
    assert run.out == "0 changed, 0 the same, 1 with no saved page, 1 kept because no text was found, 1 failed\n"
    assert f"{web.url('/news/3')}: worker failed" in run.err
    assert corpus.articles() == ledger_records(corpus) == before


def test_filters_choose_what_is_read_in_a_moved_folder_without_a_site_list(corpus, web, serve):
    other = serve()
    web.publish([2], published="2023-01-01T09:00:00Z")
    sites = [web.with_feed([*web.publish([1]), "/news/2"]), other.with_feed(other.publish([3]))]
    configure(corpus, sites, OLD, WARC_AND_JSON).run()
    configure(corpus, sites, TODAY, WARC_AND_JSON)
    (corpus.folder / "input_data.hjson").unlink()
    corpus.folder = shutil.move(corpus.folder, corpus.home / "moved")
    assert counts(corpus, "--site", web.url(), "--since", "2024", "--language", "en") == {"changed": 1}
    assert [each["url"] for each in corpus.articles() if each["title"] != "Old title"] == [web.url("/news/1")]


def test_after_a_kill_the_next_run_does_the_rest(corpus, web):
    paths = web.publish(range(230))
    web["/stuck"] = article(999)
    site = {"url": [web.url(path) for path in paths]}
    configure(corpus, site, OLD).run()
    corpus.list_sites({"url": [*site["url"], web.url("/stuck")]})
    corpus.run()
    running = configure(corpus, site, ["mine.stuck", *TODAY]).start("reextract")
    wait_until(lambda: any(each["title"] != "Old title" for each in ledger_records(corpus)))
    running.popen.kill()
    running.popen.wait()

    assert counts(configure(corpus, site, TODAY)) == {"changed": 31, "same": 200}
    assert corpus.articles() == ledger_records(corpus)
    assert "Old title" not in {each["title"] for each in corpus.articles()}


def test_the_ledger_waits_for_the_stores_and_for_the_lock(corpus, web):
    site = web.with_feed(web.publish([1]))
    configure(corpus, site, OLD).run()
    configure(corpus, site, TODAY)
    with exclusive(load(corpus.folder)):
        assert "another newscrawl is already running" in corpus.run("reextract", expect=1).err
    (stored,) = corpus.folder.rglob("*.html.json")
    stored.with_name(f"{stored.name}.part").mkdir()
    assert "cannot write to" in corpus.run("reextract", expect=1).err
    assert ledger_records(corpus)[0]["title"] == "Old title"


def test_an_interrupt_ends_it_at_once_and_quietly(corpus, web):
    web["/stuck"] = article(1)
    configure(corpus, {"url": web.url("/stuck"), "crawler": "Download"}, OLD).run()
    running = configure(corpus, [], ["mine.stuck"]).start("reextract")
    wait_until((corpus.home / "is-stuck").exists)
    running.popen.send_signal(signal.SIGINT)
    assert running.finish(expect=130).out == ""


def test_a_sites_selectors_apply_and_what_a_listing_said_stays(corpus, web):
    web["/news/1"], web["/short"] = article(1, extra="<u>Ada</u>"), redirect("/news/1")
    site = {"url": web.with_feed(["/short"]), "table_name": "port"}
    configure(corpus, site, TODAY).run()
    corpus.sql("UPDATE articles SET record = json_set(record, '$.section', 'Said then')")
    corpus.sql("""UPDATE links SET details = '{"facts": {"section": "Said later"}}'""")
    assert counts(configure(corpus, {"url": site["url"], "selectors": {"authors": "u"}}, TODAY)) == {"changed": 1}
    (stored,) = corpus.articles()
    assert (stored["authors"], stored["section"], stored["table_name"]) == (["Ada"], "Said then", "port")


def test_sync_fills_warc_files_once_and_they_can_stand_in_for_the_html(corpus, web):
    site = web.with_feed(web.publish([1, 2]))
    configure(corpus, site, OLD).run()
    configure(corpus, site, TODAY, WARC_AND_JSON)
    for _ in range(2):
        corpus.run("sync", "warc")
    assert [each.kind for each in records(*finished(corpus.folder))] == ["warcinfo", "resource", "resource"]
    for path in corpus.folder.rglob("*.html"):
        path.unlink()
    assert counts(corpus) == {"changed": 2}
    corpus.run("reset", "warc", "--yes")
    assert counts(corpus) == {"no_page": 2}
