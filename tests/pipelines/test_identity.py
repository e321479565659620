"""One article at several addresses, and several articles at one."""

import shutil
from itertools import count, permutations

import pytest
from support.notices import feed_of, story
from support.pages import article, canonical, headline, sentences
from support.web import Answer, redirect

TEXT = [sentences(("crash", part), 4) for part in range(5)]
OLD, NEW = "/2024/03/ketten-megserultek", "/2024/03/harman-meghaltak"


def held(corpus, web):
    return [(each["url"].removeprefix(web.root), each["title"], each["version"]) for each in corpus.exported()]


@pytest.mark.parametrize("old_address", [redirect(NEW, 301), Answer(status=404)], ids=["redirects", "is gone"])
@pytest.mark.parametrize("guid", ["post-7", None])
def test_a_new_headline_and_slug_make_a_version(web, corpus, guid, old_address):
    web[OLD] = story("Ketten megsérültek", *TEXT)
    corpus.configure(feed_of(web, (OLD, "Ketten megsérültek", guid))).run()
    web[OLD], web[NEW] = old_address, story("Hárman meghaltak", *TEXT, sentences("more", 2))
    feed_of(web, (NEW, "Hárman meghaltak", guid))
    assert "0 new" in corpus.run().out
    assert held(corpus, web) == [(NEW, "Hárman meghaltak", 2)]
    assert "version 2" in corpus.run("why", web.url(OLD)).out


def test_a_new_slug_alone_moves_the_article_and_makes_no_version(web, corpus):
    web[OLD] = web[NEW] = story("Baleset a hídon", *TEXT)
    corpus.configure(web.with_sitemap([OLD]).url("/sitemap.xml")).run()
    web.with_sitemap([NEW])[OLD] = redirect(NEW, 301)
    corpus.run()
    assert held(corpus, web) == [(NEW, "Baleset a hídon", 1)]
    assert corpus.paths() == [NEW]
    assert len(web.times(NEW)) == 1


@pytest.mark.parametrize("name", ["Gazette", None])
def test_a_site_that_moves_to_another_host_is_stored_once(serve, corpus, name):
    old, new = serve(), serve()
    named = {"name": name} if name else {}
    corpus.configure({"url": old.with_sitemap(old.publish(range(3))).url("/sitemap.xml")} | named).run()
    old.routes.clear()
    old.otherwise = lambda handler: Answer(status=404) if "robots" in handler.path else redirect(new.url(handler.path))
    corpus.configure({"url": new.with_sitemap(new.publish(range(4))).url("/sitemap.xml")} | named).run()
    assert held(corpus, new) == [(f"/news/{number}", headline(number), 1) for number in range(4)]


def test_another_outlets_copy_of_a_story_is_its_own_article(serve, corpus):
    sites = [serve(), serve()]
    feeds = [site.with_feed(site.publish([1])) for site in sites]
    corpus.configure(feeds[0]).run()
    corpus.configure(*feeds).run()
    assert {each["url"] for each in corpus.exported()} == {site.url("/news/1") for site in sites}


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_the_original_outranks_its_copies_whichever_run_brings_it(web, rechecking, order):
    paths = [NEW, f"{NEW}/amp/", f"{NEW}?view=print"]
    web[paths[0]] = story("Hárman meghaltak", *TEXT, head='<meta name="author" content="Ada Quill">')
    web[paths[1]] = story("Hárman meghaltak", *TEXT[:-1])
    web[paths[2]] = story("Hárman meghaltak", *TEXT, "Nyomtatva a Gazette oldaláról.", published=None)
    rechecking.configure(web.url("/feed"))
    for size in (1, 2, 3):
        feed_of(web, *((paths[at], "Hárman meghaltak") for at in order[:size]))
        rechecking.run()
    (stored,) = rechecking.articles()
    assert (stored["url"], stored["version"], stored["authors"]) == (web.url(NEW), 1, ["Ada Quill"])
    assert stored["maintext"] == "\n".join(TEXT)
    assert [file.read_text() for file in rechecking.files() if file.suffix == ".html"] == [web.routes[NEW]]


def test_a_listed_copy_leads_to_the_original_that_it_names(web, corpus):
    web[NEW] = web[f"/amp{NEW}"] = story("Hárman meghaltak", *TEXT, head=canonical(web.url(NEW)))
    corpus.configure(web.with_sitemap([f"/amp{NEW}"]).url("/sitemap.xml")).run()
    assert corpus.paths() == [NEW]


def test_a_copy_that_vanishes_does_not_take_the_article_down(web, rechecking):
    web[NEW] = web[f"/print{NEW}"] = story("Hárman meghaltak", *TEXT)
    rechecking.configure(feed_of(web, f"/print{NEW}")).run()
    feed_of(web, f"/print{NEW}", NEW)
    rechecking.run()
    web[f"/print{NEW}"] = Answer(status=404)
    rechecking.run()
    assert [(each["url"], each["date_removed"]) for each in rechecking.exported()] == [(web.url(NEW), None)]


def test_a_changing_query_is_one_article_whose_edits_count(web, corpus):
    corpus.configure(web.url("/feed"))
    for tick, text in enumerate([TEXT, TEXT, [*TEXT[:-1], TEXT[-1].replace(".", "!", 1)]]):
        web[f"{NEW}?cb={tick}"] = story("Hárman meghaltak", *text)
        feed_of(web, (f"{NEW}?cb={tick}", "Hárman meghaltak"))
        corpus.run()
    assert [each["version"] for each in corpus.articles()] == [1, 2]


def test_a_query_that_says_nothing_is_judged_by_the_text(web, corpus):
    corpus.configure(web.url("/feed"))
    for tick in range(3):
        web[f"/n/7?t={tick}"] = story("Hárman meghaltak", *TEXT, f"Megtekintés: {tick}")
        web[f"/ido?nap={tick}"] = story("Időjárás", f"{TEXT[0]} Délután {20 + tick} fok lesz.", *TEXT[1:])
        feed_of(web, f"/n/7?t={tick}", f"/ido?nap={tick}")
        corpus.run()
    found = sorted((title, version) for _, title, version in held(corpus, web))
    assert found == [("Hárman meghaltak", 1), *[("Időjárás", 1)] * 3]


def test_a_reused_address_with_another_date_and_story_is_a_new_article(web, corpus):
    corpus.configure(web.url("/feed"))
    days = [("Tagesüberblick", 4, 5), ("Tagesüberblick", 5, 5), ("Kurz und knapp am Mittwoch", 6, 1)]
    for title, day, paragraphs in days:
        text = [sentences((day, part), 4) for part in range(paragraphs)]
        web["/briefing"] = story(title, *text, published=f"2024-03-0{day}T06:00:00Z")
        feed_of(web, ("/briefing", title, f"day-{day}"))
        assert "1 new" in corpus.run().out
    web["/briefing"] = web.routes["/briefing"].replace("knapp", "gut")
    corpus.sql("update links set visited_at = 0")
    corpus.run()
    found = [(each["date_publish"][:10], each["version"]) for each in corpus.exported()]
    assert found == [("2024-03-04", 1), ("2024-03-05", 1), ("2024-03-06", 2)]


def test_a_story_that_is_rewritten_or_dated_anew_stays_one_article(web, rechecking):
    web["/news/1"] = [article(1), article(1, text="rewritten", title="All is changed at the harbour")]
    web["/news/2"] = [story("Crash", *TEXT), story("Crash: update", *TEXT[:4], published="2024-03-07T09:00:00Z")]
    rechecking.configure(feed_of(web, "/news/1", "/news/2")).run()
    assert "0 new, 2 known, 2 updated" in rechecking.run().out


def test_a_guid_that_a_feed_gives_to_one_story_after_another_merges_nothing(web, corpus):
    corpus.configure(web.url("/feed"))
    for path in web.publish([1, 2]):
        feed_of(web, (path, None, "1"))
        corpus.run()
    assert [each["version"] for each in corpus.exported()] == [1, 1]


@pytest.mark.parametrize("title", ["Precios de la vivienda en {town}", "Precios de la vivienda"])
def test_stories_from_one_template_stay_apart(web, corpus, title):
    corpus.configure(web.url("/sitemap.xml"))
    for number, town in enumerate(["Ávila", "Burgos", "Cuenca", "Denia"]):
        lead = f"Los precios en {town} subieron un {number + 2} por ciento, hasta los {170 + number} mil euros."
        web[f"/vivienda/{number}"] = story(title.format(town=town), lead, *TEXT, head=canonical(web.url("/vivienda/0")))
        if number % 2:
            web.with_sitemap([f"/vivienda/{each}" for each in range(number + 1)])
            corpus.run()
    assert [each["version"] for each in corpus.exported("--unique")] == [1] * 4


def test_counters_and_clocks_are_no_edits_but_figures_are(web, rechecking):
    ticks = count(2)
    pages = {
        "views": lambda: (*TEXT, f"Просмотров: {next(ticks)}"),
        "clock": lambda: (f"Aktualisiert vor {next(ticks)} Minuten", *TEXT),
        "sentence": lambda: (*TEXT, f"Ce texte a été lu {next(ticks)} fois."),
        "sentence too": lambda: (*TEXT, f"Ce texte a été lu {next(ticks)} fois."),
        "toll": lambda: (*TEXT, f"By nightfall, {next(ticks)} people had been rescued."),
        "paragraph": lambda: (f"{TEXT[0]} It cost {next(ticks)} million.", *TEXT[1:]),
    }
    for number, (name, text) in enumerate(pages.items()):
        web[f"/news/{number}"] = lambda _, name=name, text=text: story(f"Story with a {name}", *text())
    rechecking.configure(feed_of(web, *web.routes)).run()
    assert all(any(map(str.isdigit, each["maintext"])) for each in rechecking.articles())
    rechecking.run()
    assert [each["version"] for each in rechecking.exported()] == [1, 1, 1, 1, 2, 2]


@pytest.mark.parametrize("pages", ["saved", "not saved", "extracted again"])
def test_a_better_extractor_reports_no_edit_and_hides_none(web, rechecking, pages):
    def page(number, *more):
        return story(headline(number), f'<div class="first"><p>{TEXT[0]}</p><p>{TEXT[1]}</p></div>', *TEXT[2:], *more)

    web["/news/1"], web["/news/2"] = page(1), [page(2), page(2).replace(TEXT[0], sentences("corrected", 4))]
    feed = feed_of(web, "/news/1", "/news/2")
    rechecking.configure({"url": feed, "selectors": {"maintext": ".first"}}).run()
    assert rechecking.exported()[0]["maintext"] == "\n".join(TEXT[:2])
    rechecking.configure(feed)
    if pages == "not saved":
        shutil.rmtree(rechecking.folder / "data")
    elif pages == "extracted again":
        rechecking.run("reextract")
    rechecking.run()
    assert [each["version"] for each in rechecking.exported()] == [1, 2]
    web["/news/1"] = page(1, sentences("added", 3))
    rechecking.run()
    assert [each["version"] for each in rechecking.exported()] == [2, 2]


def test_an_original_with_less_text_than_its_copy_loses_none_of_it(web, corpus):
    web[NEW], web[f"/amp{NEW}"] = story("Baleset", *TEXT[:3]), story("Baleset", *TEXT, head=canonical(web.url(NEW)))
    corpus.configure(web.with_sitemap([f"/amp{NEW}"]).url("/sitemap.xml")).run()
    assert {each["maintext"] for each in corpus.articles()} == {"\n".join(TEXT), "\n".join(TEXT[:3])}
    assert held(corpus, web) == [(NEW, "Baleset", 2)]


def test_a_print_page_is_known_in_any_language_by_its_longer_address(web, corpus):
    web[NEW] = web[f"/nyomtatas{NEW}"] = story("Baleset", *TEXT)
    corpus.configure(web.with_sitemap([f"/nyomtatas{NEW}"]).url("/sitemap.xml")).run()
    web.with_sitemap([NEW])
    corpus.run()
    assert corpus.paths() == [NEW]


def test_outlets_that_keep_an_agencys_guid_each_keep_their_article(serve, corpus):
    feeds = [feed_of(site, (*site.publish([1]), None, "urn:wire:1")) for site in (serve(), serve())]
    corpus.configure(feeds[0]).run()
    corpus.configure(*feeds).run()
    assert len(corpus.exported()) == 2
