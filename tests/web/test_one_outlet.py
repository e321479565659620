"""Pages of one outlet from a crawl and from WARC input are one site."""

import json

from support.captures import packed, response, story
from support.pages import article


def test_captured_and_crawled_pages_are_one_site_and_their_links_stay_apart(corpus, web, dashboard, fleet_section):
    corpus.sections["Fleet"] = fleet_section
    web.publish([1, 2, 3])
    corpus.configure({"url": web.with_feed(["/news/1", "/news/2", "/news/4", "/news/6"]), "name": "Gazette"})
    records = [response(web.url(f"/news/{number}"), article(number)) for number in (3, 4)]
    records += [response(web.url(f"/news/{number}"), "Sorry", "500 Server Error") for number in (2, 5, 6)]
    (file := corpus.home / "old.warc.gz").write_bytes(packed(*records, story(7, "wire.test")))
    corpus.run("warc", file)
    corpus.run()
    assert sorted(web.requested("/news")) == ["/news/1", "/news/2", "/news/6"]

    def asked(*arguments):
        return json.loads(corpus.run(*arguments, "--json").out)

    totals = {each["site"]: each["total"] for each in asked("report")["sites"]}
    assert {name: (each["found"], each["stored"]) for name, each in totals.items()} == {
        "Gazette": (6, 4),
        "wire.test": (1, 1),
    }
    assert asked("export", corpus.home / "own.jsonl", "--site", "Gazette")["sites"] == {"Gazette": 4}
    assert asked("search", "harbour", "--site", "Gazette")["total"] == 4
    assert [each["site"] for each in asked("why", web.url("/news/2"))["sightings"]] == ["Gazette"] * 2

    served = dashboard()
    served.wait_for_index(web.url("/news/1"))
    assert served.get("/").texts(".health tbody th a, .health tr th[scope] a") == ["Gazette", "wire.test"]
    assert served.metrics()["articles", "Gazette"] == 4
    for url, stored in ((web.url("/news/3"), 4), ("https://wire.test/news/7", 1)):
        (link,) = served.get("/article", url=url).links(".story .facts a")
        assert len(served.get(link).texts(".headline")) == stored
    assert [len(served.get("/search", q=words, site="Gazette").texts(".hits li")) for words in ("", "harbour")] == [
        4,
        4,
    ]


def test_a_site_whose_own_name_looks_like_that_of_captures_keeps_it(corpus, web):
    corpus.configure({"url": web.with_feed(web.publish([1])), "name": "Gazette (WARC)"}).run()
    assert [each["site"] for each in json.loads(corpus.run("report", "--json").out)["sites"]] == ["Gazette (WARC)"]


def test_without_a_site_list_captures_join_the_one_site_that_was_crawled_on_their_host(corpus, web, dashboard):
    (corpus.configure().folder / "input_data.hjson").unlink()
    (file := corpus.home / "old.warc.gz").write_bytes(packed(response(web.url("/news/2"), article(2))))
    corpus.run("warc", file)
    corpus.run("crawl", web.with_feed(web.publish([1])))
    for typed in (web.host, f"{web.host}/feed"):
        manifest = json.loads(corpus.run("export", corpus.home / "own.jsonl", "--site", typed, "--json").out)
        assert manifest["sites"] == {f"{web.host}/feed": 2}
    served = dashboard().wait_for_count()
    (link,) = served.get("/article", url=web.url("/news/2")).links(".story .facts a")
    assert len(served.get(link).texts(".headline")) == 2
