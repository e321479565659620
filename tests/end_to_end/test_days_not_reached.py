"""What a real crawl and its report say of days that no source reaches."""

import json

from support.command import wait_until
from support.pages import feed, hub, sitemap
from support.web import Answer

MARCH = ("--since", "2024-03", "--until", "2024-03")


def publish(web, month, days):
    """Serve a story for each day, and give their addresses with their dates."""
    for day in days:
        web.publish([month * 100 + day], published=f"2024-{month:02}-{day:02}T12:00:00Z")
    return [(web.url(f"/news/{month * 100 + day}"), f"2024-{month:02}-{day:02}T12:00:00Z") for day in days]


def test_a_site_with_only_a_feed_has_not_reached_a_past_month(corpus, web):
    web["/feed"] = feed(publish(web, 6, range(20, 10, -1)))
    web["/"] = hub([], feeds=["/feed"])
    summary = corpus.configure().run("crawl", web.url(), *MARCH).out
    assert "Not reached by any source: 2024-03-01 to 2024-03-31" in summary
    assert "--web-archive" in summary
    assert "2024-03-01 to 2024-03-31 (31 days): not reached by any source" in corpus.run("report").out


def test_a_hole_at_the_end_of_a_sitemaps_month_is_empty_only_once_the_queue_is(corpus, web):
    listed = [*publish(web, 2, [20]), *publish(web, 3, range(5, 32)), *publish(web, 4, [1, 10])]
    web.with_sitemap([])["/sitemap.xml"] = sitemap(listed)
    corpus.configure(web.url("/sitemap.xml"))
    cut_short = corpus.run(*MARCH, "--limit", 5).out
    assert "22 left for later" in cut_short
    assert "covered but empty" not in cut_short + corpus.run("report").out
    summary = corpus.run(*MARCH).out
    assert "2024-03-01 to 2024-03-31: 27 days covered, 4 covered but empty\n" in summary
    assert "--web-archive" not in summary
    assert "2024-03-01 to 2024-03-04 (4 days): about 4 articles expected" in corpus.run("report").out


def test_a_daemon_logs_the_days_once(corpus, web):
    web["/feed"] = feed(publish(web, 6, [12, 11]))
    entry = {"url": web.url("/feed"), "daemonize": 1, "start_date": "2024-03-01", "end_date": "2024-03-31"}
    daemon = corpus.configure(entry).start()
    wait_until(lambda: daemon.err.count(" known") >= 3)
    daemon.popen.terminate()
    daemon.popen.wait()
    assert daemon.err.count("not reached by any source: 2024-03-01 to 2024-03-31") == 1


def test_a_site_that_is_gone_has_reached_no_day(corpus, web):
    web.otherwise = Answer("Gone", 410)
    summary = corpus.configure(web.url()).run(*MARCH, expect=1).out
    assert "Not reached by any source: 2024-03-01 to 2024-03-31" in summary
    assert "--web-archive" in summary
    (site,) = json.loads(corpus.run("report", "--json").out)["sites"]
    assert [(gap["days"], gap["is_reached"]) for gap in site["gaps"]] == [(31, False)]
