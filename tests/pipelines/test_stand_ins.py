"""Pages that answer 200 in an article's place."""

import json

import pytest
from support.captures import packed, response
from support.captures import story as captured
from support.notices import LOCKED, MENU, WALLS, WITHDRAWN, feed_of, notice, story
from support.pages import article, canonical, headline, hub, sentences
from support.web import Answer, redirect

PARAGRAPHS = [sentences(("long", part), 4) for part in range(8)]
SHELL = '<!doctype html><title>Gazette</title><div id="root"></div><script src="/app.js"></script>'
PASSWORD_FORM = (
    '<form action="/wp-login.php?action=postpass" method="post"><p>Ez a tartalom jelszóval védett. A megtekintéséhez '
    'adja meg a jelszót az alábbi mezőben.</p><p><label>Jelszó: <input name="post_password" type="password"></label>'
    '<input type="submit" value="Belépés"></p></form>'
)


def test_an_outage_of_any_kind_and_language_stores_nothing_and_loses_nothing(serve, corpus):
    walls = [notice(*each) for each in WALLS.values()]
    walls += [story(*WALLS["Hungarian maintenance"]), SHELL, "", Answer(status=202), "<h1>Adatbázis-hiba</h1>"]
    sites = [serve() for _ in walls]
    for site, wall in zip(sites, walls, strict=True):
        for path in site.with_sitemap(site.publish(range(4))).publish(range(4)):
            site[path] = [wall, site.routes[path]]
    run = corpus.configure(*(site.url("/sitemap.xml") for site in sites)).run(expect=1)
    assert f"{len(sites)} of {len(sites)} sites failed" in run.out
    assert not corpus.articles()
    for site in sites:
        site.with_sitemap(site.publish([9]))
    corpus.run()
    assert [each["title"] for each in corpus.articles()] == [*map(headline, (0, 1, 2, 3, 9))] * len(sites)


def test_a_wall_that_quotes_each_request_is_still_the_same_page(web, corpus):
    title, text = WALLS["Greek robot check"]
    web.otherwise = lambda handler: notice(title, f"{text} Ray {len(web.seen)}f3a, {handler.path}")
    corpus.configure(web.with_sitemap([f"/{number}" for number in range(3)]).url("/sitemap.xml")).run(expect=1)
    assert not corpus.articles()
    assert "which several addresses give" in corpus.run("why", web.url("/0")).out


@pytest.mark.parametrize("wall", WALLS)
def test_a_single_link_meets_a_page_without_its_listed_headline(web, corpus, wall):
    web["/news/1"] = [notice(*WALLS[wall]), article(1)]
    corpus.configure(feed_of(web, "/news/1")).run(expect=1)
    assert (
        f'another page ("{WALLS[wall][0]}"), without the listed headline' in corpus.run("why", web.url("/news/1")).out
    )
    corpus.run()
    assert [each["title"] for each in corpus.articles()] == [headline(1)]


def test_a_single_short_undated_page_is_no_article_on_a_site_that_dates_them(web, corpus):
    web["/77"] = notice(*WALLS["Japanese outage"])
    corpus.configure(web.with_sitemap(["/77", *web.publish(range(3))]).url("/sitemap.xml")).run()
    assert corpus.paths() == ["/news/0", "/news/1", "/news/2"]


def test_a_wall_is_remembered_for_the_run_in_which_one_link_meets_it(web, corpus):
    web.otherwise = story(*WALLS["Hungarian maintenance"])
    corpus.configure(web.with_sitemap(["/1", "/2", "/3"]).url("/sitemap.xml")).run(expect=1)
    corpus.sql("update links set retry_at = retry_at + 3600")
    web.with_sitemap(["/4"])
    corpus.run(expect=1)
    assert web.requested()[-1] == "/4"
    assert not corpus.articles()


def test_short_stories_are_kept_where_none_is_dated_or_only_their_figures_differ(web, serve, corpus):
    rates = serve()
    for number in range(4):
        web[f"/{number}"] = notice(f"Quake of magnitude 3.{number} off {'ABCD'[number]}ston", sentences(number, 5))
        rates[f"/{number}"] = story("Exchange rates", f"{sentences('rates', 2)} The euro stood at 1.0{number}.")
    corpus.configure(*(each.with_sitemap(list(each.routes)).url("/sitemap.xml") for each in (web, rates))).run()
    assert len(corpus.articles()) == 8


def test_sections_in_a_sitemap_are_skipped_and_not_tried_again(web, corpus):
    for name in ("sport", "arts"):
        web[f"/{name}"] = hub([f"/{name}/{number}" for number in range(9)])
    run = corpus.configure(web.with_sitemap(["/sport", "/arts", *web.publish([1])]).url("/sitemap.xml")).run()
    assert "2 not an article" in run.out
    corpus.run()
    assert len(web.times("/sport")) == 1


def test_the_same_few_lines_under_each_headline_are_no_articles(web, corpus):
    for number in range(3):
        web[f"/news/{number}"] = story(headline(number), "Előfizetőink számára elérhető tartalom. " * 3)
    corpus.configure(feed_of(web, *web.routes)).run(expect=1)
    assert not corpus.articles()


def test_why_names_what_was_met_and_what_to_do(web, corpus):
    web["/news/1"], web["/consent?back=1"] = redirect("/consent?back=1"), notice(*WALLS["Greek robot check"])
    web["/news/2"], web["/news/3"], web["/"] = SHELL, redirect("/"), hub(["/news/3"])
    web["/news/4"] = story(f"Védett: {headline(4)}", PASSWORD_FORM)
    web["/news/5"] = notice("Biztonsági ellenőrzés", '<div class="g-recaptcha"></div>', menu="")
    corpus.configure(feed_of(web, *(f"/news/{number}" for number in range(1, 6)), *web.publish([6]))).run()
    assert corpus.paths() == ["/news/6"]
    for number, words in enumerate(
        (
            f"redirected to a consent page at {web.url('/consent')}; newscrawl gives no consent",
            "an empty page that needs JavaScript; newscrawl runs none",
            f"redirected to the front page at {web.url()}; the article may have been taken down",
            "a password prompt; newscrawl does not get round it",
            "a robot check; newscrawl does not get round it",
        ),
        1,
    ):
        assert f"stand-in: {words}" in corpus.run("why", web.url(f"/news/{number}")).out


def test_a_sign_in_form_beside_a_short_story_does_not_hide_it(web, corpus):
    form = '<form><p>Sign in to comment</p><input name="user"><input type="password"></form>'
    web["/news/1"] = story(headline(1), sentences(1, 3)).replace("</main>", f"</main>{form}")
    corpus.configure(feed_of(web, "/news/1")).run()
    assert corpus.articles()[0]["maintext"] == sentences(1, 3)


def test_a_given_link_that_leads_to_the_front_page_or_a_section_is_not_stored(web, corpus):
    web["/en/"] = web["/sport/"] = hub(["/news/1"])
    web["/gone"], web["/sport/gone"], web["/short"] = redirect("/en/"), redirect("/sport/"), redirect("/news/1")
    web.publish([1])
    corpus.configure({"url": [*map(web.url, ("/gone", "/sport/gone", "/short"))], "crawler": "Download"}).run()
    assert corpus.paths() == ["/news/1"]


def test_recursion_tries_again_the_stories_that_met_a_wall(web, corpus):
    paths = [f"/local/harbour-report-{number}" for number in range(3)]
    web["/"] = hub(paths)
    for number, path in enumerate(paths):
        web[path] = [notice(*WALLS["Hungarian maintenance"], menu=""), article(number)]
    corpus.configure({"url": web.url(), "crawler": "RecursiveCrawler"}).run(expect=1)
    web["/"] = hub(web.publish([9]))
    corpus.run()
    assert corpus.paths() == [*paths, "/news/9"]


def test_a_listed_links_404_gets_one_more_try_even_once_it_is_unlisted(web, corpus):
    web["/news/2"] = [Answer(status=404), article(2)]
    corpus.configure(feed_of(web, *web.publish([1]), "/news/2", "/news/3")).run()
    feed_of(web, "/news/1")
    corpus.run()
    corpus.run()
    assert corpus.paths() == ["/news/1", "/news/2"]
    assert len(web.times("/news/3")) == 2


def test_a_worse_page_never_replaces_a_stored_text(web, rechecking):
    worse = [
        story(headline(0), *PARAGRAPHS[:5], head=LOCKED),
        story(headline(1), PARAGRAPHS[0][:150]),
        story(headline(2), WITHDRAWN, published="2024-09-01T09:00:00Z"),
        story(*WALLS["Japanese outage"], published="2024-09-01T09:00:00Z"),
        notice("Adatkezelési tájékoztató", "</p><p>".join(sentences(("terms", part), 4) for part in range(8))),
        story(headline(5)),
        story(f"Védett: {headline(6)}", PASSWORD_FORM),
    ]
    for number, page in enumerate(worse):
        web[f"/news/{number}"] = [story(headline(number), *PARAGRAPHS, sentences(number, 2)), page]
    rechecking.configure(feed_of(web, *web.routes)).run()
    before = rechecking.exported()
    assert f"{len(worse)} stand-in" in rechecking.run().out
    after = rechecking.exported()
    assert [each["url"][-1] for each in after if each["date_removed"]] == ["2"]
    assert [each | {"date_removed": None} for each in after] == before


def test_corrections_make_versions_even_when_they_shorten_the_text(web, rechecking):
    corrected = [
        PARAGRAPHS[:4],
        [PARAGRAPHS[0], PARAGRAPHS[6]],
        [*PARAGRAPHS[:3], "An earlier version of this story named the wrong ferry, and has been cut."],
        [sentences(("rewritten", part), 4) for part in range(5)],
    ]
    for number, paragraphs in enumerate(corrected):
        web[f"/news/{number}"] = [story(headline(number), *each) for each in (PARAGRAPHS, paragraphs)]
    rechecking.configure(feed_of(web, *web.routes)).run()
    assert "4 updated" in rechecking.run().out
    assert [each["maintext"] for each in rechecking.exported()] == ["\n".join(each) for each in corrected]


def test_an_article_that_is_taken_down_keeps_its_text_until_it_is_back(web, rechecking):
    paths = web.publish(range(6))
    rechecking.configure(feed_of(web, *paths)).run()
    before = rechecking.exported()
    web["/"], web["/news/0"], web["/news/1"] = hub(paths), Answer(status=404), Answer(status=410)
    web["/news/2"], web["/news/3"] = redirect("/"), story(headline(3), WITHDRAWN)
    web["/news/4"] = Answer(status=403)
    rechecking.run()
    removed = rechecking.exported()
    assert [bool(each["date_removed"]) for each in removed] == [True] * 4 + [False] * 2
    assert [each | {"date_removed": None} for each in removed] == before
    assert rechecking.articles() == removed, "the stores have it too"
    assert "Taken down" in (history := rechecking.run("history", web.url("/news/3")).out)
    assert WITHDRAWN in history
    rechecking.sql("update notices set seen_at = seen_at - 100")
    rechecking.run()
    assert rechecking.exported() == removed, "the first sighting stands"
    web.publish(range(6))
    rechecking.run()
    assert rechecking.exported() == rechecking.articles() == before
    (version,) = json.loads(rechecking.run("history", web.url("/news/3"), "--json").out)
    assert [(each["text"], bool(each["back_at"])) for each in version["removals"]] == [(WITHDRAWN, True)]


def test_an_unknown_page_is_a_takedown_if_it_lasts_and_an_outage_if_every_story_has_it(serve, rechecking):
    one, all_of_them = serve(), serve()
    rechecking.configure(*(feed_of(site, *site.publish(range(3))) for site in (one, all_of_them))).run()
    one["/news/1"] = notice("Juttu on poistettu", WITHDRAWN, MENU)
    for number in range(3):
        all_of_them[f"/news/{number}"] = notice(*WALLS["Hungarian maintenance"])
    for removed in ([], [one.url("/news/1")]):
        rechecking.run()
        assert [each["url"] for each in rechecking.exported() if each["date_removed"]] == removed


def test_a_teaser_is_marked_and_fetched_again_with_new_headers(web, corpus):
    def for_subscribers(handler):
        return story(headline(1), *PARAGRAPHS[: 8 if handler.headers["Cookie"] else 1], head=LOCKED)

    web["/news/1"], web["/news/2"] = for_subscribers, story(headline(2), *PARAGRAPHS[2:], head=LOCKED)
    web["/news/3"] = story(headline(3), f"{sentences(3, 3)[:-20]} […]")
    sitemap = web.with_sitemap(["/news/1", "/news/2", "/news/3"]).url("/sitemap.xml")
    corpus.configure(sitemap).run()
    assert [each["is_partial"] for each in corpus.exported()] == [True, False, True]
    web.seen.clear()
    corpus.configure({"url": sitemap, "headers": {"Cookie": "reader=1"}}).run()
    assert sorted(web.requested("/news")) == ["/news/1", "/news/3"]
    whole = corpus.exported()[0]
    assert (whole["is_partial"], whole["maintext"]) == (False, "\n".join(PARAGRAPHS))


@pytest.mark.parametrize("published", [None, "2024-09-01T09:00:00Z"])
def test_a_wall_in_the_articles_template_lacks_the_listed_headline(web, corpus, published):
    web["/news/1"] = [story(*WALLS["Greek robot check"], published=published), article(1)]
    corpus.configure(feed_of(web, "/news/1")).run(expect=1)
    corpus.run()
    assert [each["title"] for each in corpus.articles()] == [headline(1)]


def test_a_flash_that_shares_no_word_with_its_listed_headline_is_stored_once_it_has_lasted(web, corpus):
    web["/news/1"] = story("Premier quits", "The head of government resigned on Monday, after losing a vote. " * 2)
    corpus.configure(feed_of(web, ("/news/1", "Political earthquake shakes capital")))
    for _ in range(3):
        corpus.run(expect=1)
    corpus.sql("update links set retry_at = 0")
    assert "1 new" in corpus.run().out


@pytest.mark.parametrize("shape", ["/2024/03/05/town-{letter}-votes/index.html", "/2024/0305/c1001-4019{number}.html"])
def test_addresses_of_one_pattern_are_several_addresses(web, corpus, shape):
    web.otherwise = story(*WALLS["Hungarian maintenance"])
    paths = [shape.format(letter=letter * 3, number=number) for number, letter in enumerate("abc")]
    corpus.configure(web.with_sitemap(paths).url("/sitemap.xml")).run(expect=1)
    assert not corpus.articles()


def test_a_flash_with_several_aliases_is_no_wall(web, corpus):
    web["/a/1"] = web["/node/55"] = story("Bridge shut", sentences(1, 3), head=canonical(web.url("/a/1")))
    web["/s/x7"] = web["/s/q2"] = redirect("/a/1")
    corpus.configure(web.with_sitemap(["/s/x7", "/node/55", "/s/q2", "/a/1"]).url("/sitemap.xml")).run()
    assert corpus.paths() == ["/a/1"]


def test_a_message_in_json_and_a_page_that_stops_midway_are_tried_again(web, corpus):
    whole = story(headline(2), *PARAGRAPHS)
    web["/news/1"] = [Answer('{"error": "upstream"}', content_type="application/json"), article(1)]
    web["/news/2"] = [whole[: whole.index(PARAGRAPHS[5]) + 40], whole]
    corpus.configure(feed_of(web, "/news/1", "/news/2")).run(expect=1)
    corpus.run()
    assert [(each["version"], each["maintext"].count("\n")) for each in corpus.articles()] == [(1, 3), (1, 7)]


def test_warc_input_keeps_walls_out_and_dates_a_takedown_by_its_capture(corpus):
    walls = (response(f"https://walled.test/{number}", story(*WALLS["Japanese outage"])) for number in range(3))
    notices = (
        response("https://gazette.test/news/1", story(headline(1), WITHDRAWN), date="2024-04-01T10:00:00Z"),
        response("https://gazette.test/news/2", "", status="410 Gone", date="2024-04-02T10:00:00Z"),
    )
    (file := corpus.home / "a.warc.gz").write_bytes(packed(*map(captured, (1, 2, 3)), *walls, *notices))
    corpus.configure().run("warc", file)
    assert [each["date_removed"] for each in corpus.exported()] == ["2024-04-01 10:00:00", "2024-04-02 10:00:00", None]
