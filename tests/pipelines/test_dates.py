from support.pages import article, feed, sitemap, sitemap_index

MARCH = {"start_date": "2024-03-01", "end_date": "2024-03-31"}


def test_a_date_range_is_inclusive_on_the_publishers_clock_with_no_other_switch(web, corpus):
    dates = {
        1: "2009-06-01T10:00:00Z",
        2: "2024-03-01T00:00:00+09:00",
        3: "2024-03-31T23:59:00-08:00",
        4: "2024-04-01T00:10:00+09:00",
        5: None,
    }
    paths = [web.publish([number], published=date)[0] for number, date in dates.items()]
    run = corpus.configure(web.with_sitemap(paths).url(), DateFilter=MARCH).run(env={"TZ": "Pacific/Auckland"})
    assert corpus.paths() == ["/news/2", "/news/3", "/news/5"]
    assert (corpus.articles()[0]["date_publish"], corpus.articles()[0]["date_publish_utc"]) == (
        "2024-03-01 00:00:00",
        "2024-02-29 15:00:00",
    )
    assert "2 out of date range" in run.out


def test_listings_and_links_that_their_own_dates_rule_out_are_never_downloaded(web, corpus):
    march, january = web.publish([1, 2, 3]), web.publish([4, 5], published="2024-01-05")
    web["/sitemap.xml"] = sitemap_index((web.url(f"/{year}.xml"), f"{year}-12-31") for year in range(2010, 2026))
    web["/2025.xml"] = sitemap([(web.url(march[0]), "2025-06-01")])
    dates = {**dict.fromkeys(march[1:], "2024-03-05"), **dict.fromkeys(january, "2024-01-05")}
    web["/2024.xml"] = sitemap((web.url(path), day) for path, day in dates.items())
    corpus.configure(web.url("/sitemap.xml")).run("--since", "2024-03-01", "--until", "2024-03-31")
    assert corpus.paths() == march
    assert web.requested("/20") == ["/2025.xml", "/2024.xml"]
    assert sorted(web.requested("/news")) == march


def test_a_feeds_date_fills_in_and_strict_mode_drops_the_rest(web, corpus):
    web.publish([1, 2, 3], published=None)
    web["/news/4"] = article(4, published="2024-03-09T08:30:00Z")
    dates = {1: "Tue, 05 Mar 2024 10:00:00 +0100", 2: None, 3: "05 Mar 2020 10:00 GMT", 4: "10 Mar 2024 10:00 GMT"}
    web["/feed"] = feed((web.url(f"/news/{number}"), date) for number, date in dates.items())
    run = corpus.configure({"url": web.url("/feed"), **MARCH}, DateFilter={"strict_mode": True}).run()
    filled, own = corpus.articles()
    assert (filled["date_publish"], filled["date_source"]) == ("2024-03-05 10:00:00", "feed")
    assert own["date_publish"] == "2024-03-09 08:30:00"
    assert "1 undated" in run.out
    assert "1 out of date range" in run.out
