"""Focused crawling, selectors, hooks, folders of site files and profiles."""

import json

import pytest
from support.pages import article, feed, headline, hub

from newscrawl.config.folder import load
from newscrawl.errors import ConfigError

HOOKS = """
from pathlib import Path

def unwrap(body, url):
    return body.removeprefix(b"JUNK{").replace(b"Harbour", b"Port")

def announce(label, articles):
    folder = Path(__file__).parent
    if (folder / "down").exists():
        raise OSError("the queue is down")
    with (folder / "announced.txt").open("a") as file:
        file.writelines(f"{label} {each.title}\\n" for each in articles)
"""


def plant_tree(web):
    """Article 1 links to 11, 12 and 13, article 11 to 111, 112 and 113, and so on."""
    for number in ("11", "12", "13", "21", "22", "23", "1", "2", "3"):
        children = [f"/news/{number}{digit}" for digit in "123"]
        web[f"/news/{number}"] = article(number, extra="".join(f'<a href="{each}">More</a>' for each in children))
    web["/"] = hub(["/news/1", "/news/2", "/news/3"])
    web.otherwise = lambda handler: article(handler.path)


@pytest.mark.parametrize(("beam", "order"), [(0, "1 2 3"), (1, "1 11 111 2 21"), (2, "1 11 111 112 12 121 122 2")])
def test_a_beam_puts_each_pages_first_links_at_the_front(web, corpus, beam, order):
    plant_tree(web)
    site = {"url": web.url(), "crawler": "RecursiveCrawler", "beam": beam, "n_articles": len(order.split())}
    corpus.configure(site, Scrapy={"CONCURRENT_REQUESTS_PER_DOMAIN": 1}).run()
    assert web.requested("/news") == [f"/news/{number}" for number in order.split()]


def test_positive_and_negative_choose_the_links_and_keep_links_stores_them(web, corpus):
    plant_tree(web)
    keys = {"positive": ["/news/1"], "negative": ["s/12", "s/112", "s/13", "s/113"], "keep_links": True}
    corpus.configure({"url": web.url(), "crawler": "RecursiveCrawler", **keys}).run()
    assert web.requested("/news") == ["/news/1", "/news/11", "/news/111"]
    assert corpus.articles()[0]["links"] == [web.url(path) for path in ("/", "/news/11", "/news/12", "/news/13")]


def test_selectors_override_single_fields_and_labels_are_stored(web, corpus):
    extra = (
        '<div class="real"><p>First <b>part</b>.</p><script>x()</script><p>Second.</p></div><i data-on="03/04/2021">'
    )
    web["/news/1"] = article(1, extra=extra + "<u>Ada</u><u>Bo</u>")
    selectors = {"maintext": ".real, .real p", "date_publish": "i @data-on", "authors": "u", "title": ".absent"}
    keys = {"selectors": selectors, "date_order": "DMY", "table_name": "port", "wikidata": "Q42"}
    corpus.configure({"url": web.with_feed(["/news/1"]), **keys}).run()
    (stored,) = corpus.articles()
    assert (stored["maintext"], stored["authors"], stored["title"]) == (
        "First part.\nSecond.",
        ["Ada", "Bo"],
        headline(1),
    )
    assert (stored["date_publish"], stored["date_source"]) == ("2021-04-03 00:00:00", "selector")
    assert (stored["table_name"], stored["wikidata"]) == ("port", "Q42")


def test_a_preprocessor_sees_listings_and_pages_and_the_hook_gets_every_article(web, corpus):
    (corpus.folder / "hooks.py").write_text(HOOKS)
    (corpus.folder / "down").touch()
    web["/feed"] = "JUNK{" + feed(web.publish([1, 2]))
    hooks = {"preprocessor": "hooks.unwrap", "on_articles": "hooks.announce", "table_name": "port"}
    assert "the queue is down" in corpus.configure({"url": web.url("/feed"), **hooks}).run(expect=1).err
    (corpus.folder / "down").unlink()
    corpus.run()
    corpus.run()
    announced = (corpus.folder / "announced.txt").read_text().splitlines()
    assert sorted(announced) == [f"port Port report number {number} is out" for number in (1, 2)]
    assert b"Harbour" in corpus.files()[0].read_bytes()


def test_a_slow_regex_fails_its_site_alone_and_a_better_one_recovers_the_links(web, serve, corpus):
    other = serve()
    paths = web.publish([f"{'a' * 60}-{number}" for number in range(50)])
    site = {"url": web.with_feed(paths), "exclude": "(a|a)+$"}
    run = corpus.configure(site, other.with_feed(other.publish([1]))).run(expect=1)
    assert "slow regex: (a|a)+$ ran for over 2 seconds" in run.err
    assert corpus.paths() == ["/news/1"]
    corpus.configure(site | {"exclude": "a+$"}).run()
    assert len(corpus.paths()) == 51


def test_site_files_are_read_from_a_folder_and_chosen_by_name(web, corpus):
    (corpus.folder / "sites/local/.old").mkdir(parents=True)
    (corpus.folder / "sites/local/.old/broken.hjson").write_text("{")
    entries = [{"name": name, "url": web.url(web.publish([name])[0]), "crawler": "Download"} for name in "abcd"]
    for name, content in {
        "a.json": entries[0],
        "local/b.hjson": entries[1:3],
        "d.hjson": {"base_urls": entries[3:]},
    }.items():
        (corpus.folder / "sites" / name).write_text(json.dumps(content))
    corpus.configure(Files={"url_input": "sites", "include_only": ["a", "b", "c"], "exclude": "b"}).run()
    assert corpus.paths() == ["/news/a", "/news/c"]
    corpus.run("--site", "D")
    assert corpus.paths() == ["/news/a", "/news/c", "/news/d"]
    assert "--site: unknown site 'e'" in corpus.run("--site", "e", expect=2).err


def test_a_profile_lays_its_keys_over_the_plain_sections(corpus):
    text = "[Files:production]\nWORKING_PATH = live\n[Files]\nworking_path = trial\nurl_input = input_data.hjson"
    corpus.list_sites("gazette.example")
    (corpus.folder / "config.cfg").write_text(text)
    assert load(corpus.folder).working_path.name == "trial"
    assert "/live/data" in corpus.run("check", "--offline", "--profile", "Production").out
    assert "/live/data" in corpus.run("check", "--offline", env={"NEWSCRAWL_PROFILE": "production"}).out
    with pytest.raises(ConfigError, match="did you mean 'production'"):
        load(corpus.folder, "prod")
