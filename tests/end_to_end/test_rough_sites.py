"""Sites that are half broken, as real ones are. No fault of one link or listing may cost the others."""

from support.command import wait_until
from support.pages import article, feed, hub, sitemap
from support.web import Answer, redirect


def test_a_link_that_redirects_to_a_dead_host_costs_only_itself(web, serve, corpus):
    dead = serve()
    dead.close()
    web["/moved"], paths = redirect(dead.url("/story")), web.publish(range(10))
    run = corpus.configure(web.with_sitemap(["/moved", *paths]).url()).run()
    assert corpus.paths() == paths
    assert "1 host unavailable" in run.out


def test_links_behind_a_passing_block_or_consent_wall_are_not_lost(web, corpus):
    paths = web.publish([1, 2, 3])
    web["/consent"] = hub([])
    web["/news/2"], web["/news/3"] = [Answer(status=403), article(2)], [redirect("/consent"), article(3)]
    corpus.configure(web.with_sitemap(paths).url()).run()
    assert "2 new, 1 known" in corpus.run().out


def test_a_site_whose_pages_have_never_worked_fails_on_every_run(web, corpus):
    corpus.configure(web.with_sitemap(["/gone"]).url()).run(expect=1)
    assert "no page could be fetched" in corpus.run(expect=1).err
    assert "none of its pages has ever been fetched" in corpus.run(expect=1).err


def test_an_advertised_sitemap_that_has_never_worked_is_only_a_warning(web, corpus):
    web.with_sitemap(web.publish([1]))["/old.xml"] = Answer(status=500)
    web["/robots.txt"] = f"Sitemap: {web.url('/sitemap.xml')}\nSitemap: {web.url('/old.xml')}"
    assert "/old.xml: HTTP error: 500" in corpus.configure(web.url()).run().err


def test_a_daemon_goes_on_polling_while_it_works_off_a_backlog(web, corpus):
    web["/sitemap.xml"] = sitemap((web.url(path), "2024-03-05") for path in web.publish(range(2000)))
    web["/"] = hub([], feeds=[web.with_feed([])])
    process = corpus.configure({"url": web.url(), "daemonize": 1, "delay": 0.1}).start()
    wait_until(corpus.articles)
    web.with_feed(web.publish(["fresh"]))
    wait_until(lambda: "/news/fresh" in corpus.paths())
    process.stop()


def test_a_redirect_makes_a_version_of_the_same_story_only(web, corpus):
    corpus.configure(
        web.with_feed(web.publish([1, 2])), Crawler={"hours_to_pass_for_redownload_by_rss_crawler": 0}
    ).run()
    web["/news/1"], web["/renamed"] = redirect("/renamed"), article(1, title="A better headline for the report")
    web["/news/2"] = redirect(web.publish([3])[0])
    corpus.run()
    versions = {each["url"].removeprefix(web.root): each["version"] for each in corpus.articles()}
    assert versions == {"/news/1": 1, "/renamed": 2, "/news/2": 1, "/news/3": 1}
    assert corpus.sql("select count(*) from articles where standing = 'current'") == [(3,)]


def test_robots_groups_bind_by_the_whole_product_name_only(web, corpus):
    web["/robots.txt"] = (
        "User-agent: News\nUser-agent: crawler\nDisallow: /news/1\n\nUser-agent: *\nDisallow: /news/2\nAllow: /"
    )
    corpus.configure(web.with_feed(web.publish([1, 2]))).run()
    assert corpus.paths() == ["/news/1"]
    assert "robots.txt" not in corpus.run().out, "an unchanged file is not applied to the same links again"


def test_odd_headers_cost_no_article(web, corpus):
    web["/news/1"] = Answer(article(1), headers={"Content-Security-Policy": "x" * 40_000})
    web["/news/2"] = Answer(article(2), content_type="text/html, text/html")
    web["/moved"], web["/br%FCcke"] = redirect("/brücke"), article(3)
    web["/feed"] = feed(["/news/1", "/news/2", "/moved"])
    corpus.configure(web.url("/feed")).run()
    assert corpus.paths() == ["/br%FCcke", "/news/1", "/news/2"]


def test_many_sections_are_no_trap_for_the_articles_beside_them(web, corpus):
    sections = [f"/news/{first}{second}" for first in "abcdefg" for second in "abcdefg"]
    for number, section in enumerate(sections):
        web[section] = hub(web.publish([number]))
    web["/"] = hub(sections)
    corpus.configure({"url": web.url(), "crawler": "RecursiveCrawler"}).run("--limit", 3)
    corpus.run()
    assert len(corpus.paths()) == len(sections)
    web[sections[-1]] = hub(web.publish([99]))
    assert "1 new" in corpus.run().out


def test_a_slow_host_at_the_top_of_a_list_holds_up_no_other(web, serve, corpus):
    slow = serve()
    slow["/robots.txt"] = "User-agent: *\nCrawl-delay: 600"
    urls = [*(slow.url(f"/{number}") for number in range(500)), *map(web.url, web.publish(range(5)))]
    process = corpus.configure({"url": urls}).start()
    wait_until(lambda: len(corpus.articles()) == 5)
    process.stop()
