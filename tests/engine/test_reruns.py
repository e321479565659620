from support.pages import article, hub, sitemap, sitemap_index
from support.web import Answer

from newscrawl.ledger.queue import RETRY_WAITS


def test_a_second_run_fetches_only_what_is_new(web, corpus):
    paths = web.publish(range(10))
    corpus.configure(web.with_sitemap(paths).url()).run()
    web.with_sitemap([*paths, *web.publish([10])]).seen.clear()
    assert "1 new, 10 known" in corpus.run().out
    assert web.requested("/news") == ["/news/10"]
    assert len(corpus.articles()) == 11


def test_listings_are_asked_for_only_if_changed_and_an_unchanged_index_still_leads_on(web, corpus):
    web.sends_etags = True
    stamp = "Tue, 05 Mar 2024 10:00:00 GMT"
    web["/"] = hub([], feeds=[web.with_feed(web.publish([1]))])
    web["/sitemap.xml"] = sitemap_index([(web.url("/a.xml"), "2024-03-05")])
    web["/a.xml"] = Answer(sitemap(map(web.url, web.publish([2]))), headers={"Last-Modified": stamp})
    corpus.configure(web.url()).run()
    web["/a.xml"] = sitemap(map(web.url, web.publish([2, 3])))
    web.seen.clear()
    assert "1 new, 2 known" in corpus.run().out
    seen = {each.path: each for each in web.seen}
    assert [seen[path].status for path in ("/", "/feed", "/sitemap.xml", "/a.xml")] == [304, 304, 304, 200]
    assert seen["/a.xml"].headers["If-Modified-Since"] == stamp


def test_old_sitemaps_whose_dates_stand_still_are_not_requested_again(web, corpus):
    for number in range(12):
        web[f"/map-{number}.xml"] = sitemap(map(web.url, web.publish([number])))
    web["/sitemap.xml"] = sitemap_index((web.url(f"/map-{n}.xml"), f"{2010 + n}-01-01") for n in range(12))
    corpus.configure(web.url("/sitemap.xml")).run()
    web.seen.clear()
    corpus.run()
    assert web.requested("/map") == [f"/map-{number}.xml" for number in range(11, 1, -1)]


def test_an_item_still_in_its_feed_is_checked_after_the_set_hours_and_only_new_words_make_a_version(web, corpus):
    web.sends_etags = True
    corpus.configure(web.with_feed(web.publish([1, 2, 3, 4]))).run()
    web["/news/1"] = article(1, text="corrected")
    web["/news/2"] = article(2, title="A new headline for the report")
    web["/news/3"] = article(3, extra='<div class="advert">Buy a boat</div>').replace("<p>", '<p class="new">\n')
    web["/news/4"] = Answer(status=404)
    corpus.run()
    assert len(corpus.articles()) == 4
    corpus.sql("update links set visited_at = visited_at - 7 * 3600")
    assert "0 new, 4 known, 2 updated" in corpus.run().out
    versions = [(each["url"][-1], each["version"]) for each in corpus.articles()]
    assert versions == [("1", 1), ("1", 2), ("2", 1), ("2", 2), ("3", 1), ("4", 1)]
    assert corpus.sql("select standing, count(*) from articles group by 1") == [("archived", 2), ("current", 4)]
    assert "0 new, 4 known" in corpus.run().out
    assert corpus.sql("select distinct fate from links") == [("stored",)]


def test_a_moved_sitemap_date_fetches_again_and_the_old_file_is_kept_under_any_template(web, corpus):
    web.publish([1, 2])
    web["/sitemap.xml"] = sitemap([(web.url("/news/1"), "2024-03-05"), (web.url("/news/2"), "2024-03-05")])
    corpus.configure(web.url("/sitemap.xml"), Files={"local_data_directory": "data/%url_file_name.html"}).run()
    web["/news/1"] = article(1, text="corrected")
    web["/sitemap.xml"] = sitemap([(web.url("/news/1"), "2024-03-06"), (web.url("/news/2"), "2024-03-05")])
    web.seen.clear()
    corpus.run()
    assert web.requested("/news") == ["/news/1"]
    assert corpus.paths() == ["/news/1", "/news/1", "/news/2"]


def test_a_sitemap_that_dates_everything_now_is_soon_disbelieved(web, corpus):
    web.publish([1])
    corpus.configure(web.url("/sitemap.xml"))
    for day in range(1, 6):
        web["/sitemap.xml"] = sitemap([(web.url("/news/1"), f"2024-03-0{day}")])
        corpus.run()
    assert len(web.requested("/news")) == 3


def test_links_skipped_under_one_configuration_are_considered_again_under_another(web, corpus):
    web.sends_etags = True
    web.publish([1, 2])
    web.publish([3], published="2009-01-05T10:00:00Z")
    web["/news/4"] = article(4).replace("og:type", "og:nothing")
    web.with_sitemap([f"/news/{number}" for number in range(1, 5)])
    site = {"url": web.url(), "exclude": "/2$", "start_date": "2024", "overwrite_heuristics": {"og_type": True}}
    corpus.configure(site).run()
    assert corpus.paths() == ["/news/1"]
    for change, fetched in [
        ({}, []),
        ({"exclude": []}, ["/news/2"]),
        ({"start_date": "2015"}, []),
        ({"start_date": "2009"}, ["/news/3"]),
        ({"overwrite_heuristics": {}}, ["/news/4"]),
    ]:
        site |= change
        web.seen.clear()
        corpus.configure(site).run()
        assert web.requested("/news") == fetched
    assert len(corpus.paths()) == 4


def test_a_temporary_failure_is_retried_on_later_runs_up_to_a_bound(web, corpus):
    web["/news/1"], web["/news/2"] = [Answer(status=502), article(1)], Answer(status=500)
    corpus.configure(web.with_sitemap(["/news/1", "/news/2", "/news/3", *web.publish([4])]).url()).run()
    assert "1 new, 1 known" in corpus.run().out
    corpus.run()
    corpus.run()
    assert len(web.times("/news/2")) == 3, "later tries wait for hours"
    for _ in range(len(RETRY_WAITS) - 1):
        corpus.sql("update links set retry_at = 0")
        corpus.run()
    assert len(web.times("/news/2")) == len(RETRY_WAITS) + 1
    assert len(web.times("/news/3")) == 2, "a 404 gets one more try"


def test_another_crawler_does_not_inherit_the_old_ones_queue(web, corpus):
    paths = web.publish(range(5))
    web.with_sitemap(paths)["/"] = hub([], feeds=[web.with_feed(paths[4:])])
    corpus.configure(web.url()).run("--crawler", "SitemapCrawler", "--limit", 1)
    corpus.run("--crawler", "RssCrawler")
    assert corpus.paths() == ["/news/0", "/news/4"]


def test_a_moved_folder_is_still_the_same_corpus(web, corpus):
    corpus.configure(web.with_feed(web.publish([1]))).run()
    corpus.folder = corpus.folder.rename(corpus.home / "moved")
    assert "0 new, 1 known" in corpus.run().out
    corpus.run("reset", "--yes")
    assert not corpus.files()
