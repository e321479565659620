"""The dialects, limits and faults of the Wayback Machine and Common Crawl."""

import re
import threading
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import pytest
from support.command import wait_until
from support.notices import notice
from support.pages import article, headline
from support.web import Answer, redirect
from support.web_archives import Captured, paths, reached, stories

MARCH = {"since": "2024-03-01", "until": "2024-03-31"}
EXCLUSION = "org.archive.util.io.RuntimeIOException: org.archive.wayback.exception.AdministrativeAccessControlException"
FAULTS = {
    "429": Answer("Slow down", 429),
    "403": Answer("Forbidden", 403),
    "504": Answer("", 504),
    "empty": Answer(""),
    "its own page": Answer(notice("Temporarily offline", "Our services are being restored.")),
}


@pytest.fixture(params=["wayback", "commoncrawl"])
def archive(request, archives, gone, corpus):
    corpus.configure({"url": gone.url(), "web_archive": [request.param], **MARCH})
    chosen = archives[request.param == "commoncrawl"]
    chosen.captures = stories(gone, range(6))
    return chosen


def test_every_page_of_an_index_is_read_and_a_rerun_costs_a_few_requests(archive, gone, corpus):
    archive.rows_per_page = 2
    archive.captures += [Captured(gone.url(f"/a/{number}"), "", status=404) for number in range(4)]
    corpus.run()
    assert corpus.paths() == paths(range(6))
    assert {each["date_download"] for each in corpus.articles()} == {"2024-03-06 10:00:00"}
    assert all(each["archive_url"].startswith(archive.web.url()) for each in corpus.articles())
    archive.web.seen.clear()
    corpus.run()
    assert len(archive.web.seen) <= 1


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("place", ["page=1", "id_|warc.gz"], ids=["index", "captures"])
def test_a_lasting_fault_is_named_and_the_next_run_loses_nothing(archive, corpus, place, fault):
    archive.rows_per_page = 3
    archive.faults[place] = [FAULTS[fault]] * 100
    run = corpus.run(expect=1)
    assert re.search("failed: (the Wayback Machine|Common Crawl): .*; the next run goes on", run.err)
    assert reached(corpus) == []
    archive.faults.clear()
    corpus.run()
    assert (corpus.paths(), reached(corpus)) == (paths(range(6)), ["2024-03-05"])


def test_passing_faults_are_waited_out(archive, corpus):
    archive.faults = {"showNumPages": [FAULTS["429"], FAULTS["empty"]], "id_|warc.gz": [FAULTS["403"], FAULTS["504"]]}
    corpus.run()
    assert corpus.paths() == paths(range(6))


def test_a_429_pauses_all_requests_to_the_archive_even_those_of_a_later_run(archive, gone, corpus):
    corpus.sections["WebArchive"]["pause"] = "1h"
    archive.faults["showNumPages"] = [FAULTS["429"]]
    corpus.configure({"url": gone.url(), "web_archive": True})
    assert "asked for a pause until" in corpus.run(expect=1).err
    assert archive.web.seen[-1].status == 429
    archive.web.seen.clear()
    corpus.run(expect=1)
    assert archive.web.seen == []


def test_a_kill_while_the_index_is_read_loses_nothing_and_repeats_no_page(archive, corpus):
    archive.rows_per_page, is_asked = 2, threading.Event()
    archive.faults["page=2"] = [lambda handler: is_asked.set() or archive.web.silence(handler)]
    crawl = corpus.start()
    wait_until(is_asked.is_set)
    crawl.popen.kill()
    crawl.popen.wait()
    corpus.run()
    assert corpus.paths() == paths(range(6))
    assert sum("page=0" in path for path in archive.web.requested()) == 1


def test_queries_keep_their_own_pace_when_the_site_has_no_delay(archive, gone, corpus):
    corpus.sections["WebArchive"] |= {"wayback_queries_per_minute": 200, "commoncrawl_queries_per_minute": 200}
    archive.rows_per_page = 2
    corpus.configure({"url": gone.url(), "web_archive": True, "delay": 0}).run()
    times = [each.at for each in archive.web.seen if "matchType" in each.path]
    assert len(times) > 3
    assert sum(later - earlier for earlier, later in pairwise(times)) > 0.3 * (len(times) - 2)


def test_a_capture_that_is_a_wall_gives_way_to_the_next(archive, gone, corpus):
    archive.captures.append(
        Captured(gone.url("/news/1"), notice("Just a moment", "Verify you are human."), "2024-03-05")
    )
    archive.captures += stories(gone, [1], "2024-03-20", text="a later text")
    corpus.run()
    assert [(each["title"], each["date_download"]) for each in corpus.articles()] == [
        (headline(number), "2024-03-06 10:00:00") for number in range(6)
    ]


def test_the_earliest_capture_of_all_archives_wins(gone, corpus, archives):
    archives[0].captures = [*stories(gone, [1], "2024-03-06"), *stories(gone, [2], "2024-03-20")]
    archives[1].captures = stories(gone, [1, 2], "2024-03-10")
    corpus.configure({"url": gone.url(), "web_archive": True}).run()
    assert [each["date_download"][:10] for each in corpus.articles()] == ["2024-03-06", "2024-03-10"]


def test_the_newest_captures_which_numbered_pages_lack_are_read_by_resume_key(gone, corpus, wayback):
    wayback.most_rows_per_answer = 2
    wayback.captures = stories(gone, range(5), f"{datetime.now(UTC) - timedelta(days=2):%F}")
    corpus.configure({"url": gone.url(), "web_archive": ["wayback"]}).run()
    assert corpus.paths() == paths(range(5))


@pytest.mark.parametrize(
    "answer",
    [
        Answer(EXCLUSION, 403),
        Answer("", 403, {"X-Archive-Wayback-Runtime-Error": EXCLUSION}),
        Answer('[["timestamp", "original"],\norg.archive.wayback.exception.RobotAccessControlException: Blocked'),
    ],
    ids=["body", "header", "amid rows"],
)
def test_a_site_that_one_archive_excludes_is_taken_from_none(gone, corpus, archives, answer):
    wayback, common_crawl = archives
    wayback.captures = common_crawl.captures = stories(gone, [1])
    wayback.faults["page=0"] = [answer]
    corpus.configure({"url": gone.url(), "web_archive": True})
    for _ in range(2):
        assert "the Wayback Machine excludes it" in corpus.run(expect=1).err
    assert (corpus.paths(), len(wayback.web.seen), common_crawl.web.seen) == ([], 2, [])


def test_a_redirect_is_followed_only_to_the_same_page_in_the_archive(gone, serve, corpus, wayback):
    live, dated = serve(), {"Memento-Datetime": "Wed, 06 Mar 2024 10:00:00 GMT"}
    wayback.captures = [*stories(gone, range(4)), *stories(gone, [1], "2024-04-02")]
    wayback.faults = {
        "id_.*/1$": [redirect(f"/web/20240402100000id_/{gone.url('/news/1')}")],
        "id_.*/2$": [redirect(live.url("/news/2"))],
        "id_.*/3$": [Answer("", 302, {"Location": live.url("/news/3"), **dated})],
    }
    run = corpus.configure({"url": gone.url(), "web_archive": ["wayback"]}).run()
    assert [each["date_download"][:10] for each in corpus.articles()] == ["2024-03-06", "2024-04-02"]
    assert f"redirects to {live.url('/news/2')}, which is not followed" in run.err
    assert "the capture is of a 302" in run.err
    corpus.run()
    assert (corpus.paths(), live.seen) == (paths(range(3)), [])


def test_a_cut_record_is_stored_as_partial_only_if_no_whole_one_exists(gone, corpus, common_crawl):
    cut = {"WARC-Truncated": "length"}
    common_crawl.captures = [Captured(gone.url(f"/news/{n}"), article(n)[:-250], warc_fields=cut) for n in (1, 2)]
    common_crawl.captures += stories(gone, [2], "2024-06-10")
    corpus.configure({"url": gone.url(), "web_archive": ["commoncrawl"], **MARCH}).run()
    assert [each["is_partial"] for each in corpus.articles()] == [True, False]
    assert [path for path in common_crawl.web.requested() if "2008" in path] == []


def a_year(web, captured):
    days = [date(2024, 1, 1) + timedelta(days=number * 2 // 3) for number in range(540)]
    captures = [
        Captured(web.url(f"/news/{number}"), article(number, str(day)), str(captured(number, day)))
        for number, day in enumerate(days)
    ]
    return captures, [number for number, day in enumerate(days) if day.month == 3]


def test_a_month_out_of_a_year_of_deleted_stories_costs_at_most_four_requests_a_story(web, corpus, wayback):
    web.with_sitemap(web.publish(["new"], published="2025-01-01"))
    wayback.captures, wanted = a_year(
        web, lambda number, day: day + timedelta(days={100: 150, 135: 25}.get(number, number % 8))
    )
    run = corpus.configure({"url": web.url(), "web_archive": ["wayback"], **MARCH}).run()
    assert (corpus.paths(), reached(corpus)) == (paths(wanted), ["2024-03-01 to 2024-03-31"])
    assert len(web.seen) + len(wayback.web.seen) <= 4 * len(wanted)
    assert "which samples show to be of other dates" in run.err


def test_stories_that_only_a_much_later_crawl_captured_are_found(gone, corpus, wayback):
    captures, wanted = a_year(gone, lambda number, day: day if number % 2 else date(2026, 5, 1))
    wayback.captures, wanted = captures[::3], [each for each in wanted if each % 3 == 0]
    corpus.configure({"url": gone.url(), "web_archive": ["wayback"], **MARCH}).run()
    assert corpus.paths() == paths(wanted)


def test_an_index_with_nothing_for_the_period_has_not_reached_it_and_other_dates_reuse_it(gone, corpus, wayback):
    wayback.rows_per_page = 1
    wayback.captures = stories(gone, [1, 2], "2024-02-28", published="2024-02-27")
    wayback.captures += stories(gone, [3], "2024-04-02", published="2024-04-01")
    corpus.configure({"url": gone.url(), "web_archive": ["wayback"], **MARCH}).run(expect=1)
    assert (corpus.paths(), reached(corpus)) == ([], [])
    wayback.web.seen.clear()
    corpus.run("crawl", "--since", "2024-02-01")
    assert (corpus.paths(), wayback.web.requested("/cdx")) == (paths([1, 2]), [])


def test_a_late_capture_of_a_listed_story_leads_to_the_deleted_ones_beside_it(web, corpus, wayback):
    web.with_sitemap(web.publish(["listed", "prompt"]))
    wayback.captures = [*stories(web, ["prompt"]), *stories(web, ["listed", "deleted"], "2024-09-10")]
    wayback.captures += stories(web, range(60), "2024-09-11", published="2024-09-10")
    corpus.configure({"url": web.url(), "web_archive": ["wayback"], **MARCH}).run()
    assert corpus.paths() == paths(["deleted", "listed", "prompt"])


def test_a_stop_ends_the_reading_of_an_index(archive, corpus):
    archive.rows_per_page, is_asked, is_stopped = 1, threading.Event(), threading.Event()
    archive.faults["page=1"] = [lambda _: is_asked.set() or (is_stopped.wait() and Answer("", 504))]
    crawl = corpus.start()
    wait_until(is_asked.is_set)
    stop = corpus.start("ctl", "stop")
    wait_until(lambda: "Stopped by" in crawl.err)
    is_stopped.set()
    stop.finish()
    crawl.popen.wait()
    assert not any("page=2" in path for path in archive.web.requested())
    corpus.run()
    assert corpus.paths() == paths(range(6))
