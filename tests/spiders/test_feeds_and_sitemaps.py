import gzip
import io
import json
import zipfile

from support.pages import article, feed, hub, sitemap, sitemap_index
from support.web import Answer, redirect


def test_a_feed_url_needs_no_html_page(web, corpus):
    paths = web.publish(range(3))
    run = corpus.configure(web.with_feed(paths)).run()
    assert corpus.paths() == paths
    assert {each["title_rss"] for each in corpus.articles()} == {"Feed title"}
    assert sorted(web.requested()) == ["/feed", *paths, "/robots.txt"]
    assert "3 new, 0 known" in run.out


def test_every_advertised_feed_is_read_and_items_may_be_on_another_host(web, serve, corpus):
    other = serve()
    web.publish([1, 2])
    other.publish([3])
    web["/"] = hub([], feeds=["/atom", "/feed.json", "/comments/feed/"])
    web["/atom"] = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/news/1"/></entry>'
        f'<entry><link href="{other.url("/news/3")}"/></entry></feed>'
    )
    web["/feed.json"] = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [{"url": "/news/2"}]})
    corpus.configure({"url": web.url(), "crawler": "rsscrawler"}).run()
    assert corpus.paths() == ["/news/1", "/news/2", "/news/3"]
    assert not web.requested("/comments")


def test_the_usual_sitemap_path_is_tried_when_robots_txt_names_none(web, corpus):
    paths = web.publish(range(5))
    web["/sitemap_index.xml"] = sitemap(map(web.url, paths))
    corpus.configure({"url": web.url(), "crawler": "SitemapCrawler"}).run()
    assert corpus.paths() == paths


def test_each_sitemap_is_requested_once_whatever_its_format_and_cycles(web, corpus):
    paths = web.publish(range(4))
    web["/robots.txt"] = f"sitemap: {web.url('/index.xml')}\nSITEMAP: {web.url('/a.xml')}"
    web["/index.xml"] = sitemap_index(map(web.url, ["/a.xml", "/b.xml.gz", "/c.txt"]))
    web["/a.xml"] = sitemap_index([web.url("/index.xml")])
    web["/b.xml.gz"] = Answer(gzip.compress(sitemap(map(web.url, paths[:2])).encode()), content_type="application/gzip")
    web["/c.txt"] = web.url(paths[2])
    web["/maps/extra.xml"] = sitemap([web.url(paths[3]), "http://127.0.0.2:1/elsewhere"])
    corpus.configure(web.url(), Crawler={"default": "SitemapCrawler", "sitemap_patterns": ["maps/extra.xml"]}).run()
    assert corpus.paths() == paths
    assert len(web.requested()) == len(set(web.requested()))
    assert corpus.sql("select count(*) from links") == [(4,)]


def test_the_default_crawler_uses_feeds_and_sitemaps_together(web, corpus):
    paths = web.publish(range(4))
    web.with_sitemap(["/", *paths[:3]]).with_feed(paths[2:])
    web["/"] = hub(paths[::-1], feeds=["/feed"])
    run = corpus.configure(web.url()).run()
    assert corpus.paths() == paths
    assert sorted(web.requested("/news")) == paths
    assert "AutoCrawler" in run.out
    assert "1 not an article" in run.out


def test_a_site_without_feed_or_sitemap_is_crawled_by_its_links_and_the_log_says_why(web, corpus):
    web["/"] = hub(web.publish([1]))
    run = corpus.configure(web.url()).run()
    assert corpus.paths() == ["/news/1"]
    assert "no feed found, and no sitemap found; falling back to RecursiveCrawler" in run.err
    assert "RecursiveCrawler" in run.out


def test_an_empty_feed_and_an_empty_sitemap_fall_back_in_turn(web, corpus):
    web.with_sitemap([]).with_feed([])
    web["/"] = hub(web.publish([1]), feeds=["/feed"])
    fallbacks = {"RssCrawler": "SitemapCrawler", "SitemapCrawler": "RecursiveCrawler"}
    run = corpus.configure(web.url(), Crawler={"default": "RssCrawler", "fallbacks": fallbacks}).run()
    assert corpus.paths() == ["/news/1"]
    assert "its feed is empty; falling back to SitemapCrawler" in run.err
    assert "its sitemaps are empty; falling back to RecursiveCrawler" in run.err


def test_a_sitemap_outage_fails_the_site_and_does_not_start_a_walk_of_it(web, corpus):
    web["/"] = hub(web.publish([1]))
    corpus.configure(web.with_sitemap(["/news/1"]).url()).run()
    web["/"], web["/sitemap.xml"] = hub(web.publish([2, 1])), Answer(status=503)
    assert "503" in corpus.run(expect=1).err
    assert corpus.paths() == ["/news/1"]


def test_a_crawler_with_no_fallback_fails_its_site_alone(web, serve, corpus):
    plain = serve()
    plain["/"] = hub([])
    run = corpus.configure({"url": plain.url(), "crawler": "RssCrawler"}, web.with_feed(web.publish([1]))).run(expect=1)
    assert "no feed found" in run.err
    assert corpus.paths() == ["/news/1"]


def test_an_ignored_path_is_requested_by_no_crawler(web, corpus):
    paths = ["/clips/7", "/hotel", "/moved", "/photo.JPG", "/report.docx?page=2", "/video/1"]
    web["/hotel"], web["/moved"] = article("hotel"), redirect("/clips/8")
    web.with_sitemap(paths).with_feed(paths)
    web["/"] = hub([*paths, "tel:123"], feeds=["/feed"])
    crawlers = ("RssCrawler", "SitemapCrawler", "RecursiveCrawler")
    sites = [{"url": web.url(), "crawler": name, "exclude": "video"} for name in crawlers]
    corpus.configure(*sites, Crawler={"ignore_regex": "/clips/|tel"}).run()
    assert corpus.paths() == ["/hotel"]
    assert set(web.requested()) == {"/", "/robots.txt", "/feed", "/sitemap.xml", "/hotel", "/moved"}


def test_download_fetches_exactly_its_urls_with_no_heuristics(web, corpus):
    web["/about"] = hub(web.publish([1, 2]))
    web["/data"] = Answer("{}", content_type="application/json")
    urls = [web.url(path) for path in ("/about", "/news/1", "/gone", "/data")]
    run = corpus.configure({"url": urls, "crawler": "Download"}).run()
    assert corpus.paths() == ["/about", "/news/1"]
    assert "1 skipped (1 not HTML), 1 failed (1 HTTP error)" in run.out


def test_gdelt_exports_are_followed_to_their_articles(web, corpus):
    paths = web.publish([1, 2])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("1.export.CSV", "".join(f"1\t20240305\t\t{web.url(path)}\n" for path in paths * 2))
    web["/1.export.CSV.zip"] = packed.getvalue()
    web["/lastupdate.txt"] = f"10 ab {web.url('/1.export.CSV.zip')}\n10 cd {web.url('/1.gkg.csv.zip')}\n"
    corpus.configure({"url": web.url("/lastupdate.txt"), "crawler": "GdeltCrawler"}).run()
    assert corpus.paths() == paths
    assert {each["title_rss"] for each in corpus.articles()} == {"gdelt"}
    assert not web.requested("/1.gkg")


def test_a_limit_takes_the_newest_and_leaves_older_sitemaps_unread(web, corpus):
    days = range(1, 29)
    for day in days:
        web[f"/map-{day}.xml"] = sitemap([(web.url(web.publish([day])[0]), f"2024-02-{day:02}")])
    web["/sitemap.xml"] = sitemap_index((web.url(f"/map-{day}.xml"), f"2024-02-{day:02}") for day in days)
    corpus.configure(web.url("/sitemap.xml")).run("--limit", 3)
    assert corpus.paths() == sorted(web.requested("/news")) == ["/news/26", "/news/27", "/news/28"]
    assert not web.requested("/map-1.xml")
    corpus.run("--limit", 15)
    assert corpus.paths() == [f"/news/{day}" for day in range(11, 29)]


def test_one_feed_under_three_entries_is_fetched_once_with_a_warning(web, corpus):
    url = web.with_feed(web.publish([1]))
    run = corpus.configure(url, {"url": url, "name": "again"}, url).run()
    assert web.requested("/feed") == ["/feed"]
    assert run.err.count("listed more than once") == 2


def test_an_article_that_two_sites_list_is_stored_once(web, corpus):
    paths = web.publish(range(20))
    web["/other"] = feed(map(web.url, paths))
    corpus.configure(web.with_feed(paths), web.url("/other")).run()
    assert corpus.paths() == sorted(paths)


def test_each_sitemap_of_an_index_is_in_the_ledger_before_the_next_is_read(web, corpus):
    queued = []

    def part(handler):
        queued.append(corpus.sql("select count(*) from links")[0][0])
        return sitemap((web.url(f"{handler.path}/{number}"), "2009-01-01") for number in range(500))

    parts = [f"/part-{number}" for number in range(20)]
    web.routes = dict.fromkeys(parts, part) | {"/sitemap.xml": sitemap_index(map(web.url, parts))}
    corpus.configure(web.url("/sitemap.xml")).run("--since", "2024")
    assert queued == list(range(0, 10_000, 500))
